"""`treedrill practice`."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from treedrill.bank import blaming_banks
from treedrill.cli import options
from treedrill.quiz import DEFAULT_QUIZ, load_quiz
from treedrill.selection import selected


@click.command("practice")
@click.argument("source", metavar="[QUIZ]", required=False)
@click.option("--seed", help="Any text. The same seed gives the same sheet.  [default: random]")
@options.selection
@options.formats("pdf,html", "pdf", "html", "json")
@options.engine
@options.paper
@options.large_print
@options.bank
@options.out
def practice_command(
    source: str | None,
    seed: str | None,
    formats: tuple[str, ...],
    engine: str,
    paper: str | None,
    large_print: bool,
    out: Path | None,
    **selection: Any,
) -> None:
    """Make a practice sheet, with its solutions on later pages.

    QUIZ is a TOML file or the name of a ready quiz; `treedrill list` shows those.

    \b
    Examples:
      treedrill practice --seed 7
      treedrill practice srm --paper a4
      treedrill practice --type sse-split --count 6 --difficulty hard --style free
      treedrill practice --topic pruning
    """
    quiz = selected(load_quiz(source or DEFAULT_QUIZ), **selection)
    from treedrill.practice.sheet import make_practice

    with blaming_banks():
        written = make_practice(
            replace(quiz, paper=paper or quiz.paper),
            out,
            seed=seed,
            formats=formats,
            engine=engine,
            large_print=large_print,
            arguments=[*([source] if source else []), *options.as_typed(selection)],
        )
    options.report(written)
