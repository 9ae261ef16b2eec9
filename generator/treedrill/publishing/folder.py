"""Fills a quiz folder. Files are made aside and moved in at the end, the record first."""

from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from treedrill.dealing.deal import Deal
from treedrill.dealing.records import held_for, require_banks
from treedrill.files.folder import Folder
from treedrill.files.saving import save
from treedrill.publishing import notes
from treedrill.publishing.drafts import require_as_previewed
from treedrill.publishing.key_table import key_table
from treedrill.publishing.seats import Seat, handed_out, seats
from treedrill.publishing.shelf import SUMMARIES, Memo, Shelf, printed, stem_of
from treedrill.publishing.version import FONTS, Job, Made, Printing, make_version, warm_up
from treedrill.record import RECORD, Record, record_bytes
from treedrill.scanning.printing import SHEETS_JSON, SHEETS_PDF, sheet_files
from treedrill.workers import run_all, run_apart
from treedrill.writers import PAGES, document

BLANK = "responses-blank.csv"
_MANY_PAPERS = 200


class Order(Struct, frozen=True):
    """What a run asks for: the versions to draw, and the papers to print, by their stems."""

    deals: Mapping[int, Deal]
    papers: Collection[str]
    formats: tuple[str, ...]
    engine: str
    jobs: int
    source: str


def publish(
    shelf: Shelf, record: Record, order: Order, tell: Callable[[str], object]
) -> list[Path]:
    """Fill in the record's new versions, save it, and leave every file in the folder true to it."""
    folder = shelf.folder
    printing = _printing(shelf, record, order)
    folder.require(name for name, kind in SUMMARIES.items() if kind in printing.formats)
    outdated = shelf.outdated(record)
    paged = not PAGES.keys().isdisjoint(printing.formats)
    wanted = {*order.papers, *outdated} if paged else set()
    require_banks(record, bool(order.deals), bool(wanted), order.source)
    jobs = list(_jobs(record, order.deals, wanted, every=bool(printing.exports)))
    work = partial(make_version, printing, folder.aside)
    made = run_all(work, jobs, order.jobs, "Versions", partial(warm_up, printing, jobs))
    record = _filled(record, made)
    shelf.require_keys(record)
    if shelf.draft and not record.layout.draft:
        require_as_previewed(record, shelf.draft, shelf.source)
    memo = Memo(printing.engine, printed(record, {*shelf.memo.printed, *wanted}))
    stale = [name for name in folder.earlier if stem_of(name) not in ("", *memo.printed)]
    folder.require(stale)
    blanks = (name for name in folder.earlier if name.startswith(BLANK.removesuffix(".csv")))
    stale += filter(folder.replaceable, blanks)
    if printing.formats:
        _write_summaries(record, printing, folder, order.jobs)
    said: list[str] = []
    online = printing.exports and not paged
    if (record.layout.answer_sheet and not online) or SHEETS_PDF in folder.earlier:
        said += _write_sheets(shelf, record, printing.engine)
    if printing.exports:
        from treedrill.writers.export import join_items

        numbers = [version.version for version in record.versions]
        title = f"DRAFT: {record.heading.title}" if record.layout.draft else record.heading.title
        said += join_items(
            numbers, replace(record.heading, title=title), printing.exports, folder.aside
        )
    save(folder.aside / RECORD, record_bytes(record), durable=True)
    folder.memo = msgspec.to_builtins(
        memo if "pdf" in printing.formats else replace(memo, engine="")
    )
    written = folder.finish(stale, first=RECORD)
    unasked = {seat.version for seat in seats(record) if seat.stem in wanted - set(order.papers)}
    for note in (*said, *notes.on_versions(record, made, unasked)):
        tell(note)
    return written


def _printing(shelf: Shelf, record: Record, order: Order) -> Printing:
    """In the formats asked for, and those that the folder has."""
    asked = [name for name in order.formats if name != "json"]
    formats = tuple(dict.fromkeys([*asked, *(["csv"] if asked else []), *shelf.formats()]))
    engine = order.engine if "pdf" in asked else shelf.memo.engine or order.engine
    first = record.versions[0].version
    return Printing(record.heading, record.layout, formats, engine, order.source, first)


def _jobs(
    record: Record, deals: Mapping[int, Deal], stems: Collection[str], every: bool
) -> Iterator[Job]:
    """An export needs `every` version, as the key does, or it would replace a fuller one."""
    papers: dict[int, list[Seat]] = defaultdict(list)
    for seat in seats(record):
        if seat.stem in stems:
            papers[seat.version].append(seat)
    for version in record.versions:
        number = version.version
        if every or number in deals or number in papers:
            yield Job(version, held_for([version], record), deals.get(number), papers[number])


def _filled(record: Record, made: Sequence[Made]) -> Record:
    drawn = {each.version.version: each.version for each in made}
    held = record.held | {key: content for each in made for key, content in each.held.items()}
    versions = [drawn.get(version.version, version) for version in record.versions]
    return replace(record, versions=versions, held=dict(sorted(held.items())))


def _write_summaries(record: Record, printing: Printing, folder: Folder, jobs: int) -> None:
    from treedrill.grading.blank import blank_responses

    aside = folder.aside
    save(aside / "key.csv", key_table(record.versions))
    blank = blank_responses(record)
    if not folder.writer(BLANK) and _untouched(folder.path / BLANK, record):
        folder.adopt(BLANK)
    save(aside / folder.free_name(BLANK), blank)
    if "html" in printing.formats:
        from treedrill.pages import key_page, shared_fonts

        page = key_page(record.versions, printing.heading, printing.layout)
        save(aside / "key.html", document(page, "html", printing.engine))
        save(aside / FONTS, shared_fonts())
    if "pdf" in printing.formats:
        from treedrill.pdf import key_pdf

        key = key_pdf(record.versions, printing.heading, printing.layout, printing.engine)
        save(aside / "key.pdf", key)
        papers = list(_papers(record, aside, folder.path))
        if jobs > 1 and len(papers) > _MANY_PAPERS:
            run_apart(_merge_papers, papers, aside)
        elif papers:
            _merge_papers(papers, aside)


def _write_sheets(shelf: Shelf, record: Record, engine: str) -> Iterable[str]:
    """Returns what the instructor should be told."""
    pile = handed_out(record)
    files = sheet_files(record, [(seat.version, seat.student) for seat in pile], engine)
    for name, content in files.items():
        save(shelf.folder.aside / name, content)
    if not shelf.record or shelf.draft:
        return ()
    before = {seat.stem for seat in seats(shelf.record)}
    return notes.on_sheets(files[SHEETS_JSON], [s for s in pile if s.stem not in before], record)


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
    codes = {version.version: version.code for version in record.versions}
    for seat in handed_out(record):
        paths = (folder / "papers" / f"{seat.stem}.pdf" for folder in folders)
        if path := next((path for path in paths if path.exists()), None):
            yield f"{codes[seat.version]} {seat.name}".strip(), path
