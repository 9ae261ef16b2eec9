"""The bundled fonts."""

import re
from dataclasses import dataclass
from pathlib import Path

from treedrill.bank.search import template_folders


@dataclass(frozen=True)
class Face:
    """`used` finds the markup that calls for this face."""

    name: str
    family: str
    used: str
    weight: str = "normal"
    slant: str = "normal"

    def path(self, suffix: str) -> Path:
        paths = (folder / "fonts" / f"{self.name}.{suffix}" for folder in template_folders())
        return next(path for path in paths if path.is_file())

    def is_used(self, html: str) -> bool:
        return re.search(self.used, html) is not None

    def rule(self, url: str) -> str:
        return (
            f'@font-face {{ font-family: "{self.family}"; font-weight: {self.weight}; '
            f"font-style: {self.slant}; src: url({url}) }}\n"
        )


FACES = (
    Face("STIXTwoText-Regular", "STIX Two Text", ""),
    Face("STIXTwoText-Bold", "STIX Two Text", "", weight="bold"),
    Face("STIXTwoText-Italic", "STIX Two Text", '<em>|"italic"', slant="italic"),
    Face("STIXTwoMath-Regular", "STIX Two Math", "<math"),
    Face("STIXTwoTall-Regular", "STIX Two Tall", '<span class="grown">'),
    Face("Inconsolata-Regular", "Inconsolata", "<pre|<code"),
)
