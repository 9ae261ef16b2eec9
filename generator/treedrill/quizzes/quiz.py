"""A quiz: what a quiz file says, and the slots that it gives each paper."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from treedrill import record
from treedrill.bank.catalogue import Difficulty, Style, describe, topics, type_files
from treedrill.bank.conventions import READY, Conventions
from treedrill.bank.search import bank_files
from treedrill.document.nodes import Picture
from treedrill.errors import InputError, require_text, unknown
from treedrill.files.toml import read_toml
from treedrill.files.validation import validated
from treedrill.questions import reading as own
from treedrill.questions.question import OWN, Question
from treedrill.reading.options import Reading

MAX_PROBLEMS = 500
MAX_VERSIONS = 5000
# Versions × problems: the whole record is held in memory.
MAX_DRAWN = 50_000
DEFAULT_QUIZ = "lessons"
Text = Annotated[str, Meta(max_length=300)]
Instructions = Annotated[str, Meta(max_length=3000)]


class Entry(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """A `[[problem]]` of a quiz file: `count` problems of one type, or from one topic."""

    type: str = ""
    topic: str = ""
    case: str | tuple[str, ...] = ""
    difficulty: Difficulty | None = None
    style: Style | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_PROBLEMS)] = 1
    points: Annotated[float, Meta(ge=0.1, le=1000)] | None = None
    id: Text = ""
    redraw: Annotated[int, Meta(ge=0, le=1000)] = 0
    same: bool = False
    section: Text = ""
    givens: dict[str, Any] | None = None

    @property
    def cases(self) -> tuple[str, ...]:
        """Those that it names, if any."""
        names = (self.case,) if isinstance(self.case, str) else self.case
        return tuple(dict.fromkeys(filter(None, names)))


class Section(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A `[[section]]` of a quiz file: the instructions for the problems that name its title."""

    title: Text
    instructions: Instructions = ""


class DataSource(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    file: str
    response: str
    predictors: tuple[str, ...] = ()
    transform: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    reading: Reading | None = None


class Quiz(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    # Records omit the defaults, so a default must never change.
    format: Literal[1] = 1
    title: Text = "Decision trees"
    course: Text = ""
    instructions: Instructions = ""
    date: Text = ""
    time_allowed: Text = ""
    logo: Text = ""
    formula_sheet: Annotated[str, Meta(max_length=20_000)] = ""
    # No key of a file: the pictures of those two and of own questions, as they were read.
    pictures: dict[str, Picture] = {}
    difficulty: Difficulty = "medium"
    style: Style = "choice"
    shuffle: bool = False
    sort_numbers: bool = False
    tolerance: Annotated[float, Meta(ge=0, le=1)] | None = None
    paper: Literal["letter", "a4"] = "letter"
    answer_grid: bool = False
    answer_sheet: bool = False
    spacing: record.Spacing = "standard"
    student_id: bool = False
    closed_book: bool = False
    conventions: Conventions = Conventions()
    syllabus: Literal["all", "islr"] = "all"
    data: DataSource | None = None
    section: tuple[Section, ...] = ()
    problem: tuple[Entry, ...] = ()
    # No key of a file: by name, its own questions, and those of banks that its entries can draw.
    questions: dict[str, Question] = {}


@dataclass(frozen=True)
class Slot:
    """One problem of every paper. `family` and `turn` identify it, wherever it stands."""

    family: str
    turn: int
    entry: Entry
    difficulty: Difficulty
    style: Style

    @property
    def name(self) -> str:
        return f"{self.family}#{self.turn + 1}"


def ready_quizzes() -> dict[str, Path]:
    return dict(sorted({path.stem: path for path in bank_files("quizzes")}.items()))


def load_quiz(source: str | Path = DEFAULT_QUIZ) -> Quiz:
    """A quiz file, or the ready quiz of that name."""
    path, ready = Path(source), ready_quizzes()
    if not path.is_file() and str(source).lower() in ready:
        path = ready[str(source).lower()]
    elif not path.exists() and not path.suffix:
        raise unknown("quiz", str(source), ready)
    settings = read_toml(path)
    if isinstance(data := settings.get("data"), dict) and isinstance(data.get("file"), str):
        data["file"] = str(path.parent / data["file"])
    if "pictures" in settings:
        raise InputError(f"{path}: there is no key 'pictures'. Name a picture where it is shown.")
    if "questions" in settings or "question" in settings:
        raise InputError(f"{path}: put each question in a [[problem]], as question = '...'.")
    return quiz_from(settings, str(path), path.parent)


def quiz_from(settings: dict[str, Any], place: str = "quiz", folder: Path = Path()) -> Quiz:
    """A quiz from the keys of a quiz file. Its pictures are in `folder`."""
    settings, written = _questions_apart(settings, place, folder)
    _check_tables(settings, place)
    given = settings.get("conventions", {})
    if (given.get("set") if isinstance(given, dict) else given) == "srm":
        settings = {"syllabus": "islr", **settings}
    settings = {**settings, "conventions": _conventions(given, place)}
    quiz = validated(settings | _sitting(settings), Quiz, place)
    # One from a record holds its questions already, and takes none from a bank.
    quiz = quiz if "questions" in settings else with_questions(quiz, written)
    check_quiz(quiz, place)
    return _with_pictures(quiz, place, folder) if quiz.logo or quiz.formula_sheet else quiz


def _questions_apart(
    settings: dict[str, Any], place: str, folder: Path
) -> tuple[dict[str, Any], dict[str, own.Found]]:
    """The settings with an entry of the type `own` in place of each question; and those."""
    tables = settings.get("problem")
    written: dict[str, own.Found] = {}
    if not isinstance(tables, list | tuple):
        return settings, {}
    entries = list(tables)
    for at, table in enumerate(tables):
        if own.is_question(table):
            name, found = own.in_quiz(table, f"{place}, problem {at + 1}", folder)
            if (first := written.setdefault(name, found)) is not found:
                raise InputError(f"{found.place}: {first.place} has the same words or id.")
            entries[at] = own.entry_for(name, table)
    return settings | {"problem": entries}, written


def with_questions(quiz: Quiz, written: Mapping[str, own.Found] | None = None) -> Quiz:
    """With just the own questions that its entries can draw, and their pictures."""
    wanted: dict[str, None] = {}
    for entry in quiz.problem:
        if entry.type == OWN:
            wanted |= dict.fromkeys(entry.cases or own.in_banks())
        wanted |= dict.fromkeys(own.own_topics().get(entry.topic, ()))
    found, pictures = own.in_banks() | dict(written or {}), dict(quiz.pictures)
    questions = {
        name: quiz.questions[name] if name in quiz.questions else found[name].vetted(pictures)
        for name in wanted
        if name in quiz.questions or name in found
    }
    return with_only(replace(quiz, pictures=pictures), questions)


def with_only(quiz: Quiz, questions: dict[str, Question]) -> Quiz:
    """With these own questions in place of its own, and no picture that only the others show."""
    gone = {key for question in quiz.questions.values() for key in question.pictures.values()}
    gone -= {key for question in questions.values() for key in question.pictures.values()}
    pictures = {key: picture for key, picture in quiz.pictures.items() if key not in gone}
    return replace(quiz, questions=questions, pictures=pictures)


def candidates(quiz: Quiz, entry: Entry) -> list[tuple[str, str]]:
    """The types that an entry can draw, each with its case if that is settled."""
    if entry.type and entry.type != OWN:
        return [(entry.type, "")]
    # A question that an entry names is on the paper already.
    named = {other.case for other in quiz.problem if other.type == OWN}
    names = entry.cases or [
        name
        for name, question in quiz.questions.items()
        if name not in named and entry.topic in ("", question.topic)
    ]
    return [*topics().get(entry.topic, ()), *((OWN, name) for name in names)]


def _with_pictures(quiz: Quiz, place: str, folder: Path) -> Quiz:
    """Reads the logo and the formula sheet now, so that a fault in either stops the run."""
    from treedrill.document.markdown import from_markdown
    from treedrill.document.pictures import load_picture

    pictures = dict(quiz.pictures)

    def picture(name: str) -> Picture:
        if name not in pictures:
            pictures[name] = load_picture(folder, name)
        return pictures[name]

    if quiz.formula_sheet.strip().endswith(".md") and len(quiz.formula_sheet.split()) == 1:
        raise InputError(f"{place}, formula_sheet: give the text itself, between ''' and '''.")
    from_markdown(quiz.formula_sheet, f"{place}, formula_sheet", picture)
    try:
        if quiz.logo:
            picture(quiz.logo)
    except InputError as error:
        raise InputError(f"{place}, logo: {error}") from error
    return replace(quiz, pictures=pictures)


def _sitting(settings: dict[str, Any]) -> dict[str, str]:
    """TOML's own dates, and a bare number of minutes, as the text that a paper prints."""
    day, time = settings.get("date"), settings.get("time_allowed")
    texts = {"time_allowed": f"{time} minutes"} if type(time) is int and time > 0 else {}
    if isinstance(day, datetime.date):
        hour = f", {day:%H:%M}" if isinstance(day, datetime.datetime) else ""
        texts["date"] = f"{day:%B} {day.day}, {day.year}{hour}"
    return texts


def _check_tables(settings: dict[str, Any], place: str) -> None:
    """Name the two slips that TOML's table headings invite."""
    problems = settings.get("problem")
    if isinstance(problems, dict):
        raise InputError(f"{place}: start each problem with [[problem]], in double brackets.")
    for number, entry in enumerate(problems if isinstance(problems, list) else (), 1):
        for key in entry if isinstance(entry, dict) else ():
            if key in Quiz.__struct_fields__ and key not in Entry.__struct_fields__:
                raise InputError(
                    f"{place}, problem {number}: '{key}' is a setting of the whole quiz. "
                    "Move it to the top of the file."
                )


def _conventions(given: object, place: str) -> object:
    """A ready set's name, or a table that may start from one with `set`."""
    table = {"set": given} if isinstance(given, str) else given
    if not isinstance(table, dict):
        return table
    if (name := str(table.get("set", "ml"))) not in READY:
        raise unknown("set of conventions", name, READY, f"{place}, conventions")
    base = {key: getattr(READY[name], key) for key in Conventions.__struct_fields__}
    return base | {k: "2" if (k, v) == ("log", 2) else v for k, v in table.items() if k != "set"}


def read_conventions(text: str) -> Conventions:
    """`srm`, `score=mse,log=e` or `srm,weights=counts`, as a command line gives them."""
    pairs = [piece.strip().lower().rpartition("=") for piece in text.split(",")]
    table = {key.replace("-", "_") or "set": value for key, _, value in pairs}
    return validated(_conventions(table, "--conventions"), Conventions, "--conventions")


def check_quiz(quiz: Quiz, place: str) -> None:
    for key in ("title", "course", "instructions", "date", "time_allowed"):
        require_text(getattr(quiz, key), f"{place}, {key}")
    if not quiz.problem:
        raise InputError(f"{place}: there are no problems. Add a [[problem]] with a type.")
    if sum(entry.count for entry in quiz.problem) > MAX_PROBLEMS:
        raise InputError(f"{place}: a paper may have at most {MAX_PROBLEMS} problems.")
    for number, entry in enumerate(quiz.problem, 1):
        check_entry(entry, f"{place}, problem {number}", quiz.questions)
        _check_questions(quiz, entry, f"{place}, problem {number}")
    for name, uses in Counter(entry.id for entry in quiz.problem if entry.id).items():
        if uses > 1:
            raise InputError(f"{place}: {uses} problems have the id '{name}'.")
    sections(quiz, place)


def sections(quiz: Quiz, place: str = "quiz") -> tuple[record.Section, ...]:
    """A problem that names a section starts it, and those that follow stay in it."""
    described = {section.title: section.instructions for section in quiz.section}
    firsts: dict[str, int] = {}
    before = 0
    for number, entry in enumerate(quiz.problem, 1):
        where = f"{place}, problem {number}"
        if entry.section and entry.section not in list(firsts)[-1:]:
            if entry.section in firsts:
                raise InputError(f"{where}: the problems of '{entry.section}' must stand together.")
            require_text(entry.section + described.get(entry.section, ""), f"{where}, section")
            firsts[entry.section] = before + 1
        before += entry.count
    for title, uses in Counter(section.title for section in quiz.section).items():
        if uses > 1:
            raise InputError(f"{place}: {uses} sections have the title '{title}'.")
        if title not in firsts:
            raise InputError(
                f"{place}: no problem is in the section '{title}'. "
                f'Add section = "{title}" to the first of its problems.'
            )
    return tuple(record.Section(title, n, described.get(title, "")) for title, n in firsts.items())


def _check_questions(quiz: Quiz, entry: Entry, place: str) -> None:
    pairs = candidates(quiz, entry)
    questions = {name: quiz.questions[name] for kind, name in pairs if kind == OWN}
    finite = len(questions) == len(pairs) and not any(each.vary for each in questions.values())
    if finite and entry.count > len(questions):
        raise InputError(
            f"{place}: this needs {entry.count} of your own questions, and can draw "
            f"{len(questions)}. One with no vary, or that another entry names, is asked once."
        )
    for name, question in questions.items() if entry.points else ():
        marked = any(line.points for ask in question.asks for line in ask.rubric_lines)
        if marked and abs(question.total - (entry.points or 0)) > 1e-9:
            raise InputError(
                f"{place}: the rubric of '{name}' makes it worth {question.total:g}. "
                "Leave out points."
            )


def check_entry(entry: Entry, place: str, questions: Mapping[str, Question] | None = None) -> None:
    """`questions` are the own questions that the quiz holds."""
    if bool(entry.type) == bool(entry.topic):
        raise InputError(f"{place}: give either a type or a topic.")
    held = questions or {}
    if entry.topic and entry.topic not in topics():
        known = [*topics(), *own.own_topics(), *(each.topic for each in held.values())]
        if entry.topic not in known:
            raise unknown("topic", entry.topic, filter(None, known), place)
    if entry.type == OWN:
        if entry.givens is not None:
            raise InputError(f"{place}: an own question takes no givens. Change its vary.")
        for name in (name for name in entry.cases if name not in held):
            if name not in own.in_banks():
                raise unknown("question", name, own.in_banks(), f"{place} (is its --bank given?)")
        return
    if entry.topic and (entry.case or entry.givens):
        raise InputError(f"{place}: a case or givens need a type, not a topic.")
    if entry.type and entry.type not in type_files():
        raise unknown("problem type", entry.type, type_files(), place)
    if entry.givens == {}:
        raise InputError(f"{place}: the givens are empty. Fill them in, or leave them out.")
    for case in filter(None, (*entry.cases, (entry.givens or {}).get("case"))):
        if case not in describe(entry.type).cases:
            raise unknown(f"{entry.type} case", str(case), describe(entry.type).cases, place)
    if entry.givens and len(entry.cases) > 1:
        raise InputError(f"{place}: givens make one problem, so name one case.")
    if entry.givens and entry.count > 1:
        raise InputError(f"{place}: givens make one problem, so count must be 1.")


def slots(quiz: Quiz) -> list[Slot]:
    turns: Counter[str] = Counter()
    found = []
    for entry in quiz.problem:
        difficulty, style = entry.difficulty or quiz.difficulty, entry.style or quiz.style
        subject = entry.type or f"topic:{entry.topic}"
        cases = "+".join(sorted(entry.cases))
        family = entry.id or "/".join(filter(None, (subject, cases, difficulty)))
        for _ in range(entry.count):
            found.append(Slot(family, turns[family], entry, difficulty, style))
            turns[family] += 1
    return found
