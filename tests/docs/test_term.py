import csv
import re
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

from tests.docs.manual import follow, text
from tests.pdf.reading import texts
from tests.publishing.folders import files, record, rows


def right_answers():
    """The blank sheet, filled in from the key. Student 3 missed the exam, and sat the make-up."""
    key = {}
    for row in rows("midterm/key.csv"):
        written = row["answer"] == "see the solution"
        key.setdefault(row["code"], {})[row["part"]] = row["points" if written else "answer"]
    blank = rows("midterm/responses-blank.csv")
    with Path("filled.csv").open("w", newline="", encoding="utf-8") as file:
        sheet = csv.DictWriter(file, list(blank[0]))
        sheet.writeheader()
        for row in blank:
            missed = row["id"] == "9003" and row["code"].startswith("3-")
            sheet.writerow(row if missed else row | key[row["code"]])
    return Path("filled.csv").read_text(encoding="utf-8")


def problems(folder):
    versions = record(folder)["versions"]
    return {(v["version"], n): p for v in versions for n, p in enumerate(v["problems"], 1)}


def written_items(folder):
    givens = [problem["givens"] for problem in problems(folder).values()]
    items = (item for g in givens for item in g.get("statements") or [g.get("concept")] if item)
    return {item.get("text") or item["question"] for item in items}


@pytest.mark.parametrize("size", [5, pytest.param(120, marks=pytest.mark.slow)])
def test_the_term(run, size):
    def adapt(name, content):
        if name == "class.csv":
            content += "".join(f"Student {n},{9000 + n}\n" for n in range(4, size + 1))
        return right_answers() if name == "responses.csv" else content

    Image.new("RGB", (240, 80), "navy").save("logo.png")
    for command in follow("term.md", run, adapt):
        if command.endswith("--versions 4 --draft --out midterm"):
            first = problems("midterm")
            assert all("DRAFT" in page for page in texts(files("midterm")["papers/01.pdf"]))
        elif "--redraw" in command:
            previewed = problems("midterm")
        elif "midterm.toml --versions 4 --roster" in command:
            printed = files("midterm")
        elif command.startswith("treedrill practice"):
            # The record is enough for every later paper of this exam.
            Path("logo.png").rename("moved.png")
        elif "--makeup" in command:
            Path("moved.png").rename("logo.png")
        elif command.endswith("responses.csv --out marks"):
            marked = rows("marks/scores.csv")

    for path in re.findall(r"`((?:midterm|marks|revision)/[\w./-]+)`", text("term.md")):
        assert Path(path).exists()
    assert [place for place in first if first[place] != previewed[place]] == [(2, 1)]
    assert previewed.items() <= problems("midterm").items()
    asked = {}
    for (_, number), problem in problems("midterm").items():
        parts = tuple((part["name"], part["points"]) for part in problem["parts"])
        assert asked.setdefault(number, (problem["topic"], parts)) == (problem["topic"], parts)

    now = files("midterm")
    changed = [name for name in printed if "/" in name and printed[name] != now[name]]
    assert changed == ["papers/02-002-Student-2.pdf"]
    pile = "".join(texts(now["papers.pdf"]))
    assert "DRAFT" not in pile
    assert pile.count("Squarederrorofanode") == size + 2
    assert PdfReader("midterm/papers/05.pdf").pages[0].images
    assert pile.count("PartA:Multiplechoice") == pile.count("Showyourwork.") == size + 2
    assert all(str(9000 + n) in pile for n in (*range(1, size + 1), 500))

    assert len(marked) == size + 1 and {row["percent"] for row in marked} <= {"100", "100.0"}
    assert next(row for row in marked if row["id"] == "9003")["code"].startswith("5-")
    totals = {float(row["out_of"]) for row in rows("marks/scores.csv")}
    assert totals == {float(marked[0]["out_of"]) - 2}

    assert written_items("next-year").isdisjoint(written_items("midterm"))
    assert {"moodle.xml", "canvas.zip"} <= files("last-year-online").keys()


def test_a_corrected_title_and_section_stay_corrected_on_a_later_paper(run):
    for word in ("Midtrem", "Midterm"):
        quiz = f'title = "{word}"\n[[problem]]\nsection = "{word} A"\ntype = "node-impurity"'
        Path("q.toml").write_text(quiz)
        run("quiz", "q.toml", "--format", "json", "--out", "q")
    run("quiz", "--makeup", 1, "--format", "html", "--out", "q")
    paper = Path("q/papers/02.html").read_text(encoding="utf-8")
    assert "<h1>Midterm</h1>" in paper and "Midterm A" in paper and "Midtrem" not in paper
