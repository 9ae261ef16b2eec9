import json
from fractions import Fraction as F
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treedrill import record
from treedrill.marking import Interval, intervals, mark
from treedrill.marking.typed import read_number

TABLE = json.loads((Path(__file__).parents[1] / "typed_answers.json").read_text("utf-8"))
PARTS = [msgspec.convert(group["part"], record.Part) for group in TABLE]
PIECES = [*"0123456789.,/ -+()^%e'=²½√−|", "sqrt", "log", "ln", "exp", "pi", "e99", "٣", "Jan"]
seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@pytest.mark.parametrize("at", range(len(TABLE)), ids=[group["about"] for group in TABLE])
def test_the_table_of_typed_answers(at):
    answers = TABLE[at]["answers"]
    marks = {answer["typed"]: mark(PARTS[at], answer["typed"]) for answer in answers}
    assert {typed: (found.verdict, found.mistake) for typed, found in marks.items()} == {
        answer["typed"]: (answer["verdict"], answer.get("mistake")) for answer in answers
    }


def test_intervals_are_exact():
    bounds = intervals(PARTS[0])
    assert bounds.accepted == (Interval(F(3197, 300), F(3203, 300)),)
    assert bounds.mistakes[0][1] == Interval(F(3191, 900), F(3209, 900))


@pytest.mark.parametrize("typed", ["3-Jan", "03. Jan", "Mar-32", "1/3/27", "2027-01-03T00:00:00"])
def test_a_fraction_turned_into_a_date_is_explained(typed):
    assert "is a date" in mark(PARTS[0], typed).cause


@seeded
@given(st.fractions(-(10**6), 10**6, max_denominator=999))
def test_fractions_and_mixed_numbers_come_back(value):
    whole, rest = divmod(abs(value.numerator), value.denominator)
    mixed = f"{'−' * (value < 0)}{whole} {rest}/{value.denominator}"
    assert read_number(str(value)) == read_number(mixed) == [value]


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=8))
def test_any_text_gets_a_mark(typed):
    found = mark(PARTS[0], typed)
    assert bool(found.cause) == (found.verdict == "unreadable")
