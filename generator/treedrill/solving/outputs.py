"""A solution in each format."""

from collections.abc import Sequence

from treedrill.datasets.notes import notes
from treedrill.record import Layout
from treedrill.solving.as_json import as_json
from treedrill.solving.report import report
from treedrill.solving.solution import Solution
from treedrill.writers import document
from treedrill.writers.terminal import as_text

SUFFIXES = {"text": "txt", "json": "json", "html": "html", "pdf": "pdf"}


def contents(
    solution: Solution, formats: Sequence[str], layout: Layout, engine: str
) -> dict[str, str | bytes]:
    made: dict[str, str | bytes] = {}
    if "text" in formats:
        made["text"] = as_text(report(solution, layout, pictures=False).tree)
    if "json" in formats:
        made["json"] = as_json(solution, notes(solution.data))
    if pages := [name for name in formats if name in ("html", "pdf")]:
        page = report(solution, layout)
        made |= {name: document(page, name, engine) for name in pages}
    return made
