"""One version's files, made in whichever process takes it."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from treedrill import lms, record
from treedrill.dealing.deal import Deal
from treedrill.files.saving import save


@dataclass(frozen=True)
class Printing:
    """How a run's documents are to look. `source` names the record in errors."""

    heading: record.Heading
    layout: record.Layout
    formats: tuple[str, ...]
    engine: str
    source: str

    @property
    def exports(self) -> list[str]:
        return [name for name in self.formats if name in lms.FORMATS]


def file_name(version: int, suffix: str) -> str:
    return f"{version:02}.{suffix}"


def make_version(
    printing: Printing, folder: Path, large: Collection[int], task: Deal | record.Version
) -> record.Version:
    """Draw a version or bring it back, and write its paper, its solutions and its LMS items."""
    # Imported here, so that every process loads sympy at the same time.
    from treedrill.dealing.paper import draw_paper, restore_paper

    paper = draw_paper(task) if isinstance(task, Deal) else restore_paper(task, printing.source)
    stored = replace(paper.stored, large_print=True) if task.version in large else paper.stored
    if set(printing.formats) <= {"csv"}:
        return stored
    from treedrill.pages import paper_page, solutions_page
    from treedrill.pdf.documents import document

    worded = paper.worded()
    layout = replace(printing.layout, large_print=printing.layout.large_print or stored.large_print)
    if printing.exports:
        from treedrill.lms.export import write_items

        write_items(paper, worded, printing.exports, folder)
    for name, build in (("papers", paper_page), ("solutions", solutions_page)):
        if suffixes := [suffix for suffix in ("pdf", "html") if suffix in printing.formats]:
            page = build(worded, printing.heading, layout)
            for suffix in suffixes:
                path = folder / name / file_name(worded.version, suffix)
                save(path, document(page, suffix, printing.engine))
    return stored
