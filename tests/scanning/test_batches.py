"""Piles, later batches, and what people correct in between."""

from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from tests.scanning.pile import PEN, STUDENTS, choice, printed, rewrite, rows, saved, sheet

RESPONSES = "read/responses.csv"


@pytest.fixture
def scan(run, named):
    def scan(*files, folder=named, code=0):
        return run("scan", folder, *files, "--out", "read", code=code)

    return scan


def cells(*columns):
    return [tuple(row[column] for column in columns) for row in rows(RESPONSES)]


def test_a_scan_in_gray_settles_the_blanks_of_one_in_black_and_white(run, named):
    page = sheet(named, 0, {"1": "A"})
    cut = saved("a.tif", (page.picture > 128).astype("uint8") * 255)
    for scans, blank in (([cut], "??"), ([saved("b.tif", page)], "")):
        run("scan", named, *scans, "--out", "read")
        assert [rows("read/responses.csv")[0][part] for part in "125"] == ["A", blank, ""]


def test_a_mixed_pile_loses_no_good_page(scan, named, tmp_path):
    ana, bo = sheet(named, 0, {"1": "A"}), sheet(named, 1, {"1": "B"})
    foreign = sheet(printed(tmp_path / "other", code="1-A7XY"), 0, {"1": "C"})
    altered = sheet(printed(tmp_path / "altered", parts=[choice("1")]), 0, {"1": "C"})
    torn = sheet(named, 2, {"1": "D"}).picture[:1100]
    essay = np.full((2200, 1700), 250, np.uint8)
    again = sheet(named, 0, {"1": "A"}, seed=1)
    saved("pile.pdf", np.rot90(bo.picture, 2), essay, foreign, torn, ana, altered, again)
    Path("notes.pdf").write_bytes(b"%PDF-1.4 cut short")
    Path("notes.txt").write_text("no picture")
    said = scan("notes.pdf", "pile.pdf", "notes.txt")
    assert cells("student", "id", "1") == [("Bo Li", "1042", "B"), ("Ana Muñoz", "1041", "A")]
    for words in (
        "Read 3 pages of answer sheets, and passed over 1 other page.",
        "Unreadable:\n  notes.pdf: it cannot be opened",
        "notes.txt: it is not a PDF",
        "pile.pdf, page 4: fewer than three",
        "Of another quiz:\n  pile.pdf, page 3: paper 1-A7XY\n",
        "pile.pdf, page 6: paper 1-K3QF, with other parts",
        "Missing:\n  Cy Park (1-K3QF)\n",
        "Repeated:\n  Ana Muñoz (1-K3QF): pile.pdf, page 5 and pile.pdf, page 7",
    ):
        assert words in said


def test_a_later_batch_keeps_what_a_person_typed(scan, named):
    ana = sheet(named, 0, {"2": "A", "3": "B", "7": "1/3"})
    ana.spoil("1", "C", "doubled", PEN)
    scan(saved("first.tif", ana))
    assert cells("1", "7") == [("??", "'1/3")]
    (row,) = rows(RESPONSES)
    typed = dict.fromkeys(row, "") | {"student": "Cy Park", "code": "1-K3QF", "1": "E", "note": ""}
    rewrite(RESPONSES, [row | {"1": "C", "2": "", "3": "G", "note": "asked, twice"}, typed])
    ana.picture[0] = 0
    later = saved(
        "later.tif", sheet(named, 1, {"1": "B"}), ana, sheet(named, 2, {"1": "A", "2": "B"})
    )
    for _ in range(2):
        scan("first.tif", later)
        assert cells("student", "1", "2", "3", "7", "note") == [
            ("Ana Muñoz", "C", "", "G", "'1/3", "asked, twice"),
            ("Cy Park", "E", "B", "", "", ""),
            ("Bo Li", "B", "", "", "", ""),
        ]


def test_a_second_scan_mends_a_hidden_part_and_no_other_doubt(scan, named):
    first = sheet(named, 0, {"2": "A", "7": "5"})
    first.spoil("1", "C", "faint", PEN)
    hidden = first.bubbles("7", "5")[0]
    x, y = (round(hidden[key] * first.scale) for key in "xy")
    first.picture[y - 40 : y + 40, x - 40 : x + 40] = 255
    scan(saved("first.tif", first))
    assert cells("1", "2", "7") == [("??", "A", "??")]
    scan(saved("second.tif", sheet(named, 0, {"2": "B", "7": "5"})))
    assert cells("1", "2", "7") == [("??", "??", "5")]
    assert "Two scans disagree: A, then B." in Path("read/review.html").read_text("utf-8")


def test_an_unused_copy_of_a_sheet_contradicts_nothing(scan, named):
    unused = sheet(named)
    scan(saved("a.tif", unused, sheet(named, 0, {"1": "A"}), np.rot90(unused.picture)))
    assert cells("1", "2") == [("A", "")]


def test_a_missing_page_is_a_doubt_until_it_comes(scan, unnamed):
    said = scan(saved("2.tif", sheet(unnamed, 1, {"id": "77", "18": "4"})), folder=unnamed)
    assert "Missing:\n  77 (1-K3QF), page 1" in said
    assert cells("id", "1", "18") == [("77", "??", "4")]
    pile = saved("1.tif", sheet(unnamed, 0, {"id": "77", "1": "D"}), sheet(unnamed, 0))
    assert "Missing" not in scan(pile, folder=unnamed)
    assert cells("id", "1", "2", "18") == [("77", "D", "", "4")]


def test_an_id_that_is_absent_or_taken_is_a_doubt(scan, unnamed):
    answers = ({"id": "77", "1": "A"}, {"id": "77", "1": "B"}, {"1": "C"})
    scan(saved("a.tif", *(sheet(unnamed, 0, one) for one in answers)), folder=unnamed)
    assert cells("id", "1") == [("77", "A"), ("??", "B"), ("??", "C")]


def test_a_spare_sheets_id_is_looked_up_in_the_roster(scan, named, tmp_path):
    spare = printed(tmp_path / "spare")
    scan(saved("a.tif", *(sheet(spare, 0, {"id": id, "1": "A"}) for id in ("01042", "1024"))))
    assert cells("student", "id") == [("Bo Li", "1042"), ("??", "??")]


def test_a_sheet_outlasts_a_corrected_name_and_id(scan, named, tmp_path):
    students = [replace(STUDENTS[1], name="Bo Lee", id="9"), STUDENTS[0]]
    pile = saved("a.tif", sheet(named, 1, {"1": "A"}), sheet(named, 2, {"1": "B"}))
    said = scan(pile, folder=printed(tmp_path / "now", students=students))
    assert cells("student", "id", "1") == [("Bo Lee", "9", "A")]
    assert "page 2: paper 1-K3QF, for a student who is not in this record" in said


def test_other_work_in_the_folder_is_left_alone(scan, named, tmp_path):
    pile = saved("a.tif", sheet(named, 0, {"1": "A"}))
    Path("read").mkdir()
    Path(RESPONSES).write_text("student,code,1\nAna,1-K3QF,B\n")
    assert "Nothing was changed" in scan(pile, code=2)
    assert cells("1") == [("B",)]
    Path(RESPONSES).unlink()
    scan(pile)
    assert "another quiz" in scan(pile, folder=printed(tmp_path / "b", seed="other"), code=2)
    Path(RESPONSES).unlink()
    scan(pile)
    assert cells("1") == [("A",)]


def test_a_deleted_row_is_listed_unless_its_scan_is_given_again(scan, named):
    ana, bo = (saved(f"{n}.png", sheet(named, n, {"1": "A"})) for n in (0, 1))
    scan(ana, bo)
    rewrite(RESPONSES, rows(RESPONSES)[:1])
    assert "no longer" not in scan(bo)
    rewrite(RESPONSES, rows(RESPONSES)[:1])
    assert "bring them back:\n  1.png" in scan(ana)


@pytest.mark.parametrize("order", [("before.tif", "after.tif"), ("after.tif", "before.tif")])
def test_a_pile_is_scanned_again_once_its_written_answers_are_marked(scan, named, order):
    saved("before.tif", sheet(named, 0, {"1": "A"}))
    saved("after.tif", sheet(named, 0, {"1": "A", "5": "1"}, seed=1))
    for name in order:
        scan(name)
    assert cells("1", "5") == [("A", "1")]


@pytest.mark.parametrize("typed", ["", "-"])
def test_a_hidden_part_that_was_taken_for_blank_is_asked_about_once_it_shows(scan, named, typed):
    first = sheet(named, 0, {"2": "A"})
    for hidden in (*first.bubbles("1", "B"), *first.bubbles("5", "1")):
        x, y = (round(hidden[key] * first.scale) for key in "xy")
        first.picture[y - 40 : y + 40, x - 40 : x + 40] = 255
    scan(saved("first.tif", first))
    assert cells("1", "5") == [("??", "??")]
    rewrite(RESPONSES, [rows(RESPONSES)[0] | {"1": typed, "5": ""}])
    scan(saved("second.tif", sheet(named, 0, {"1": "B", "2": "A", "5": "1"})))
    assert cells("1", "5") == [("??", "1")]
    assert "a later scan shows B." in Path("read/review.html").read_text("utf-8")


def test_grade_names_the_sheets_that_an_older_review_left_out(scan, named, run):
    scan(saved("first.tif", sheet(named, 0, {"1": "A"})))
    older = Path(RESPONSES).read_bytes()
    scan(saved("second.tif", sheet(named, 1, {"1": "B"})))
    grade = ("grade", named, RESPONSES, "--format", "json", "--out")
    assert "Scanned, but" not in run(*grade, "whole")
    Path(RESPONSES).write_bytes(older)
    assert "to bring a sheet back, scan it again: second.tif." in run(*grade, "part")
