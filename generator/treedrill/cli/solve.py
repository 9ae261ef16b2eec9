"""`treedrill solve`."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec import structs

from treedrill.cli import options
from treedrill.cli.reading import comma_list, reading_options
from treedrill.datasets import limits
from treedrill.errors import InputError
from treedrill.files.folder import write_files
from treedrill.quizzes.quiz import read_conventions
from treedrill.reading import Reading
from treedrill.record import Layout

_Option = Callable[[Callable[..., None]], Callable[..., None]]


def _count(
    name: str, least: int, most: int | None, text: str, default: int | None = None
) -> _Option:
    kind = click.IntRange(least, most)
    return click.option(name, type=kind, default=default, show_default=True, metavar="N", help=text)


def _choice(name: str, text: str, *choices: str) -> _Option:
    kind = options.one_of(*choices)
    return click.option(name, type=kind, default=choices[0], show_default=True, help=text)


class _Solve(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A message may offer the same command with one more option.
        ctx.meta["typed"] = ["treedrill", "solve", *args]
        return super().parse_args(ctx, args)


@click.command("solve", cls=_Solve)
@click.argument("table")
@click.option(
    "--response", required=True, metavar="COL", help="A column, or a condition: 'High=Sales>8'."
)
@click.option(
    "--predictors",
    multiple=True,
    metavar="A,B",
    help="Ties go to the first.  [default: all other columns but identifiers and dates]",
)
@click.option(
    "--categories", multiple=True, metavar="A,B", help="Columns whose numbers are labels, or all."
)
@click.option("--weights", default="", metavar="COL", help="How many cases each row stands for.")
@click.option("--predict", metavar="FILE", help="A table of new rows, to send down the tree.")
@click.option(
    "--criterion",
    type=options.one_of("sse", "gini", "entropy", "gain-ratio", "error"),
    help="[default: sse for numbers, gini for classes]",
)
@click.option(
    "--conventions", metavar="LIST", help="ml or srm, or as on_threshold=right,score=mse."
)
@click.option("--log", type=options.one_of("2", "e"), help="The base of entropy.  [default: 2]")
@click.option(
    "--transform",
    "transforms",
    multiple=True,
    metavar="COL=EXPR",
    help="A new scale for a predictor or the response: 'x=sqrt(x)'. Repeatable.",
)
@_count(
    "--decimals",
    0,
    limits.DECIMALS,
    "Round an irrational response to these.",
    limits.USUAL_DECIMALS,
)
@_count("--depth", 1, limits.DEPTH, "Levels of splits.  [default: 1, or no limit with --leaves]")
@_count("--leaves", 2, limits.LEAVES, "Grow best first, to this many leaves.")
@_count("--min-leaf", 1, None, "The fewest rows in a leaf.", 1)
@_count("--min-split", 2, None, "The fewest rows in a node that is split.", 2)
@_choice("--categorical", "Two groups of levels, or a child for each.", "binary", "multiway")
@click.option("--prune", is_flag=True, help="Add the cost-complexity pruning sequence.")
@click.option(
    "--prune-cost",
    type=options.one_of("error", "impurity"),
    help="What a classification tree is pruned on.  [default: error]",
)
@options.formats("text", "text", "json", "html", "pdf")
@options.engine
@options.paper
@options.bank
@options.out
@reading_options
def solve_command(
    table: str,
    response: str,
    predictors: tuple[str, ...],
    categories: tuple[str, ...],
    weights: str,
    predict: str | None,
    criterion: Any,
    conventions: str | None,
    log: str | None,
    prune_cost: str | None,
    reading: Reading,
    transforms: tuple[str, ...],
    decimals: int,
    depth: int | None,
    formats: tuple[str, ...],
    engine: str,
    paper: Any,
    out: Path | None,
    **growth: Any,
) -> None:
    """Grow a tree on your own table, and show the working.

    TABLE is a text file, a workbook or ARFF, or - for standard input. Rows whose response is ?
    are predicted. Text or JSON goes to the terminal, unless you give --out.

    \b
    Examples:
      treedrill solve claims.csv --response cost
      treedrill solve claims.csv --response cost --transform 'age=sqrt(age)'
      treedrill solve stores.csv --response 'High=Sales>8' --leaves 5 --prune
      treedrill solve tennis.csv --response play --criterion entropy \\
          --categorical multiway --depth 2 --format pdf
    """
    from treedrill.datasets.dataset import load_dataset
    from treedrill.datasets.identifiers import Undecided
    from treedrill.datasets.notes import notes
    from treedrill.solving.as_json import pack
    from treedrill.solving.outputs import SUFFIXES, contents
    from treedrill.solving.solution import Settings, predicting, refuse_too_much, solve

    if "pdf" in formats:
        from treedrill.pdf import require_engine

        require_engine(engine)
    told = {name: value for name, value in (("log", log), ("pruning_cost", prune_cost)) if value}
    settings = Settings(
        by_gain_ratio=criterion == "gain-ratio",
        depth=depth or (None if growth["leaves"] else 1),
        conventions=structs.replace(read_conventions(conventions or "ml"), **told),
        **growth,
    )
    criterion = "entropy" if settings.by_gain_ratio else criterion
    most = limits.LISTED_CANDIDATES if "json" in formats else limits.CANDIDATES
    with _uncollected():
        try:
            data = load_dataset(
                table,
                response,
                comma_list(predictors),
                transforms,
                reading=reading,
                categories=comma_list(categories),
                weights=weights,
                solving=True,
                classes=criterion != "sse" if criterion else None,
                decimals=decimals,
                admit=partial(refuse_too_much, settings, most),
            )
        except Undecided as choice:
            raise InputError(choice.message(click.get_current_context().meta["typed"])) from None
        settings = replace(settings, criterion=criterion or ("gini" if data.has_classes else "sse"))
        plotted = not set(formats) <= {"text", "json"}
        solution = solve(data, settings, pack if "json" in formats else None, curves=plotted)
        if predict:
            solution = predicting(solution, predict, structs.replace(reading, sheet=""))
        made = contents(solution, formats, Layout(paper or "letter"), engine)
    to_terminal = out is None and formats in (("text",), ("json",))
    if not (to_terminal and "text" in formats):
        for note in notes(solution.data):
            click.echo(f"Note: {note}", err=True)
    if to_terminal:
        click.echo(made[formats[0]], nl=False)
        return
    files = {f"solution.{SUFFIXES[name]}": content for name, content in made.items()}
    if out and any((out / name).resolve() == Path(table).resolve() for name in files):
        raise InputError(f"{table}: the solution would replace the table. Choose another --out.")
    work = ([Path(table).name, response], "the solution for another table or response")
    changed = Path(table).stat().st_mtime_ns if Path(table).is_file() else 0
    edition = [
        changed,
        repr([settings, predictors, categories, weights, predict, reading, transforms, decimals]),
    ]
    options.report(write_files(out, "solve", files, work=work, edition=edition))


@contextmanager
def _uncollected() -> Iterator[None]:
    """A long scan makes millions of objects and no cycles: collecting would double its time."""
    gc.disable()
    try:
        yield
    except MemoryError:
        raise InputError(
            "This tree needs more memory than is free. Name fewer --predictors, or lower --depth."
        ) from None
    finally:
        gc.freeze()
        gc.enable()
