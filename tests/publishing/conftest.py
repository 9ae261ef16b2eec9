from pathlib import Path

import pytest

from tests.publishing.folders import HTML, QUIZ


@pytest.fixture
def quiz(run):
    """Runs `quiz` on a small quiz file, `q.toml`, into the folder `q` unless told another."""
    Path("q.toml").write_text(QUIZ)
    return lambda *more, code=0: run("quiz", "q.toml", *HTML, "--out", "q", *more, code=code)
