"""Published questions on ensembles, pinned as givens, and boosting on a course's own data."""

import re

import pytest
from markupsafe import escape
from sympy import Rational

from tests.checking.steps import read_arithmetic
from tests.problems.oracle import disagreements
from treedrill import figures
from treedrill.authoring import Choice, Column
from treedrill.authoring.columns import OwnData
from treedrill.authoring.givens import typed
from treedrill.authoring.scenarios import scenarios
from treedrill.bank.catalogue import describe
from treedrill.checking.proofreading import proofread
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.problems import bagging_vote, boosted_prediction, importance
from treedrill.quizzes.quiz import Entry, Quiz, read_conventions


def solved(module, **givens):
    return {part.name: part for part in module.solve(typed(givens, module.Given, "givens")).parts}


def test_islr_chapter_8_exercise_5():
    shares = ["0.1", "0.15", "0.2", "0.2", "0.55", "0.6", "0.6", "0.65", "0.7", "0.75"]
    parts = solved(bagging_vote, story="", noun="", classes=["red", "green"], probabilities=shares)
    assert parts["votes"].answer == 6
    assert parts["average"].answer == Rational("0.45")
    assert isinstance(parts["verdicts"], Choice)
    assert [option.id for option in parts["verdicts"].options if option.right] == ["first-second"]


def test_a_share_of_votes_uses_the_cutoff_that_the_page_states():
    quiz = Quiz(difficulty="hard", style="free", problem=(Entry(type="bagging-vote"),))
    drawn = [draw_paper(Deal(quiz, str(seed), 1)).scripts[0] for seed in range(30)]
    assert any(script.givens.ask == "payoff" for script in drawn)
    for script in drawn:
        given, average = script.givens, script.parts[1]
        votes = sum(bool(p > given.cutoff) for p in given.probabilities)
        assert average.mistakes["vote-share"] == Rational(votes, 10)


def test_no_choice_for_an_erased_leaf_may_exceed_its_parent():
    tree = fork("a", 2, fork("b", 1, "0", "0"), fork("a", 3, "0", "0"))
    contents = [[[sse] for sse in (1000, 300, 120, 50, 200, 90, 50)]]
    names = {"story": "", "response": "y", "predictors": ["a", "b"], "target": "a"}
    part = solved(importance, **names, trees=[tree], contents=contents, ask="erased")["erased"]
    assert (part.answer, part.high) == (50, 200)


def fork(predictor, threshold, yes, no):
    yes, no = ({"value": side} if isinstance(side, str) else side for side in (yes, no))
    rule = {"relation": "<", "threshold": threshold}
    rule = {"relation": "in", "levels": ["Y"]} if threshold == "Y" else rule
    return {"predictor": predictor, **rule, "yes": yes, "no": no}


@pytest.mark.parametrize(("start", "prediction"), [("zero", "1.958"), ("mean", "6.958")])
def test_mas_ii_spring_2019_question_39(start, prediction):
    """The question starts from 0. The mean of 5 is made up, to try the other convention."""
    deep = fork("X4", 3, "6.67", fork("X7", 8, "3.5", "8.81"))
    trees = [
        fork("X2", 1, "6.4", fork("X3", "Y", fork("X1", "Y", "10", "3.14"), "4.83")),
        fork("X4", "2.67", "4.34", fork("X3", "Y", deep, "4.75")),
        fork(
            "X7",
            "6.5",
            fork("X1", "Y", fork("X3", "Y", "8.1", "6.3"), "2.81"),
            fork("X3", "Y", fork("X4", 2, "7.41", "14.1"), "5.9"),
        ),
        fork("X6", 1, "0.34", "5.89"),
    ]
    row = [
        {"name": f"X{k}", "labels" if cell in ("Y", "N") else "values": [cell]}
        for k, cell in enumerate(["N", "6", "Y", "4", "0.5", "0.25", "6"], 1)
    ]
    part = solved(
        boosted_prediction,
        story="",
        noun="",
        row=row,
        response={"name": "y", "values": [3]},
        mean=5,
        shrinkage="0.2",
        trees=trees,
        stage=2,
        conventions={"boosting_start": start},
    )["prediction"]
    assert part.answer == Rational(prediction)
    if start == "zero":
        assert part.mistakes["trees-averaged"] == Rational("2.4475")
        assert part.mistakes["shrinkage-dropped"] == Rational("9.79")


def test_pruning_a_node_takes_away_the_splits_below_it_too():
    """The splits remove 500 (a), 100 (b), 40 (a) and 60 (b). Pruning takes the middle two."""
    twig = fork("a", 1, "0", "0")
    tree = fork("a", 2, fork("b", 1, twig, "0"), fork("b", 2, "0", "0"))
    contents = [[[sse] for sse in (1000, 300, 120, 50, 30, 80, 200, 90, 50)]]
    names = {"story": "", "response": "y", "predictors": ["a", "b"], "target": "a"}
    part = solved(importance, **names, trees=[tree], contents=contents, ask="pruned")["pruned"]
    assert part.answer == 100 * Rational(500, 560)
    assert part.mistakes["splits-below-kept"] == 100 * Rational(540, 600)
    assert part.mistakes["old-total"] == 100 * Rational(500, 700)


ENSEMBLES = ["bagging-vote", "out-of-bag", "random-forest", "importance", "ensemble-curves"]
ENSEMBLES += ["boosted-prediction", "boosting-round", "adaboost-rounds"]


@pytest.mark.parametrize(
    ("type_id", "case"), [(t, c) for t in ENSEMBLES for c in describe(t).cases]
)
def test_hard_free_response_has_a_part_that_medium_lacks(type_id, case):
    def parts(difficulty, seed):
        quiz = Quiz(difficulty=difficulty, style="free", problem=(Entry(type=type_id, case=case),))
        return {part.name for part in draw_paper(Deal(quiz, seed, 1)).scripts[0].parts}

    for seed in "abc":
        assert parts("hard", seed) - parts("medium", seed)


@pytest.mark.parametrize("case", ["first-round", "later-round", "adaboost"])
@pytest.mark.parametrize("style", ["choice", "free"])
def test_a_boosting_round_on_own_data(case, style):
    x = Column("size & {age}", tuple(Rational(7 * k % 61 - 20, 10) for k in range(60)))
    y = Column("profit_%", tuple(Rational(k * k * 37 % 1009 - 400, 10) for k in range(60)))
    if case == "adaboost":
        y = Column("profit_%", labels=tuple("up" if value > 0 else "down" for value in y.values))
    quiz = Quiz(
        style=style,
        conventions=read_conventions("boosting_start=mean"),
        problem=(Entry(type="boosting-round", case=case),),
    )
    for version in range(1, 3):
        deal = Deal(quiz, "own", version, data=OwnData("own.csv", (x,), y))
        (problem,) = draw_paper(deal).worded().problems
        assert "own.csv" in problem.stem
        assert not disagreements(problem.stored)
        assert not list(proofread(problem))
        assert not read_arithmetic("".join(str(step.html) for step in problem.steps))[1]


def test_small_figures_share_a_row_without_overlapping():
    plot = figures.scatter(
        [1, 2], [3, 4], x_label="x", y_label="y", alt=escape("x < 3."), small=True
    )
    html = figures.abreast([plot] * 3)
    assert re.findall('aria-label="(.*?)"', html) == ["x &lt; 3. x &lt; 3.", "x &lt; 3."]
    pair, single = map(int, re.findall(r'" width="(\d+)"', html))
    assert 2 * single < pair <= 440


@pytest.mark.parametrize("case", ["first-round", "later-round", "adaboost"])
@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_a_boosting_round_is_far_from_running_out_of_draws(case, difficulty):
    quiz = Quiz(difficulty=difficulty, problem=(Entry(type="boosting-round", case=case),))
    draws = [draw_paper(Deal(quiz, "draws", version)).draws for version in range(1, 21)]
    assert sum(draws) < 20 * len(draws)


@pytest.mark.parametrize("case", ["regression", "classification"])
@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_a_bagged_tree_predicts_what_a_leaf_of_its_sample_could(case, difficulty):
    quiz = Quiz(difficulty=difficulty, problem=(Entry(type="out-of-bag", case=case),))
    for version in range(1, 21):
        given = draw_paper(Deal(quiz, "range", version)).scripts[0].givens
        step = next(s.response.step for s in scenarios() if s.story == given.story)
        for tree, sample in enumerate(given.samples):
            seen = [given.y[row] for row in sample]
            predicted = [row[tree] for row in given.predictions]
            if case == "classification":
                assert set(predicted) <= set(seen)
                continue
            for value in set(predicted):
                leaf = [given.y[row] for row in sample if predicted[row] == value]
                assert abs(sum(leaf) / len(leaf) - value) <= step / 2
