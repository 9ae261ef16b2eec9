"""An LMS's gradebook, returned with this quiz's column and ready to upload."""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile
from pathlib import Path

from treedrill.errors import InputError
from treedrill.grading.grades import Grades
from treedrill.grading.remarks import listing
from treedrill.grading.scoring import Script, decimals
from treedrill.quizzes.students import Roll, loose_name_key
from treedrill.reading.cells import fold, quoted, tidy
from treedrill.reading.header import find_header
from treedrill.reading.numerals import PastLimit, read_numeral
from treedrill.reading.options import Reading
from treedrill.reading.sheet import read_grid, sheet_under
from treedrill.reading.students import (
    HEADINGS,
    heading_key,
    not_students,
    require_whole_ids,
    students_in,
)
from treedrill.record import Student

GRADEBOOK = "gradebook.csv"


@dataclass(frozen=True)
class _System:
    """How an LMS heads a column of grades, and what its importer wants.

    `item` finds an existing column's `title`, and its `points` if the heading has them. A new
    column is headed as `new` and goes before the first heading that `last` finds.
    """

    name: str
    sign: str
    item: str
    advice: str
    last: str = "(?!)"
    new: str = "{}"
    no_score: str = ""
    excused: str = ""


_SYSTEMS = (
    _System(
        "Brightspace",
        sign=r"End-of-Line Indicator|OrgDefinedId| Points Grade",
        item=r"(?P<title>.*) Points Grade(?: <.*?MaxPoints:(?P<points>[0-9.,]+).*>)?",
        advice="let the import create a numeric item with {points} points",
        last=r" Final Grade |End-of-Line Indicator",
        new="{} Points Grade",
    ),
    _System(
        "Blackboard",
        sign=r"\[Total Pts: |^Last Access$",
        item=r"(?P<title>.*) \[Total Pts: (?P<points>[0-9.,]+)[^\]]*\] ?\|\d+",
        advice="Blackboard adds it as text, so edit it into a score with {points} points",
    ),
    _System(
        "Canvas",
        sign=r"^SIS (User|Login) ID$|^Section$",
        item=r"(?P<title>.*) \(\d+\)",
        advice="let the import create an assignment with {points} points",
        last=r"(Current|Final|Override) (Score|Points|Grade)",
        excused="EX",
    ),
    _System(
        "Moodle",
        sign=r"^Last downloaded from this course$| \(Real\)$|^ID number$",
        item=r"(?:[^:]+: )?(?P<title>.*) \(Real\)",
        advice="map it to a new grade item, and then set its maximum grade to {points}",
        last=r"^Last downloaded from this course$",
        no_score="-",
    ),
)
_UNKNOWN = _System("", sign="", item="(?!)", advice="it is out of {points}")
# Brightspace asks that names, emails and worked-out grades be left out of an import.
_BRIGHTSPACE_TAKES = re.compile(
    r"^(OrgDefinedId|Username|End-of-Line Indicator)$|^Adjusted Final Grade "
    r"| (Points Grade|Grade Symbol|Text Grade)( <.*>)?$",
    re.IGNORECASE,
)


def filled_gradebook(
    path: Path | str, grades: Grades, column: str, reading: Reading
) -> tuple[bytes, list[str]]:
    """The file, and sentences on what was done. `column` is the quiz's title unless given."""
    grid = read_grid(path, HEADINGS, reading)
    top = find_header(grid, HEADINGS)
    sheet = sheet_under(grid, top, Reading(all_rows=True))
    listed = students_in(sheet, or_ids=True)
    require_whole_ids(sheet, listed)
    others = not_students(sheet, listed)
    header = list(grid.rows[top])
    saved = grid.as_saved or grid.rows
    rows = [(saved[number - 1] + [""] * len(header))[: len(header)] for number in sheet.rows]
    system = next((s for s in _SYSTEMS if any(_finds(s.sign, h) for h in header)), _UNKNOWN)
    # Canvas gives each column's points possible in the last row above the students'.
    above = list(
        takewhile(
            lambda row: not listed[row].ids, range(len(rows) if system.name == "Canvas" else 0)
        )
    )
    points_row = rows[above[-1]] if above else None
    title = column or grades.heading.title
    ((total, _),) = Counter(s.out_of for s in grades.scripts if s.sat).most_common(1)
    if (at := _existing_column(header, system, title, sheet.source)) is None:
        at = _add_column(header, rows, system, title)
        if points_row:
            points_row[at] = decimals(total)
        advice = system.advice.format(points=decimals(total))
        notes = [
            f"{GRADEBOOK} has a new column, {quoted(header[at])}: {advice}. To fill one that is "
            "there already, give --column NAME."
        ]
    else:
        notes = [f"{GRADEBOOK} fills the column {quoted(header[at])}."]
        if (
            possible := _points_possible(header[at], points_row[at] if points_row else "", system)
        ) and possible != total:
            notes.append(
                f"Scores are scaled from {decimals(total)} points to its {decimals(possible)}."
            )
            total = possible
        elif not possible:
            notes.append(f"Scores are out of {decimals(total)}: see that its maximum is the same.")
    people = {
        row: Student(each.name, each.id, each.email, each.ids[1:])
        for row, each in enumerate(listed)
        if row not in others and row not in above
    }
    remarks: dict[str, list[str]] = {}
    scripts = _matched(people, grades.scripts, remarks, sheet.source)
    names = Counter(person.name for person in people.values())
    for row, person in people.items():
        before = rows[row][at].strip()
        after, remark = _grade(scripts.get(row), total, before, system)
        rows[row][at] = after
        if remark:
            was = f" (was {before})" if before not in ("", "-", after) else ""
            who = person.name or person.id
            who += f" ({person.id})" if person.name and names[person.name] > 1 else ""
            remarks.setdefault(remark, []).append(f"{who}{was}")
    notes += [listing(what, who, shown=len(who)) for what, who in remarks.items()]
    return _as_csv([header, *rows], system), [*grid.notes, *notes]


def _existing_column(header: list[str], system: _System, title: str, source: str) -> int | None:
    def names(heading: str) -> set[str]:
        item = _finds(f"^{system.item}$", heading)
        whole = {heading, heading.removesuffix(" (Real)")}
        return {fold(name) for name in whole | ({item["title"]} if item else set())}

    found = [at for at, heading in enumerate(header) if fold(title) in names(heading)]
    if len(found) > 1:
        headings = " and ".join(quoted(header[at]) for at in found)
        raise InputError(f"{source}: {headings} both fit. Give one in full, with --column.")
    heading = header[found[0]] if found else title
    unfit = heading_key(heading) in HEADINGS or heading.startswith(tuple("=+-@"))
    if unfit or not heading or _finds(system.last, heading):
        raise InputError(
            f"{source}: {quoted(title)} cannot head grades. Give a name with --column."
        )
    return found[0] if found else None


def _add_column(header: list[str], rows: list[list[str]], system: _System, title: str) -> int:
    at = next((at for at, name in enumerate(header) if _finds(system.last, name)), len(header))
    header.insert(at, system.new.format(title))
    for row in rows:
        row.insert(at, system.no_score)
    return at


def _points_possible(heading: str, below: str, system: _System) -> Fraction | None:
    """As the heading gives them, or the cell below it."""
    item = _finds(f"^{system.item}$", heading)
    in_heading = item.groupdict().get("points") if item else ""
    return _number(in_heading or below)


def _number(cell: str) -> Fraction | None:
    try:
        read = read_numeral(tidy(cell), ".") or read_numeral(tidy(cell), ",")
    except PastLimit:
        return None
    return read[0] if read and not read[1] else None


def _finds(pattern: str, heading: str) -> re.Match[str] | None:
    return re.search(pattern, unicodedata.normalize("NFKC", heading), re.IGNORECASE)


def _matched(
    people: dict[int, Student], scripts: list[Script], remarks: dict[str, list[str]], source: str
) -> dict[int, Script]:
    """The script of each row that has one. A doubtful match is no match."""
    rows, roll = list(people), Roll(list(people.values()))
    claims: dict[int, list[Script]] = {}
    for script in scripts:
        found = roll.find(script.person) or roll.by_id(Student("", script.student, script.student))
        if len(found) == 1 and not _strangers(script, people[rows[found[0]]]):
            claims.setdefault(rows[found[0]], []).append(script)
    matched = {row: found[0] for row, found in claims.items() if len(found) == 1}
    if not matched:
        raise InputError(
            f"{source}: no student here has the id, email or name of one who was marked."
        )
    names = {script.student for script in matched.values()}
    for script in scripts:
        if script.scored and script.student not in names:
            who = f"{script.student} ({decimals(script.points)} points)"
            remarks.setdefault("Marked, but matches no row of the gradebook", []).append(who)
        elif script.scored and (script.id or script.email) and not roll.by_id(script.person):
            remarks.setdefault("Matched to the gradebook by name alone", []).append(script.student)
    return matched


def _strangers(script: Script, listed: Student) -> bool:
    """Ids of two systems can agree by chance. Then the names have no word in common."""
    ids = {script.id, script.email, listed.id, listed.email, *listed.other_ids}
    if (
        script.student in ids
        or listed.name in ids
        or (listed.email and listed.email == script.email)
    ):
        return False
    ours, theirs = (set(loose_name_key(each).split()) for each in (script.person, listed))
    return bool(theirs) and ours.isdisjoint(theirs)


def _grade(script: Script | None, total: Fraction, before: str, system: _System) -> tuple[str, str]:
    """A student's cell, and what to say of it."""
    if script and script.excused:
        by_hand = "Excused, which this file cannot say, so excuse them in the gradebook"
        return system.excused or before, "" if system.excused else by_hand
    if not (script and script.scored):
        return before, "No score, so their cell is left as it was"
    if any(answer.unmarked for answer in script.answers):
        return before, "A written answer is not marked yet, so their cell is left as it was"
    after = decimals(script.share * total)
    old = _number(before)
    same = before in ("", "-") or (old is not None and decimals(old) == after)
    return after, "" if same else "An earlier grade is replaced"


def _as_csv(rows: list[list[str]], system: _System) -> bytes:
    kept = [
        at
        for at, heading in enumerate(rows[0])
        if system.name != "Brightspace" or _BRIGHTSPACE_TAKES.search(heading)
    ]
    text = io.StringIO()
    writer = csv.writer(
        text, quoting=csv.QUOTE_ALL if system.name == "Blackboard" else csv.QUOTE_MINIMAL
    )
    writer.writerows([row[at] for at in kept] for row in rows)
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
