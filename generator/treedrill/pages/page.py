"""A document before it is set, and the frame that HTML puts round it."""

import re
from dataclasses import dataclass

from markupsafe import Markup

from treedrill.record import Layout
from treedrill.wording.environment import environment


@dataclass(frozen=True)
class Page:
    """`body` is neutral HTML, with h1 to h3 and section, and holds its own heading.

    `title` goes in the metadata, and `footer` beside the page number; both are plain text.
    """

    title: str
    footer: str
    layout: Layout
    body: Markup


def render(template: str, **values: object) -> Markup:
    return Markup(environment().get_template(f"pages/{template}.html").render(values))


def style(name: str) -> str:
    """A file of templates/styles, or the file with which a bank overrides it."""
    jinja = environment()
    assert jinja.loader
    return jinja.loader.get_source(jinja, f"styles/{name}")[0]


def document(page: Page, body: Markup, css: str = "", script_hash: str = "") -> str:
    """The HTML file round a body whose formulas are set. Only a script with this hash may run."""
    footer = re.sub(r"[^\w .,-]", lambda found: f"\\{ord(found[0]):06x} ", page.footer)
    trusted = {"css": Markup(css), "footer": Markup(footer)}
    return str(render("document", page=page, body=body, script_hash=script_hash, **trusted))
