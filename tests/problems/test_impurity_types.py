"""The types on impurity, on published cases and on a course's own data."""

import random

import pytest
from sympy import Rational

from tests.checking.steps import read_arithmetic
from tests.problems.oracle import disagreements
from tests.problems.test_every_type import printed
from treedrill.authoring.columns import Column, OwnData
from treedrill.bank.catalogue import describe
from treedrill.checking.proofreading import proofread
from treedrill.checking.trial import Plan
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.errors import InputError
from treedrill.problems.shared.impurities import Measure
from treedrill.problems.shared.impurity_mistakes import decrease_mistakes
from treedrill.quizzes.quiz import Entry, Quiz, read_conventions


def answers(type_id, case, conventions="ml", **givens):
    entry = Entry(type=type_id, case=case, givens=givens)
    quiz = Quiz(style="free", conventions=read_conventions(conventions), problem=(entry,))
    (problem,) = draw_paper(Deal(quiz, "published", 1)).worded().problems
    assert not read_arithmetic(printed(problem))[1]
    found = {}
    for part in problem.stored.parts:
        if hasattr(part, "choices"):
            found[part.name] = next(c.text for c in part.choices if c.label == part.answer)
        elif hasattr(part, "accepted"):
            found[part.name] = part.answer.value
    return found


def table(response, **predictors):
    return {
        "predictors": [{"name": k, "labels": v.split()} for k, v in predictors.items()],
        "response": {"name": "class", "labels": response.split()},
    }


@pytest.mark.parametrize(
    ("left", "right", "weighted", "decrease"),
    [([4, 1], [2, 3], 0.4, 0.08), ([2, 0], [2, 4], 1 / 3, 1 / 6)],
)
def test_the_lesson_on_objectives(left, right, weighted, decrease):
    found = answers("weighted-impurity", "gini", left=left, right=right)
    assert found == pytest.approx({"weighted": weighted, "decrease": decrease})


def test_the_lessons_parent_node():
    assert answers("node-impurity", "gini", counts=[6, 4]) == {"impurity": 0.48}


def test_soa_srm_sample_question_9():
    found = answers("compare-splits", "agree", "srm", a=[[12, 8], [18, 62]], b=[[8, 2], [22, 68]])
    assert (found["gini"], found["entropy"]) == pytest.approx((82 / 225, 0.5505743664))
    assert found["verdict"].count("picks Q") == 3


def test_elements_of_statistical_learning_section_9_2_3():
    a, b = [[300, 100], [100, 300]], [[200, 400], [200, 0]]
    found = answers("compare-splits", "error-ties", "srm", a=a, b=b)
    assert (found["gini"], found["entropy"]) == pytest.approx((1 / 3, 0.4773856262))
    assert found["verdict"] == "Gini picks Q, entropy picks Q, and the error rate is tied"


def test_a_verdict_quotes_true_scores_and_not_those_of_rounded_steps():
    # Split P's Gini impurity is 9 × 4/9 = 4, which the steps reach as 9 × 0.4444 = 3.9996.
    givens = {"a": [[0, 11], [6, 3]], "b": [[6, 5], [0, 9]]}
    entry = Entry(type="compare-splits", case="agree", givens=givens)
    quiz = Quiz(style="free", conventions=read_conventions("weights=counts"), problem=(entry,))
    (problem,) = draw_paper(Deal(quiz, "published", 1)).worded().problems
    assert "P scores 4 and Q scores 5.45," in printed(problem)


def test_mitchells_tennis_table():
    sample = table(
        "n n y y y n y n y y y y y n",
        outlook="s s o r r r o s s r s o o r",
        humidity="h h h h n n n h n n n h n h",
        windy="f t f f f t t f f f t t f t",
    )
    found = answers("categorical-split", "attribute", sample=sample, chosen=1)
    assert (found["node"], found["gain"]) == pytest.approx((0.9402859587, 0.1518355014))
    assert found["attribute"] == "Outlook"


def test_han_kamber_and_peis_income_grouping():
    income = "high high high medium low low low medium low medium medium medium high medium"
    sample = table("n n y y y n y n y y y y y n", income=income)
    found = answers("categorical-split", "subset", sample=sample)
    assert (found["node"], found["best-score"]) == pytest.approx((45 / 98, 31 / 70))
    assert found["grouping"] == "{high} against {low, medium}"


@pytest.mark.parametrize(
    ("type_id", "givens", "cause"),
    [
        ("weighted-impurity", {"left": [0, 0], "right": [2, 3]}, "rows in both children"),
        ("weighted-impurity", {"left": [1, 2, 3], "right": [2, 3]}, "a count for each class"),
        ("compare-splits", {"a": [[1, 2], [3, 4]], "b": [[1, 1], [1, 1]]}, "the same node"),
        ("node-impurity", {"counts": [3, -1]}, "rows in the node"),
    ],
)
def test_pinned_counts_that_make_no_problem_are_refused(type_id, givens, cause):
    with pytest.raises(InputError, match=cause):
        answers(type_id, describe(type_id).cases[0], **givens)


def test_the_largest_gain_by_error_rate_leaves_the_smallest_class_wrong():
    # The node is (10, 20, 8). It gets 18 wrong, and the split (10, 0, 8 | 0, 20, 0) gets 8.
    task, children = {"classes": ["a", "b", "c"]}, [[1, 5, 7], [9, 15, 1]]
    found = answers("error-rate", "gain", ask="ceiling", task=task, children=children)
    assert found["ceiling"] == pytest.approx(10 / 38)


def drawn_parts(type_id, case, difficulty, style, draws):
    for seed in range(draws):
        paper = draw_paper(Plan(type_id, case, difficulty, style, "ml", f"trap{seed}", 1).deal())
        yield paper.stored.problems[0].parts


@pytest.mark.parametrize(
    ("type_id", "case", "difficulty", "question", "mistake"),
    [
        ("node-impurity", "error", "hard", "ceiling", "all-to-smallest"),
        ("weighted-impurity", "gini", "hard", "moved", "old-weights"),
        ("class-split", "tied-x", "medium", "best-score", "cut-inside-tie"),
        ("class-split", "non-monotone", "medium", "best-score", "transform-ignored"),
        ("categorical-split", "subset", "hard", "best-score", "one-level-only"),
        ("categorical-split", "id-column", "easy", "gain", "nothing-gained"),
        ("error-rate", "gain", "medium", "gain", "unweighted-mean"),
        ("error-rate", "test", "hard", "pruned", "not-pruned"),
    ],
)
def test_a_question_offers_the_mistake_that_it_tests(type_id, case, difficulty, question, mistake):
    drawn = drawn_parts(type_id, case, difficulty, "choice", 16)
    offered = [{c.mistake for c in part.choices} for (part,) in drawn if part.name == question]
    assert offered
    assert all(mistake in each for each in offered)


def test_the_largest_gain_asked_alone_shows_no_split():
    givens = {"ask": "ceiling", "task": {"classes": ["a", "b", "c"]}}
    givens["children"] = [[1, 5, 7], [9, 15, 1]]
    quiz = Quiz(style="choice", problem=(Entry(type="error-rate", case="gain", givens=givens),))
    (problem,) = draw_paper(Deal(quiz, "published", 1)).worded().problems
    assert "(a: 10, b: 20, c: 8)" in printed(problem)
    assert "proposed split" not in printed(problem)
    assert "this-split" not in {choice.mistake for choice in problem.stored.parts[0].choices}


@pytest.mark.parametrize(
    "type_id", ["class-split", "categorical-split", "instability", "error-rate", "grow-classes"]
)
def test_hard_free_response_has_a_part_that_medium_lacks(type_id):
    for case in describe(type_id).cases:
        medium = {
            p.name for parts in drawn_parts(type_id, case, "medium", "free", 2) for p in parts
        }
        for parts in drawn_parts(type_id, case, "hard", "free", 3):
            assert {part.name for part in parts} - medium


def test_no_mistake_leads_to_a_negative_gain():
    # The children's entropies add up to 1.9, and the parent's is 1.
    mistakes = decrease_mistakes(Measure("entropy").split([[3, 2], [4, 5]]))
    assert "unweighted-sum" not in mistakes
    assert min(mistakes.values()) >= 0


def own_data():
    rng, rows = random.Random(3), range(200)

    def labelled(name, levels):
        return Column(name, labels=tuple(levels[int(rng.random() * len(levels))] for _ in rows))

    def numeric(name, low):
        return Column(name, tuple(Rational(low + int(rng.random() * 90), 10) for _ in rows))

    predictors = (
        numeric(r"a<\(x\)#$_", -40),
        numeric("weight", 5000),
        labelled("R&D_{}", ["<5", "5%", "a&b", "d", "e", "f"]),
        labelled("urban", ["no", "yes"]),
        labelled("shelf", ["bad", "good", "medium"]),
    )
    return OwnData("shop.csv", predictors, labelled("sold", ["a<b", "c&d", "e_f"]))


@pytest.mark.parametrize("type_id", ["class-split", "categorical-split", "instability"])
@pytest.mark.parametrize("style", ["choice", "free"])
def test_own_data_gives_real_rows_and_right_answers(type_id, style):
    data = own_data()
    cells = {column.name: column.cells for column in (*data.predictors, data.response)}
    for case in describe(type_id).cases:
        quiz = Quiz(style=style, problem=(Entry(type=type_id, case=case),))
        paper = draw_paper(Deal(quiz, "own", 1, data=data))
        (problem,), sample = paper.worded().problems, paper.scripts[0].givens.sample
        columns = [c for c in (*sample.predictors, sample.response) if c.name != "ID"]
        real = set(zip(*(cells[column.name] for column in columns), strict=True))
        assert set(zip(*(column.cells for column in columns), strict=True)) <= real
        assert not disagreements(problem.stored)
        assert not read_arithmetic(printed(problem))[1]
        assert not [fault for fault in proofread(problem) if "well formed" in fault]
