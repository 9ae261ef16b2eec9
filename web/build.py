"""Builds the practice site: `python web/build.py OUT`. docs/site.md says how to host it."""

import subprocess
from pathlib import Path

import click
import msgspec

from assets import Assets
from courses import USUAL_COURSES, publish
from runtime import add_runtime
from screens import add_screens, catalog
from treedrill.bank.search import blaming_banks, use_banks
from treedrill.errors import InputError
from treedrill.files.folder import writing
from treedrill.files.saving import save


def build(out: Path, banks: tuple[Path, ...], courses: tuple[str, ...], title: str) -> int:
    """Writes the site, in place of an earlier one, and returns its size in bytes."""
    use_banks(banks)
    assets = Assets()
    with blaming_banks():
        offered, quizzes = publish(courses or USUAL_COURSES)
    with writing(out, "site") as folder:
        folder.claim("the practice site", "other work")
        folder.require(["index.html", "offline.js"])
        with blaming_banks():
            contents = catalog(offered, quizzes, assets)
        contents["engine"] = add_runtime(msgspec.json.encode(quizzes), assets)
        add_screens(title, contents, assets)
        for name, content in assets.files.items():
            save(folder.aside / name, content)
        folder.finish(folder.earlier)
    return sum(map(len, assets.files.values()))


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--bank",
    "banks",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A bank of your own. Its exam items and its quizzes stay out. Repeatable.",
)
@click.option(
    "--course",
    "courses",
    multiple=True,
    metavar="QUIZ",
    help="A quiz file or a ready quiz, to offer as a course. Repeatable.  "
    f"[default: {', '.join(USUAL_COURSES)}]",
)
@click.option("--title", default="treedrill", show_default=True, help="The site's name.")
def main(out: Path, banks: tuple[Path, ...], courses: tuple[str, ...], title: str) -> None:
    """Build the practice site in the folder OUT. It needs npm, Node and pip."""
    try:
        size = build(out, banks, courses, title)
    except InputError as error:
        raise click.UsageError(str(error)) from None
    except subprocess.CalledProcessError as error:
        raise click.ClickException(f"{error.cmd[0]} failed:\n{error.stderr}") from None
    click.echo(f"Wrote {out / 'index.html'}. The site is {size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
