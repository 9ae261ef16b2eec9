import pytest
from click.testing import CliRunner

from tests.chromium import launched
from treedrill.bank.search import use_banks
from treedrill.cli import cli
from treedrill.workers import relax_collector

# As the command does. With so many modules loaded, each search for garbage is slow.
relax_collector()


@pytest.fixture(scope="module")
def browser():
    yield from launched()


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        result = CliRunner().invoke(cli, [str(word) for word in arguments], catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    yield run
    use_banks([])
