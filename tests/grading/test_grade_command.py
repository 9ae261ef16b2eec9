import csv
import io
import json
from collections import Counter
from fractions import Fraction

import lxml.html
import pypdf
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from tests.grading.classes import CLASS, HEADER, two_papers
from tests.grading.simulation import simulate
from treedrill.cli import cli
from treedrill.grading import folder
from treedrill.record import record_bytes

QUIZ = """
shuffle = true
[[problem]]
type = "sse-split"
style = "free"
count = 2
[[problem]]
type = "sse-split"
difficulty = "easy"
count = 2
"""
AWKWARD = r"<b>\(x\)#$&_{}"


def run(*arguments, code=0, **options):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == code, result.output
    return result.output


def text_of(path):
    return " ".join(lxml.html.fromstring(path.read_bytes()).body.text_content().split())


@pytest.fixture
def files(tmp_path):
    (tmp_path / "record.json").write_bytes(record_bytes(two_papers()))
    (tmp_path / "r.csv").write_text(CLASS.replace("Bo", AWKWARD))
    return tmp_path / "record.json", tmp_path / "r.csv", "--out", tmp_path / "marks"


def test_a_class_of_120_is_scored_exactly_and_diagnosed(tmp_path):
    (tmp_path / "quiz.toml").write_text(QUIZ)
    drawing = ("--seed", "class", "--versions", 120, "--format", "json", "--jobs", 1)
    run("quiz", tmp_path / "quiz.toml", *drawing, "--out", tmp_path)
    (tmp_path / "quiz.toml").unlink()
    record = json.loads((tmp_path / "record.json").read_bytes())
    truth = simulate(record, 120, tmp_path / "r.csv")
    (out := tmp_path / "marks").mkdir()
    # The simulated students choose each answer on its own.
    (out / "decisions.toml").write_text("marking.follow_through = false")
    run("grade", tmp_path / "record.json", tmp_path / "r.csv", "--format=html,json", "--out", out)

    scores = csv.DictReader(io.StringIO((out / "scores.csv").read_text("utf-8-sig")))
    assert {row["student"]: Fraction(row["points"]) for row in scores} == {
        student: sum(points for points, _ in parts.values()) for student, parts in truth.items()
    }
    grades = json.loads((out / "grades.json").read_bytes())
    assert {
        one["student"]: {part["id"]: (part["points"], part["mistake"]) for part in one["parts"]}
        for one in grades["students"]
    } == truth

    counts = Counter()
    for version, (student, parts) in zip(record["versions"], truth.items(), strict=True):
        sheet = text_of(out / "feedback" / f"{student.replace(' ', '-')}.html")
        for problem in version["problems"]:
            for part in problem["parts"]:
                if name := parts[part["id"]][1]:
                    counts[problem["slot"], part["name"], name] += 1
                    named = part.get("mistakes") or part["choices"]
                    said = [
                        m["feedback"] for m in named if name in (m.get("name"), m.get("mistake"))
                    ]
                    assert any(" ".join(text.split()[:3]) in sheet for text in said)
    assert counts.total() > 100
    found = grades["analysis"]["mistakes"]
    assert {(m["slot"], m["part"], m["name"]): m["students"] for m in found} == counts
    assert found[0]["name"] in text_of(out / "report.html")


def test_a_sheet_names_the_mistake_and_keeps_text_as_text(files):
    run("grade", *files)
    sheet = text_of(files[-1] / "feedback" / "b-x.html")
    assert f"{AWKWARD}, you scored 0.5 out of 9" in sheet
    assert "You gave 3.56. The answer is 32/3 ≈ 10.67. You divided by n." in sheet
    assert "(C)0.3 Not right. You chose (A). The answer is (C). No weights." in sheet
    assert not any(b"secret seed" in path.read_bytes() for path in files[-1].rglob("*.*"))


@pytest.mark.parametrize("engine", ["typst", "weasyprint"])
def test_pdf(files, engine):
    run("grade", *files, "--format", "pdf", "--engine", engine, "--jobs", 1, "--drop", 3)
    sheet = pypdf.PdfReader(files[-1] / "feedback" / "b-x.pdf").pages[0].extract_text()
    assert AWKWARD in sheet
    assert "Dropped" in sheet
    whole = pypdf.PdfReader(files[-1] / "feedback.pdf")
    assert [mark.title for mark in whole.outline] == ["Ana", AWKWARD, "Cy", "Di"]
    assert "mean-for-sum" in "".join(
        page.extract_text() for page in pypdf.PdfReader(files[-1] / "report.pdf").pages
    )


def test_the_report_names_a_harder_version_and_case(files):
    record = two_papers()
    problems = record.versions[1].problems
    problems[0] = replace(problems[0], case="tied-x")
    files[0].write_bytes(record_bytes(record))
    rows = (f"A{n},1-K3QF,C,,,,32/3,2,A\nB{n},2-M7TX,,7,0,A,,,B\n" for n in range(10))
    files[1].write_text(HEADER + "".join(rows))
    run("grade", *files)
    report = text_of(files[-1] / "report.html")
    harder = "was harder than chance explains: its 10 students averaged"
    assert f"Version 2-M7TX {harder} 44%, and the others 100%." in report
    assert f"In problem 2, the case “scan, tied-x” {harder} 0%" in report


def test_one_student_from_standard_input(files):
    said = run("grade", files[0], "-", *files[2:], input=CLASS[: CLASS.index("Bo")])
    assert "Marked 1 paper: mean 100.0%" in said
    assert "Everyone had the same version" in text_of(files[-1] / "report.html")


def test_a_bad_cell_writes_nothing(files):
    files[1].write_text(CLASS.replace("3.56", "3-Jan"))
    assert "row 3, column G (2a)" in run("grade", *files, code=2)
    assert not files[-1].exists()


def test_a_regrade_that_fails_leaves_the_last_one_whole(files, monkeypatch):
    run("grade", *files)
    before = {path: path.read_bytes() for path in files[-1].rglob("*.*")}

    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(folder, "_write_sheets", full_disk)
    assert "No space left" in run("grade", *files, "--drop", 3, code=2)
    assert {path: path.read_bytes() for path in files[-1].rglob("*.*")} == before


def test_the_responses_are_never_overwritten(files):
    responses = files[1].rename(files[1].with_name("scores.csv"))
    assert "cannot be replaced" in run(
        "grade", files[0], responses, "--out", responses.parent, code=2
    )


def test_file_names_are_safe_and_distinct():
    names = ["../../etc", "Ana Li", "ana li", "Li, Ana", "CON", "???", "李 明", "é" * 300]
    stems = ["etc", "Ana-Li", "ana-li_2", "Li-Ana", "CON_", "student", "李-明", "é" * 50]
    assert folder.file_stems(names) == stems


def test_a_regrade_leaves_nothing_stale(files, tmp_path):
    marks = tmp_path / "marks"
    run("grade", *files, "--format", "html,json")
    before = {path.name for path in (marks / "feedback").iterdir()}
    (marks / "feedback" / "my-notes.html").write_text("mine")
    (tmp_path / "r.csv").write_text(CLASS.replace("Bo", "Zed"))
    run("grade", *files)
    after = {path.name for path in (marks / "feedback").iterdir()}
    assert (before - after, after - before) == ({"b-x.html"}, {"Zed.html", "my-notes.html"})
    assert "Zed" in (marks / "grades.json").read_text()
