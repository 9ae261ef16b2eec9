"""Uses every dependency once, through the installed command, in a scratch folder."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from openpyxl import Workbook

QUIZ = """
answer_sheet = true
formula_sheet = 'A *mean* is $\\bar{x}$.'

[[problem]]
type = "read-tree"
"""
ROWS = [["x", "y"], [1, 0], [4, 4], [9, 8], [16, 8]]


def run(line: str) -> str:
    command = [sys.executable, "-m", "treedrill", *line.split()]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def main() -> None:
    Path("quiz.toml").write_text(QUIZ)
    Path("roster.csv").write_bytes("name,id\nStudent Ñ,1\nStudent B,2\n".encode("cp1252"))
    run("quiz quiz.toml --roster roster.csv --format pdf,html,docx,moodle,canvas,qti21 --out q")
    run("key q --only 1 --engine weasyprint --out again")
    run("scan q q/sheets.pdf")
    assert "Student Ñ" in Path("q/responses.csv").read_text(encoding="utf-8-sig")
    first, second = (
        each["code"] for each in json.loads(Path("q/record.json").read_bytes())["versions"]
    )
    Path("typed.csv").write_text(f"id,code,1\n1,{first},A\n2,{second},B\n")
    run("grade q typed.csv --format html,pdf --out marks")
    with Path("marks/scores.csv").open(encoding="utf-8-sig") as file:
        assert {row["student"] for row in csv.DictReader(file)} == {"Student Ñ", "Student B"}

    book = Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save("table.xlsx")
    data = "\n".join(f"{x},{y}" for x, y in ROWS[1:])
    Path("table.arff").write_text(
        f"@relation t\n@attribute x real\n@attribute y real\n@data\n{data}"
    )
    for name in ("table.xlsx", "table.arff"):
        assert "6.5" in run(f"solve {name} --response y")
    run("practice --count 2")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
