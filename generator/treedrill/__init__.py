"""Exam problems on decision trees, with exact answers and worked solutions, from a seed.

The names of `docs/python.md` load when first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treedrill.bank.search import use_banks as use_banks
    from treedrill.errors import InputError as InputError
    from treedrill.grading.folder import write_grades as write_grades
    from treedrill.grading.grades import grade as grade
    from treedrill.practice.sheet import make_practice as make_practice
    from treedrill.publishing.runs import make_key as make_key
    from treedrill.publishing.runs import make_quiz as make_quiz
    from treedrill.quizzes.quiz import load_quiz as load_quiz
    from treedrill.quizzes.quiz import quiz_from as quiz_from
    from treedrill.record import read_record as read_record

__version__ = "0.2.0"

_HOMES = {
    "InputError": "errors",
    "grade": "grading.grades",
    "load_quiz": "quizzes.quiz",
    "make_key": "publishing.runs",
    "make_practice": "practice.sheet",
    "make_quiz": "publishing.runs",
    "quiz_from": "quizzes.quiz",
    "read_record": "record",
    "use_banks": "bank.search",
    "write_grades": "grading.folder",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'treedrill' has no attribute '{name}'")
    return getattr(import_module(f"treedrill.{_HOMES[name]}"), name)
