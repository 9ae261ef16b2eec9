"""A figure's labels joined into one `text` element for each style, since WeasyPrint pays for each.

It places letters one by one in any case, so giving each its place changes nothing on the page.
"""

import re
from html import escape, unescape

from treedrill.figures.widths import BOLD, REGULAR

_ROOT = re.compile(r'font-family="STIX Two Text, serif" font-size="([\d.]+)">(?:<path [^>]*/>)*')
# As figures/svg.py writes a label that is not turned.
_LABEL = re.compile(
    r'<text x="([-\d.]+)" y="([-\d.]+)"(?: text-anchor="(middle|end)")?'
    r'((?: font-size="([\d.]+)")?( font-weight="bold")?(?: fill="[#\w]+")?)>([^<]+)</text>'
)
_SHARE_BEFORE = {None: 0, "middle": 0.5, "end": 1}


def joined_labels(svg: str) -> str:
    root = _ROOT.search(svg)
    if not root or not re.fullmatch(r"(?:<text [^<]*</text>)*</svg>", svg[root.end() :]):
        return svg
    letters: dict[str, list[tuple[str, str, str]]] = {}

    def taken(label: re.Match[str]) -> str:
        left, y, anchor, style, size, bold, escaped = label.groups()
        text, widths = unescape(escaped), BOLD if bold else REGULAR
        # A space that collapsed would leave every later letter in its neighbour's place.
        if not widths.keys() >= set(text) or text != " ".join(text.split()):
            return label[0]
        advances = [widths[letter] * float(size or root[1]) / 1000 for letter in text]
        x = float(left) - _SHARE_BEFORE[anchor] * sum(advances)
        for letter, advance in zip(text, advances, strict=True):
            letters.setdefault(style, []).append((f"{x:.2f}", y, letter))
            x += advance
        return ""

    rest = _LABEL.sub(taken, svg).removesuffix("</svg>")
    for style, placed in letters.items():
        xs, ys, text = zip(*placed, strict=True)
        rest += f'<text x="{" ".join(xs)}" y="{" ".join(ys)}"{style}>{escape("".join(text))}</text>'
    return f"{rest}</svg>"
