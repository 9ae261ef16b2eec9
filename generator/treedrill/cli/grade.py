"""`treedrill grade`."""

from dataclasses import replace
from pathlib import Path

import click

from treedrill.cli import options
from treedrill.cli.reading import reading_options
from treedrill.reading.options import Reading


@click.command("grade")
@click.argument("record", type=click.Path(path_type=Path))
@click.argument(
    "responses", nargs=-1, required=True, type=click.Path(allow_dash=True, path_type=Path)
)
@click.option(
    "--gradebook",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="An export from Canvas, Moodle, Blackboard or Brightspace, to fill for upload.",
)
@click.option(
    "--column", metavar="NAME", help="The gradebook's column.  [default: the quiz's title]"
)
@click.option(
    "--accept",
    multiple=True,
    metavar="PART=ANSWER",
    help="Count a further number, letter or named mistake as right. Repeatable.",
)
@click.option(
    "--drop", multiple=True, metavar="PART", help="Leave out a problem or a part. Repeatable."
)
@options.formats("html", "html", "pdf", "json")
@options.engine
@options.jobs
@options.bank
@options.out
@reading_options
def grade(
    record: Path,
    responses: tuple[Path, ...],
    gradebook: Path | None,
    column: str | None,
    accept: tuple[str, ...],
    drop: tuple[str, ...],
    formats: tuple[str, ...],
    engine: str,
    jobs: int | None,
    out: Path | None,
    reading: Reading,
) -> None:
    """Mark a class: scores, feedback sheets, a class report and the gradebook.

    RESPONSES are CSV or xlsx files: what `treedrill scan` wrote, the quiz folder's
    responses-blank.csv filled in, or an export from ZipGrade or Gradescope. Several files may be
    split by student or by problem. For a written answer, enter its points.

    PART is a problem such as 3 or a part such as 3a. Where the papers differ, 17:3a means
    part 3a of paper 17, and the same part wherever it stands on the others.

    The folder's decisions.toml keeps --accept and --drop for later runs. Edit it to undo one, give
    part marks, change one student's points, excuse a student or mark negatively.

    \b
    Examples:
      treedrill grade quiz1 responses.csv --out marks
      treedrill grade quiz1 responses.csv --gradebook canvas.csv --out marks
      treedrill grade quiz1 choices.csv written.xlsx --format pdf --out marks
      treedrill grade quiz1 responses.csv --drop 4 --accept 17:3a=4.5 --out marks
    """
    from treedrill.dealing.records import open_record
    from treedrill.grading import grades
    from treedrill.grading.folder import kept_decisions, write_grades
    from treedrill.grading.scoring import percent
    from treedrill.workers import cores

    if column and not gradebook:
        raise click.UsageError("--column needs --gradebook FILE.")
    quiz = open_record(record)
    decisions = kept_decisions(out, quiz)
    marked = grades.grade(
        quiz, responses, accept=accept, drop=drop, decisions=decisions, reading=reading
    )
    said: list[str] = []
    written = write_grades(
        replace(marked, record_path=record),
        out,
        formats=formats,
        gradebook=gradebook,
        column=column or "",
        reading=Reading(encoding=reading.encoding),
        engine=engine,
        jobs=jobs or cores(),
        tell=said.append,
    )
    students, folder = marked.analysis.students, written[0].parent
    mean = percent(marked.analysis.mean, 1)
    click.echo(f"Marked {students} paper{'' if students == 1 else 's'}: mean {mean}.")
    sheets = [path for path in written if path.parent != folder]
    options.report([path for path in written if path.parent == folder])
    if sheets:
        click.echo(f"Wrote {len(sheets)} file{'s' if sheets[1:] else ''} in {sheets[0].parent}")
    for sentence in said:
        click.echo(sentence)
    numbers = {problem.slot: str(problem.number) for problem in marked.analysis.problems}
    if flagged := dict.fromkeys(numbers[concern.slot] for concern in marked.analysis.concerns):
        click.echo(f"Problems that may need a decision (see the report): {', '.join(flagged)}.")
    if not out:
        click.echo(f"To regrade and keep this run's decisions, add --out {folder}")
    for note in marked.notes:
        click.echo(f"Note: {note}", err=True)
