"""A document before it is set, and the frame that HTML puts round it."""

import re
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from treedrill.document import Fragment, MarkupError, parse
from treedrill.record import Layout
from treedrill.wording.environment import environment


@dataclass(frozen=True)
class Page:
    """`body` is a tree or neutral HTML, and holds its own heading.

    `title` goes in the metadata, and `footer` beside the page number; both are plain text.
    With `fonts`, the relative URL of a file of `shared_fonts`, a web page embeds next to none.
    """

    title: str
    footer: str
    layout: Layout
    body: Fragment | Markup
    fonts: str = ""

    @cached_property
    def tree(self) -> Fragment:
        try:
            return parse(self.body)
        except MarkupError as error:
            raise MarkupError(f"{self.title}: {error}.") from error


def document(
    page: Page, body: Markup, css: str = "", script_hash: str = "", *, link: str = ""
) -> str:
    """The HTML file round a body whose formulas are set. Only a script with this hash may run."""
    footer = re.sub(r"[^\w .,-]", lambda found: f"\\{ord(found[0]):06x} ", page.footer)
    trusted = {"css": Markup(css), "footer": Markup(footer)}
    frame = environment().get_template("pages/document.html")
    return frame.render(page=page, body=body, script_hash=script_hash, link=link, **trusted)
