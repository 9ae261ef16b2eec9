"""Reading a quiz folder as its user would, without the package's help."""

import csv
import html
import json
import re
from pathlib import Path

QUIZ = 'title = "Week 3"\n[[problem]]\ntype = "node-impurity"\n[[problem]]\ntype = "concept"\n'
HTML = ("--format", "html", "--jobs", 1)


def files(folder):
    paths = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def record(folder):
    return json.loads(Path(folder, "record.json").read_bytes())


def rows(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def words(path):
    page = re.sub(r"(?s)<style.*?</style>", "", Path(path).read_text(encoding="utf-8"))
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def roster(*lines, header="name,id"):
    Path("class.csv").write_text("\n".join([header, *lines, ""]), encoding="utf-8")
    return "--roster", "class.csv"


def given(folder):
    """Each student's versions, by name."""
    return {student["name"]: student["versions"] for student in record(folder)["students"]}
