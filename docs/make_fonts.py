"""Cuts each web font down to the characters that most pages keep to."""

from fontTools import subset

from treedrill.bank.bundled import TEMPLATES
from treedrill.pages.fonts import COMMON_MATHS, COMMON_TEXT, FACES, MATHS

# The license asks that a font keep its copyright and license notices.
OPTIONS = (
    "--flavor=woff2",
    "--layout-features=kern,mark,ccmp",
    "--no-hinting",
    "--name-IDs=0,1,2,13,14",
)

for face in FACES:
    if (whole := TEMPLATES / "fonts" / f"{face.name}.woff2").is_file():
        text = "".join(sorted(COMMON_MATHS if face is MATHS else COMMON_TEXT))
        cut = whole.with_suffix(".small.woff2")
        subset.main([str(whole), f"--text={text}", f"--output-file={cut}", *OPTIONS])
