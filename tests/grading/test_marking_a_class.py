import datetime
import json

import openpyxl
import pytest
from msgspec.structs import replace

from tests.grading.classes import CLASS, HEADER, points, two_papers
from treedrill.errors import InputError
from treedrill.files.saving import csv_bytes
from treedrill.grading.blank import blank_responses
from treedrill.grading.grades import grade
from treedrill.grading.tables import grades_json, scores_table
from treedrill.record import Student

POINTS = {"Ana": 9, "Bo": 0.5, "Cy": 1, "Di": 2}


def scores_csv(grades):
    return csv_bytes(scores_table(grades))


def test_scores_go_by_problem_and_not_by_place(marked):
    assert scores_csv(marked()).decode().splitlines() == [
        "student,id,email,code,points,out_of,percent,"
        "Problem 1: Gini,Problem 2: Scan,Problem 3: Pinned,note",
        "Ana,,,1-K3QF,9,9,100,2,5,2,",
        "Bo,,,1-K3QF,0.5,9,5.6,0,0.5,0,",
        "Cy,,,2-M7TX,1,9,11.1,0,1,0,",
        "Di,,,2-M7TX,2,9,22.2,0,0,2,",
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLASS.replace(HEADER, "Quiz 1\n\nName ,CODE,Q1,Q1 a,1(b),Problem 2,2A,2.b,3\n"),
        CLASS.replace(",", ";").replace("3.56", "3,56").replace("0.5", "0,5"),
        CLASS.replace("1-K3QF", "01 k3qf").replace("2-M7TX", "2–M7TX"),
        CLASS.replace("\n", ",late\n") + ",2-M7TX,,,,,,,,\n",
        CLASS + "Ana,2-M7TX,,,,,,,\n",
        CLASS.replace("student", "Student ID"),
    ],
    ids=["headings", "semicolons", "codes", "extra column, spare paper", "made up", "ids"],
)
def test_forms_of_one_class(marked, text):
    assert points(marked(text)) == POINTS


def test_every_fault_is_reported_at_once(marked):
    rows = [
        "Ana,1-K3QF,F,,,,3-Jan,2.5,A",
        "Bo,1-K3OF,A,,,,3,0,C",
        "Cy,2-M7TX,C,1,1/2,B,,,A",
        ",2-M7TX,,1,0,C,,,B",
        "Ed,,,1,0,C,,,B",
        "Flo,2,,1,0,C,,,B",
        "Gus,1-K3QF,A,,,,3,0",
        "ana,1-K3QF,A,,,,3,0,C",
    ]
    with pytest.raises(InputError) as error:
        marked(HEADER + "\n".join(rows))
    expected = [
        "11 things to correct",
        "row 2, column C (1): 'F' is not one letter from A to C",
        "row 2, column G (2a): '3-Jan' is a date",
        "row 2, column H (2b): '2.5' is not a number of points from 0 to 2",
        "row 3, column B (code): unknown code '1-K3OF'. Did you mean '1-K3QF'?",
        "row 4, column C (1): 'C' answers part 1, which paper 2-M7TX does not have",
        "row 4, column E (1b): '1/2' is not a number of points",
        "row 5: there are answers, but no student's name",
        "row 6, column B (code): the paper's code is missing",
        "row 7, column B (code): give the whole code",
        "row 8: the row ends before part 3",
        "row 9: student 'ana' is also in row 2",
    ]
    lines = str(error.value).splitlines()
    assert [want in line for want, line in zip(expected, lines, strict=True)] == [True] * 12


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,code,1,2a,2b\nAna,1-K3QF,C,1,1\n", "no column for part 3"),
        ("student,code,1,Q1\nAna,1-K3QF,C,C\n", "C and D are both for part 1"),
        ("student,cdoe,1\nAna,1-K3QF,C\n", "Did you mean 'cdoe'"),
        (HEADER + "Ana,1-K3QF,,,,,,,\n", "no answers are filled in"),
        (HEADER + "".join(f"S{n},9-ZZZZ,A,,,,,,\n" for n in range(300)), "more than 200"),
    ],
    ids=range(5),
)
def test_a_form_that_cannot_be_marked(marked, text, message):
    with pytest.raises(InputError, match=message):
        marked(text)


def test_what_deserves_a_look_is_noted(marked):
    text = HEADER + "Ana,2-M7TX,,2.5,,A,,,B\nEd,,,,,,,,\n"
    grades = marked(text, record=two_papers("Ana", "Bo"))
    assert points(grades) == {"Ana": 7, "Ed": None}
    assert grades.analysis.students == 1
    assert [note.partition(": ")[2] for note in grades.notes] == [
        "Ana (2-M7TX, for Bo).",
        "Ana (1b).",
        "Ed.",
        "Bo.",
    ]


def test_the_blank_form_is_read_back_and_names_stay_text(marked):
    record = two_papers("=SUM(A1)", "Zoë")
    blank = blank_responses(record).decode("utf-8-sig")
    assert blank.splitlines()[:2] == [HEADER.strip(), "'=SUM(A1),1-K3QF,,,,,,,"]
    grades = marked(blank.replace("K3QF,", "K3QF,C"), record=record)
    assert points(grades) == {"=SUM(A1)": 2, "Zoë": None}
    assert "\n'=SUM(A1),,,1-K3QF,2," in scores_csv(grades).decode()


def test_what_a_spreadsheet_makes_of_typed_answers(tmp_path):
    record = two_papers()
    parts = record.versions[1].problems[0].parts
    parts[0] = replace(parts[0], percent=True)
    book = openpyxl.Workbook()
    book.active.append(["student", "code", 1, "1a", "1b", 2, "2a", "2b", 3])
    book.active.append(["Cy", "2-M7TX", None, 0.025, 1.5, "a", None, None, "b"])
    book.active["D2"].number_format = "0.0%"
    book.save(tmp_path / "r.xlsx")
    (student,) = json.loads(grades_json(grade(record, tmp_path / "r.xlsx")))["students"]
    assert student["points"] == 8.5
    assert [part["typed"] for part in student["parts"]] == ["2.5%", "1.5", "a", "b"]
    book.active.append(["Di", "2-M7TX", None, datetime.date(2027, 5, 2)])
    book.save(tmp_path / "r.xlsx")
    with pytest.raises(InputError, match=r"row 3, column D \(1a\): '2027-05-02' is a date"):
        grade(record, tmp_path / "r.xlsx")


@pytest.mark.parametrize(
    ("options", "changed", "out_of"),
    [
        ({"drop": ["1:1"]}, {"Ana": 7}, 7),
        ({"drop": ["2:1"]}, {"Ana": 4, "Bo": 0, "Cy": 0}, 4),
        ({"drop": ["2-M7TX:1b"]}, {"Ana": 7, "Bo": 0, "Cy": 0}, 7),
        ({"drop": ["3"]}, {"Ana": 7, "Di": 0}, 7),
        ({"accept": ["2:1a=9/2"]}, {"Di": 5}, 9),
        ({"accept": ["1:2a=4.5"]}, {}, 9),
        ({"accept": ["1:2a=mean-for-sum"]}, {"Bo": 3.5, "Cy": 4}, 9),
        ({"accept": ["2:1=mean-for-sum"]}, {"Bo": 3.5, "Cy": 4}, 9),
        ({"accept": ["2:2=unweighted"]}, {"Bo": 2.5, "Di": 4}, 9),
        ({"accept": ["1:1=b"]}, {}, 9),
        ({"accept": ["1:3=C"]}, {"Bo": 2.5, "Cy": 3}, 9),
    ],
    ids=str,
)
def test_regrading(marked, options, changed, out_of):
    grades = marked(**options)
    assert points(grades) == POINTS | changed
    assert {script.out_of for script in grades.scripts} == {out_of}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drop": ["1"]}, "not the same problem on every paper"),
        ({"drop": ["9"]}, "unknown part '9'"),
        ({"drop": ["7:1"]}, "no paper 7"),
        ({"drop": ["first"]}, "name a problem or a part"),
        ({"drop": ["1:1", "1:2", "3"]}, "left to mark"),
        ({"accept": ["3=C"]}, "the papers differ"),
        ({"accept": ["1:2=4"]}, "name one part"),
        ({"accept": ["1:2b=1"]}, "marked by hand"),
        ({"accept": ["1:2a=mean-for-sun"]}, "Did you mean 'mean-for-sum'"),
        ({"accept": ["1:2a=1,234"]}, "two readings"),
        ({"accept": ["1:1=F"]}, "not one letter"),
        ({"accept": ["1:1"]}, "give the part and the answer"),
    ],
    ids=str,
)
def test_regrading_that_is_unclear_is_refused(marked, options, message):
    with pytest.raises(InputError, match=message):
        marked(**options)


def test_only_one_of_a_paper_and_its_make_up_can_count(marked):
    quiz = two_papers()
    quiz.students.append(Student("Ana", versions=(1, 2)))
    with pytest.raises(InputError, match=r"also in row 2\. One paper is their make-up"):
        marked(CLASS.replace("Cy,", "Ana,"), record=quiz)


def test_several_parts_are_dropped_by_a_list(marked):
    assert points(marked(drop=["1:Q1, 1:2a"]))["Ana"] == 4


def test_a_dropped_part_need_not_be_readable(marked):
    assert points(marked(CLASS.replace("10 2/3", "3-Jan"), drop=["1:2a"]))["Ana"] == 6


def test_the_places_in_the_analysis_are_those_that_regrading_takes(marked):
    for problem in marked().analysis.problems:
        left = marked(drop=[problem.place]).analysis.problems
        assert {"gini", "scan", "pinned"} - {other.slot for other in left} == {problem.slot}
