"""The quiz that a command line asks for: a file or a ready one, changed by the options."""

from collections.abc import Sequence
from math import ceil

from msgspec.structs import replace

from treedrill.bank.catalogue import Difficulty, Style
from treedrill.errors import InputError
from treedrill.questions.question import OWN
from treedrill.quizzes.quiz import (
    DEFAULT_QUIZ,
    DataSource,
    Entry,
    Quiz,
    check_entry,
    check_quiz,
    load_quiz,
    read_conventions,
    with_questions,
)
from treedrill.reading.options import AS_FOUND, Reading

# Problems on a sheet of named types or topics, unless --count says otherwise.
USUAL_COUNT = 4


def selected(
    source: Quiz | str | None,
    types: Sequence[str] = (),
    topics: Sequence[str] = (),
    count: int | None = None,
    difficulty: Difficulty | None = None,
    style: Style | None = None,
    conventions: str | None = None,
    data: str | None = None,
    response: str | None = None,
    predictors: str | None = None,
    transform: Sequence[str] = (),
    categories: str | None = None,
    reading: Reading = AS_FOUND,
) -> Quiz:
    """Named types (`ID` or `ID:CASE,CASE`) and topics replace the quiz's problems."""
    if isinstance(source, Quiz):
        quiz = source
    else:
        quiz = Quiz() if not source and (types or topics) else load_quiz(source or DEFAULT_QUIZ)
    entries = list(quiz.problem)
    if types or topics:
        pairs = [name.lower().partition(":") for name in types]
        entries = [Entry(type=type_id, case=_cases(cases)) for type_id, _, cases in pairs]
        entries += [Entry(topic=topic.lower()) for topic in topics]
        for entry in entries:
            check_entry(entry, "--type" if entry.type else "--topic", quiz.questions)
        if count is not None and count < len(entries):
            raise InputError(f"--count {count} is too few for the {len(entries)} kinds named.")
        count = count or ceil(USUAL_COUNT / len(entries)) * len(entries)
    if count is not None:
        each, extra = divmod(count, len(entries))
        shares = [each + (place < extra) for place in range(len(entries))]
        entries = [replace(e, count=n) for e, n in zip(entries, shares, strict=True) if n]
    if data or response or predictors or transform or categories:
        base = quiz.data or DataSource("", "")
        table = DataSource(
            data or base.file,
            response or base.response,
            tuple(predictors.split(",")) if predictors else base.predictors,
            tuple(transform) or base.transform,
            tuple(categories.split(",")) if categories else base.categories,
            base.reading,
        )
        if not table.file or not table.response:
            raise InputError("Your own data needs both --data FILE and --response COL.")
        quiz = replace(quiz, data=table)
    if quiz.data and reading != AS_FOUND:
        quiz = replace(quiz, data=replace(quiz.data, reading=reading))
    if conventions:
        quiz = replace(quiz, conventions=read_conventions(conventions))
        if "srm" in (piece.strip() for piece in conventions.lower().split(",")):
            quiz = replace(quiz, syllabus="islr")
    if difficulty:
        entries = [replace(entry, difficulty=None) for entry in entries]
    if style:
        entries = [replace(entry, style=style if entry.type == OWN else None) for entry in entries]
    quiz = replace(
        quiz,
        problem=tuple(entries),
        difficulty=difficulty or quiz.difficulty,
        style=style or quiz.style,
    )
    quiz = with_questions(quiz) if types or topics else quiz
    check_quiz(quiz, "the quiz")
    return quiz


def _cases(text: str) -> str | tuple[str, ...]:
    return tuple(case.strip() for case in text.split(",")) if "," in text else text
