"""Gradebooks in the shape that each LMS exports, and what its importer needs back."""

# ruff: noqa: E501

from pathlib import Path

import pytest

from tests.grading.classes import table

RESPONSES = """\
student,id,code,1,2a,2b,3
Ann Alder,0101,1-K3QF,C,32/3,2,A
Bo Birch,102,1-K3QF,A,3.56,0.5,A
Cy Cole,103,1-K3QF,,,,
Di Dale,104,1-K3QF,C,7,0,B
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework (11),Current Score
,,,,,Manual Posting,
Points Possible,,,,,18.00,(read only)
"Birch, Bo",2,102,bbirch,One,8.00,44.44
"Alder, Ann",1,0101,aalder,One,,
"Cole, Cy",3,103,ccole,One,9.00,50
"Student, Test",9,,a1b2,One,,
"""
MOODLE = """\
First name,Last name,ID number,Email address,Assignment: Homework (Real),Last downloaded from this course
Bo,Birch,102,b@example.org,8.00,1790000000
Ann,Alder,0101,a@example.org,-,1790000000
Cy,Cole,103,c@example.org,9.00,1790000000
"""
BLACKBOARD = """\
Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\tHomework [Total Pts: 18 Score] |2730988
Birch\tBo\tbbirch\t102\t2027-01-02\t8.00
Alder\tAnn\taalder\t0101\t2027-01-02\t
Cole\tCy\tccole\t103\t2027-01-02\t9.00
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Homework Points Grade <Numeric MaxPoints:18 Weight:5>,End-of-Line Indicator
#102,#bbirch,Birch,Bo,8.00,#
#0101,#aalder,Alder,Ann,,#
#103,#ccole,Cole,Cy,9.00,#
"""


@pytest.fixture
def upload(regrade):
    def upload(text, *options, encoding="utf-8", code=0):
        Path("r.csv").write_text(RESPONSES)
        Path("lms.csv").write_text(text, encoding)
        said = regrade("--gradebook", "lms.csv", *options, code=code)
        return said, code or Path("marks/gradebook.csv").read_text()

    return upload


def test_canvas_gets_a_new_assignment(upload):
    said, text = upload(CANVAS)
    assert text.splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework (11),Quiz 1,Current Score",
        ",,,,,Manual Posting,,",
        "Points Possible,,,,,18.00,9,(read only)",
        '"Birch, Bo",2,102,bbirch,One,8.00,2.5,44.44',
        '"Alder, Ann",1,0101,aalder,One,,9,',
        '"Cole, Cy",3,103,ccole,One,9.00,,50',
        '"Student, Test",9,,a1b2,One,,,',
    ]
    assert "Marked, but matches no row of the gradebook: Di Dale (2 points)." in said
    assert "No score, so their cell is left as it was: Cole, Cy." in said


def test_moodle_gets_a_dash_for_no_grade(upload):
    header, *rows = upload(MOODLE)[1].splitlines()
    assert header.endswith("(Real),Quiz 1,Last downloaded from this course")
    assert [row.split(",")[5] for row in rows] == ["2.5", "9", "-"]


def test_blackboard_gets_every_cell_quoted(upload):
    lines = upload(BLACKBOARD, encoding="utf-16")[1].splitlines()
    assert lines[0].endswith('|2730988","Quiz 1"')
    assert lines[2] == '"Alder","Ann","aalder","0101","2027-01-02","","9"'


def test_brightspace_gets_only_what_it_imports(upload):
    header, *rows = upload(BRIGHTSPACE)[1].splitlines()
    assert header.endswith("Weight:5>,Quiz 1 Points Grade,End-of-Line Indicator")
    assert rows == ["#102,#bbirch,8.00,2.5,#", "#0101,#aalder,,9,#", "#103,#ccole,9.00,,#"]


@pytest.mark.parametrize(
    ("text", "grades"),
    [(CANVAS, "5 18"), (MOODLE, "2.5 9"), (BLACKBOARD, "5 18"), (BRIGHTSPACE, "5 18")],
    ids=["Canvas", "Moodle", "Blackboard", "Brightspace"],
)
def test_an_existing_column_is_filled_to_its_own_scale(upload, text, grades):
    said, _ = upload(text, "--column", "homework")
    rows = table("marks/gradebook.csv")
    (heading,) = (name for name in rows[0] if "Homework" in name)
    assert heading in text
    cells = [row[heading] for row in (rows[2:5] if text is CANVAS else rows)]
    assert cells == [*grades.split(), "9.00"]
    assert "(was 8.00)" in said
    assert ("scaled from 9 points to its 18" in said) == (text is not MOODLE)


def test_an_excused_student(upload):
    Path("marks").mkdir()
    Path("marks/decisions.toml").write_text("excuse = [{student = 103}]")
    assert '"Cole, Cy",3,103,ccole,One,9.00,EX,50' in upload(CANVAS)[1]
    assert "excuse them in the gradebook: Cy Cole" in upload(MOODLE)[0]


def test_an_id_of_another_system_is_no_match(upload):
    said, text = upload(CANVAS.replace('"Cole, Cy",3,103', '"Eng, Ed",104,555'))
    assert '"Eng, Ed",104,555,ccole,One,9.00,,50' in text
    assert "matches no row of the gradebook: Di Dale" in said


def test_another_class_or_an_unfit_name_is_refused(upload):
    assert "no student here" in upload("Name,ID\nEd Eng,77\n", code=2)[0]
    for name in ("Student", "Final Score", "=1+1"):
        assert "cannot head grades" in upload(CANVAS, "--column", name, code=2)[0]
    assert not Path("marks").exists()


def test_a_regrade_leaves_no_stale_gradebook(upload, regrade):
    upload(CANVAS)
    assert "Give --gradebook again" in regrade("--drop", "3")
    assert not Path("marks/gradebook.csv").exists()


def test_other_cells_go_back_as_they_came(upload):
    assert ',"Lab\n  two",' in upload(CANVAS.replace("bbirch,One", 'bbirch,"Lab\n  two"'))[1]


@pytest.mark.parametrize("label", ["Points\u00a0Possible", "Puntos posibles", ""])
def test_canvass_points_row_is_found_under_any_label(upload, label):
    text = CANVAS.replace("Points Possible", label).replace("Student,ID", "STUDENT,ID")
    text = text.replace("SIS User ID,SIS Login ID,Section", "SIS USER ID,SIS LOGIN ID,SECTION")
    assert '"Alder, Ann",1,0101,aalder,One,18,' in upload(text, "--column", "Homework")[1]


@pytest.mark.parametrize(("entered", "cell"), [("", "8.00"), ("0", "4"), ("-", "4")])
def test_an_unmarked_written_answer_never_reaches_the_gradebook_as_0(regrade, entered, cell):
    Path("r.csv").write_text(RESPONSES.replace("3.56,0.5,A", f"3.56,{entered},A"))
    Path("lms.csv").write_text(CANVAS)
    said = regrade("--gradebook", "lms.csv", "--column", "Homework")
    assert table("marks/gradebook.csv")[2]["Homework (11)"] == cell
    assert ("is not marked yet" in said) == (not entered)


def test_a_courses_first_assignment_gets_its_points(upload):
    _, text = upload("Student,ID,SIS User ID,Section\nPoints Possible,,,\nAnn Alder,1,0101,One\n")
    assert text.splitlines()[1:] == ["Points Possible,,,,9", "Ann Alder,1,0101,One,9"]


def test_another_quizs_decisions_are_not_tried(regrade, run):
    regrade("--accept", "1:2a=7")
    run("quiz", "--type", "concept", "--count", 1, "--format", "json", "--out", "other")
    assert "another quiz" in run("grade", "other", "r.csv", "--out", "marks", code=2)
