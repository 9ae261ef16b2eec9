from pathlib import Path

import pytest

from tests.grading.classes import CLASS, two_papers
from treedrill.grading.grades import grade
from treedrill.record import record_bytes


@pytest.fixture
def marked(tmp_path):
    """Grades the texts of responses files, and of a decisions file."""

    def marked(*texts, record=None, decisions=None, **options):
        paths = [tmp_path / f"r{n}.csv" for n in range(1, max(len(texts), 1) + 1)]
        for path, text in zip(paths, texts or [CLASS], strict=True):
            path.write_text(text, "utf-8")
        if decisions is not None:
            options["decisions"] = tmp_path / "decisions.toml"
            options["decisions"].write_text(decisions, "utf-8")
        return grade(record or two_papers(), paths, **options)

    return marked


@pytest.fixture
def regrade(run):
    """Grades the class of `classes.py` into the folder `marks`."""
    Path("record.json").write_bytes(record_bytes(two_papers()))
    Path("r.csv").write_text(CLASS)

    def regrade(*options, responses="r.csv", code=0):
        words = ("record.json", responses, "--format", "json", "--out", "marks", *options)
        return run("grade", *words, code=code)

    return regrade
