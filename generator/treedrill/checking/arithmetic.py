"""Evaluates the chains of =, ≈, < and > in printed LaTeX. It shares no code with the types."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

TOKEN = re.compile(r"\\text\{(?:[^{}]|\{\})*\}|\d+(?:\{,\}\d{3})*(?:\.\d+)?|\\[a-zA-Z]+|\\.|\S")
RELATIONS = {"=", r"\approx", "<", ">", r"\le", r"\ge", r"\ne"}
BREAKS = {",", ";", ":", r"\quad", r"\qquad", r"\to", r"\in"}
IGNORED = {r"\left", r"\right", r"\,", r"\;"}
CLOSING = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lfloor": r"\rfloor"}
FUNCTIONS: dict[str, Callable[[float], float]] = {r"\ln": math.log, r"\exp": math.exp}
Chain = list[tuple[str, list[str]]]


class Symbolic(Exception):
    """The expression has a letter or a word in it."""


class Reader:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = list(tokens)

    def peek(self) -> str:
        return self.tokens[0] if self.tokens else ""

    def take(self, expected: str | None = None) -> str:
        if not self.tokens or expected not in (None, self.tokens[0]):
            raise Symbolic
        return self.tokens.pop(0)

    def sum(self, closing: str = "") -> float:
        value = self.product(closing)
        while self.peek() in ("+", "-"):
            value += self.product(closing)
        return value

    def product(self, closing: str) -> float:
        sign = {"+": 1, "-": -1}[self.take()] if self.peek() in ("+", "-") else 1
        value = self.power()
        while self.peek() not in ("", "+", "-", ",", closing):
            operator = self.take() if self.peek() in ("/", r"\div", r"\times", r"\cdot") else ""
            value = value / self.power() if operator in ("/", r"\div") else value * self.power()
        return sign * value

    def power(self) -> float:
        value = self.atom()
        while self.peek() in ("^", r"\%", "!"):
            sign = self.take()
            if sign == "^":
                value = math.pow(value, self.atom())
            else:
                value = value / 100 if sign == r"\%" else math.factorial(round(value))
        return value

    def inside(self, closing: str) -> float:
        value = self.sum(closing)
        self.take(closing)
        return value

    def atom(self) -> float:
        token = self.take()
        if token[0].isdigit():
            return float(token.replace("{,}", ""))
        if token in ("(", "[", "{"):
            return self.inside(CLOSING[token])
        if token == "|":
            return abs(self.inside("|"))
        if token == r"\lfloor":
            return math.floor(self.inside(r"\rfloor"))
        if token == "e":
            return math.e
        if token == r"\frac":
            return self.atom() / self.atom()
        if token == r"\sqrt":
            index = self.atom() if self.peek() == "[" else 2
            value = self.atom()
            return math.copysign(abs(value) ** (1 / index), value)
        if token == r"\log":
            base = math.e
            if self.peek() == "_":
                self.take()
                base = self.atom()
            return math.log(self.power(), base)
        if token in FUNCTIONS:
            return FUNCTIONS[token](self.power())
        if token in (r"\min", r"\max") and self.peek() in CLOSING:
            closing = CLOSING[self.take()]
            values = [self.sum(closing)]
            while self.take() == ",":
                values.append(self.sum(closing))
            return min(values) if token == r"\min" else max(values)
        raise Symbolic


def evaluate(tokens: Sequence[str]) -> float | None:
    """None for symbols, and for what has no value, such as the 0 log 0 of a definition."""
    reader = Reader(tokens[:-1] if tokens[-1:] == ["."] else tokens)
    try:
        value = reader.sum()
    except (Symbolic, ArithmeticError, ValueError):
        return None
    return None if reader.tokens else value


def chains(latex: str) -> Iterator[Chain]:
    """Each chain of the formula, as a list of (relation, tokens); the first relation is ''."""
    chain: Chain = [("", [])]
    depth = 0
    for token in TOKEN.findall(latex):
        depth += (token in CLOSING) - (token in CLOSING.values())
        if depth == 0 and token in BREAKS:
            yield chain
            chain = [("", [])]
        elif depth == 0 and token in RELATIONS:
            chain.append((token, []))
        elif token not in IGNORED:
            chain[-1][1].append(token)
    yield chain


def slack(tokens: Sequence[str], value: float) -> float:
    """How far `≈` may be off: half a unit for a result, more for a step with rounded values."""
    places = max((len(t.partition(".")[2]) for t in tokens if t[0].isdigit()), default=0)
    places += 2 * (r"\%" in tokens)
    numbers = sum(token[0].isdigit() for token in tokens)
    if numbers == 1:
        return 0.5 * 10.0**-places
    whole = max((float(t) for t in tokens if t.isdigit()), default=1)
    return 0.5 * 10.0**-places * numbers * max(1, abs(value), whole)


def holds(left: float, relation: str, right: float, tokens: Sequence[str]) -> bool:
    close = math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-12)
    return {
        "=": close,
        r"\approx": abs(left - right) <= slack(tokens, right) + 1e-9,
        r"\ne": not close,
        "<": left < right and not close,
        ">": left > right and not close,
        r"\le": left < right or close,
        r"\ge": left > right or close,
    }[relation]


@lru_cache(maxsize=20_000)
def read_formula(latex: str) -> tuple[bool, ...]:
    """Whether each step from one number to the next is true."""
    verdicts = []
    for chain in chains(latex):
        links = [(relation, tokens, evaluate(tokens)) for relation, tokens in chain if chain[1:]]
        # A symbol between two equal signs does not break the chain.
        links = [link for link in links if link[2] is not None or link[0] != "="]
        for (_, _, left), (relation, tokens, right) in pairwise(links):
            if left is not None and right is not None:
                verdicts.append(holds(left, relation, right, tokens))
    return tuple(verdicts)
