"""Compresses HTML for the page's script, in batches that it can unpack one at a time."""

import re
import zlib
from base64 import b64encode
from collections.abc import Mapping

import msgspec

# Large enough to compress well, and small enough to unpack between two frames.
BATCH = 12
_BLOCK = re.compile(r"(?=<(?:p|div|table|figure|h3|form|li|/?section)\b)")


def packed(entries: Mapping[str, str]) -> str:
    """Each entry becomes a list of numbered blocks, since deflate forgets after 32 kilobytes."""
    blocks: dict[str, int] = {}
    numbered = {
        key: [blocks.setdefault(block, len(blocks)) for block in _BLOCK.split(html)]
        for key, html in entries.items()
    }
    return b64encode(zlib.compress(msgspec.json.encode([list(blocks), numbered]))).decode()
