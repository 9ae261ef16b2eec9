"""`treedrill grade`."""

from pathlib import Path

import click

from treedrill.cli import options
from treedrill.errors import InputError


@click.command("grade")
@click.argument("record", type=click.Path(path_type=Path))
@click.argument("responses", type=click.Path(allow_dash=True, path_type=Path))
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
def grade(
    record: Path,
    responses: Path,
    accept: tuple[str, ...],
    drop: tuple[str, ...],
    formats: tuple[str, ...],
    engine: str,
    jobs: int | None,
    out: Path | None,
) -> None:
    """Mark a class: scores, feedback sheets and a class report.

    RESPONSES is a CSV or xlsx file with the columns student, code, and one for each part:
    fill in the quiz folder's responses-blank.csv. For a written answer, enter its points.

    PART is a problem such as 3 or a part such as 3a. Where the papers differ, 17:3a means
    part 3a of paper 17, and the same part wherever it stands on the others.

    \b
    Examples:
      treedrill grade quiz1/record.json responses.csv --out marks
      treedrill grade quiz1/record.json responses.xlsx --format pdf --engine typst
      treedrill grade quiz1/record.json responses.csv --drop 4 --accept 17:3a=4.5
      treedrill grade quiz1/record.json responses.csv --accept 2=divided-by-rows
    """
    from treedrill.grading import grades
    from treedrill.grading.folder import SCORES, write_grades
    from treedrill.publishing.folder import RECORD
    from treedrill.workers import cores

    marked = grades.grade(
        record / RECORD if record.is_dir() else record, responses, accept=accept, drop=drop
    )
    if out and (out / SCORES).exists() and responses.exists() and responses.samefile(out / SCORES):
        raise InputError(f"{responses}: the scores would replace this file. Choose another --out.")
    written = write_grades(marked, out, formats=formats, engine=engine, jobs=jobs or cores())
    students = marked.analysis.students
    click.echo(f"Marked {students} paper{'s' * (students != 1)}: mean {marked.analysis.mean:.1%}.")
    sheets = [path for path in written if path.parent != written[0].parent]
    options.report([path for path in written if path.parent == written[0].parent])
    click.echo(f"Wrote {len(sheets)} files in {sheets[0].parent}\n" if sheets else "", nl=False)
    for note in marked.notes:
        click.echo(f"Note: {note}", err=True)
