"""The options that say how a table file is read, for every command that takes one."""

import csv
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import click

from treedrill.cli.options import one_of, together
from treedrill.reading.options import Reading


def comma_list(texts: Iterable[str]) -> tuple[str, ...]:
    """The names in some comma lists. One that holds a comma stands in quotation marks."""
    lists = csv.reader((" ".join(text.split()) for text in texts), skipinitialspace=True)
    return tuple(name.strip() for names in lists for name in names if name.strip())


_options = together(
    click.option(
        "--encoding",
        default="",
        metavar="NAME",
        help="Of a table that is not Unicode, as mac-roman or gbk.  [default: cp1252]",
    ),
    click.option(
        "--header",
        multiple=True,
        metavar="A,B",
        callback=lambda ctx, param, texts: comma_list(texts),
        help="The column names of a table that has none.",
    ),
    click.option(
        "--decimal-mark", type=one_of("point", "comma"), help="[default: as the table shows]"
    ),
    click.option("--sheet", default="", metavar="NAME", help="The sheet of a workbook."),
    click.option("--all-rows", is_flag=True, help="Keep rows that look like totals or staff."),
    click.option("--keep-case", is_flag=True, help="Take Yes and yes as two labels."),
    click.option("--keep-na", is_flag=True, help="Among labels, take NA as one, not as missing."),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and gives them to the command as one argument, `reading`."""

    @wraps(command)
    def gathered(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in Reading.__struct_fields__}
        command(reading=Reading(**{k: v for k, v in given.items() if v}), **arguments)

    return _options(gathered)
