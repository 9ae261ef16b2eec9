"""A small quiz with answer sheets, and ways to fill and scan them."""

import csv
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.scan_sheets import Hand, Printed
from treedrill import record
from treedrill.scanning.printing import sheet_files

PEN = Hand()
STUDENTS = [
    record.Student(name, f"104{n}", number=n, versions=(1,))
    for n, name in enumerate(["Ana Muñoz", "Bo Li", "Cy Park"], 1)
]


def choice(id, letters="ABCDE", select_all=False):
    choices = [record.Choice(letter, letter, None, None) for letter in letters]
    return record.ChoicePart(
        id=id, name=id, points=1, answer="A", choices=choices, select_all=select_all
    )


def number(id, value=2.5):
    answer = record.Number(str(value), value)
    return record.NumberPart(
        id=id, name=id, points=1, answer=answer, accepted=[], tolerance=0, mistakes=[], places=3
    )


def written(id, points):
    return record.TextPart(id=id, name=id, points=points)


def quiz(parts, students=(), paper="letter", code="1-K3QF", seed="a secret seed"):
    about = dict.fromkeys(("type", "case", "difficulty", "title", "topic"), "any")
    problems = [record.Problem(**about, slot=one.id, givens={}, parts=[one]) for one in parts]
    return record.Record(
        seed=seed,
        heading=record.Heading("Midterm"),
        layout=record.Layout(paper),
        quiz={},
        students=list(students),
        versions=[record.Version(version=1, code=code, problems=problems)],
    )


def printed(folder, numbers=2, parts=None, engine="typst", **options):
    """Choices 1 to 3, select-all 4, written parts 5 and 6, and numbers from 7 on."""
    parts = parts or [
        *(choice("1"), choice("2", "AB"), choice("3", "ABCDEFGH"), choice("4", select_all=True)),
        *(written("5", 4 / 3), written("6", 25)),
        *(number(str(7 + n)) for n in range(numbers)),
    ]
    made = quiz(parts, **options)
    folder.mkdir(exist_ok=True)
    pile = [(1, student) for student in made.students or [None]]
    for name, content in {
        "record.json": record.record_bytes(made),
        **sheet_files(made, pile, engine),
    }.items():
        (folder / name).write_bytes(content)
    return folder


def sheet(folder, index=0, answers=None, hand=PEN, seed=0):
    page = Printed(Path(folder)).page(index, np.random.default_rng([seed, index]))
    for part, answer in (answers or {}).items():
        page.answer(part, answer, hand)
    return page


def saved(name, *pages, **options):
    first, *rest = (Image.fromarray(getattr(page, "picture", page)) for page in pages)
    first.save(name, **options, **({"save_all": True, "append_images": rest} if rest else {}))
    return name


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def rewrite(path, table):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]))
        writer.writeheader()
        writer.writerows(table)
