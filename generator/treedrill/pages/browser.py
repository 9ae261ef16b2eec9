"""A page as one HTML file that needs nothing else."""

import re
from base64 import b64encode

from treedrill.bank.search import per_bank
from treedrill.maths import to_web
from treedrill.pages.fitting import fitted
from treedrill.pages.fonts import FACES, Face
from treedrill.pages.page import Page, document, style


def web(page: Page) -> str:
    """The page with its styles, MathML, and the fonts that it uses."""
    body = to_web(fitted(page.body, page.layout))
    return document(page, body, stylesheet(tuple(face for face in FACES if face.is_used(body))))


@per_bank
def stylesheet(faces: tuple[Face, ...]) -> str:
    rules = "".join(map(style, ("page.css", "browser.css", "custom.css")))
    fonts = (
        face.rule(f"data:font/woff2;base64,{b64encode(face.path('woff2').read_bytes()).decode()}")
        for face in faces
    )
    return re.sub(r"/\*.*?\*/\n?", "", rules, flags=re.DOTALL) + "".join(fonts)
