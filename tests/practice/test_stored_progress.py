"""`stored/` holds a sheet's problems from release 0.1, and what its page put in localStorage.

Never rewrite them. The figures expected here are those that that page showed.
"""

import json
from pathlib import Path
from types import SimpleNamespace

import msgspec

from treedrill import record
from treedrill.dealing.paper import restore_paper
from treedrill.pages import practice_page
from treedrill.practice.page import Interactive, packed_spares

STORED = Path(__file__).parent / "stored"


def todays_page(path):
    def restored(version):
        return restore_paper(msgspec.convert(version, record.Version), "stored")

    problems = json.loads((STORED / "problems-0.1.json").read_bytes())
    paper, heading = restored(problems["paper"]), record.Heading("Stored")
    spares = [(number, restored(version)) for number, version in problems["spares"]]
    sheet = practice_page(paper.worded(), heading, record.Layout(), "stored", "")
    page = Interactive(sheet, paper, paper.worded(), [])
    packed = [packed_spares(spares, sheet.layout)]
    path.write_text(page.html(heading, packed, "", ""), "utf-8")
    return SimpleNamespace(path=path)


def test_progress_of_release_0_1_opens_whole(visit, tmp_path):
    ((name, value),) = json.loads((STORED / "storage-0.1.json").read_bytes()).items()
    student = visit(todays_page(tmp_path / "practice.html"), storing=(name, value))

    def typed():
        return [field.input_value() for field in student.page.get_by_role("textbox").all()]

    assert typed() == ["86.0000", "61/2", "7/3", ""] and student.count(".step") == 2
    assert "Right." in student.text(student.part()) and "Not 61/2." in student.text(student.part(1))
    chips = student.page.locator(".map button").all()
    assert [chip.get_attribute("class") for chip in chips] == ["helped", "fresh", "missed", "right"]
    student.turn_to(3)
    assert typed()[-1] == "The order is kept." and "You gave yourself 1 of 2" in student.text()
    assert student.count("[name=point]:checked") == 1
    student.go("Progress")
    assert "2 of 5 right at the first try" in student.text()
    assert "1 right · 1 with help · 0 missed · 1 to do" in student.text(".topics")
    assert student.count(".slips li") == 2
    student.go("Mock exam")
    assert "2 of 10 points" in student.text() and "to mark · 0 / 6" in student.text()
    student.go("2. ")
    assert typed() == ["134.0000", "0.1.43", "", "Written in the exam."]

    before, after = json.loads(value), json.loads(student.page.evaluate(f"localStorage['{name}']"))
    assert (after["attempts"], after["exam"]) == (before["attempts"], before["exam"])


def test_attempts_on_a_larger_pool_are_kept(visit, small):
    attempt = {"opened": 1, "steps": 0, "parts": [{"typed": "B", "wrong": []}]}
    value = {"format": 1, "current": "gone", "exam": None, "attempts": {"gone": attempt}}
    name = f"treedrill-practice-{small.data['id']}"
    student = visit(small, storing=(name, json.dumps(value)))
    student.press("Hint 1")
    assert (
        json.loads(student.page.evaluate(f"localStorage['{name}']"))["attempts"]["gone"] == attempt
    )
