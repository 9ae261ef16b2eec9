"""Reads a printed regression tree and its rows."""

from fractions import Fraction

from tests.oracles.basics import cells


def goes_yes(fork, row):
    value, threshold = row[fork["predictor"]], Fraction(fork.get("threshold", 0))
    return value < threshold or (value == threshold and fork.get("relation", "<=") == "<=")


def predict(fork, row):
    while "yes" in fork:
        fork = fork["yes" if goes_yes(fork, row) else "no"]
    return Fraction(fork.get("value", 0))


def forks(fork):
    return [fork, *(forks(fork["yes"]) + forks(fork["no"]) if "yes" in fork else [])]


def neighbor(fork, row):
    """The prediction after a wrong answer to the last question."""
    taken, other = ("yes", "no") if goes_yes(fork, row) else ("no", "yes")
    return neighbor(fork[taken], row) if "yes" in fork[taken] else predict(fork[other], row)


def misrouted(model, x):
    rows = [{**row, model["predictor"]: v} for row, v in zip(rows_of(model), x, strict=True)]
    return [
        [(neighbor if row is lost else predict)(model["fork"], row) for row in rows]
        for lost in rows
    ]


def rows_of(model):
    columns = {column["name"]: cells(column) for column in model["sample"]["predictors"]}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def predictions(model, x=None):
    """With the predictor's column replaced by `x`, if that is given."""
    name, rows = model["predictor"], rows_of(model)
    x = x or [row[name] for row in rows]
    return [predict(model["fork"], {**row, name: v}) for row, v in zip(rows, x, strict=True)]
