from pathlib import Path

import pytest

from tests.chromium import missing
from tests.practice.student import Sheet, Student
from treedrill.bank.catalogue import type_files
from treedrill.quizzes.quiz import quiz_from
from treedrill.quizzes.selection import selected

AXE = Path(__file__).parents[2] / ".ci/node_modules/axe-core/axe.min.js"


@pytest.fixture(scope="session")
def axe():
    if not AXE.is_file():
        missing("axe-core: npm install --prefix .ci --no-package-lock")
    return AXE.read_text("utf-8")


@pytest.fixture
def visit(browser):
    """Opens a sheet on a phone. Any request or console error fails the test."""
    students = []

    def visit(sheet, before="", storing=None, **options):
        context = browser.new_context(viewport={"width": 360, "height": 740}, **options)
        if storing:
            context.add_init_script("localStorage[{!r}] ??= {!r}".format(*storing))
        if before:
            context.add_init_script(before)
        students.append(Student(context.new_page(), sheet))
        return students[-1]

    yield visit
    for student in students:
        student.page.context.close()
    assert [fault for student in students for fault in student.faults] == []


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A choice, four numbers, a written part, and more choices."""
    problems = [
        {"type": "sse-split", "case": "plain"},
        {"type": "sse-split", "case": "plain", "style": "free", "difficulty": "easy"},
        {"type": "rescaled-split", "case": "sqrt", "style": "free"},
        {"type": "concept", "case": "pruning"},
        {"type": "node-impurity"},
    ]
    quiz = quiz_from({"title": "</script><b>\\(x\\)#$&_{}</noscript>", "problem": problems})
    return Sheet(tmp_path_factory.mktemp("small"), quiz, pool=2)


@pytest.fixture(scope="session")
def every_type(tmp_path_factory):
    problems = [
        {"type": name, "style": style, "difficulty": "hard", "id": f"{name} {style}"}
        for name in type_files()
        for style in ("choice", "free")
    ]
    return Sheet(tmp_path_factory.mktemp("every"), quiz_from({"problem": problems}), pool=0)


@pytest.fixture(scope="session")
def long(tmp_path_factory):
    return Sheet(tmp_path_factory.mktemp("long"), selected(None, count=300))
