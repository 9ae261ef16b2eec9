"""The key as one PDF, however many versions it has."""

import gc
from collections.abc import Sequence

from treedrill.pages.key import key_page, key_volumes
from treedrill.pdf.engines import pdf
from treedrill.pdf.merging import merge
from treedrill.record import Heading, Layout, Version


def key_pdf(versions: Sequence[Version], heading: Heading, layout: Layout, engine: str) -> bytes:
    """A key that would take too much memory is set in volumes, which are merged."""
    volumes = key_volumes(versions)
    if len(volumes) == 1:
        return pdf(key_page(versions, heading, layout), engine)
    documents = []
    for volume in volumes:
        name = f"Papers {volume[0].version} to {volume[-1].version}"
        documents.append((name, pdf(key_page(volume, heading, layout, name), engine)))
        gc.collect()
    return merge(documents)
