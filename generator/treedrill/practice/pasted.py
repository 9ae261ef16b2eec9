"""`treedrill solve` for a table that is pasted into the static site."""

import csv
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from msgspec import Struct

from treedrill.bank.conventions import Conventions
from treedrill.datasets import limits
from treedrill.datasets.dataset import load_dataset
from treedrill.datasets.identifiers import Undecided
from treedrill.pages.browser import Web
from treedrill.reading import read_sheet
from treedrill.record import Layout
from treedrill.solving.report import report
from treedrill.solving.solution import Settings, refuse_too_much, solve

# Messages and the report's heading name the table by its file.
_FILE = "your table"


class Pasted(Struct, frozen=True, forbid_unknown_fields=True):
    """The form. With no `response`, the last column is predicted."""

    table: str
    response: str = ""
    predictors: str = ""
    weights: str = ""
    criterion: Literal["", "sse", "gini", "entropy", "error"] = ""
    depth: int = 1
    multiway: bool = False
    prune: bool = False


def solved(form: Pasted, conventions: Conventions) -> dict[str, Any]:
    """The report's `html`; or a question as the `error`, with `choices` of fields to settle it."""
    growth = partial(
        Settings,
        depth=form.depth,
        categorical="multiway" if form.multiway else "binary",
        prune=form.prune,
        conventions=conventions,
    )
    names = next(csv.reader([form.predictors], skipinitialspace=True), [])
    with TemporaryDirectory() as folder, chdir(folder):
        Path(_FILE).write_text(form.table, "utf-8")
        try:
            data = load_dataset(
                _FILE,
                form.response.strip() or read_sheet(_FILE).columns[-1].name,
                [name.strip() for name in names if name.strip()],
                weights=form.weights,
                solving=True,
                classes=form.criterion != "sse" if form.criterion else None,
                admit=partial(refuse_too_much, growth(), limits.CANDIDATES),
            )
        except Undecided as doubt:
            choices = {
                aim: {option.removeprefix("--"): value}
                for aim, (option, value) in doubt.choices.items()
            }
            return {"error": doubt.question, "choices": choices}
    settings = growth(criterion=form.criterion or ("gini" if data.has_classes else "sse"))
    return {"html": Web(Layout()).write(report(solve(data, settings), Layout()).tree)}
