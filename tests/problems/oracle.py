"""Compares a stored problem with its type's oracle in `tests/oracles/`.

An oracle's `answers(givens)` takes the record's JSON and gives, for each part's name: a number;
a set of tied numbers; the right option's id; or a function that says whether a choice is right.

Its `mistakes(givens)` gives, for each numeric part's name, each mistake's name and the value, or
list of values, that a student gets by doing what the mistake's feedback says.
"""

import json
import math
from fractions import Fraction
from importlib import import_module

import msgspec

from treedrill.authoring import Number


def oracle_of(stored):
    problem = json.loads(msgspec.json.encode(stored))
    return problem, import_module(f"tests.oracles.{problem['type'].replace('-', '_')}")


def disagreements(stored):
    problem, oracle = oracle_of(stored)
    expected = oracle.answers(problem["givens"])
    if lines := problem["givens"].get("colleague"):
        wrong = [line["name"] for line in lines if not is_sound(line, expected[line["name"]])]
        expected = {"wrong-line": wrong[0] if wrong else "none"}
    return [
        f"{part['name']}: the oracle has {expected[part['name']]!r} for {problem['givens']}"
        for part in problem["parts"]
        if part["kind"] != "text" and not agrees(part, expected[part["name"]])
    ]


def is_sound(line, expected):
    """Whether a colleague's line is the oracle's answer, rounded to the decimals that it has."""
    if "option" in line:
        return is_right({"option": line["option"]}, expected)
    written = Fraction(line["value"])
    return any(
        abs(written - value) <= 0.5 * 10 ** -line.get("places", 0) + 1e-9
        for value in listed(expected)
    )


def unconfirmed_mistakes(stored, script):
    """Each numeric mistake that the oracle lacks, or to which it gives another value."""
    problem, oracle = oracle_of(stored)
    parts = [*script.parts, *getattr(script.parts[0], "lines", ())]
    named = [
        (part.name, name, float(value))
        for part in parts
        if isinstance(part, Number)
        for name, values in part.mistakes.items()
        for value in listed(values)
        # A mistake that leads to the right answer is never shown.
        if value is not None and not close(float(value), float(part.answer))
    ]
    expected = oracle.mistakes(problem["givens"]) if named and hasattr(oracle, "mistakes") else {}
    for part, name, value in named:
        if (values := expected.get(part, {}).get(name)) is None:
            yield (part, name), "the oracle has no value for it"
        # A type may work a mistake out in floats, to seven decimals.
        elif not any(math.isclose(value, v, rel_tol=1e-6, abs_tol=1e-6) for v in listed(values)):
            yield (part, name), f"{value}, but the oracle has {values} for {problem['givens']}"


def listed(values):
    return values if isinstance(values, list | tuple | set) else [values]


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
