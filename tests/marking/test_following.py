from fractions import Fraction

import pytest
from msgspec.structs import replace
from sympy import Rational, ceiling

from treedrill import record
from treedrill.authoring import Number
from treedrill.dealing.deal import Deal
from treedrill.dealing.following import stored_follows
from treedrill.dealing.paper import draw_paper
from treedrill.marking import mark
from treedrill.marking.following import followed
from treedrill.quizzes.quiz import quiz_from


def drawn(**entry):
    paper = draw_paper(Deal(quiz_from({"problem": [entry | {"style": "free"}]}), "follow", 1))
    (problem,) = paper.stored.problems
    return paper.scripts[0].givens, {part.name: part for part in problem.parts}


@pytest.fixture(scope="module")
def gini():
    """The parent's impurity is 1/2, and the weighted impurity 5/12."""
    return drawn(type="weighted-impurity", case="gini", givens={"left": [2, 4], "right": [3, 1]})[1]


@pytest.mark.parametrize(
    ("weighted", "decrease", "follows"),
    [
        ("0.410", "0.09", True),
        ("59/144", "0.090", True),
        ("0.410", "0.08", False),
        ("5/12", "0.09", False),
        ("0", "0.5", False),
        ("", "0.5", False),
        ("ten", "0.5", False),
    ],
)
def test_a_formula(gini, weighted, decrease, follows):
    found = followed(gini["decrease"], decrease, {"weighted": (gini["weighted"], weighted)})
    assert found == ([gini["weighted"]] if follows else [])


@pytest.mark.parametrize("formula", ["__import__('os').getcwd()", "9^9^9^9", "1/({weighted} - x)"])
def test_a_formula_is_only_arithmetic(gini, formula):
    part = replace(gini["decrease"], follows=[record.Follow(["weighted"], formula)])
    assert not followed(part, "1", {"weighted": (gini["weighted"], "0.3")})


def test_a_wrong_threshold_with_its_own_score():
    givens, parts = drawn(type="sse-split", case="plain")
    rows = sorted(
        (Fraction(str(x)), int(y)) for x, y in zip(givens.sample.x, givens.sample.y, strict=True)
    )

    def sse(side):
        return sum((y - Fraction(sum(y for _, y in side), len(side))) ** 2 for _, y in side)

    scores = {
        (rows[k - 1][0] + rows[k][0]) / 2: sse(rows[:k]) + sse(rows[k:])
        for k in range(1, len(rows))
    }
    best = min(scores, key=scores.get)
    for threshold, own in scores.items():
        earlier = {"best-threshold": (parts["best-threshold"], f"x < {float(threshold)}")}
        for score in scores.values():
            found = followed(parts["best-score"], f"{float(score):.2f}", earlier)
            assert bool(found) == (threshold != best and score == own)


def test_a_formula_that_fails_the_right_answer_is_refused():
    first = Number("first", Rational(2))
    second = Number("second", Rational(5), follows={"first": lambda first: 2 * first})
    with pytest.raises(ValueError, match="does not follow from the right earlier answers"):
        stored_follows(second, [first, second], lambda part, answer: None)


def test_a_formula_that_marking_could_not_read_is_refused():
    first = Number("first", Rational(5, 2))
    second = Number("second", Rational(3), follows={"first": ceiling})
    with pytest.raises(ValueError, match="cannot follow by ceiling"):
        stored_follows(second, [first, second], lambda part, answer: None)


def test_percentage_points_may_have_the_sign():
    gap = drawn(type="model-selection", case="depth")[1]["gap"]
    assert mark(gap, f"{gap.answer.value:.1f}%").verdict == "right"


def test_select_all_needs_every_right_letter_and_no_other():
    choices = [record.Choice(label, label, None, None, f"Not {label}.") for label in "ABCDEFGH"]
    part = record.ChoicePart(
        id="1", name="n", points=1, answer="AH", choices=choices, select_all=True
    )
    found = {typed: mark(part, typed).verdict for typed in ("ha", "A;H", "A", "ABH", "AI")}
    assert list(found.values()) == ["right", "right", "wrong", "wrong", "unreadable"]
    assert mark(part, "ABH").feedback == "Not B."
