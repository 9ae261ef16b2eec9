"""Fills a quiz folder. Files are made aside and moved in at the end, the record first."""

import dataclasses
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path

import msgspec
from msgspec.structs import replace

from treedrill.dealing.deal import Deal
from treedrill.errors import InputError
from treedrill.files.saving import move_in, save, unfinished
from treedrill.publishing.key_table import key_table
from treedrill.publishing.version import Printing, file_name, make_version
from treedrill.record import Record, Version, read_record, record_bytes
from treedrill.workers import run_all, run_apart

RECORD = "record.json"
_MANY_PAPERS = 200
# What a quiz may change and still give the same problems.
_LOOKS = ("title", "course", "instructions", "paper", "answer_grid")


def record_in(folder: Path) -> Record | None:
    return read_record(folder / RECORD) if (folder / RECORD).exists() else None


def publish(
    record: Record, tasks: Sequence[Deal | Version], printing: Printing, out: Path, jobs: int
) -> list[Path]:
    """Make these versions of `record`'s quiz in `out`, beside any that are already there."""
    _joined(record, [task for task in tasks if isinstance(task, Version)], out)
    with unfinished(out) as aside:
        versions = run_all(partial(make_version, printing, aside), tasks, jobs, "Versions")
        whole = _joined(record, versions, out)
        if printing.formats != ("json",):
            _write_summaries(whole, printing, aside, out, jobs)
        if printing.exports:
            from treedrill.lms.export import join_items

            # An export covers the whole record, as the key does, or it would replace a fuller one.
            made = {version.version for version in versions}
            others = [version for version in whole.versions if version.version not in made]
            only_items = dataclasses.replace(printing, formats=tuple(printing.exports))
            run_all(partial(make_version, only_items, aside), others, jobs, "Earlier versions")
            numbers = [version.version for version in whole.versions]
            join_items(numbers, printing.heading, printing.exports, aside)
        # Another run may have added to the record while those were made.
        written = [save(out / RECORD, record_bytes(_joined(record, versions, out)), durable=True)]
        written += move_in(aside, out)
    return written


def _joined(record: Record, versions: Sequence[Version], out: Path) -> Record:
    """The record in `out` with these versions added. None that is there may change."""
    there = record_in(out)
    if there is None:
        return replace(record, versions=list(versions))
    refusal = f"{out / RECORD}: this holds the key of"
    advice = "It was left as it is. Choose another folder with --out."
    if there.seed != record.seed:
        raise InputError(f"{refusal} a quiz with another seed. {advice}")
    if _problems(there) != _problems(record):
        raise InputError(f"{refusal} a quiz with other problems or settings. {advice}")
    known = {version.version: version for version in there.versions}
    for version in versions:
        if _canonical(known.setdefault(version.version, version)) != _canonical(version):
            raise InputError(f"{refusal} another version {version.version}. {advice}")
    in_order = [known[number] for number in sorted(known)]
    return replace(there, heading=record.heading, versions=in_order)


def _problems(record: Record) -> bytes:
    # Default conventions are stored as an empty table, or not at all.
    return _canonical({k: v for k, v in record.quiz.items() if k not in _LOOKS and v != {}})


def _canonical(data: object) -> bytes:
    return msgspec.json.encode(data, order="deterministic")


def _write_summaries(record: Record, printing: Printing, aside: Path, out: Path, jobs: int) -> None:
    from treedrill.grading.blank import blank_responses
    from treedrill.pages import key_page
    from treedrill.pdf.documents import document

    save(aside / "key.csv", key_table(record.versions))
    blank = blank_responses(record)
    save(aside / _free_name(blank, out), blank)
    if "html" in printing.formats:
        page = key_page(record.versions, printing.heading, printing.layout)
        save(aside / "key.html", document(page, "html", printing.engine))
    if "pdf" in printing.formats:
        from treedrill.pdf import key_pdf

        key = key_pdf(record.versions, printing.heading, printing.layout, printing.engine)
        save(aside / "key.pdf", key)
        papers = list(_papers(record, aside, out))
        if jobs > 1 and len(papers) > _MANY_PAPERS:
            run_apart(_merge_papers, papers, aside)
        else:
            _merge_papers(papers, aside)


def _free_name(blank: bytes, out: Path) -> str:
    """A name for the blank sheet of responses, under which nobody's typing is lost."""

    def rows(sheet: bytes) -> set[bytes]:
        return {row.rstrip(b",") for row in sheet.removeprefix(BOM_UTF8).splitlines()[1:]}

    names = (f"responses-blank{f'-{n}' * (n > 1)}.csv" for n in count(1))
    return next(
        name
        for name in names
        if not (out / name).exists() or rows((out / name).read_bytes()) <= rows(blank)
    )


def _merge_papers(papers: Sequence[tuple[str, Path]], folder: Path) -> None:
    from treedrill.pdf import merge

    save(folder / "papers.pdf", merge((title, path.read_bytes()) for title, path in papers))


def _papers(record: Record, *folders: Path) -> Iterator[tuple[str, Path]]:
    for version in record.versions:
        paths = (folder / "papers" / file_name(version.version, "pdf") for folder in folders)
        if path := next((path for path in paths if path.exists()), None):
            yield f"{version.code} {version.student}".strip(), path
