"""Compares a stored problem with its type's oracle in `tests/oracles/`.

An oracle's `answers(givens)` takes the record's JSON and gives, for each part's name: a number;
a set of tied numbers; the right option's id; or a function that says whether a choice is right.
"""

import json
import math
from importlib import import_module

import msgspec


def disagreements(stored):
    problem = json.loads(msgspec.json.encode(stored))
    oracle = import_module(f"tests.oracles.{problem['type'].replace('-', '_')}")
    expected = oracle.answers(problem["givens"])
    return [
        f"{part['name']}: the oracle has {expected[part['name']]!r} for {problem['givens']}"
        for part in problem["parts"]
        if part["kind"] != "text" and not agrees(part, expected[part["name"]])
    ]


def agrees(part, expected):
    if part["kind"] == "number":
        values = sorted(expected) if isinstance(expected, set) else [expected]
        stored = sorted(number["value"] for number in part["accepted"])
        return len(values) == len(stored) and all(map(close, values, stored))
    return [c["label"] for c in part["choices"] if is_right(c, expected)] == [part["answer"]]


def is_right(choice, expected):
    if callable(expected):
        return expected(choice)
    if isinstance(expected, str):
        return choice["option"] == expected
    values = expected if isinstance(expected, set) else [expected]
    return any(close(value, choice["number"]["value"]) for value in values)


def close(a, b):
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12)
