"""One version's files, made in whichever process takes it."""

import dataclasses
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from treedrill import record
from treedrill.dealing.deal import Deal
from treedrill.dealing.records import worded_version
from treedrill.files.saving import save
from treedrill.publishing.seats import Seat
from treedrill.writers import EXPORTS, PAGES, document, exporter

FONTS = "fonts.css"


class Printing(Struct, frozen=True):
    """How a run's documents are to look. `source` names the record in errors.

    `first` is the number of the record's first version.
    """

    heading: record.Heading
    layout: record.Layout
    formats: tuple[str, ...]
    engine: str
    source: str
    first: int

    @property
    def exports(self) -> list[str]:
        return [name for name in self.formats if name in EXPORTS]


class Job(Struct, frozen=True):
    """A version, with its words in `held` or else the `deal` that draws it, and papers to print."""

    version: record.Version
    held: Mapping[str, bytes]
    deal: Deal | None
    seats: Sequence[Seat]


class Made(Struct, frozen=True):
    """A version with all that the record must hold for it, and each new problem's marks."""

    version: record.Version
    held: Mapping[str, bytes]
    marks: Sequence[frozenset[str]] = ()


def warm_up(printing: Printing, jobs: Sequence[Job]) -> None:
    """Load the types, templates and writers, and draw the version that sets the pattern."""
    if deal := next((job.deal for job in jobs if job.deal), None):
        from treedrill.dealing.paper import draw_paper

        draw_paper(deal)
    for name in printing.exports:
        exporter(name)
    if PAGES.keys() & printing.formats:
        import_module("treedrill.pages")


def make_version(printing: Printing, folder: Path, job: Job) -> Made:
    """Draw a version or bring it back, and write its papers, its solutions and its LMS items."""
    if job.deal:
        # Imported here, so that every process loads sympy at the same time.
        from treedrill.dealing.paper import draw_paper
        from treedrill.wording.kept import keep

        paper = draw_paper(job.deal)
        worded = paper.worded()
        version, held = keep(replace(paper.stored, large_print=job.version.large_print), worded)
        made = Made(version, held, [script.givens.marks() for script in paper.scripts])
    else:
        worded = worded_version(job.version, job.held, printing.source)
        made = Made(job.version, {})
    if printing.exports:
        from treedrill.writers.export import write_items

        shown = worded.without_definitions() if printing.layout.closed_book else worded
        write_items(
            shown, printing.exports, folder, printing.source, shown.version == printing.first
        )
    suffixes = [suffix for suffix in PAGES if suffix in printing.formats]
    for seat in job.seats if suffixes else ():
        from treedrill.pages import paper_page, solutions_page

        layout = replace(printing.layout, large_print=seat.large_print)
        named = dataclasses.replace(worded, student=seat.name, student_id=seat.student_id)
        pages = {"papers": paper_page(named, printing.heading, layout)}
        if not seat.copy:
            pages["solutions"] = solutions_page(named, printing.heading, layout)
        for name, page in pages.items():
            page = dataclasses.replace(page, fonts=f"../{FONTS}")
            for suffix in suffixes:
                save(
                    folder / name / f"{seat.stem}.{suffix}", document(page, suffix, printing.engine)
                )
    return made
