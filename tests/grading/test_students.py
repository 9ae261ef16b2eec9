"""Who a row is: ids before names, shared versions, several files and other scanners."""

import pytest
from msgspec.structs import replace

from tests.grading.classes import CLASS, HEADER, choice, points, problem, two_papers
from treedrill.errors import InputError
from treedrill.grading.blank import blank_responses
from treedrill.record import Student

WITH_IDS = "student,id,code,1,1a,1b,2,2a,2b,3\n"
RIGHT, WRONG = "1-K3QF,C,,,,32/3,2,A\n", "1-K3QF,B,,,,7,0,C\n"


def shared():
    students = [
        Student("Bo Li (007)", "007", "bo@example.org", versions=(1,)),
        Student("Bo Li (8)", "8", versions=(1,)),
        Student("Zoë Ash", "9", versions=(2,)),
    ]
    return replace(two_papers(), students=students)


def test_namesakes_are_told_apart_by_id(marked):
    text = f"{WITH_IDS}Bo Li,7,{RIGHT}Bo Li,8,{WRONG}"
    grades = marked(text, record=shared())
    assert points(grades) == {"Bo Li (007)": 9, "Bo Li (8)": 0}
    assert (grades.scripts[0].id, grades.scripts[0].email) == ("007", "bo@example.org")
    assert points(marked(text)) == {"Bo Li (7)": 9, "Bo Li (8)": 0}


@pytest.mark.parametrize("who", ["Zoe Asch,9", ",9", '"Ash, Zoe",', "9,", "Zoë Ash,99", "??,9"])
def test_one_student_however_the_row_names_them(marked, who):
    grades = marked(f"{WITH_IDS}{who},2-M7TX,,2.5,2,A,,,B\n", record=shared())
    assert points(grades) == {"Zoë Ash": 9}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f"Bo Li,,{RIGHT}", r"could be Bo Li \(007\) or Bo Li \(8\)"),
        (f"Zoë Ash,8,{RIGHT}", r"the id or email is that of Bo Li \(8\)"),
        (f"Bo Li,8,{RIGHT}B. Li,08,{WRONG}", "is also in row 2"),
        (f",,{RIGHT}", "no student's name"),
        (f"??,??,{RIGHT}", "review.html"),
        ("Bo Li,8,1-K3QF,??,,,,1??,2,A\n", r"(?s)2 things.*review.html"),
    ],
    ids=range(6),
)
def test_a_doubtful_row_is_refused(marked, row, message):
    with pytest.raises(InputError, match=message):
        marked(WITH_IDS + row, record=shared())


def test_another_students_paper_is_always_noted(marked):
    grades = marked(f"{HEADER}Stranger,{RIGHT}", record=two_papers("Ana", "Bo"))
    assert (
        "Marked on a paper that was printed for someone else: Stranger (1-K3QF, for Ana)."
        in grades.notes
    )
    grades = marked(f"{WITH_IDS},9,{RIGHT}", record=shared())
    assert any("Zoë Ash (1-K3QF, not 2-M7TX)" in note for note in grades.notes)


def test_a_named_paper_needs_no_name(marked):
    assert points(marked(f"{HEADER},{RIGHT}", record=two_papers("Ana", "Bo"))) == {"Ana": 9}


def test_the_blank_form_has_a_row_for_each_student_of_a_shared_version():
    rows = [
        row.split(",")[:3] for row in blank_responses(shared()).decode("utf-8-sig").splitlines()
    ]
    assert rows == [
        ["student", "id", "code"],
        ["Bo Li (007)", "007", "1-K3QF"],
        ["Bo Li (8)", "8", "1-K3QF"],
        ["Zoë Ash", "9", "2-M7TX"],
    ]


CHOICES = "student,code,1,2,3\nAna,1-K3QF,c,,A\nCy,2-M7TX,,B,A\n"
WORKED = "name,1a,1b,2a,2b\nCy,0.625,1,,\nAna,,,10 2/3,2\n"


def test_files_split_by_student_or_by_problem(marked):
    _, ana, bo, cy, di = CLASS.splitlines(keepends=True)
    assert points(marked(HEADER + ana + bo, HEADER + cy + di + ana)) == points(marked())
    assert points(marked(CHOICES, WORKED)) == points(marked(WORKED, CHOICES)) == {"Ana": 9, "Cy": 1}


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (
            (CLASS, HEADER + "Bo,1-K3QF,B,,,,,,\n"),
            r"r2.csv, row 2, column C \(1\): 'B' differs from 'A'",
        ),
        ((CLASS, HEADER + "Bo,2-M7TX,,,,B,,,\n"), "Bo has paper 2-M7TX here, but 1-K3QF in"),
        ((CHOICES, WORKED.replace("Ana", "Anna")), "there is no row for Ana, so none for part 2a"),
    ],
    ids=range(3),
)
def test_files_that_disagree_are_refused(marked, texts, message):
    with pytest.raises(InputError, match=message):
        marked(*texts)


def bubbled(*keys, students=()):
    """A version of three-choice problems for each key."""
    record = two_papers()
    versions = [
        replace(
            version,
            problems=[
                problem(f"p{n}", n, choice(str(n), letter, "xyz", ""))
                for n, letter in enumerate(key, 1)
            ],
            student=students[at].name if students else "",
        )
        for at, (version, key) in enumerate(zip(record.versions, keys, strict=True))
    ]
    return replace(record, versions=versions, students=list(students))


ZIPGRADE = (
    "QuizName,QuizClass,FirstName,LastName,StudentID,CustomID,Earned Points,Key Version,"
    "Stu1,PriKey1,Points1,Mark1,Stu2,PriKey2,Points2,Mark2\n"
    "Quiz,2nd,Ann,Alder,101,,1,1,A,A,1,C,BC,C,0,X\n"
    "Quiz,2nd,Bo,Birch,102,s2,1,2,B,A,0,X,A,C,1,C\n"
)
GRADESCOPE = (
    "First Name,Last Name,Student ID,Email,Status,Version,"
    "Question 1 Score,Question 1 Student Response(s),Question 1 Correct Response,"
    "Question 2 Score,Question 2 Student Response(s),Question 2 Correct Response\n"
    "Ann,Alder,101,a@example.org,Graded,A,1.0,A,A,0.0,E,C\n"
    "Bo,Birch,102,b@example.org,Graded,B,1.0,B,B,1.0,A,A\n"
)


@pytest.mark.parametrize("text", [ZIPGRADE, GRADESCOPE], ids=["ZipGrade", "Gradescope"])
def test_a_scanners_export(marked, text):
    assert points(marked(text, record=bubbled("AC", "BA"))) == {"Ann Alder": 2, "Bo Birch": 4}


def test_a_student_whom_gradescope_missed_has_no_score(marked):
    text = GRADESCOPE + "Cy,Cole,103,c@example.org,Missing,,,--,,,--,\n"
    assert points(marked(text, record=bubbled("AC", "BA")))["Cy Cole"] is None


def test_a_scanner_with_one_key_for_papers_that_all_differ(marked):
    students = [Student("Ann Alder", "101", versions=(1,)), Student("Bo B.", "s2", versions=(2,))]
    grades = marked(
        ZIPGRADE.replace("s2,1,2", "s2,1,1"), record=bubbled("AC", "BA", students=students)
    )
    assert points(grades) == {"Ann Alder": 2, "Bo B.": 4}
    swapped = ZIPGRADE.replace("s2,1,2", "s2,1,1").replace("101,,1,1", "101,,1,2")
    with pytest.raises(InputError, match="The paper printed for this student is 1-K3QF"):
        marked(swapped, record=bubbled("AC", "BA", students=students))


def test_zipgrades_export_without_answers_is_explained(marked):
    with pytest.raises(InputError, match="Export its full format"):
        marked("First Name,Last Name,Key Version,Q1,Q2\nAnn,Alder,A,1,0\n")


def test_a_scanners_version_must_be_plain(marked):
    for label, message in (("", "code is missing"), ("7", "does not tell which paper")):
        with pytest.raises(InputError, match=message):
            marked(ZIPGRADE.replace("s2,1,2", f"s2,1,{label}"), record=bubbled("AC", "BA"))
    header = "Name,Key Version," + ",".join(f"Stu{n},PriKey{n}" for n in range(1, 7))
    with pytest.raises(InputError, match="the scanner's key is that of 2-M7TX"):
        marked(f"{header}\nAnn,A,{','.join('BBCCAABBCCAA')}\n", record=bubbled("ABCABC", "BCABCA"))


def test_marks_in_place_of_answers(marked):
    rows = "".join(f"S{n},1-K3QF,C,,,,{marks},2,A\n" for n, marks in enumerate(("3", "0", "1.5")))
    with pytest.raises(
        InputError, match="part 2a: every cell is from 0 to 3, so these look like marks"
    ):
        marked(HEADER + rows)
    assert points(marked(HEADER + rows.replace(",2,A", " pts,2,A"))) == {
        "S0": 9,
        "S1": 6,
        "S2": 7.5,
    }
    assert set(points(marked(HEADER + rows.replace(",3,", ",x = 3,"))).values()) == {6}
    assert "look like marks" in marked(HEADER + rows.splitlines()[0]).notes[0]


def test_a_stranger_with_a_students_id_gets_a_note(marked):
    grades = marked(f"{WITH_IDS}Cy Park,8,{RIGHT}", record=shared())
    assert (
        "Matched by id, though the name is quite another: Cy Park (as Bo Li (8))." in grades.notes
    )
