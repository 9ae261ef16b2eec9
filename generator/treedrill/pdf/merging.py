"""Many PDFs as one, to print."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice

# pikepdf holds every source in memory, tags and all, until it saves: 0.7 MB for a paper.
_AT_ONCE = 40
# A PDF, with the title and page of each bookmark.
_Volume = tuple[bytes, list[tuple[str, int]]]


def merge(documents: Iterable[tuple[str, bytes]]) -> bytes:
    """Each document under its bookmark, and on a fresh sheet when printed on both sides."""
    volumes = [
        _joined([(document, [(bookmark, 0)]) for bookmark, document in batch])
        for batch in _batches(iter(documents))
    ]
    return (volumes[0] if len(volumes) == 1 else _joined(volumes))[0]


def _batches(documents: Iterator[tuple[str, bytes]]) -> Iterator[list[tuple[str, bytes]]]:
    while batch := list(islice(documents, _AT_ONCE)):
        yield batch


def _joined(volumes: Iterable[_Volume]) -> _Volume:
    import pikepdf

    marks: list[tuple[str, int]] = []
    with pikepdf.new() as merged:
        for document, bookmarks in volumes:
            if len(merged.pages) % 2:
                _, _, width, height = map(float, merged.pages[-1].mediabox)
                merged.add_blank_page(page_size=(width, height))
            marks += [(title, len(merged.pages) + page) for title, page in bookmarks]
            with pikepdf.open(BytesIO(document)) as source:
                merged.pages.extend(source.pages)
        with merged.open_outline() as outline:
            outline.root.extend(pikepdf.OutlineItem(title, page) for title, page in marks)
        output = BytesIO()
        merged.save(output, deterministic_id=True)
    return output.getvalue(), marks
