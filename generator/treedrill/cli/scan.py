"""`treedrill scan`."""

import os
from importlib.util import find_spec
from pathlib import Path

import click

from treedrill.cli import options
from treedrill.errors import missing_extra

_EXTRA = ("cv2", "numpy", "PIL", "pillow_heif", "pypdfium2", "zxingcpp")
_LINES_SHOWN = 20


@click.command("scan")
@click.argument("record", type=click.Path(path_type=Path))
@click.argument("files", metavar="FILE...", nargs=-1, type=click.Path(path_type=Path))
@options.jobs
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder to write to.  [default: the record's]",
)
def scan(record: Path, files: tuple[Path, ...], jobs: int | None, out: Path | None) -> None:
    """Read scanned answer sheets into responses.csv.

    FILE is a PDF or TIFF from a copier, a photo (JPEG, PNG or HEIC), or a folder of them. A mark
    that is in doubt is written as ??, and shown in review.html. A later run adds to the responses,
    and keeps what you corrected.

    \b
    Examples:
      treedrill scan midterm/record.json pile.pdf
      treedrill scan midterm/record.json late.heic
    """
    if not all(map(find_spec, _EXTRA)):
        raise missing_extra("Reading scans", "scan")
    # The matrices are tiny, and threads that wait for work would take whole cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from treedrill.scanning import batch
    from treedrill.workers import cores

    def counted(number: int, noun: str) -> str:
        return f"{number:,} {noun if number == 1 else noun + 's'}"

    done = batch.scan(record, files, out, jobs or cores())
    others = f", and passed over {counted(done.other_pages, 'other page')}"
    click.echo(
        f"Read {counted(done.pages, 'page')} of answer sheets{others if done.other_pages else ''}. "
        f"The responses have {counted(done.rows, 'row')}."
    )
    for heading, lines in done.lists.items():
        click.echo("\n  ".join([f"{heading}:", *lines[:_LINES_SHOWN]]))
        if len(lines) > _LINES_SHOWN:
            click.echo(f"  and {len(lines) - _LINES_SHOWN:,} more, which the review lists")
    options.report(done.written)
    responses, review = done.written
    if done.doubts:
        click.echo(f"Settle {counted(done.doubts, 'doubt')} in {review}, and save as {responses}.")
        if done.blanks:
            click.echo(
                f"One key there settles the {done.blanks:,} that look blank. They are asked about "
                "because this scan would not show light pencil; one in gray usually does."
            )
    else:
        click.echo(f"No mark is in doubt. Next: treedrill grade {record} {responses}")
