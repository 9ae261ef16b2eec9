"""Options that several commands share, and the report of what a command wrote."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

import click

from treedrill.bank.catalogue import DIFFICULTIES, STYLES
from treedrill.bank.search import named_banks, use_banks
from treedrill.errors import known_formats
from treedrill.quizzes.quiz import MAX_PROBLEMS, MAX_VERSIONS

F = TypeVar("F", bound=Callable[..., Any])


def one_of(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def formats(default: str, *allowed: str) -> Callable[[F], F]:
    """`--format` with a comma list, given to the command as the tuple `formats`."""

    def split(ctx: click.Context, param: click.Parameter, text: str) -> tuple[str, ...]:
        names = (name.strip().lower() for name in text.strip(", ").split(","))
        return known_formats(names, allowed, "--format")

    return click.option(
        "--format",
        "formats",
        default=default,
        show_default=True,
        metavar="LIST",
        callback=split,
        help=f"A comma list of: {', '.join(allowed)}.",
    )


def _versions(ctx: click.Context, param: click.Parameter, text: str | None) -> set[int] | None:
    if text is None:
        return None
    numbers: set[int] = set()
    for piece in text.replace(" ", "").split(","):
        span = re.fullmatch(r"(\d{1,9})(?:[-–](\d{1,9}))?", piece)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if not 1 <= first <= last <= MAX_VERSIONS:
            raise click.BadParameter(f"give versions from 1 to {MAX_VERSIONS}, as 17, 1-30 or 2,5.")
        numbers.update(range(first, last + 1))
    return numbers


out = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder to write to.  [default: a new one under output/]",
)
engine = click.option(
    "--engine",
    type=one_of("auto", "typst", "weasyprint"),
    default="auto",
    help="What makes the PDFs.  [default: Typst, or WeasyPrint for a bank that has only CSS]",
)
paper = click.option("--paper", type=one_of("letter", "a4"), help="[default: letter]")
large_print = click.option("--large-print", is_flag=True, help="Set the pages in large type.")
jobs = click.option(
    "--jobs",
    type=click.IntRange(1, 61),
    metavar="N",
    help="Processes to use.  [default: all cores]",
)
only = click.option(
    "--only", metavar="N", callback=_versions, help="Just these versions: 17, 1-30 or 2,5."
)
bank = click.option(
    "--bank",
    multiple=True,
    metavar="DIR",
    expose_value=False,
    is_eager=True,
    callback=lambda ctx, param, folders: use_banks(folders),
    help="A folder of your own types, data and templates. Its code will run.",
)
selection = together(
    click.option(
        "--type", "types", multiple=True, metavar="ID[:CASE]", help="A problem type. Repeatable."
    ),
    click.option("--topic", "topics", multiple=True, help="Problems from a topic. Repeatable."),
    click.option(
        "--count",
        type=click.IntRange(1, MAX_PROBLEMS),
        metavar="N",
        help="Problems in all, shared evenly among the types.",
    ),
    click.option("--difficulty", type=one_of(*DIFFICULTIES), help="[default: medium]"),
    click.option(
        "--style", type=one_of(*STYLES), help="Five choices, or free response with parts."
    ),
    click.option(
        "--conventions", metavar="LIST", help="ml or srm, or settings such as log=e,score=mse."
    ),
    click.option("--data", metavar="FILE", help="Draw the tables from the rows of this file."),
    click.option("--response", metavar="COL", help="Its response: a column, or 'High=Sales>8'."),
    click.option("--predictors", metavar="A,B", help="Its predictors.  [default: all others]"),
    click.option("--categories", metavar="A,B", help="Its columns whose numbers are only codes."),
    click.option(
        "--transform", multiple=True, metavar="EXPR", help="Such as 'y=log(y)'. Repeatable."
    ),
)


def report(written: Sequence[Path]) -> None:
    """Print what was written, a line for each file or for each long run of files."""
    for _, group in groupby(written, key=lambda path: (path.parent, path.name[0].isdigit())):
        paths = list(group)
        if len(paths) > 3 and paths[0].name[0].isdigit():
            click.echo(f"Wrote {len(paths)} files in {paths[0].parent}")
        else:
            click.echo("\n".join(f"Wrote {path}" for path in paths))


def as_typed(values: dict[str, Any]) -> list[str]:
    """The options of the running command that give these values, and its banks."""
    words = []
    for param in click.get_current_context().command.params:
        value = values.get(param.name or "")
        for each in value if isinstance(value, tuple) else [value] if value else []:
            words += [param.opts[0]] if each is True else [param.opts[0], str(each)]
    return words + [word for bank in named_banks() for word in ("--bank", bank.name)]
