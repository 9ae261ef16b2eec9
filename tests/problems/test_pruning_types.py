"""Published cases and real R output, pinned into the pruning and validation types."""

import html
import re

import pytest
from sympy import Rational

from treedrill.authoring import Choice, Number, Redraw
from treedrill.authoring.givens import typed
from treedrill.authoring.types import problem_type
from treedrill.checking.trial import plans
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.quizzes.quiz import Entry, Quiz
from treedrill.wording.script import ProblemScript


def solved(type_id, **givens):
    kind = problem_type(type_id)
    given = typed(givens, kind.given, type_id)
    return ProblemScript(type_id, given, kind.solve(given), "free")


def answers(script):
    found = {part.name: part.answer for part in script.parts if isinstance(part, Number)}
    choices = [part for part in script.parts if isinstance(part, Choice)]
    return found | {p.name: next(o.id for o in p.options if o.right) for p in choices}


def printout(script):
    return html.unescape(
        re.search("<pre>(.*)</pre>", str(script.say("stem")), re.S)[1]
    ).splitlines()


def node(sse, *children):
    return {"sse": sse, "children": children}


# CAS MAS-II, Fall 2018, question 38. Its nodes S, T and X are 2, 3 and 7 here.
MAS = {
    "rows": 50,
    "root": node(
        486, node(251, node(82), node(81)), node(209, node(11), node(86, node(20), node(58)))
    ),
}


def test_the_exam_tree_is_pruned_at_x():
    script = solved("cost-complexity", model=MAS, alpha=9)
    assert answers(script) == {"whole-cost": 297, "best-cost": 296, "subtree": "4,5,6,7"}
    costs = {option.id: option.value.cost for option in script.parts[1].options}
    assert costs["2,6,7"] == 375
    cut = solved("cost-complexity", model=MAS, alpha=9, ask="cut-cost", node=3)
    assert cut.solution.single.answer == 399


@pytest.mark.parametrize(("ask", "offered"), [("subtree", True), ("next-alpha", False)])
def test_cost_complexity_offers_the_root_alone_unless_a_later_part_rules_it_out(ask, offered):
    script = solved("cost-complexity", model=MAS, alpha=9, ask=ask)
    assert ("1" in [option.id for option in script.parts[1].options]) == offered


@pytest.mark.parametrize(("penalty", "per"), [("total", 1), ("per-row", 50), ("cp", 486)])
def test_the_exam_tree_loses_its_root_before_s_on_every_scale(penalty, per):
    found = answers(solved("weakest-link", model=MAS, conventions={"penalty": penalty}))
    assert found["first-alpha"] * per == 8
    assert (found["later-alpha"] * per, found["leaves"]) == (Rational(226, 3), 1)


def test_the_root_can_be_the_weakest_link():
    """Public course notes: of 100 rows, 25 and 21 errors as leaves, 6 and 5 in the branches."""
    inner = {"counts": [24, 21], "children": [{"counts": [21, 2]}, {"counts": [3, 19]}]}
    root = {"counts": [25, 75], "children": [inner, {"counts": [1, 54]}]}
    model = {"rows": 100, "classes": ["a", "b"], "root": root}
    found = answers(solved("weakest-link", model=model, node=2, steps=1))
    assert (found["link"], found["first-alpha"], found["leaves"]) == (
        Rational(4, 25),
        Rational(19, 200),
        1,
    )


@pytest.mark.parametrize(
    ("root", "alpha", "need"),
    [(MAS["root"], 8, "no tie"), (node(10, node(8), node(7)), 1, "raises the SSE")],
)
def test_an_ambiguous_or_impossible_tree_is_refused(root, alpha, need):
    with pytest.raises(Redraw, match=need):
        solved("cost-complexity", model={"rows": 50, "root": root}, alpha=alpha)


def test_the_cp_table_is_laid_out_as_rpart_prints_it():
    """printcp of rpart on Carseats, with High = Sales > 8, cp = 0.03 and set.seed(1).

    That run's last CP is 0.030000; a problem's table always ends on the default, 0.01.
    """
    table = {
        "rows": 400,
        "splits": [0, 1, 2, 4, 5],
        "errors": [164, 117, 99, 84, 78],
        "cv_errors": [164, 117, 103, 97, 90],
        "hidden": 3,
        "asked": 3,
        "cp": "0.06",
    }
    script = solved("software-output", table=table, ask="cp")
    assert printout(script) == [
        "Root node error: 164/400 = 0.41",
        "",
        "n= 400",
        "",
        "        CP nsplit rel error  xerror     xstd",
        "1 0.286585      0   1.00000 1.00000 0.059980",
        "2 0.109756      1   0.71341 0.71341 0.055477",
        "3        ?      2   0.60366 0.62805 0.053324",
        "4 0.036585      4   0.51220 0.59146 0.052268",
        "5 0.010000      5   0.47561 0.54878 0.050925",
    ]
    found = answers(script)
    assert float(found["cp"]) == pytest.approx(0.045732, abs=5e-7)
    assert (found["one-se"], found["pruned"]) == (5, 3)


@pytest.mark.parametrize(
    ("case", "extra"),
    [("tree-regression", "hidden-mean"), ("tree-classification", "flagged"), ("rpart-cp", "cp")],
)
def test_hard_software_output_has_one_more_part_than_medium(case, extra):
    def names(difficulty):
        entry = Entry(type="software-output", case=case, difficulty=difficulty, style="free")
        (problem,) = draw_paper(Deal(Quiz(problem=(entry,)), "parts", 1)).stored.problems
        return {part.name for part in problem.parts}

    assert names("hard") - names("medium") == {extra}


def test_a_listing_is_laid_out_as_tree_prints_it():
    """The top of the Carseats tree in ISLR's lab 8.3.1."""
    nodes = [
        (1, "root", "541.5", [236, 164]),
        (2, "ShelveLoc: Bad,Medium", "390.6", [217, 98]),
        (4, "Price < 92.5", "56.53", [14, 32]),
        (5, "Price > 92.5", "299.8", [203, 66]),
        (3, "ShelveLoc: Good", "90.33", [19, 66]),
    ]
    lines = [
        {"number": k, "split": split, "rows": sum(counts), "deviance": deviance, "counts": counts}
        for k, split, deviance, counts in nodes
    ]
    script = solved("software-output", lines=lines, cut=2, classes=["No", "Yes"])
    assert printout(script) == [
        "node), split, n, deviance, yval, (yprob)",
        "      * denotes terminal node",
        "",
        "1) root 400 541.50 No ( 0.5900 0.4100 )",
        "  2) ShelveLoc: Bad,Medium 315 390.60 No ( 0.6889 0.3111 )",
        "    4) Price < 92.5 46  56.53 Yes ( 0.3043 0.6957 ) *",
        "    5) Price > 92.5 269 299.80 No ( 0.7546 0.2454 ) *",
        "  3) ShelveLoc: Good 85  90.33 Yes ( 0.2235 0.7765 ) *",
    ]
    assert answers(script)["error-rate"] == Rational(99, 400)


def test_the_lessons_collection_action_is_not_known_at_approval():
    names = ["income", "amount requested", "collection action", "credit history"]
    features = [
        {"name": name, "start": week, "end": week, "lag": 0}
        for name, week in zip(names, [9, 9, 30, 10], strict=True)
    ]
    assert answers(solved("leakage", features=features, now=10, window=26)) == {"usable": "1,2,4"}


@pytest.mark.parametrize("type_id", ["cost-complexity", "leakage"])
def test_the_most_central_list_is_seldom_the_key(type_id):
    scores = []
    for plan in plans(type_id, 300, "central"):
        (problem,) = draw_paper(plan.deal()).worded().problems
        for choices in (part.choices for part in problem.parts if part.choices):
            if str(choices[0].html).startswith(("Node", "Feature")):
                lists = [set(re.findall(r"\d+", str(choice.html))) for choice in choices]
                far = [sum(len(one ^ other) for other in lists) for one in lists]
                key = far[[choice.right for choice in choices].index(True)]
                scores.append((key == min(far)) / far.count(key))
    assert sum(scores) / len(scores) < 0.3


def test_a_change_in_accuracy_is_asked_for_without_rounding():
    counts = {"caught": 115, "missed": 105, "false_alarms": 16, "cleared": 1764}
    (gain,) = (part for part in solved("imbalance", slices=[counts]).parts if part.name == "gain")
    assert (gain.answer, gain.places) == (Rational("4.95"), 2)
