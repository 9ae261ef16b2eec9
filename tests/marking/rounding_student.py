"""A student who works through a printed solution, and rounds at each step as they go.

They read only the printed formulas, so they know nothing of the working that a type declares.
"""

import html
import math
import re
from decimal import ROUND_HALF_UP, Decimal

from treedrill.checking.arithmetic import Reader, Symbolic, chains

# Nobody cuts a share or an impurity to a digit or two, and then multiplies it by a count.
SHARE_PLACES = 3


def to_places(value, places):
    return float(Decimal(f"{value:.10f}").quantize(Decimal(10) ** -places, ROUND_HALF_UP))


def value_of(reader):
    try:
        value = reader.sum()
    except (Symbolic, ArithmeticError, ValueError):
        return None
    return None if reader.tokens or isinstance(value, complex) else value


class Calculator(Reader):
    """Rounds each term, and puts the student's own earlier results for the printed ones."""

    def __init__(self, tokens, student):
        super().__init__(tokens)
        self.student, self.last = student, ""

    def take(self, expected=None):
        self.last = super().take(expected)
        return self.last

    def product(self, closing):
        value = super().product(closing)
        if closing == "}":
            return value
        return to_places(value, self.fine if closing else self.student.places)

    @property
    def fine(self):
        return max(self.student.places, SHARE_PLACES)

    def atom(self):
        first, factor = self.peek(), self.last == r"\times"
        ahead = tuple(self.tokens)
        value = super().atom()
        written = ahead[: len(ahead) - len(self.tokens)]
        own = (self.student.finer if factor else self.student).results.get(written)
        if own is not None:
            return own
        if first in (r"\frac", r"\sqrt", r"\log", r"\ln") and self.peek() not in ("", "+", "-"):
            return to_places(value, self.fine)
        return value


class Student:
    def __init__(self, places):
        self.places, self.results, self.lines = places, {}, []
        self.finer = Student(SHARE_PLACES) if places < SHARE_PLACES else self

    def read(self, markup):
        if self.finer is not self:
            self.finer.read(markup)
        for latex in map(html.unescape, re.findall(r"<tex(?: [^>]*)?>(.*?)</tex>", markup, re.S)):
            for chain in chains(latex):
                if all(relation in ("", "=", r"\approx") for relation, _ in chain):
                    self.work([t[:-1] if t[-1:] == ["."] else t for _, t in chain], latex)
        return self

    def work(self, links, latex):
        links = [(tokens, value_of(Reader(tokens))) for tokens in links]
        links = [(tokens, value) for tokens, value in links if value is not None]
        if len(links) < 2 or any(r"\%" in tokens for tokens, _ in links):
            return
        own = value_of(Calculator(links[0][0], self))
        if own is None:
            return
        own = to_places(own, self.places)
        self.lines.append((links[0][1], links[-1][1], own, latex))
        for tokens, printed in links[1:]:
            if printed != to_places(printed, self.places):
                self.results.setdefault(tuple(tokens), own)
                break

    def answer(self, key, places):
        """What they get on the last line that ends in this answer; an earlier one may by chance."""
        for worked, printed, own, latex in reversed(self.lines):
            ends = math.isclose(to_places(printed, places), to_places(key, places))
            if ends and abs(worked - key) < 10**-places / 2:
                return to_places(own, places), latex
        return None
