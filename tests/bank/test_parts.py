"""Nothing that practice can print is drawn by a quiz, and the reverse."""

import re
import zlib
from base64 import b64decode

import pytest
from msgspec.structs import replace

from tests.bank.test_drawing import STATEMENT
from treedrill.authoring import written
from treedrill.authoring.written import MIXED, Concept, Statement, stock
from treedrill.bank.catalogue import DIFFICULTIES
from treedrill.bank.search import use_banks
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.practice.sheet import make_practice
from treedrill.quizzes.quiz import Entry, Quiz

WRITTEN = Quiz(problem=(Entry(type="statements", count=9), Entry(type="concept", count=9)))


def items(quiz, seeds, practice):
    for seed in range(seeds):
        varied = replace(quiz, difficulty=DIFFICULTIES[seed % 3])
        for script in draw_paper(Deal(varied, str(seed), 1, practice=practice)).scripts:
            yield from getattr(script.givens, "statements", None) or [script.givens.concept]


def parts_holding(kind, name):
    return [p for p in (True, False) if name in [item.id for item in stock(kind, MIXED, p)]]


def test_no_sheet_and_no_quiz_have_an_item_in_common():
    sheets, quizzes = (list(items(WRITTEN, 45, practice)) for practice in (True, False))
    assert len({item.id for item in sheets}) > 500 < len({item.id for item in quizzes})
    assert {item.id for item in sheets}.isdisjoint(item.id for item in quizzes)
    assert {item.words for item in sheets}.isdisjoint(item.words for item in quizzes)


def test_a_practice_page_with_its_spares_and_lessons_holds_no_exam_item(tmp_path):
    quiz = Quiz(problem=(Entry(type="statements", count=3), Entry(type="concept", count=3)))
    make_practice(quiz, tmp_path, seed="1", formats=["html"], tell=lambda _: None)
    page = (tmp_path / "practice.html").read_text(encoding="utf-8")
    packed = re.findall(r"(?<![\w+/])eJ[\w+/=]{200,}", page)
    page += "".join(zlib.decompress(b64decode(each)).decode() for each in packed)
    for kind in (Statement, Concept):
        assert sum(item.words in page for item in stock(kind, MIXED, True)) > 20
        assert not [item.id for item in stock(kind, MIXED) if item.words in page]


def test_practice_is_the_same_without_the_exam_folder(tmp_path, monkeypatch):
    before = list(items(WRITTEN, 2, practice=True))
    monkeypatch.setattr(written, "EXAM_BANK", tmp_path / "absent")
    use_banks([tmp_path])
    try:
        assert not stock(Statement, MIXED)
        assert list(items(WRITTEN, 2, practice=True)) == before
    finally:
        use_banks([])


@pytest.mark.parametrize(("key", "practice"), [("", False), ("practice = true", True)])
@pytest.mark.parametrize("name", ["ours", "grow-then-prune", "prune-too-far"])
def test_an_own_item_is_for_exams_unless_marked(own_bank, key, practice, name):
    own_bank("statements", STATEMENT.replace("ours", name) + key)
    assert parts_holding(Statement, name) == [practice]


def test_a_copy_of_a_practice_item_stays_out_of_exams(own_bank):
    own_bank("statements", (written.PROBLEM_BANK / "statements/pruning.toml").read_text("utf-8"))
    assert parts_holding(Statement, "grow-then-prune") == [True]


@pytest.mark.parametrize("practice", [True, False])
def test_srm_leaves_out_what_islr_does_not_cover_unless_its_topic_is_named(practice):
    srm = replace(WRITTEN, syllabus="islr")
    drawn = list(items(srm, 15, practice))
    assert not [i.id for i in drawn if i.beyond_islr or "AdaBoost" in i.words]
    assert not {"leakage", "transforms"} & {item.topic for item in drawn}
    named = replace(srm, problem=(Entry(type="statements", case="leakage"),))
    assert {item.topic for item in items(named, 1, practice)} == {"leakage"}
