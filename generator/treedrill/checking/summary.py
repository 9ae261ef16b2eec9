"""A check's report as rows of text, for the terminal and the HTML page alike."""

from treedrill.checking.measures import FULL, Figures, Learned
from treedrill.checking.questions import Questions
from treedrill.checking.run import Report, TypeReport

COLUMNS = ("Draws", "Best guess", "Named", "Differ", "Top answer", "Rejected", "ms")
TYPE_COLUMNS = ("Type", *COLUMNS, "Learned", "Model", "Questions", "New if hard", "Result")
WORK_COLUMNS = ("Givens", "Work", "Denominators")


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
    return [_span(found.givens), work, _span(found.denominators)]


def type_rows(report: Report) -> list[list[str]]:
    return [
        [
            kind.id,
            *row(kind.figures),
            *_learned(kind.learned),
            *_questions(kind.questions),
            "FAIL" if kind.failures else "ok",
        ]
        for kind in report.types
    ]


def totals(report: Report) -> list[str]:
    said, depth = [], report.depth
    if any(kind.figures.named is not None for kind in report.types):
        said.append(f"Named mistakes make up {report.named:.0%} of the wrong choices.")
    if depth.types:
        levels = ", ".join(f"{count} {level}" for level, count in depth.by_difficulty.items())
        said += [
            f"Different five-choice questions: {depth.questions} ({levels}).",
            f"Types in which a third of hard draws ask what easy never does: "
            f"{depth.deep} of {depth.types}.",
        ]
    return said


def question_lines(report: TypeReport) -> list[str]:
    asked = report.questions.by_difficulty if report.questions else {}
    return [f"Asked when {level}: {', '.join(names)}" for level, names in asked.items()]


def _learned(found: Learned | None) -> list[str]:
    return [f"{found.rule:.0%}", f"{found.model:.0%}"] if found else ["", ""]


def _questions(asks: Questions | None) -> list[str]:
    if not asks:
        return ["", ""]
    levels = "/".join(str(len(names)) for names in asks.by_difficulty.values())
    return [f"{len(asks.names)} ({levels})", f"{asks.new_when_hard:.0%}"]


def guess_percentages(found: Figures) -> list[int]:
    return [round(100 * rate) for rate in found.guesses.values()]


def cell_rows(report: TypeReport) -> list[list[str]]:
    return [
        [cell.case, cell.difficulty, *row(cell.figures), *work_row(cell.figures)]
        for cell in report.cells
    ]


def _span(span: tuple[int, int]) -> str:
    return "–".join(map(str, dict.fromkeys(span)))
