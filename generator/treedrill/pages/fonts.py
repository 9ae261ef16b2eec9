"""The bundled fonts. For the web, each has cuts of the characters that most pages use."""

from pathlib import Path
from string import ascii_letters, printable

from msgspec import Struct

from treedrill.bank.search import template_folders
from treedrill.maths.plain import ITALIC

_SIGNS = "\u00a0\u2002\u2003\u2005\u2009\u200b−×÷±≤≥≠≈∈′…"
_VARIABLES = f"{ascii_letters}αλρσε"
ACCENTED = "ȳŷ\u0304\u0302"
# After a change to any of these three, `python docs/make_fonts.py` cuts the fonts again.
COMMON_TEXT = frozenset(
    f"{printable}{_SIGNS}‘’“”–—·•°²³√₀₁₂₃₄₅₆₇₈₉{ACCENTED}áéíóúñäöüç{_VARIABLES.translate(ITALIC)}"
)
COMMON_MATHS = frozenset(f"{printable}{_SIGNS}∑√⋅ˆ¯{_VARIABLES}{_VARIABLES.translate(ITALIC)}")
# What a formula needs beyond a reader's own text font: brackets and roots that grow, and signs.
SIGNS = frozenset(" ()√∑=+−×÷±<>≤≥≠≈∈⋅ˆ¯")


class Face(Struct, frozen=True):
    """`used` is the markup that calls for this face. With none, every page does."""

    name: str
    family: str
    used: tuple[str, ...] = ()
    weight: str = "normal"
    slant: str = "normal"

    def path(self, suffix: str) -> Path:
        paths = (folder / "fonts" / f"{self.name}.{suffix}" for folder in template_folders())
        return next(path for path in paths if path.is_file())

    def web_font(self, cut: str = "") -> Path:
        """The cut `small` or `signs`, or else the whole font, which is all that a bank may have."""
        whole = self.path("woff2")
        return path if cut and (path := whole.with_suffix(f".{cut}.woff2")).is_file() else whole

    def is_used(self, markup: set[str]) -> bool:
        return not self.used or not markup.isdisjoint(self.used)

    def rule(self, url: str) -> str:
        return (
            f'@font-face {{ font-family: "{self.family}"; font-weight: {self.weight}; '
            f"font-style: {self.slant}; src: url({url}) }}\n"
        )


MATHS = Face("STIXTwoMath-Regular", "STIX Two Math", ("math",))
TALL = Face("STIXTwoTall-Regular", "STIX Two Tall", ("printed formula",))
FACES = (
    Face("STIXTwoText-Regular", "STIX Two Text"),
    Face("STIXTwoText-Bold", "STIX Two Text", weight="bold"),
    Face("STIXTwoText-Italic", "STIX Two Text", ("em", "italic"), slant="italic"),
    MATHS,
    TALL,
    Face("Inconsolata-Regular", "Inconsolata", ("pre", "code")),
)
