"""Every type, in both styles, is marked by each LMS as `grade` marks it."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import cache

import pytest
from lxml import etree, html

from tests.lms.readers import READERS
from treedrill import record
from treedrill.bank.catalogue import type_files
from treedrill.marking import mark
from treedrill.publishing.runs import make_quiz
from treedrill.quizzes.quiz import quiz_from

SEED, STUDENT = "hidden-seed-4417", "Student Seventeen"
each_system = pytest.mark.parametrize("system", READERS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    entries = [{"type": t, "style": style} for t in type_files() for style in ("choice", "free")]
    out = tmp_path_factory.mktemp("exports")
    make_quiz(quiz_from({"problem": entries}), out, seed=SEED, students=[STUDENT], formats=READERS)
    return out


@cache
def questions(folder, system):
    return [question for group in READERS[system](folder) for question in group.questions]


def paired(folder, system):
    """Each box with the part of the record that its question's title names."""
    (version,) = record.read_record(folder / "record.json").versions
    parts = {part.id: part for problem in version.problems for part in problem.parts}
    for question in questions(folder, system):
        number, letters = re.fullmatch(r"Version 1, problem (\d+)(\w*)", question.title).groups()
        for letter, box in zip(letters or [""], question.boxes, strict=True):
            yield parts.pop(number + letter), box, question
    assert not parts, "no part may be dropped"


def words(text):
    return re.findall("[A-Za-z]{4,}", text)


def says(feedback, sentence):
    return set(words(sentence)) <= set(words(feedback))


@each_system
def test_every_part_is_asked_once_for_its_points(folder, system):
    scales = {}
    for part, box, question in paired(folder, system):
        # A cloze field's weight is whole, so half points are scaled up, all by one factor.
        scale = scales.setdefault(question.title, box.weight / part.points)
        assert (box.kind, box.weight) == (part.__struct_config__.tag, scale * part.points), part.id
        assert scale == 1 or (system == "moodle" and len(question.boxes) > 1), part.id


@each_system
def test_only_the_key_earns_marks_among_the_choices(folder, system):
    for part, box, _ in paired(folder, system):
        if isinstance(part, record.ChoicePart):
            assert len(box.choices) == len(part.choices)
            for choice in part.choices:
                share, feedback = box.mark(choice.label)
                assert share == (choice.label == part.answer), part.id
                assert says(feedback, choice.feedback), part.id


@each_system
def test_numbers_are_marked_as_grade_marks_them(folder, system):
    for part, box, question in paired(folder, system):
        if not isinstance(part, record.NumberPart):
            continue
        assert re.search("Type a (decimal|whole number)", question.text)
        unit = Decimal(1).scaleb(-part.places)
        for number in part.accepted:
            asked = Decimal(number.value).quantize(unit)
            assert box.mark(str(asked))[0] == 1, part.id
            for typed in (f"{asked + steps * unit:f}" for steps in (-2, -1, 1, 2)):
                right = mark(part, typed).verdict == "right"
                assert box.mark(typed)[0] == right, (part.id, typed)
        for mistake in part.mistakes:
            share, feedback = box.mark(f"{mistake.number.value:.{part.places + 2}f}")
            assert share == 0, (part.id, mistake.name)
            named = mark(part, f"{mistake.number.value:.{part.places + 2}f}").feedback
            assert says(question.solution if system == "canvas" else feedback, named), part.id


@each_system
def test_the_edges_of_the_tolerance_are_right(folder, system):
    # Canvas rounds what is typed to four decimals.
    edges, lengths = 0, (2, 3, 4) if system == "canvas" else (2, 4, 6, 10)
    for part, box, _ in paired(folder, system):
        for number in part.accepted if isinstance(part, record.NumberPart) else ():
            for side in (-1, 1):
                edge = Fraction(str(number.value)) + side * Fraction(str(part.tolerance))
                for typed in (f"{float(edge):.{places}f}" for places in lengths):
                    if mark(part, typed).verdict == "right":
                        edges += 1
                        assert box.mark(typed)[0] == 1, (part.id, typed)
    assert edges > 100


@each_system
def test_items_hold_their_figures_and_no_neutral_markup(folder, system):
    figures = 0
    for question in questions(folder, system):
        whole = question.text + question.solution + "".join(question.boxes[0].choices)
        assert not re.search(r"<(tex|svg|figure|field)\b|data:|\\\[", whole), question.title
        assert whole.count(r"\(") == whole.count(r"\)")
        assert "Answer." in question.solution and "Answer." not in question.text
        assert SEED not in whole and STUDENT not in whole
        for image in html.fromstring(f"<div>{whole}</div>").iter("img"):
            assert len(image.get("alt")) > 10
            figures += 1
        for name, content in question.images.items():
            assert re.search(r"figure-[0-9a-f]{16}\.(png|svg)$", name)
            assert content.startswith(b"\x89PNG") or len(etree.fromstring(content))
    assert figures > 20


def test_a_qti_question_needs_only_png(folder):
    used = re.findall(r'src="[^"]*\.(\w+)"', "".join(q.text for q in questions(folder, "qti21")))
    assert set(used) == {"png"}


def test_moodle_finds_no_tag_between_braces(folder):
    for question in questions(folder, "moodle"):
        assert not re.search(r"\{[^}]*[<>][^}]*\}", question.text + question.solution)


@pytest.mark.parametrize("system", ["canvas", "qti21"])
def test_identifiers_differ(folder, system):
    idents = [question.ident for question in questions(folder, system)]
    assert len(set(idents)) == len(idents)
