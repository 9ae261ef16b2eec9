"""Published questions on given trees, pinned as givens, and shapes whose answer is known."""

import pytest
from sympy import Rational

from treedrill.authoring.givens import typed
from treedrill.problems import leaf_means, read_tree
from treedrill.problems.shared.tilings import undo


def answers(module, **givens):
    solution = module.solve(typed(givens, module.Given, "givens"))
    return {part.name: getattr(part, "answer", None) for part in solution.parts}


def fork(predictor, relation, value, yes=None, no=None):
    key = "levels" if relation == "in" else "threshold"
    yes, no = ({"value": side} if isinstance(side, str) else side or {} for side in (yes, no))
    return {"predictor": predictor, "relation": relation, key: value, "yes": yes, "no": no}


def column(name, cells):
    return {"name": name, "labels" if isinstance(cells, str) else "values": list(cells)}


def test_srm_sample_question_33():
    oldest = fork("agecat", ">=", "4.5", fork("veh_age", "<", "3.5", "7.771", "8.028"), "7.995")
    found = answers(
        read_tree,
        tree=fork("agecat", ">=", "1.5", fork("veh_age", "<", "2.5", "7.877", oldest), "8.146"),
        predictors=[column("agecat", [1, 5, 5]), column("veh_age", [4, 5, 3])],
        response={"name": "log claim"},
    )
    assert list(found.values()) == [Rational(text) for text in ("8.146", "8.028", "7.771")]


@pytest.mark.parametrize(("leaf", "mean"), [(1, "4.39"), (2, "4.38"), (3, "4.285"), (4, "3.9")])
def test_srm_sample_question_57(leaf, mean):
    responses = ["4.75", "4.67", "4.67", "4.56", "4.53", "3.91", "3.90", "3.90", "3.89"]
    z = [2, 4, 1, 3, 2, 2, 5, 5, 1]
    found = answers(
        leaf_means,
        sample={
            "predictors": [column("X", "MFMFMFFMM"), column("Y", "AADDBCBDB"), column("Z", z)],
            "response": column("R", responses),
        },
        tree=fork("Z", "<=", 3, fork("Y", "in", ["A", "B"]), fork("X", "in", ["F"])),
        measure="squared-error",
        leaf=leaf,
    )
    assert found["leaf-mean"] == Rational(mean)


@pytest.mark.parametrize(("measure", "value"), [("gini", 13 / 9), ("entropy", 2.0228085294)])
def test_mas_ii_fall_2018_question_40(measure, value):
    found = answers(
        leaf_means,
        sample={
            "predictors": [column("X1", [12, 23, 4, 32, 22, 30, 18]), column("X2", "YNYYNYN")],
            "response": column("Y", "TFFFTTT"),
        },
        tree=fork("X1", "<", 21, None, fork("X2", "in", ["Y"])),
        measure=measure,
        summed=True,
        conventions={"log": "e"},
    )
    assert float(found["impurity"]) == pytest.approx(value)


def test_a_pinwheel_is_found_behind_a_full_cut():
    pinwheel = [(4, 6, 4, 6), (2, 6, 0, 4), (6, 10, 0, 6), (4, 10, 6, 10), (2, 4, 4, 10)]
    assert undo([(0, 2, 0, 10), *pinwheel], "<=").stuck == (2, 10, 0, 10)
    assert undo([(0, 2, 0, 10), (2, 10, 0, 4), (2, 10, 4, 10)], "<=").stuck is None
