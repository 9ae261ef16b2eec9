"""`treedrill new`."""

import re
from pathlib import Path

import click

from treedrill.bank.bundled import TEMPLATES
from treedrill.cli import options
from treedrill.errors import InputError
from treedrill.files.folder import write_starters


@click.command("new")
@click.argument("kind", type=options.one_of("quiz", "type"))
@click.argument("name", required=False)
@click.option(
    "--out",
    "--bank",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder to write to.  [default: this one for a quiz, bank/ for a type]",
)
def new_command(kind: str, name: str | None, out: Path | None) -> None:
    """Write a commented starter: a quiz file, or a working problem type.

    \b
    Examples:
      treedrill new quiz midterm
      treedrill new type leaf-median --out bank
    """
    if kind == "quiz":
        path = (out or Path()) / f"{(name or 'quiz').removesuffix('.toml')}.toml"
        files, then = (
            {path: "quiz.toml"},
            f"treedrill quiz {path} --versions 2 --draft --out {path.stem}",
        )
    else:
        if not name or not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
            raise InputError("A type needs a NAME of lower-case words and hyphens, as leaf-median.")
        bank = out or Path("bank")
        files = {
            bank / "types" / f"{name}.toml": "type.toml",
            bank / "types" / f"{name}.py": "type.py",
            bank / "templates" / "problems" / f"{name}.html": "type.html",
        }
        then = f"treedrill check {name} --bank {bank}"
    starters = {path: (TEMPLATES / "starters" / name).read_bytes() for path, name in files.items()}
    options.report(write_starters(starters))
    click.echo(f"Next: {then}")
