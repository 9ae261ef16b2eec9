"""Cuts each web font down to the characters that most pages keep to."""

from fontTools import subset

from treedrill.bank.bundled import TEMPLATES
from treedrill.pages.fonts import COMMON_MATHS, COMMON_TEXT, FACES, MATHS, SIGNS, Face

# The license asks that a font keep its copyright and license notices.
OPTIONS = (
    "--flavor=woff2",
    "--no-hinting",
    "--name-IDs=0,1,2,13,14",
)


def cut(
    face: Face, name: str, characters: frozenset[str], features: str = "kern,mark,ccmp"
) -> None:
    whole = TEMPLATES / "fonts" / f"{face.name}.woff2"
    if whole.is_file():
        output = whole.with_suffix(f".{name}.woff2")
        wanted = (f"--text={''.join(sorted(characters))}", f"--layout-features={features}")
        subset.main([str(whole), *wanted, f"--output-file={output}", *OPTIONS])


for face in FACES:
    cut(face, "small", COMMON_MATHS if face is MATHS else COMMON_TEXT)
cut(MATHS, "signs", SIGNS, features="")
