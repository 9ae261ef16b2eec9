"""Who each row of a table is: a class list, a gradebook or a file of responses."""

import re
import unicodedata
from dataclasses import dataclass

from treedrill.errors import InputError
from treedrill.reading.cells import fold
from treedrill.reading.columns import Column, is_missing
from treedrill.reading.sheet import Sheet
from treedrill.reading.summaries import is_summary_label

# Headings as `heading_key` leaves them, the most telling first.
_FULL = """studentname fullname name names student students displayname sortablename pupil learner
    candidate participant nombrecompleto nombreyapellidos apellidosynombre nombre alumno estudiante
    nomcomplet nometprenom nomprenom nom etudiant eleve nomecompleto nome aluno vollstandigername
    naam namn navn nama namalengkap adsoyad 姓名 氏名 名前 이름 성명 фио"""
_FIRST = """first fname givenname givennames forename forenames
    vorname prenom nombres voornaam fornamn fornavn imie имя 名"""
_LAST = """last lname surname familyname nachname
    familienname apellido apellidos nomdefamille sobrenome cognome achternaam efternamn etternavn
    nazwisko фамилия 姓"""
_IDS = """studentid studentnumber studentno studentidnumber idnumber sisuserid studentsisid sisid
    orgdefinedid sid matrikelnummer matricula numerodidentification numerodeid idnummer rollno
    rollnumber 学号 学籍番号 학번 id userid netid username sisloginid loginid"""
_EMAILS = "email emailaddress studentemail mail"
FULL, FIRST, LAST, IDS, EMAILS = (words.split() for words in (_FULL, _FIRST, _LAST, _IDS, _EMAILS))
HEADINGS = frozenset([*FULL, *FIRST, *LAST, *IDS, *EMAILS])
# Beside a column of first names or of surnames, these hold the other half.
_EITHER_HALF = ["name", "nom", "nombre", "nome", "naam"]
_ROLES = ["role", "roles", "rolename", "courserole", "enrollmenttype", "rolle", "rollen", "rol"]
_STAFF = re.compile(
    r"teach|instruct|profes|lectur|faculty|staff|assistant|tutor|grader|marker|reader|designer"
    r"|builder|observer|manager|admin|trainer|dozent|enseignant|\bta(enrollment)?\b",
    re.IGNORECASE,
)
_LEARNER = re.compile(r"\b(student|learner)\s*(,|$)", re.IGNORECASE)
# The account with which a teacher previews the course in Canvas, Blackboard or Brightspace.
_PREVIEW = re.compile(
    r"(test|demo) student|student, (test|demo)|.*_previewuser.*|.*zzdemo.*|.*zzstudent.*",
    re.IGNORECASE,
)
_ABOUT_COLUMNS = {"pointspossible", "points", "date", "maxpoints", "outof"}
_GROUP = re.compile(r"(section|group|tutorial|class|gruppe|groupe|grupo)\W+\w{1,4}", re.I)
# Under any such heading, values like 2201 or s123X are ids.
_NUMBERED = re.compile(r"\b(n[orº]|id|uin|dni|nim)\b|n°|num[mbeé]|matr|c[oó]d|номер|号|번호", re.I)
_NOT_IDS = re.compile(r"phone|tel|mob|cell|room|seat|zip|post|course|电话|手机|телефон", re.I)
_ID = re.compile(r"[A-Za-z]{0,4}[0-9]{3,}\w*")
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?E\+[0-9]+")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


@dataclass(frozen=True)
class Student:
    """`id` and `email` are "" where the file gives none.

    A file may have several columns of ids. `ids` holds all that the row fills; `id` is the first.
    """

    name: str
    id: str = ""
    email: str = ""
    ids: tuple[str, ...] = ()


def heading_key(heading: str) -> str:
    """A heading without accents, brackets or signs: "Given name(s)" is "givenname"."""
    plain = unicodedata.normalize("NFKD", re.sub(r"\(.*?\)", "", fold(heading)))
    key = unicodedata.normalize("NFC", re.sub(r"\W", "", plain))
    half = re.fullmatch(
        r"(?:student|legal|preferred)?(first|last)(?:(?:and)?middle)?(?:names?)?", key
    )
    return half[1] if half else key


def students_in(sheet: Sheet, *, or_ids: bool = False, roster: bool = False) -> list[Student]:
    """One for each of the sheet's rows. With `or_ids`, ids serve where no column holds names.

    A `roster` has no answers among its columns, so its ids can be told by their look.
    """
    emails = _email_column(sheet)
    id_columns = [column for column in _headed(sheet, IDS) if any(column.cells)]
    if roster and not id_columns:
        id_columns = list(filter(_holds_ids, sheet.columns if sheet.columns[1:] else ()))
    names = _names(sheet)
    if names is None:
        if not (or_ids and (id_columns or emails)):
            raise InputError(
                f"{sheet.source}: no column of names. Head one 'student' or 'name', or two "
                "'first name' and 'last name'."
            )
        names = [_bare_id(cell) for cell in [*id_columns, *emails][0].cells]
    students = []
    for at, name in enumerate(names):
        ids = tuple(filter(None, (_bare_id(column.cells[at]) for column in id_columns)))
        email = _bare_id(emails[0].cells[at]) if emails else ""
        students.append(Student(name, ids[0] if ids else "", email, ids))
    return students


def require_whole_ids(sheet: Sheet, students: list[Student]) -> None:
    for row, student in zip(sheet.rows, students, strict=True):
        for rounded in filter(_ROUNDED.fullmatch, student.ids):
            raise InputError(
                f"{sheet.source}, row {row}: a spreadsheet has rounded the id to {rounded}. "
                "Export the file again, and use it without saving it from a spreadsheet."
            )


def not_students(sheet: Sheet, students: list[Student]) -> dict[int, str]:
    """The rows that are no student's, by their position in `students`, each with the reason."""
    known = [at for at, student in enumerate(students) if student.ids or student.email]
    roles = _headed(sheet, _ROLES)
    halves = _halves(sheet)
    reasons = {}
    for at, student in enumerate(students):
        role = roles[0].cells[at] if roles else ""
        if _STAFF.search(role) and not _LEARNER.search(role):
            reasons[at] = role
        elif _PREVIEW.fullmatch(student.name):
            reasons[at] = "a preview account"
        elif not (student.ids or student.email):
            outside = bool(known) and not known[0] < at < known[-1]
            incomplete = not student.name or not all(half.cells[at] for half in halves)
            labelled = is_summary_label(student.name) or fold(student.name) in _ABOUT_COLUMNS
            if labelled or (outside and incomplete) or _GROUP.fullmatch(student.name):
                reasons[at] = "no student's row"
    return reasons


def _headed(sheet: Sheet, headings: list[str]) -> list[Column]:
    found = [column for column in sheet.columns if heading_key(column.name) in headings]
    return sorted(found, key=lambda column: headings.index(heading_key(column.name)))


def _holds_ids(column: Column) -> bool:
    cells = [cell for cell in column.cells if cell]
    headed = _NUMBERED.search(column.name) or heading_key(column.name) in FULL
    if not headed or _NOT_IDS.search(column.name):
        return False
    return 0 < len(cells) == len(set(cells)) and all(map(_ID.fullmatch, cells))


def _email_column(sheet: Sheet) -> list[Column]:
    """The column headed so or, in any language, the first that holds addresses."""
    return _headed(sheet, EMAILS)[:1] or [
        column
        for column in sheet.columns
        if any(column.cells) and all(_EMAIL.fullmatch(cell) for cell in column.cells if cell)
    ]


def _bare_id(cell: str) -> str:
    """Brightspace writes #1234, and a sheet that guards leading zeros writes ="0123"."""
    return "" if is_missing(cell) else re.sub(r'^#|^="(.*)"$', r"\1", cell)


def _halves(sheet: Sheet) -> list[Column]:
    """The columns of first names and of surnames, or none."""
    first, last, either = (_headed(sheet, headings) for headings in (FIRST, LAST, _EITHER_HALF))
    # A column of preferred names is filled only for those who have one.
    first.sort(key=lambda column: column.cells.count(""))
    if (first or last) and (first or either) and (last or either):
        return [(first or either)[0], (last or either)[0]]
    return []


def _names(sheet: Sheet) -> list[str] | None:
    if halves := _halves(sheet):
        return list(map(_joined, halves[0].cells, halves[1].cells))
    columns = _headed(sheet, FULL + FIRST + LAST)
    # "Student" may head the numbers, beside a column of names.
    worded = [c for c in columns if any(letter.isalpha() for cell in c.cells for letter in cell)]
    return [str(cell) for cell in (worded or columns)[0].cells] if columns else None


def _joined(given: str, family: str) -> str:
    """Both halves, unless one of them is the full name already."""
    for whole, half in ((given, family), (family, given)):
        if f" {half} " in f" {whole.replace(',', '')} " and whole != half:
            return str(whole)
    return f"{given} {family}".strip()
