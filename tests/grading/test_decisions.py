"""Marks as a teacher gives them."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from tests.grading.classes import CLASS, HEADER, number, points, two_papers
from treedrill import record
from treedrill.errors import InputError
from treedrill.grading.decisions import STARTER

POINTS = {"Ana": 9, "Bo": 0.5, "Cy": 1, "Di": 2}


@pytest.mark.parametrize(
    ("decisions", "changed"),
    [
        (STARTER, {}),
        ('accept = [{part = "1:2a", answer = "mean-for-sum", points = 1.5}]', {"Bo": 2, "Cy": 2.5}),
        ('accept = [{part = "2:1a", answer = 4.5, points = 1}]', {"Di": 3}),
        ('adjust = [{student = "cy", part = "1a", points = 2}]', {"Cy": 3}),
        ('adjust = [{student = "Ana", part = 1, add = -0.5}]', {"Ana": 8.5}),
        ('adjust = [{student = "Ana", add = 1}, {student = "Bo", add = -2}]', {"Ana": 10, "Bo": 0}),
        (
            'adjust = [{student = "Di", points = 7}, {student = "Di", part = "1a", points = 3}]',
            {"Di": 7},
        ),
        ('adjust = [{student = "Di", comment = "See me."}]', {}),
        ('excuse = [{student = "Bo"}]', {"Bo": None}),
        ("marking.negative = 0.25", {"Bo": 0, "Cy": 0, "Di": 1.5}),
    ],
    ids=range(10),
)
def test_a_decision_moves_only_whom_it_concerns(marked, decisions, changed):
    assert points(marked(decisions=decisions)) == POINTS | changed


def test_the_examples_in_a_new_file_can_be_used(marked):
    text = "\n".join(line[2:] for line in STARTER.splitlines()[2:])
    text = (
        text.replace("Student A", "Ana")
        .replace("Student B", "Di")
        .replace("divided-by-rows", "mean-for-sum")
    )
    grades = marked(decisions=text.replace('"2a"', '"1:2a"', 1))
    assert points(grades) == {"Ana": 5.5, "Bo": 1, "Cy": 1.5, "Di": None}


def test_excused_from_one_problem(marked):
    bo = marked(decisions='excuse = [{student = "Bo", part = 1}]').scripts[1]
    assert (bo.points, bo.out_of) == (Fraction(1, 2), 7)


def test_a_student_with_no_row_can_be_excused_or_given_0(marked):
    roster = replace(two_papers(), students=[record.Student("Ed", "5", versions=(1,))])
    assert points(marked(record=roster, decisions="excuse = [{student = 5}]"))["Ed"] is None
    grades = marked(record=roster, decisions='adjust = [{student = "Ed", points = 0}]')
    assert (points(grades)["Ed"], grades.analysis.students) == (0, 4)
    assert not any("no row" in note for note in grades.notes)


@pytest.mark.parametrize(
    ("decisions", "message"),
    [
        (
            'adjust = [{student = "Anna", points = 1}]',
            "adjust 1: unknown student 'Anna'. Did you mean 'Ana'",
        ),
        ('adjust = [{student = "Ana", part = "2a", points = 4}]', "worth from 0 to 3"),
        ('adjust = [{student = "Ana", part = "2", points = 4}]', "name one part"),
        ('adjust = [{student = "Ana", pionts = 4}]', "Did you mean 'points'"),
        ('adjust = [{student = "Ana", points = nan}]', "adjust 1, points"),
        ('accept = [{part = "1:2a", answer = "4", points = 5}]', "worth only 3"),
        ('drop = [{part = "9"}]', "decisions.toml, drop 1: unknown part '9'"),
        ("marking.negative = 25", "marking, negative"),
    ],
    ids=range(8),
)
def test_an_unclear_decision_is_refused(marked, decisions, message):
    with pytest.raises(InputError, match=message):
        marked(decisions=decisions)


def test_follow_through_earns_the_points_unless_turned_off(marked):
    quiz = two_papers()
    parts = quiz.versions[0].problems[1].parts
    doubled = {"answer": number("64/3"), "accepted": [number("64/3")], "mistakes": []}
    follows = [record.Follow(["score"], "2*{score}")]
    parts[1] = replace(parts[0], id="2b", name="twice", follows=follows, **doubled)
    text = HEADER + "Ana,1-K3QF,,,,,3.56,7.11,\nBo,1-K3QF,,,,,32/3,7.11,\nCy,1-K3QF,,,,,3.56,8,\n"
    grades = marked(text, record=quiz)
    assert points(grades) == {"Ana": 3, "Bo": 3, "Cy": 0}
    assert grades.scripts[0].answers[2].follows == ("2a",)
    assert points(marked(text, record=quiz, decisions="marking.follow_through = false"))["Ana"] == 0


@pytest.mark.parametrize(
    ("typed", "earned"), [("AC", 2), ("c", 1), ("ABC", 1), ("BC", 0), ("B", 0)]
)
def test_part_marks_for_select_all_are_moodles(marked, typed, earned):
    """Each of two right choices is worth 50%, and a wrong one -50%."""
    quiz = two_papers()
    parts = quiz.versions[0].problems[0].parts
    parts[0] = replace(parts[0], answer="AC", select_all=True)
    text, decisions = f"{HEADER}Ana,1-K3QF,{typed},,,,,,\n", "marking.partial_select_all = true"
    assert points(marked(text, record=quiz, decisions=decisions)) == {"Ana": earned}


def test_select_all_and_a_double_mark(marked):
    quiz = two_papers()
    parts = quiz.versions[0].problems[0].parts
    parts[0] = replace(parts[0], answer="AC", select_all=True)
    text = HEADER + "Ana,1-K3QF,ca,,,,,,AB\nBo,1-K3QF,C,,,,,,A\nCy,1-K3QF,BC,,,,,,\n"
    assert points(marked(text, record=quiz)) == {"Ana": 2, "Bo": 2, "Cy": 0}
    assert points(marked(text, record=quiz, accept=["1:1=BC"]))["Cy"] == 2
    with pytest.raises(InputError, match="several letters"):
        marked(CLASS, accept=["1:1=BC"])
