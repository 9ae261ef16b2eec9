"""`treedrill practice`."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict, replace

from treedrill.bank.search import blaming_banks
from treedrill.cli import options
from treedrill.cli.reading import reading_options
from treedrill.errors import InputError
from treedrill.quizzes.selection import selected
from treedrill.reading import Reading
from treedrill.workers import cores


@click.command("practice")
@click.argument("source", metavar="[QUIZ]", required=False)
@click.option("--seed", help="Any text. The same seed gives the same sheet.  [default: random]")
@options.selection
@click.option(
    "--pool",
    type=click.IntRange(min=0),
    metavar="N",
    help="Spare variants of each problem in practice.html.  [default: 8, fewer on a long sheet]",
)
@click.option("--notes", is_flag=True, help="Put a short lesson on each topic at the front.")
@click.option(
    "--handout", is_flag=True, help="For a class: the problems alone, with their solutions apart."
)
@click.option("--open", "show", is_flag=True, help="Open the sheet when it is written.")
@options.formats("pdf,html", "pdf", "html", "json")
@options.engine
@options.paper
@options.large_print
@options.jobs
@options.bank
@options.out
@reading_options
def practice_command(
    source: str | None,
    seed: str | None,
    pool: int | None,
    notes: bool,
    handout: bool,
    show: bool,
    formats: tuple[str, ...],
    engine: str,
    paper: str | None,
    large_print: bool,
    jobs: int | None,
    out: Path | None,
    reading: Reading,
    **selection: Any,
) -> None:
    """Make a practice sheet: a PDF to print, and a page that marks your answers.

    QUIZ is a TOML file or the name of a ready quiz; `treedrill list` shows those.

    \b
    Examples:
      treedrill practice --open
      treedrill practice srm --seed 7 --paper a4
      treedrill practice --type sse-split --count 6 --difficulty hard --style free
      treedrill practice --topic pruning --notes
    """
    if show and formats == ("json",):
        raise InputError("--open needs something to show: add html or pdf to --format.")
    quiz = selected(source, reading=reading, **selection)
    typed = selection | asdict(reading) | {"paper": paper}
    from treedrill.practice.sheet import make_practice

    with blaming_banks():
        written = make_practice(
            replace(quiz, paper=paper or quiz.paper),
            out,
            seed=seed,
            formats=formats,
            engine=engine,
            large_print=large_print,
            pool=pool,
            notes=notes,
            handout=handout,
            jobs=jobs or cores(),
            arguments=[*filter(None, [source]), *options.as_typed(typed)],
        )
    options.report(written)
    if show:
        import webbrowser

        sheet = next(path for kind in (".html", ".pdf") for path in written if path.suffix == kind)
        if not webbrowser.open(sheet.resolve().as_uri()):
            click.echo(f"No browser was found. Open {sheet} yourself.", err=True)
