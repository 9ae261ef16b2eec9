"""Files that an earlier release wrote still open. Mend the product, never these files."""

import csv
import html
import json
import re
import zlib
from base64 import b64decode
from pathlib import Path

import pytest

from tests.docs.manual import save
from tests.publishing.folders import words

FORMATS = sorted((Path(__file__).parent / "stored").glob("format-?"))
pytestmark = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


def paper(folder):
    (version,) = json.loads(Path(folder, "record.json").read_bytes())["versions"]
    return version


def parts(folder):
    return [part for problem in paper(folder)["problems"] for part in problem["parts"]]


def rows(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def test_key_gives_the_stored_paper_back(run, folder):
    assert len({problem["type"] for problem in paper(folder)["problems"]}) == 32
    assert {part["kind"] for part in parts(folder)} == {"choice", "number", "text"}
    run("key", folder / "record.json", "--format", "html", "--out", "k")
    assert paper("k") == paper(folder)
    assert paper(folder)["code"] in Path("k/solutions/01.html").read_text(encoding="utf-8")
    for row, part in zip(rows("k/key.csv"), parts(folder), strict=True):
        assert row["part"] == part["id"]
        assert part["kind"] != "choice" or row["answer"] == part["answer"]


def test_grade_gives_the_stored_answers_full_marks(run, folder):
    typed = {"student": "Student A", "code": paper(folder)["code"]}
    for part in parts(folder):
        answer = part.get("answer", part["points"])
        if part["kind"] == "number":
            answer = f"{answer['value']:.{part['places']}f}"
        typed[part["id"]] = str(answer)
    save("r.csv", f"{','.join(typed)}\n{','.join(typed.values())}\n")
    run("grade", folder / "record.json", "r.csv", "--out", "marks")
    (score,) = rows("marks/scores.csv")
    total = sum(part["points"] for part in parts(folder))
    assert float(score["points"]) == float(score["out_of"]) == total


def test_the_quiz_file_still_sets_the_same_slots(run, folder):
    run("quiz", folder / "quiz.toml", "--seed", "stored", "--format", "json", "--out", "q")
    now, then = ({each["slot"]: each for each in paper(f)["problems"]} for f in ("q", folder))
    assert now.keys() == then.keys()
    # The first lesson's SSEs of 44, 32/3 and 8 over its four rows, and its best threshold.
    answers = [part["answer"]["exact"] for part in now["pinned#1"]["parts"]]
    assert answers == ["11", "8/3", "13/2", "2"]


def test_the_stored_words_and_students_come_back(run, folder):
    stored = json.loads(Path(folder, "record.json").read_bytes())
    said = run("key", folder / "record.json", "--format", "html", "--out", "k")
    assert ("kept no wording" in said) == (stored["format"] == 1)
    page = words("k/papers/01.html")
    for key in paper(folder).get("words", ()):
        stem = json.loads(zlib.decompress(b64decode(stored["held"][key])))["stem"]
        for text in re.findall(r"<p>([^<]+)", stem):
            assert html.unescape(text).strip() in page
    students = stored.get("students") or [{"name": paper(folder)["student"]}]
    assert [(row["student"], row.get("id")) for row in rows("k/responses-blank.csv")] == [
        (student["name"], student.get("id")) for student in students
    ]
