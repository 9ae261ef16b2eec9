"""The quick judgments that draws and solutions make, against brute force."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.oracles.basics import lowest, partitions, sse_scores
from tests.oracles.compare_splits import bills
from tests.oracles.impurities import score_of_labels
from treedrill.authoring import Redraw, require, retried
from treedrill.authoring.givens import plain, typed
from treedrill.authoring.types import problem_type
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.dealing.slots import draw_slots
from treedrill.problems.shared.screening import clear_winner
from treedrill.quizzes.quiz import Entry, Quiz

QUICK = settings(max_examples=60, derandomize=True, deadline=None)


def tables(responses):
    rows = st.lists(st.tuples(st.integers(0, 7), responses), min_size=4, max_size=9)
    return rows.map(lambda rows: [list(column) for column in zip(*rows, strict=True)])


@QUICK
@given(tables(st.integers(0, 9)))
def test_a_clear_winner_is_the_one_lowest_exact_score(table):
    scores = list(sse_scores({}, *table).values())
    best, second, *_ = *sorted(scores), 0, 0
    if 0 < 51 * best < 50 * second:
        assert clear_winner(*table) == scores.index(best)
    else:
        with pytest.raises(Redraw):
            clear_winner(*table)


@QUICK
@given(tables(st.sampled_from("abc")), st.sampled_from(["gini", "entropy"]))
def test_a_threshold_that_the_solution_skips_is_never_best(table, criterion):
    (x, y), kind = table, problem_type("class-split")
    sample = {"predictors": [{"name": "x", "values": x}], "response": {"name": "y", "labels": y}}
    with suppress(Redraw):
        solution = kind.solve(typed({"sample": sample, "criterion": criterion}, kind.given, "test"))
        scores = {t: score_of_labels({}, criterion, two) for t, two in partitions(x, y).items()}
        assert lowest(scores) <= {float(t) for t in solution.values["tried"]}


def test_ignoring_the_costs_never_gives_the_cheaper_splits_cost():
    quiz = Quiz(style="free", problem=(Entry(type="compare-splits", difficulty="hard"),))
    drawn = (plain(draw_paper(Deal(quiz, f"cost {k}", 1)).scripts[0].givens) for k in range(16))
    costed = [givens for givens in drawn if givens["ask"] == "cost"]
    assert costed
    for givens in costed:
        ways = [bills(givens[name], givens["cost"], 1) for name in "ab"]
        cheapest = min(min(way.values()) for way in ways)
        for name, way in zip("ab", ways, strict=True):
            assert way[tuple(events >= rest for events, rest in givens[name])] > cheapest


def test_a_best_threshold_is_drawn_at_the_rank_that_its_choices_need():
    quiz = Quiz(problem=(Entry(type="sse-split", case="plain", difficulty="medium"),))
    drawn = (d for k in range(120) for d in draw_slots(Deal(quiz, f"rank {k}", 1)).values())
    asked = [d for d in drawn if "best-threshold" in d.offers]
    ranks = {
        sum(bool(c.number < d.script.parts[0].answer) for c in d.offers["best-threshold"].choices)
        for d in asked
    }
    assert ranks == set(range(5))
    # A place drawn at random would suit once in five draws.
    assert sum(d.draws for d in asked) < 3 * len(asked)


def test_a_step_is_retried_until_it_is_fit_and_then_gives_up_with_its_need():
    def attempt():
        require((count := next(counts)) > 2, "a larger count")
        return count

    counts = iter(range(9))
    assert retried(attempt, 4) == 3
    counts = iter(range(9))
    with pytest.raises(Redraw, match="a larger count"):
        retried(attempt, 3)
