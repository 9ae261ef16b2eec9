"""Reads a PDF back, with a library that neither engine uses."""

import unicodedata
from io import BytesIO

from pypdf import PdfReader


def reader(document):
    return PdfReader(BytesIO(document))


def squeezed(text):
    """Without spaces, and with italic letters and small figures as plain ones."""
    return "".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split())


def texts(document):
    return [squeezed(page.extract_text()) for page in reader(document).pages]


def tags(document):
    """Every element of the structure tree."""
    waiting = [reader(document).root_object["/StructTreeRoot"]]
    while waiting:
        node = waiting.pop().get_object()
        if isinstance(node, list):
            waiting += node
        elif isinstance(node, dict):
            waiting += [node["/K"]] if "/K" in node else []
            if "/S" in node:
                yield node


def places(document):
    """Each run of text, with where it starts as shares of its page's width and height."""
    found = []
    for page in reader(document).pages:

        def note(text, outer, inner, *_, box=page.mediabox):
            x = inner[4] * outer[0] + inner[5] * outer[2] + outer[4]
            y = inner[4] * outer[1] + inner[5] * outer[3] + outer[5]
            found.append((squeezed(text), x / box.width, y / box.height))

        page.extract_text(visitor_text=note)
    return [place for place in found if place[0]]
