"""`record.json`: all that was printed on each paper, and its key.

A new field needs a default that is true of the records made before it.
"""

from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from treedrill.document.nodes import Picture
from treedrill.errors import InputError

FORMAT = 2
RECORD = "record.json"
ALTERED = (
    "Undo the edit, or restore the record from a copy. To count another answer as right, "
    "use treedrill grade --accept."
)
Spacing = Literal["standard", "compact", "one-per-page"]


class Number(Struct, frozen=True):
    exact: str
    value: float


class Choice(Struct, frozen=True):
    label: str
    text: str
    number: Number | None
    mistake: str | None
    feedback: str = ""
    option: str = ""


class NamedNumber(Struct, frozen=True):
    name: str
    number: Number
    feedback: str = ""


class FollowCase(Struct, frozen=True):
    """Each is a number, or a choice's label."""

    earlier: Number | str
    answer: Number | str


class Follow(Struct, frozen=True, omit_defaults=True):
    """What is right after a wrong answer to the parts named in `after`.

    That is the value of `formula`, such as "3/8 - {weighted}", or else one of the `cases`.
    """

    after: list[str]
    formula: str = ""
    cases: list[FollowCase] = []


class BasePart(Struct, frozen=True, tag_field="kind", kw_only=True, omit_defaults=True):
    """`id` is the part's place on one paper ("3a"); `name` is the same on every paper."""

    id: str
    name: str
    points: int | float
    follows: list[Follow] = []


class ChoicePart(BasePart, frozen=True, tag="choice", kw_only=True):
    """With `select_all`, `answer` holds every right letter, as "AC"."""

    answer: str
    choices: list[Choice]
    select_all: bool = False


class NumberPart(BasePart, frozen=True, tag="number", kw_only=True):
    """`places` is the precision asked for. With `percent`, the numbers are percentages."""

    answer: Number
    accepted: list[Number]
    tolerance: float
    mistakes: list[NamedNumber]
    places: int
    # With a factory, it is written even when false, as it always was.
    percent: bool = msgspec.field(default_factory=bool)
    percentage_points: bool = False


class TextPart(BasePart, frozen=True, tag="text", kw_only=True):
    """`rubric` holds the points of each line of its rubric, if they have their own."""

    rubric: tuple[float, ...] = ()


Part = ChoicePart | NumberPart | TextPart


class Problem(Struct, frozen=True, kw_only=True):
    """`slot` names the problem's place in the quiz, and is the same on every paper."""

    type: str
    case: str
    difficulty: str
    style: str = "choice"
    slot: str
    title: str
    topic: str
    givens: dict[str, Any]
    parts: list[Part]


class Version(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`student` is the name on a paper that was made for one student alone.

    `words` holds a key into the record's `held` for each problem, and `pictures` one for each
    picture or shared text in them. Format 1 kept no words.
    """

    version: int
    code: str
    student: str = ""
    makeup: bool = False
    large_print: bool = False
    problems: list[Problem]
    words: tuple[str, ...] = ()
    pictures: tuple[str, ...] = ()


class Student(Struct, frozen=True, omit_defaults=True):
    """In a record, no two have one `name`, and each has a `number` for good.

    `versions` are those given to them, a make-up last.
    """

    name: str
    id: str = ""
    email: str = ""
    other_ids: tuple[str, ...] = ()
    number: int = 0
    large_print: bool = False
    versions: tuple[int, ...] = ()


class Section(Struct, frozen=True):
    """A run of a paper's problems under one heading, from the one numbered `first`."""

    title: str
    first: int
    instructions: str = ""


class Heading(Struct, frozen=True):
    """`formula_sheet` is Markdown. `pictures` holds the logo and the sheet's pictures, by name."""

    title: str
    course: str = ""
    instructions: str = ""
    date: str = ""
    time_allowed: str = ""
    sections: tuple[Section, ...] = ()
    logo: str = ""
    formula_sheet: str = ""
    pictures: dict[str, Picture] = {}


class Layout(Struct, frozen=True):
    paper: Literal["letter", "a4"] = "letter"
    large_print: bool = False
    answer_grid: bool = False
    spacing: Spacing = "standard"
    student_id: bool = False
    closed_book: bool = False
    draft: bool = False
    answer_sheet: bool = False


class Record(Struct, frozen=True, kw_only=True):
    """`quiz` is the quiz as it was set, from which a later run can add versions.

    `format` is that of the file that was read. A `partial` record is an extract from another.
    The class shares the first `shared` versions. `banks` names those that were in use, and
    `bank_pages` says that they override a page's template. `avoided` holds the marks of another
    quiz's problems, and `redrawn` counts a draft's redraws by version and slot.
    """

    format: int = FORMAT
    seed: str
    partial: bool = False
    heading: Heading
    layout: Layout
    quiz: dict[str, Any]
    banks: list[str] = []
    bank_pages: bool = False
    avoided: list[str] = []
    redrawn: dict[int, dict[str, int]] = {}
    shared: int = 0
    students: list[Student] = []
    versions: list[Version]
    held: dict[str, bytes] = {}


class _Stamp(Struct):
    format: int


class _SealedVersion(Struct):
    version: int
    code: str
    problems: list[Raw]
    words: list[str] = []
    pictures: list[str] = []


class _Sealed(Struct):
    """What the seals cover: all that decides a mark or a draw, but no name or heading."""

    seed: str
    partial: bool
    quiz: dict[str, Any]
    versions: list[_SealedVersion]
    seals: dict[str, str] = {}


def read_record(path: Path | str) -> Record:
    """The record in a file or folder, whatever its format. One whose seals are broken is refused.

    Format 1 has no seals: `dealing.records.open_record` checks it by solving it again.
    """
    path = Path(path, RECORD) if Path(path).is_dir() else Path(path)
    try:
        text = path.read_text(encoding="utf-8-sig")
        if not 1 <= (found := msgspec.json.decode(text, type=_Stamp).format) <= FORMAT:
            raise InputError(
                f"{path}: the record has format {found}, and this release reads formats up to "
                f"{FORMAT}. Upgrade treedrill."
            )
        record = msgspec.json.decode(text, type=Record)
        if found == 1:
            return _with_students(record)
        _check_seals(msgspec.json.decode(text, type=_Sealed), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = error if path.suffix == ".json" else f"name the quiz's folder, or its {RECORD}"
        raise InputError(f"{path}: not a treedrill record: {cause}.") from error
    held = {version.version for version in record.versions}
    for student in record.students:
        if not student.versions or not held.issuperset(student.versions):
            raise InputError(f"{path}: {student.name} has no version that the record holds.")
    named = {key for version in record.versions for key in version.pictures}
    shown = {key: data for key, data in _pictures(record).items() if key in named}
    return replace(record, held=record.held | shown)


def held_key(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _pictures(record: Record) -> dict[str, bytes]:
    return {held_key(each.data): each.data for each in record.heading.pictures.values()}


def record_bytes(record: Record) -> bytes:
    """The record in today's format, sealed."""
    # The heading holds the quiz's pictures, which a paper's words also name.
    shown = _pictures(record)
    held = {key: data for key, data in record.held.items() if key not in shown}
    content = msgspec.json.encode(replace(record, format=FORMAT, held=held))
    fields: dict[str, object] = {**msgspec.json.decode(content, type=dict[str, Raw])}
    fields["seals"] = _seals(msgspec.json.decode(content, type=_Sealed))
    return msgspec.json.format(msgspec.json.encode(fields), indent=1) + b"\n"


def _with_students(record: Record) -> Record:
    """Format 1 knew a student only as the name on a paper."""
    given: dict[str, list[int]] = {}
    for version in record.versions:
        if version.student:
            given.setdefault(version.student, []).append(version.version)
    students = [
        Student(name, number=number, versions=tuple(versions))
        for number, (name, versions) in enumerate(given.items(), 1)
    ]
    return replace(record, students=students)


def _seals(sealed: _Sealed) -> dict[str, str]:
    """A checksum of each problem as the file has it, so that a later field disturbs none."""
    papers = [(each.version, each.code, each.words, each.pictures) for each in sealed.versions]
    seals = {"quiz": _checksum([sealed.seed, sealed.partial, sealed.quiz, papers])}
    for version in sealed.versions:
        sums = (_checksum(msgspec.json.decode(problem)) for problem in version.problems)
        seals[str(version.version)] = " ".join(sums)
    return seals


def _checksum(data: object) -> str:
    return sha256(msgspec.json.encode(data, order="sorted")).hexdigest()[:8]


def _check_seals(sealed: _Sealed, path: Path) -> None:
    for name, seal in _seals(sealed).items():
        if seal == (stored := sealed.seals.get(name, "")):
            continue
        if name == "quiz":
            raise InputError(f"{path}: its seed, quiz or list of versions was edited. {ALTERED}")
        pairs = enumerate(zip(seal.split(), stored.split(), strict=False), 1)
        problem = next((f", problem {n}" for n, (now, then) in pairs if now != then), "")
        raise InputError(f"{path}, version {name}{problem}: this was edited. {ALTERED}")
