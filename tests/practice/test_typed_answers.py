"""The page's script must mark as `grade` does."""

import json
import random
from pathlib import Path

import msgspec

from treedrill import record
from treedrill.marking import mark
from treedrill.practice.cards import rule

TABLE = json.loads((Path(__file__).parents[1] / "typed_answers.json").read_text("utf-8"))
PIECES = [*"0123456789", *"12345.,/ -+*()^%=²½√−", "sqrt", "ln", "log", "log2", "e", "pi", "$"]


def in_the_page(student, part, answers):
    script = "([rule, answers]) => answers.map((typed) => mark(rule, typed))"
    marks = student.page.evaluate(script, [rule(part), answers])
    return {t: (m["verdict"], m.get("mistake")) for t, m in zip(answers, marks, strict=True)}


def test_the_table_of_typed_answers(visit, small):
    student = visit(small)
    for group in TABLE:
        expected = {a["typed"]: (a["verdict"], a.get("mistake")) for a in group["answers"]}
        part = msgspec.convert(group["part"], record.Part)
        assert in_the_page(student, part, list(expected)) == expected, group["about"]


def test_both_mark_random_typing_alike(visit, small):
    rng = random.Random(6)
    answers = ["".join(rng.choices(PIECES, k=rng.randint(1, 5))) for _ in range(3000)]
    # Every value from 0.5 to 12.5 gets a name, so the readings must agree as well as the verdicts.
    named = [record.NamedNumber(f"{n}", record.Number(f"{n}", n)) for n in range(2, 13)]
    one = record.Number("1", 1)
    part = record.NumberPart(
        id="1",
        name="n",
        points=1,
        answer=one,
        accepted=[one],
        tolerance=0.5,
        mistakes=named,
        places=0,
    )
    marks = {typed: mark(part, typed) for typed in answers}
    expected = {typed: (found.verdict, found.mistake) for typed, found in marks.items()}
    found = in_the_page(visit(small), part, answers)
    assert len(set(expected.values())) > 12
    assert {t: (found[t], expected[t]) for t in answers if found[t] != expected[t]} == {}
