"""The bundled fonts."""

from dataclasses import dataclass
from pathlib import Path

from treedrill.bank.search import template_folders


@dataclass(frozen=True)
class Face:
    """`used` is the markup that calls for this face. With none, every page does."""

    name: str
    family: str
    used: tuple[str, ...] = ()
    weight: str = "normal"
    slant: str = "normal"

    def path(self, suffix: str) -> Path:
        paths = (folder / "fonts" / f"{self.name}.{suffix}" for folder in template_folders())
        return next(path for path in paths if path.is_file())

    def is_used(self, markup: set[str]) -> bool:
        return not self.used or not markup.isdisjoint(self.used)

    def rule(self, url: str) -> str:
        return (
            f'@font-face {{ font-family: "{self.family}"; font-weight: {self.weight}; '
            f"font-style: {self.slant}; src: url({url}) }}\n"
        )


FACES = (
    Face("STIXTwoText-Regular", "STIX Two Text"),
    Face("STIXTwoText-Bold", "STIX Two Text", weight="bold"),
    Face("STIXTwoText-Italic", "STIX Two Text", ("em", "italic"), slant="italic"),
    Face("STIXTwoMath-Regular", "STIX Two Math", ("math",)),
    Face("STIXTwoTall-Regular", "STIX Two Tall", ("printed formula",)),
    Face("Inconsolata-Regular", "Inconsolata", ("pre", "code")),
)
