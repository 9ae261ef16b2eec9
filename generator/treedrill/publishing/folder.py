"""Fills a quiz folder. Files are made aside and moved in at the end, the record first."""

import dataclasses
from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from treedrill.dealing.deal import Deal
from treedrill.files.folder import Folder
from treedrill.files.saving import save
from treedrill.publishing.key_table import key_table
from treedrill.publishing.shelf import SUMMARIES, Memo, Shelf, printed
from treedrill.publishing.version import Printing, file_name, make_version
from treedrill.record import RECORD as RECORD
from treedrill.record import Record, Version, record_bytes
from treedrill.workers import run_all, run_apart

BLANK = "responses-blank.csv"
_MANY_PAPERS = 200


@dataclasses.dataclass(frozen=True)
class Order:
    """What a run asks for: new versions to draw, and stored ones to print again.

    `large` holds the new versions that are to be in large print.
    """

    deals: Mapping[int, Deal]
    reprints: Collection[int]
    formats: tuple[str, ...]
    engine: str
    jobs: int
    source: str
    large: Collection[int] = ()


def publish(
    shelf: Shelf, record: Record, order: Order, tell: Callable[[str], object]
) -> list[Path]:
    """Add to `record`, save it, and leave every file in the folder true to it."""
    folder = shelf.folder
    asked = [name for name in order.formats if name != "json"]
    formats = tuple(dict.fromkeys([*asked, *(["csv"] if asked else []), *shelf.formats()]))
    engine = order.engine if "pdf" in asked else shelf.memo.engine or order.engine
    printing = Printing(record.heading, record.layout, formats, engine, order.source)
    folder.require(name for name, kind in SUMMARIES.items() if kind in formats)
    outdated = shelf.outdated(record)
    again = {*outdated, *(order.reprints if asked else ())}
    stored = {version.version: version for version in record.versions}
    tasks: list[Deal | Version] = [*(stored[n] for n in sorted(again)), *order.deals.values()]
    work = partial(make_version, printing, folder.aside, order.large)
    made = {each.version: each for each in run_all(work, tasks, order.jobs, "Versions")}
    record = replace(record, versions=[each for _, each in sorted((stored | made).items())])
    shelf.require_keys(record)
    if formats:
        _write_summaries(record, printing, folder, order.jobs)
    if printing.exports:
        for note in _write_exports(record, made, printing, folder.aside, order.jobs):
            tell(note)
    save(folder.aside / RECORD, record_bytes(record), durable=True)
    shown = {*shelf.memo.printed, *(made if formats else ())}
    memo = Memo(engine if "pdf" in formats else "", printed(record, shown))
    folder.memo = msgspec.to_builtins(memo, str_keys=True)
    written = folder.finish(first=RECORD)
    if unasked := outdated.difference(order.reprints):
        tell(
            f"The heading, layout or a name changed, so these were printed again: {spans(unasked)}."
        )
    return written


def spans(numbers: Collection[int]) -> str:
    """As --only takes them: "1-30, 32"."""
    starts = sorted(n for n in numbers if n - 1 not in numbers)
    ends = sorted(n for n in numbers if n + 1 not in numbers)
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))


def _write_exports(
    record: Record, made: Collection[int], printing: Printing, aside: Path, jobs: int
) -> list[str]:
    from treedrill.lms.export import join_items

    # An export covers the whole record, as the key does, or it would replace a fuller one.
    others = [version for version in record.versions if version.version not in made]
    only_items = dataclasses.replace(printing, formats=tuple(printing.exports))
    run_all(partial(make_version, only_items, aside, ()), others, jobs, "Earlier versions")
    numbers = [version.version for version in record.versions]
    return join_items(numbers, printing.heading, printing.exports, aside)


def _write_summaries(record: Record, printing: Printing, folder: Folder, jobs: int) -> None:
    from treedrill.grading.blank import blank_responses
    from treedrill.pages import key_page
    from treedrill.pdf.documents import document

    aside = folder.aside
    save(aside / "key.csv", key_table(record.versions))
    blank = blank_responses(record)
    if not folder.writer(BLANK) and _untouched(folder.path / BLANK, record):
        folder.adopt(BLANK)
    save(aside / folder.free_name(BLANK), blank)
    if "html" in printing.formats:
        page = key_page(record.versions, printing.heading, printing.layout)
        save(aside / "key.html", document(page, "html", printing.engine))
    if "pdf" in printing.formats:
        from treedrill.pdf import key_pdf

        key = key_pdf(record.versions, printing.heading, printing.layout, printing.engine)
        save(aside / "key.pdf", key)
        papers = list(_papers(record, aside, folder.path))
        if jobs > 1 and len(papers) > _MANY_PAPERS:
            run_apart(_merge_papers, papers, aside)
        elif papers:
            _merge_papers(papers, aside)


def _untouched(path: Path, record: Record) -> bool:
    """Whether this is a blank sheet of release 0.1, with nothing but names and codes in it."""
    if not path.is_file():
        return False
    header, *rows = path.read_bytes().removeprefix(BOM_UTF8).splitlines() or [b""]
    ids = {part.id for v in record.versions for each in v.problems for part in each.parts}
    known = {f"{version.student},{version.code}".encode() for version in record.versions}
    return set(header.decode(errors="replace").split(",")) <= {"student", "code", *ids} and all(
        row.rstrip(b",").replace(b'"', b"") in known for row in rows
    )


def _merge_papers(papers: Sequence[tuple[str, Path]], folder: Path) -> None:
    from treedrill.pdf import merge

    save(folder / "papers.pdf", merge((title, path.read_bytes()) for title, path in papers))


def _papers(record: Record, *folders: Path) -> Iterator[tuple[str, Path]]:
    for version in record.versions:
        paths = (folder / "papers" / file_name(version.version, "pdf") for folder in folders)
        if path := next((path for path in paths if path.exists()), None):
            yield f"{version.code} {version.student}".strip(), path
