"""Many PDFs as one, to print."""

from collections.abc import Sequence
from io import BytesIO


def merge(documents: Sequence[tuple[str, bytes]]) -> bytes:
    """Each document under its bookmark, and on a fresh sheet when printed on both sides."""
    import pikepdf

    with pikepdf.new() as merged:
        starts = []
        for _, document in documents:
            if len(merged.pages) % 2:
                _, _, width, height = map(float, merged.pages[-1].mediabox)
                merged.add_blank_page(page_size=(width, height))
            starts.append(len(merged.pages))
            with pikepdf.open(BytesIO(document)) as source:
                merged.pages.extend(source.pages)
        with merged.open_outline() as outline:
            for (bookmark, _), start in zip(documents, starts, strict=True):
                outline.root.append(pikepdf.OutlineItem(bookmark, start))
        output = BytesIO()
        merged.save(output, deterministic_id=True)
    return output.getvalue()
