"""Which question a draw takes, and which parts each style then has."""

from types import SimpleNamespace

import pytest

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Number,
    Redraw,
    Settings,
    Solution,
    Stream,
    carried,
)
from treedrill.bank.conventions import Conventions

ASKS = ("mean", "score", "gain", "wrong-line")


def questions(asks, style, difficulty, **how):
    """All that 60 draws ask of the case "plain"."""
    level, streams = BaseLevel(asks=asks), map(Stream, range(60))
    fixed = "plain", difficulty, style, level, Conventions(), None
    return {Settings(*fixed, rng, rng, frozenset(), False).ask(**how) for rng in streams}


@pytest.mark.parametrize(
    ("asks", "style", "difficulty", "how", "expected"),
    [
        (ASKS, "choice", "easy", {"usual": ["mean"]}, set(ASKS)),
        (ASKS, "choice", "hard", {"unsuited": ["gain", "mean"]}, {"score", "wrong-line"}),
        (ASKS, "free", "medium", {}, {"mean"}),
        (ASKS, "free", "hard", {"usual": ["mean"]}, {"score", "gain"}),
        (ASKS, "free", "hard", {"usual": ASKS[:3]}, {"mean", "score", "gain"}),
        ({"plain": ("gain",), "tied": ASKS}, "choice", "hard", {}, {"gain"}),
    ],
)
def test_the_question_that_is_drawn(asks, style, difficulty, how, expected):
    assert questions(asks, style, difficulty, **how) == expected


def test_a_case_without_questions_is_refused():
    with pytest.raises(Redraw, match="a question that suits its case"):
        questions({"tied": ASKS}, "choice", "easy")


def posed(ask, usual):
    parts = {
        "why": Explain("why"),
        "mean": Number("mean", 1),
        "gain": lambda: Number("gain", 2),
        "never": lambda: pytest.fail("built though it is not asked"),
    }
    alone = {"rank": lambda: Number("rank", 3), "gain": lambda: Number("gain", 4)}
    lines = [Number(name, 0) for name in "abcd"]
    given = SimpleNamespace(ask=ask, colleague=())
    return Solution.posed(given, parts, {}, usual=usual, alone=alone, lines=lines)


@pytest.mark.parametrize(
    ("ask", "free"),
    [
        ("mean", ["mean", "why"]),
        ("gain", ["mean", "gain", "why"]),
        ("rank", ["mean", "why"]),
        ("wrong-line", ["mean", "why"]),
    ],
)
def test_free_response_has_the_usual_parts_then_the_question_then_the_written(ask, free):
    solution = posed(ask, ["mean"])
    assert (solution.single.name, [part.name for part in solution.parts]) == (ask, free)


def test_a_five_choice_form_leaves_the_free_response_part_of_its_name():
    values = posed("gain", ["mean"]).values
    assert (values["single"].answer, dict(values["answers"])) == (4, {"mean": 1, "gain": 2})


@pytest.mark.parametrize("ask", ["why", "median"])
def test_a_written_or_unknown_question_is_refused(ask):
    with pytest.raises(Redraw, match="one of the questions"):
        posed(ask, ["mean"])


def test_a_choice_among_values_names_the_mistakes_of_the_wrong_ones_only():
    causes = {2: "too-few", 3: "not-a-mistake"}
    options = Choice.of("size", [2, 3, 4], 3, causes.get, "n{}".format).options
    found = [(option.id, option.right, option.mistake) for option in options]
    assert found == [("n2", False, "too-few"), ("n3", True, None), ("n4", False, None)]


def test_mistakes_are_carried_through_the_next_step():
    mistakes = {"one": 3, "several": [0, None, 5], "none": None}
    assert carried(mistakes, lambda v: 2 * v) == {"one": [6], "several": [0, 10], "none": []}
