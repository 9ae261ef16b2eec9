"""`treedrill check`."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from treedrill.bank.catalogue import type_files
from treedrill.cli import options
from treedrill.errors import InputError, unknown
from treedrill.files.folder import write_files
from treedrill.questions.question import OWN
from treedrill.questions.reading import in_banks
from treedrill.quizzes.quiz import Entry, Quiz, load_quiz, with_questions
from treedrill.workers import cores

if TYPE_CHECKING:
    from treedrill.checking.run import Report


@click.command("check")
@click.argument("types", metavar="[TYPE]...", nargs=-1)
@click.option(
    "--draws",
    type=click.IntRange(1, 200_000),
    default=1000,
    show_default=True,
    metavar="N",
    help="Draws of each type, shared among its cases and difficulties.",
)
@click.option("--seed", default="check", show_default=True, help="Any text.")
@options.formats("text", "text", "json", "html")
@options.jobs
@options.bank
@options.out
def check_command(
    types: tuple[str, ...],
    draws: int,
    seed: str,
    formats: tuple[str, ...],
    jobs: int | None,
    out: Path | None,
) -> None:
    """Stress-test problem types: keys, choices, guessing, variety, work and wording.

    It prints a table, and exits with 1 if a type fails. With no TYPE it checks them all.
    For your own questions, give a quiz file, or a bank's question, or `own` for all of those.

    \b
    Examples:
      treedrill check sse-split
      treedrill check midterm.toml
      treedrill check --draws 200 --format json,html --out report
    """
    quizzes = {name: quiz for name in types or [OWN] if (quiz := _own_questions(name, bool(types)))}
    named = (name.lower() for name in types if name not in quizzes)
    type_ids = list(dict.fromkeys(named) if types else type_files())
    for type_id in type_ids:
        if type_id not in type_files():
            raise unknown("problem type", type_id, [*type_files(), *in_banks()])
    from treedrill.checking.run import check_types

    report = check_types(type_ids, draws, seed, jobs or cores(), not types, quizzes)
    _print(report, detailed=len(type_ids) == 1)
    _write(report, formats, out, [[*type_ids, *quizzes], draws, seed])
    sys.exit(bool(report.failures))


def _own_questions(name: str, required: bool) -> Quiz | None:
    """A quiz that holds the questions that an argument names; None if it names a type."""
    if name.lower() in type_files():
        return None
    if name.lower().endswith(".toml"):
        quiz = load_quiz(name)
    elif (wanted := name.lower().removeprefix(f"{OWN}:")) == OWN or wanted in in_banks():
        entry = Entry(type=OWN, case=() if wanted == OWN else (wanted,))
        quiz = with_questions(Quiz(problem=(entry,)))
    else:
        return None
    if required and not quiz.questions:
        raise InputError(
            f"{name}: there is no question of your own here, or its --bank is missing."
        )
    return quiz


def _print(report: "Report", detailed: bool) -> None:
    from treedrill.checking import summary

    if detailed:
        header = ("Case", "Difficulty", *summary.COLUMNS, *summary.WORK_COLUMNS)
        _table(header, summary.cell_rows(report.types[0]))
    _table(summary.TYPE_COLUMNS, summary.type_rows(report))
    for line in summary.question_lines(report.types[0]) if detailed else ():
        click.echo(line)
    for kind in report.types:
        for note in kind.notes:
            click.echo(f"Note on {kind.id}: {note}")
    click.echo("\n".join(summary.totals(report)))
    for failure in report.failures:
        click.echo(f"\nFAIL {failure.place}: {failure.fault}\n  {failure.command}")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        click.echo("  ".join([first.ljust(widths[0]), *cells]))
    click.echo()


def _write(report: "Report", formats: Sequence[str], out: Path | None, asked: object) -> None:
    files: dict[str, bytes | str] = {}
    if "json" in formats:
        import msgspec

        files["check.json"] = msgspec.json.format(msgspec.json.encode(report))
    if "html" in formats:
        from treedrill.checking.page import report_page
        from treedrill.pages import web

        files["check.html"] = web(report_page(report))
    if files:
        options.report(write_files(out, "check", files, edition=asked))
