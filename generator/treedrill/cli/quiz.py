"""`treedrill quiz` and `treedrill key`."""

import re
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from treedrill.cli import options
from treedrill.cli.reading import reading_options
from treedrill.dealing.records import stored_quiz
from treedrill.publishing.runs import FORMATS, make_key, make_quiz
from treedrill.quizzes.quiz import DEFAULT_QUIZ, MAX_VERSIONS, Quiz
from treedrill.quizzes.selection import selected
from treedrill.reading import Reading
from treedrill.record import RECORD, Student, read_record
from treedrill.workers import cores

_printing = options.together(
    options.only,
    options.formats("pdf", *FORMATS),
    options.engine,
    options.paper,
    click.option(
        "--large-print/--no-large-print",
        default=None,
        help="Set the pages in large type. The folder remembers it, for each version.",
    ),
    click.option("--answer-grid", is_flag=True, help="Add a grid for the answers to each paper."),
    click.option("--answer-sheet", is_flag=True, help="Also write bubble sheets, for `scan`."),
    options.jobs,
    options.bank,
    options.out,
)


def _renamings(ctx: click.Context, param: click.Parameter, pairs: list[str]) -> dict[str, str]:
    names = {old.strip(): new.strip() for old, _, new in (pair.partition("=") for pair in pairs)}
    if not all(names.values()):
        raise click.BadParameter("give the old name and the new, as 'Jon Lee=John Lee'.")
    return names


def _places(ctx: click.Context, param: click.Parameter, texts: list[str]) -> list[tuple[int, int]]:
    found = [re.fullmatch(r"(\d{1,9}):(\d{1,9})", text.strip()) for text in texts]
    if not all(found):
        raise click.BadParameter("give a version and one of its problems, as 2:5.")
    return [(int(each[1]), int(each[2])) for each in found if each]


@click.command("quiz")
@click.argument("source", metavar="[QUIZ]", required=False)
@click.option("--seed", help="Any text; keep it from students.  [default: a long random one]")
@options.selection
@click.option(
    "--versions",
    type=click.IntRange(1, MAX_VERSIONS),
    metavar="N",
    help="A roster with more students shares them.  [default: 1, or one for each student]",
)
@click.option("--roster", metavar="FILE", help="A table of names: one named paper for each.")
@click.option("--makeup", metavar="WHO", help="Add a make-up paper for this student or version.")
@click.option(
    "--rename",
    multiple=True,
    metavar="OLD=NEW",
    callback=_renamings,
    help="Correct the name of a student who has no id. Repeatable.",
)
@click.option("--draft", is_flag=True, help="A preview that keeps its seed, and can be changed.")
@click.option(
    "--redraw",
    multiple=True,
    metavar="VERSION:PROBLEM",
    callback=_places,
    help="Draw one problem of a draft again, as 2:5. Repeatable.",
)
@click.option(
    "--avoid",
    multiple=True,
    metavar="RECORD",
    help="Keep an earlier quiz's items off this one. Repeatable.",
)
@_printing
@reading_options
def quiz_command(
    source: str | None,
    seed: str | None,
    versions: int | None,
    roster: str | None,
    makeup: str | None,
    rename: dict[str, str],
    draft: bool,
    redraw: list[tuple[int, int]],
    avoid: tuple[str, ...],
    only: set[int] | None,
    formats: tuple[str, ...],
    engine: str,
    paper: str | None,
    large_print: bool | None,
    answer_grid: bool,
    answer_sheet: bool,
    jobs: int | None,
    out: Path | None,
    reading: Reading,
    **selection: Any,
) -> None:
    """Make a class set: papers, solutions, key and record.

    QUIZ is a TOML file or the name of a ready quiz. If the folder given as --out holds a record,
    the run adds to it, and changes no version that is there, unless that is a draft.

    \b
    Examples:
      treedrill quiz --versions 30 --out quiz1
      treedrill quiz midterm.toml --versions 4 --draft --out midterm
      treedrill quiz midterm.toml --versions 4 --roster class.csv --out midterm
      treedrill quiz --makeup "Student 17" --out midterm
      treedrill quiz srm --versions 20 --format moodle,canvas
    """
    named = source or any(selection.values())
    there = read_record(out) if out and not named and (out / RECORD).exists() else None
    if there and out:
        quiz = stored_quiz(there, str(out / RECORD))
    else:
        quiz = selected(source, reading=reading, **selection)
        if out and roster and not named:
            click.echo(f"{out} holds no quiz to add to, so this starts the quiz '{DEFAULT_QUIZ}'.")
    students = []
    if roster:
        from treedrill.reading.roster import read_roster

        listed = read_roster(Path(roster), _for_roster(reading, quiz))
        students = [Student(s.name, s.id, s.email, s.ids[1:]) for s in listed.students]
        for note in listed.notes:
            click.echo(note)
    written = make_quiz(
        replace(
            quiz,
            paper=paper or quiz.paper,
            answer_grid=answer_grid or quiz.answer_grid,
            answer_sheet=answer_sheet or quiz.answer_sheet,
        ),
        out,
        seed=seed,
        versions=versions,
        students=students,
        rename=rename,
        only=only,
        makeup=makeup,
        draft=draft,
        redraw=redraw,
        avoid=avoid,
        formats=formats,
        engine=engine,
        large_print=large_print,
        jobs=jobs or cores(),
    )
    options.report(written)


def _for_roster(reading: Reading, quiz: Quiz) -> Reading:
    """Beside a data file, the options that fit only one file are the data's."""
    return Reading(encoding=reading.encoding) if quiz.data and quiz.data.reading else reading


@click.command("key")
@click.argument("record", type=click.Path(path_type=Path))
@click.option(
    "--student",
    "students",
    multiple=True,
    metavar="WHO",
    help="Just the paper of the student with this name, id or email. Repeatable.",
)
@_printing
def key_command(
    record: Path,
    students: tuple[str, ...],
    only: set[int] | None,
    formats: tuple[str, ...],
    engine: str,
    large_print: bool | None,
    jobs: int | None,
    out: Path | None,
    **layout: object,
) -> None:
    """Make papers, solutions and key again from a record.

    \b
    Examples:
      treedrill key quiz1/record.json --only 17 --out again
      treedrill key quiz1/record.json --only 4 --large-print
      treedrill key quiz1/record.json --format canvas
    """
    changes = {name: value for name, value in layout.items() if value}
    written = make_key(
        record / RECORD if record.is_dir() else record,
        out,
        only=only,
        students=students,
        formats=formats,
        engine=engine,
        layout=changes if large_print is None else changes | {"large_print": large_print},
        jobs=jobs or cores(),
    )
    options.report(written)
