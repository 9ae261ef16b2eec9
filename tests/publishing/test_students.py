"""A student is their id, and has one paper."""

from pathlib import Path

import pytest

from tests.pdf.reading import texts
from tests.publishing.folders import HTML, files, given, record, roster, rows, words

CLASS = [f"Student {name},{100 + n}" for n, name in enumerate("ABCDEFGHIJ")]


@pytest.mark.parametrize("late", [["Bo Li,08"], ["Bo Li,08", "Ann Lee,1", "Bo Li,7"]])
def test_a_late_namesake_gets_a_paper_and_the_first_keeps_theirs(quiz, late):
    quiz(*roster("Bo Li,07", "Ann Lee,1"))
    first = files("q")["papers/01.html"]
    assert "Added: Bo Li (08) (version 3)" in quiz(*roster(*late))
    assert given("q") == {"Bo Li": [1], "Ann Lee": [2], "Bo Li (08)": [3]}
    assert files("q")["papers/01.html"] == first
    assert "Added" not in quiz(*roster(*late))


@pytest.mark.parametrize(("header", "mark"), [("name,id", "7"), ("name,email", "j@example.edu")])
def test_a_corrected_spelling_renames_the_paper(quiz, header, mark):
    quiz(*roster(f"Jon Smyth,{mark}", header=header))
    code = record("q")["versions"][0]["code"]
    assert "Renamed: Jon Smyth to John Smith" in quiz(*roster(f"John Smith,{mark}", header=header))
    assert given("q") == {"John Smith": [1]}
    assert "John Smith" in (paper := words("q/papers/01.html")) and code in paper
    assert {row["student"] for row in rows("q/key.csv")} == {"John Smith"}


def test_without_ids_a_likely_misspelling_is_asked_about(quiz):
    quiz(*roster("Jon Smith", "Jose Munoz", header="name"))
    later = roster("John Smith", '"Muñoz, José"', header="name")
    assert "--rename 'Jon Smith=John Smith'" in quiz(*later, code=2)
    quiz(*later, "--rename", "Jon Smith=John Smith")
    assert given("q") == {"John Smith": [1], "Muñoz, José": [2]}


def test_a_student_who_left_is_named_and_keeps_their_paper(quiz):
    quiz(*roster(*CLASS[:3]))
    assert "record: Student B." in quiz(*roster(CLASS[0], CLASS[2], CLASS[3]))
    assert given("q") == {f"Student {name}": [n] for n, name in enumerate("ABCD", 1)}


def test_ids_are_learned_and_namesakes_are_never_guessed(quiz):
    quiz(*roster("Bo Li", "Ann Lee", header="name"))
    both = roster("Bo Li,8", "Ann Lee,1", "Bo Li,7")
    assert "--rename" in quiz(*both, code=2)
    quiz(*both, "--rename", "Bo Li=Bo Li (7)")
    assert [(s["id"], s["versions"]) for s in record("q")["students"]] == [
        ("7", [1]),
        ("1", [2]),
        ("8", [3]),
    ]


@pytest.mark.parametrize(
    "other", [("Ann Lee,71", "Bo Li,72", "Cy Fox,73"), ("Al Roy,1", "Ann Lee,2", "Bo Li,3")]
)
def test_a_roster_with_other_ids_or_row_numbers_is_refused(quiz, other):
    quiz(*roster("Ann Lee,1", "Bo Li,2", "Cy Fox,3"))
    assert "ids are not those in the record" in quiz(*roster(*other), code=2)


def test_a_makeup_is_asked_for_by_id_or_email(quiz):
    quiz(*roster("Bo Li,70,a@example.edu", "Bo Li,80,b@example.edu", header="name,id,email"))
    assert "could mean" in quiz("--makeup", "Bo Li", code=2)
    quiz("--makeup", "80")
    quiz("--makeup", "A@example.edu")
    assert given("q") == {"Bo Li (70)": [1, 4], "Bo Li (80)": [2, 3]}


def test_a_makeup_and_a_late_student_are_told_with_their_sheets(quiz):
    assert "New in" not in quiz(*roster("Bo Li,70", "Ann Lee,80"), "--answer-sheet")
    first, second = (
        quiz("--answer-sheet", "--makeup", "70"),
        quiz("--answer-sheet", "--makeup", "70"),
    )
    late = quiz(*roster("Bo Li,70", "Ann Lee,80", "Cy Fox,90"), "--answer-sheet")
    codes = [version["code"] for version in record("q")["versions"]]
    assert f"make-up for Bo Li is paper {codes[2]}." in first and "already" not in first
    assert f"paper {codes[3]}. They already had a make-up: {codes[2]}." in second
    pages = texts(files("q")["sheets.pdf"])
    for page, said in enumerate((first, second, late), 3):
        assert f"New in sheets.pdf: page {page}." in said and codes[page - 1] in pages[page - 1]


def test_an_export_alone_gets_no_answer_sheets(quiz, run):
    quiz("--answer-sheet")
    run("key", "q", "--format", "canvas", "--out", "online")
    assert "sheets.pdf" in files("q") and not {"sheets.pdf", "sheets.json"} & files("online").keys()


def test_a_class_shares_four_versions(quiz, run):
    quiz(*roster(*CLASS), "--versions", 4, "--format", "pdf", "--engine", "typst")
    codes = [version["code"] for version in record("q")["versions"]]
    assert list(given("q").values()) == [[n] for n in (1, 2, 3, 4, 1, 2, 3, 4, 1, 2)]
    firsts = [page for page in texts(files("q")["papers.pdf"]) if "Student" in page]
    assert len(firsts) == 10
    for n, (page, row) in enumerate(zip(firsts, rows("q/responses-blank.csv"), strict=True)):
        assert row["student"] == CLASS[n][:9] and row["code"] == codes[n % 4]
        assert row["student"].replace(" ", "") in page and row["code"] in page


def test_late_renamed_and_absent_students_of_shared_versions(quiz):
    quiz(*roster(*CLASS[:3]), "--versions", 2)
    quiz(*roster("Zed Late,9", "Student Abe,100", *CLASS[1:3]), "--only", 1)
    assert "could mean" in quiz("--makeup", 1, code=2)
    quiz("--makeup", "Student C")
    assert given("q") == {
        "Student Abe": [1],
        "Student B": [2],
        "Student C": [1, 3],
        "Zed Late": [2],
    }
    assert sorted(path.stem for path in Path("q/papers").iterdir()) == [
        *("01", "01-001-Student-Abe", "01-003-Student-C"),
        *("02", "02-002-Student-B", "02-004-Zed-Late", "03"),
    ]


def test_one_student_of_a_shared_version_gets_large_print(quiz, run):
    quiz(*roster(*CLASS[:3]), "--versions", 2)
    before = files("q")
    run("key", "q", "--student", "102", "--large-print", *HTML, "--out", "q")
    quiz()
    changed = {name for name in before if before[name] != files("q")[name]}
    assert changed == {"record.json", "papers/01-003-Student-C.html"}
    run("key", "q", "--student", "Student C", *HTML, "--out", "k")
    assert [name for name in files("k") if "/" in name] == ["papers/01-003-Student-C.html"]


def test_papers_made_for_one_student_each_are_not_shared_later(quiz):
    quiz(*roster(*CLASS[:2]))
    assert "made for one student" in quiz(*roster(*CLASS), "--versions", 4, code=2)
