"""A run of `treedrill scan`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from treedrill.dealing.records import open_record
from treedrill.errors import InputError
from treedrill.files.folder import writing
from treedrill.files.saving import save
from treedrill.grading.responses import LOG
from treedrill.scanning.pages import Scanned, Skipped, Span, read_span
from treedrill.scanning.pictures import SUFFIXES, BadPicture, opened
from treedrill.scanning.responses import RESPONSES, Responses
from treedrill.scanning.review import REVIEW, doubts, review_page
from treedrill.workers import run_all

# A file is opened afresh for each span, which frees what its decoder has kept.
_SPAN = 40
# Fewer pages are read before another process has started.
_PAGES_FOR_A_JOB = 40


@dataclass(frozen=True)
class Batch:
    """`blanks` of the `doubts` only look blank. `lists` holds, by heading, what needs a look."""

    pages: int
    other_pages: int
    rows: int
    doubts: int
    blanks: int
    lists: dict[str, list[str]]
    written: list[Path]


def scan(record: Path, files: Sequence[Path], out: Path | None = None, jobs: int = 1) -> Batch:
    """Add these scans to the responses in `out`, which is by default the record's folder."""
    quiz, paths = open_record(record), list(_files(files))
    out = out or (record if record.is_dir() else record.parent)
    with writing(out, "scan") as folder, TemporaryDirectory() as scratch:
        folder.claim(quiz.seed, "the responses to another quiz")
        folder.require([REVIEW] if folder.writer(LOG) else [REVIEW, LOG])
        responses = Responses(quiz, folder.path)
        spans, skipped = _spans(paths)
        jobs = min(jobs, 1 + sum(len(span.pages) for span in spans) // _PAGES_FOR_A_JOB)
        work = partial(read_span, responses.sheets, Path(scratch))
        pages = [page for span in run_all(work, spans, jobs, "Scans") for page in span]
        skipped += (page for page in pages if isinstance(page, Skipped))
        read = [page for page in pages if isinstance(page, Scanned)]
        for page in read:
            # A spare sheet that nobody used is nobody's row.
            if page.stamp.owner or not page.is_blank:
                responses.add(page, Path(scratch))
        if not responses.rows:
            raise InputError(_nothing_read(skipped, read, bool(paths)))
        lists = _lists(responses, skipped, read)
        found = list(doubts(responses))
        for name, content in responses.files().items():
            folder.adopt(name)
            save(folder.aside / name, content)
        save(folder.aside / REVIEW, review_page(responses, found, lists))
        folder.finish(first=LOG)
    others = sum(not page.why for page in skipped)
    written = [out / RESPONSES, out / REVIEW]
    blanks = sum(doubt.blank for doubt in found)
    return Batch(len(read), others, len(responses.rows), len(found), blanks, lists, written)


def _files(files: Sequence[Path]) -> Iterator[Path]:
    for path in dict.fromkeys(files):
        if path.is_dir():
            visible = (one for one in sorted(path.iterdir()) if not one.name.startswith("."))
            if not (scans := [one for one in visible if one.suffix.lower() in SUFFIXES]):
                raise InputError(f"{path}: this folder holds no PDF, TIFF, JPEG, PNG or HEIC file.")
            yield from scans
        elif path.is_file():
            yield path
        else:
            raise InputError(f"{path}: No such file or directory.")


def _spans(paths: Sequence[Path]) -> tuple[list[Span], list[Skipped]]:
    spans: list[Span] = []
    skipped = []
    for path in paths:
        try:
            with opened(path) as (count, _):
                pages = range(count())
            spans += (Span(path, pages[at : at + _SPAN], len(pages)) for at in pages[::_SPAN])
        except BadPicture as error:
            skipped.append(Skipped(str(path), str(error)))
    return spans, skipped


def _lists(
    responses: Responses, skipped: list[Skipped], read: list[Scanned]
) -> dict[str, list[str]]:
    faults = [(page.foreign, f"{page.source}: {page.why}") for page in skipped if page.why]
    lists = {
        "Unreadable": [text for foreign, text in faults if not foreign],
        "Of another quiz": [text for foreign, text in faults if foreign],
        "Missing": list(responses.missing()),
        "Repeated": responses.repeats,
        "Nothing is marked on": [page.source for page in read if page.is_blank],
        "Unnamed papers that are missing, or were not used": responses.unused(),
        f"Read before, but no longer in {RESPONSES}; give these again to bring them back": list(
            responses.lost()
        ),
    }
    return {heading: lines for heading, lines in lists.items() if lines}


def _nothing_read(skipped: list[Skipped], read: list[Scanned], any_file: bool) -> str:
    if not any_file:
        return "Give the scans to read, after the record."
    lines = [f"{page.source}: nothing is marked on it." for page in read[:3]]
    for page in sorted(skipped, key=lambda page: not page.why)[:10]:
        why = f"it is of another quiz: {page.why}" if page.foreign else page.why
        lines.append(f"{page.source}: {why or 'it is not an answer sheet'}.")
    return "\n  ".join(["No answers were read, so nothing was written.", *lines])
