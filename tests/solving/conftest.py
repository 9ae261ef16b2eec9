import json

import pytest
from click.testing import CliRunner

from treedrill.cli import cli


class Solver:
    """Runs `treedrill solve` on a table given as text, with spaces between its rows."""

    def __init__(self, folder):
        self.path = folder / "table.csv"

    def run(self, table, *options):
        lines = table.split(" ") if isinstance(table, str) else table
        self.path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        arguments = ["solve", str(self.path), *map(str, options)]
        return CliRunner().invoke(cli, arguments, catch_exceptions=False)

    def text(self, table, *options):
        result = self.run(table, *options)
        assert result.exit_code == 0, result.output
        return result.stdout

    def words(self, table, *options):
        return " ".join(self.text(table, *options).split())

    def json(self, table, *options):
        return json.loads(self.text(table, *options, "--format", "json"))

    def error(self, table, *options):
        result = self.run(table, *options)
        assert (result.exit_code, result.stdout) == (2, "")
        return result.stderr


@pytest.fixture
def solve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Solver(tmp_path)
