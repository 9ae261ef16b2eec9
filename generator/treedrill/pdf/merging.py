"""Many PDFs as one, to print.

Each is copied out and closed in turn: pikepdf's own merging holds 0.7 MB for every paper.
"""

import re
from collections.abc import Iterable
from io import BytesIO
from typing import Any

_CATALOGUE, _PAGES, _OUTLINE = 1, 2, 3
# Strings are matched only to be passed over. pikepdf escapes every bracket inside one.
_REFERENCE = re.compile(rb"\((?:\\.|[^\\)])*\)| (\d+) (\d+) R\b", re.DOTALL)


def merge(documents: Iterable[tuple[str, bytes]]) -> bytes:
    """Each document under its bookmark, and on a fresh sheet when printed on both sides."""
    import pikepdf

    file, pages, marks = _File(), list[int](), []
    for bookmark, document in documents:
        with pikepdf.open(BytesIO(document)) as source:
            if len(pages) % 2:
                pages.append(file.reserve())
                blank = b"<</Type/Page/Parent %d 0 R/Resources<<>>/MediaBox %s>>"
                file.put(pages[-1], blank % (_PAGES, source.pages[0].mediabox.unparse()))
            copied = _copy_pages(source, file)
        marks.append((pikepdf.String(bookmark).unparse(), copied[0]))
        pages += copied
    kids = b" ".join(b"%d 0 R" % page for page in pages)
    file.put(_PAGES, b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids))
    file.put(_CATALOGUE, b"<</Type/Catalog/Pages %d 0 R/Outlines %d 0 R>>" % (_PAGES, _OUTLINE))
    _write_outline(marks, file)
    return file.finished()


class _File:
    """A PDF file that is written object by object."""

    def __init__(self) -> None:
        self.output = BytesIO()
        self.output.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
        self.offsets = [0] * _OUTLINE

    def reserve(self) -> int:
        self.offsets.append(0)
        return len(self.offsets)

    def put(self, number: int, body: bytes) -> None:
        self.offsets[number - 1] = self.output.tell()
        self.output.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))

    def finished(self) -> bytes:
        start, size = self.output.tell(), len(self.offsets) + 1
        self.output.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self.output.writelines(b"%010d 00000 n \n" % offset for offset in self.offsets)
        trailer = b"trailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n"
        self.output.write(trailer % (size, _CATALOGUE, start))
        return self.output.getvalue()


def _copy_pages(source: Any, file: _File) -> list[int]:
    """Write the pages and all that they refer to, under new numbers. Returns the pages' numbers."""
    from pikepdf import Stream

    waiting = [page.obj.objgen for page in source.pages]
    numbers = {old: file.reserve() for old in waiting}
    pages = list(numbers.values())
    numbers |= {page.obj.Parent.objgen: _PAGES for page in source.pages}

    def renumbered(found: re.Match[bytes]) -> bytes:
        if not found[1]:
            return found[0]
        if (old := (int(found[1]), int(found[2]))) not in numbers:
            numbers[old] = file.reserve()
            waiting.append(old)
        return b" %d 0 R" % numbers[old]

    for old in waiting:
        item, data = source.get_object(old), b""
        if isinstance(item, Stream):
            item, data = item.stream_dict, b"\nstream\n%s\nendstream" % item.read_raw_bytes()
        file.put(numbers[old], _REFERENCE.sub(renumbered, item.unparse(resolved=True)) + data)
    return pages


def _write_outline(marks: list[tuple[bytes, int]], file: _File) -> None:
    numbers = [file.reserve() for _ in marks]
    for number, (title, page) in zip(numbers, marks, strict=True):
        links = b"/Prev %d 0 R" % (number - 1) * (number > numbers[0])
        links += b"/Next %d 0 R" % (number + 1) * (number < numbers[-1])
        entry = b"<</Title %s/Parent %d 0 R/Dest[%d 0 R/Fit]%s>>"
        file.put(number, entry % (title, _OUTLINE, page, links))
    ends = b"/First %d 0 R/Last %d 0 R" % (numbers[0], numbers[-1]) if numbers else b""
    file.put(_OUTLINE, b"<</Type/Outlines/Count %d%s>>" % (len(numbers), ends))
