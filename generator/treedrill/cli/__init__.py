"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import signal
import sys
from importlib import import_module
from typing import Any

import click

from treedrill import __version__
from treedrill.errors import InputError
from treedrill.workers import relax_collector

# Each command's module in this package.
_COMMANDS = {
    "list": "listing",
    "practice": "practice",
    "quiz": "quiz",
    "key": "quiz",
    "scan": "scan",
    "grade": "grade",
    "solve": "solve",
    "check": "check",
    "new": "new",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        found = vars(import_module(f"treedrill.cli.{_COMMANDS[cmd_name]}")).values()
        return next(c for c in found if isinstance(c, click.Command) and c.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            message = str(error)
        except Exception as error:
            from treedrill.bank.search import fault_in_bank

            if not (message := fault_in_bank(error)):
                raise
        click.echo(f"Error: {message}", err=True)
        return ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="treedrill")
def cli() -> None:
    """Exam problems on decision trees, with exact answers and worked solutions.

    \b
    Examples:
      treedrill practice srm --seed 7
      treedrill quiz --versions 30 --out quiz1
      treedrill key quiz1/record.json --only 17 --out again
      treedrill solve table.csv --response y --depth 2
    """


def main() -> None:
    relax_collector()
    # Threads hand the workers their tasks, and each would wait 5 ms for its turn.
    sys.setswitchinterval(0.0005)
    # A terminated run then tidies up, as an interrupted one does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        # Windows gives a file or a pipe its code page, which lacks the signs that we print.
        encoding = None if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    cli(prog_name="treedrill")
