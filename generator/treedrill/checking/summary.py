"""A check's report as rows of text, for the terminal and the HTML page alike."""

from treedrill.checking.measures import FULL, Figures
from treedrill.checking.run import Report, TypeReport

COLUMNS = ("Draws", "Best guess", "Named", "Differ", "Top answer", "Rejected", "ms")
WORK_COLUMNS = ("Work", "Denominators")


def row(found: Figures) -> list[str]:
    return [
        f"{found.draws:,}",
        f"{max(found.guesses.values()):.0%}" if found.guesses else "",
        "" if found.named is None else f"{found.named:.0%}",
        f"{found.different}/{min(found.draws, FULL)}",
        f"{found.commonest_answer:.0%}" if found.commonest_answer else "",
        f"{found.rejected:.0%}",
        f"{found.milliseconds:.1f}",
    ]


def work_row(found: Figures) -> list[str]:
    work = ", ".join(f"{_span(span)} {name}" for name, span in found.work.items())
    return [work, _span(found.denominators)]


def type_rows(report: Report) -> list[list[str]]:
    return [[t.id, *row(t.figures), "FAIL" if t.failures else "ok"] for t in report.types]


def guess_percentages(found: Figures) -> list[int]:
    return [round(100 * rate) for rate in found.guesses.values()]


def cell_rows(report: TypeReport) -> list[list[str]]:
    return [
        [cell.case, cell.difficulty, *row(cell.figures), *work_row(cell.figures)]
        for cell in report.cells
    ]


def _span(span: tuple[int, int]) -> str:
    return "–".join(map(str, dict.fromkeys(span)))
