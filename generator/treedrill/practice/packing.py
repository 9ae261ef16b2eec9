"""Compresses HTML for the page's script, in batches that it can unpack one at a time."""

import zlib
from base64 import b64encode
from collections.abc import Mapping

import msgspec

from treedrill.pages.browser import Web

# Large enough to compress well, and small enough to unpack between two frames.
BATCH = 12
_BLOCKS = ("p", "div", "table", "figure", "h3", "form", "li", "section")
# No text in the tree holds either of these.
_BLOCK, _SECTION = "\x00", "\x01"


class Packable(Web):
    """HTML with a mark before each block, and before each problem and solution of a sheet."""

    def tagged(self, tag: str, attributes: Mapping[str, str], inside: str) -> str:
        written = super().tagged(tag, attributes, inside)
        if tag == "section" and attributes.get("class", "").startswith(("question", "solution")):
            return _SECTION + written
        return _BLOCK + written if tag in _BLOCKS else written


def sections(marked: str) -> list[str]:
    return marked.split(_SECTION)


def unmarked(marked: str) -> str:
    return marked.replace(_BLOCK, "").replace(_SECTION, "")


def packed(entries: Mapping[str, str]) -> str:
    """Each entry becomes a list of numbered blocks, since deflate forgets after 32 kilobytes."""
    blocks: dict[str, int] = {}
    numbered = {
        key: [
            blocks.setdefault(block, len(blocks))
            for block in html.replace(_SECTION, _BLOCK).split(_BLOCK)
        ]
        for key, html in entries.items()
    }
    return b64encode(zlib.compress(msgspec.json.encode([list(blocks), numbered]))).decode()
