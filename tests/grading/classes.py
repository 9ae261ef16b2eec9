"""A small record written out by hand, whose two papers have their problems in opposite orders.

Paper 1-K3QF: 1 is the choice (C), 2a is 32/3, 2b is written, 3 is pinned (the choice "yes", A).
Paper 2-M7TX: 1a is 5/2, 1b is written, 2 is the choice (A), 3 is pinned (the choice "yes", B).
"""

import csv
from fractions import Fraction
from pathlib import Path

from treedrill import record as r


def number(text):
    return r.Number(text, float(Fraction(text)))


def problem(slot, givens, *parts):
    return r.Problem(
        type=slot,
        case="plain",
        difficulty="easy",
        slot=slot,
        title=slot.title(),
        topic="splits",
        givens={"n": givens},
        parts=list(parts),
    )


def choice(id, answer, texts, mistaken):
    choices = [
        r.Choice(
            label, text, None, *(("unweighted", "No weights.") * (label == mistaken) or [None])
        )
        for label, text in zip("ABC", texts, strict=True)
    ]
    return r.ChoicePart(id=id, name="best", points=2, answer=answer, choices=choices)


def scan(at, answer, mistaken):
    score = r.NumberPart(
        id=f"{at}a",
        name="score",
        points=3,
        answer=number(answer),
        accepted=[number(answer)],
        tolerance=0.01,
        mistakes=[r.NamedNumber("mean-for-sum", number(mistaken), "You divided by n.")],
        places=2,
    )
    return problem("scan", answer, score, r.TextPart(id=f"{at}b", name="why", points=2))


def two_papers(first="", second=""):
    one = [
        problem("gini", 1, choice("1", "C", ["0.1", "0.2", "0.3"], "A")),
        scan(2, "32/3", "32/9"),
        problem("pinned", 0, choice("3", "A", ["yes", "no", "maybe"], "")),
    ]
    two = [
        scan(1, "5/2", "5/8"),
        problem("gini", 2, choice("2", "A", ["0.4", "0.2", "0.6"], "C")),
        problem("pinned", 0, choice("3", "B", ["maybe", "yes", "no"], "")),
    ]
    return r.Record(
        seed="a secret seed",
        heading=r.Heading("Quiz 1"),
        layout=r.Layout(),
        quiz={},
        students=[r.Student(name, versions=(n,)) for n, name in ((1, first), (2, second)) if name],
        versions=[
            r.Version(version=1, code="1-K3QF", student=first, problems=one),
            r.Version(version=2, code="2-M7TX", student=second, problems=two),
        ],
    )


HEADER = "student,code,1,1a,1b,2,2a,2b,3\n"
CLASS = HEADER + (
    "Ana,1-K3QF,c,,,,10 2/3,2,A\n"  # 2 + 3 + 2 + 2
    "Bo,1-K3QF,A,,,,3.56,0.5,C\n"  # both named mistakes
    "Cy,2-M7TX,,0.625,1,B,,,A\n"
    "Di,2-M7TX,,4.5,0,C,,,B\n"
)


def points(grades):
    return {script.student: script.points if script.scored else None for script in grades.scripts}


def table(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))
