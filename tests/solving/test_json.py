import math

import pytest
import sympy
from click.testing import CliRunner

from treedrill.cli import cli

# The square-root example of the rescaling lesson.
LESSON = "x,y 1,0 4,4 9,8 16,8"
Y = ("--response", "y")


def exact(items, key):
    return [item[key]["exact"] for item in items]


def numbers_in(value):
    if isinstance(value, dict) and "exact" in value:
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(inner)


def test_the_contract(solve):
    found = solve.json(LESSON, *Y)
    root = found["tree"]
    assert (found["rows"], root["n"], "pruning" in found) == (4, 4, False)
    assert root["impurity"] == {"exact": "44", "value": 44}
    assert exact(root["candidates"], "score") == ["32/3", "8", "32"]
    assert [split["best"] for split in root["candidates"]] == [False, True, False]
    assert root["split"] == {
        "predictor": "x",
        "threshold": {"exact": "13/2", "value": 6.5},
        "groups": None,
        "sizes": [2, 2],
        "score": {"exact": "8", "value": 8},
        "best": True,
    }
    assert exact(root["children"], "prediction") == ["2", "8"]
    assert all((c["split"], c["children"]) == (None, []) for c in root["children"])


def test_thresholds_are_on_the_transformed_scale(solve):
    root = solve.json(LESSON, *Y, "--transform", "X = sqrt(x)")["tree"]
    assert exact(root["candidates"], "threshold") == ["3/2", "5/2", "7/2"]


@pytest.mark.parametrize("log", ["2", "e"])
@pytest.mark.parametrize("scale", ["log2(x)", "-sqrt(x)", "1.7^x", "1/x", "exp(x)-cbrt(x)"])
def test_sympy_reads_every_exact_value(solve, scale, log):
    table = "x,y 0.25,a 2,b 3,a 5.5,c 7,b 11,b"
    options = ["--criterion", "entropy", "--log", log, "--depth", 2, "--transform", f"x={scale}"]
    found = list(numbers_in(solve.json(table, *Y, *options, "--prune", "--prune-cost", "impurity")))
    assert len(found) > 20
    for number in found:
        assert float(sympy.sympify(number["exact"])) == pytest.approx(number["value"], abs=1e-12)


def test_a_tie_goes_to_the_first_predictor_named(solve):
    root = solve.json("a,b,y 2,2,0 4,4,1 6,6,0", *Y, "--predictors", "b, a")["tree"]
    assert [(s["predictor"], s["best"]) for s in root["candidates"]] == [(p, True) for p in "bbaa"]
    assert root["split"] == root["candidates"][0]


def test_pruning(solve):
    """By hand: the lower split saves 8, and the root's then saves 44 − 8."""
    steps = solve.json(LESSON, *Y, "--leaves", 9, "--prune")["pruning"]
    assert [(s["alpha"]["exact"], s["leaves"]) for s in steps] == [("0", 3), ("8", 2), ("36", 1)]


@pytest.mark.parametrize(("cost", "alphas"), [("error", ["0"]), ("impurity", ["0", "4/75"])])
def test_classes_are_pruned_on_either_cost(solve, cost, alphas):
    """Gini falls from 8/25 to (3/5)(4/9), while one row stays misclassified."""
    steps = solve.json("x,y 1,a 1,a 2,a 2,a 2,b", *Y, "--prune", "--prune-cost", cost)["pruning"]
    assert exact(steps, "alpha") == alphas


@pytest.mark.parametrize(
    ("kind", "groups"),
    [("binary", [["bus", "van"], ["car"]]), ("multiway", [["bus"], ["car"], ["van"]])],
)
def test_categories(solve, kind, groups):
    root = solve.json("c,y van,1 car,9 bus,2", *Y, "--categorical", kind)["tree"]
    assert (root["split"]["groups"], root["split"]["threshold"]) == (groups, None)


@pytest.mark.parametrize(("option", "sizes"), [("--min-leaf", None), ("--min-split", [2, 2])])
def test_minimum_sizes(solve, option, sizes):
    root = solve.json(LESSON, *Y, option, 3, "--depth", 3)["tree"]
    assert (root["split"] and root["split"]["sizes"]) == sizes
    assert not any(child["children"] for child in root["children"])


def test_numbers_as_classes(solve):
    root = solve.json("x,y 1,10 2,10.0 3,2 4,2", *Y, "--criterion", "entropy", "--log", "e")["tree"]
    assert list(root["counts"].items()) == [("2", 2), ("10", 2)]
    assert root["impurity"]["value"] == pytest.approx(math.log(2))


def test_standard_input():
    arguments = ["solve", "-", *Y, "--format", "json"]
    result = CliRunner().invoke(cli, arguments, input=LESSON.replace(" ", "\n"))
    assert '"exact":"13/2"' in result.stdout
