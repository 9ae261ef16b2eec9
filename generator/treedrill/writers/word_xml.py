"""A Word document's body as XML, which python-docx would take ten times as long to build.

Lengths are in points. Word insists on the order of each element's settings.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from treedrill.document.html import escaped

RULES = ("top", "bottom")
BOXES = ("top", "left", "bottom", "right", "insideH", "insideV")
SHADE = '<w:shd w:val="clear" w:color="auto" w:fill="EEEEEE"/>'
_TEXT = '<w:t xml:space="preserve">'


@dataclass
class Paragraph:
    """It stays open to change until it is printed, since what follows decides if it is kept."""

    style: str
    keep: bool
    new_page: bool
    centered: bool
    indent: float
    hanging: float = 0
    below: float | None = None
    right_tab: float = 0
    runs: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        hanging = f' w:hanging="{_twips(self.hanging)}"' if self.hanging else ""
        settings = _chosen(
            (self.style != "Normal", f'<w:pStyle w:val="{self.style.replace(" ", "")}"/>'),
            (self.keep, "<w:keepNext/>"),
            (self.new_page, "<w:pageBreakBefore/>"),
            (
                self.right_tab,
                f'<w:tabs><w:tab w:val="right" w:pos="{_twips(self.right_tab)}"/></w:tabs>',
            ),
            (self.below is not None, f'<w:spacing w:after="{_twips(self.below or 0)}"/>'),
            (self.indent, f'<w:ind w:left="{_twips(self.indent)}"{hanging}/>'),
            (self.centered, '<w:jc w:val="center"/>'),
        )
        return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(self.runs)}</w:p>"


def run(
    text: str, code: bool = False, bold: bool = False, italic: bool = False, size: float = 0
) -> str:
    settings = _chosen(
        (code, '<w:rStyle w:val="Code"/>'),
        (bold, "<w:b/>"),
        (italic, "<w:i/>"),
        (size, f'<w:sz w:val="{int(2 * size)}"/>'),
    )
    text = escaped(text).replace("\t", f"</w:t><w:tab/>{_TEXT}")
    text = text.replace("\n", f"</w:t><w:br/>{_TEXT}")
    return f"<w:r><w:rPr>{settings}</w:rPr>{_TEXT}{text}</w:t></w:r>"


def rules(sides: Sequence[str], eighths: int) -> str:
    look = f'w:val="single" w:sz="{eighths}" w:space="1" w:color="000000"'
    return "".join(f"<w:{side} {look}/>" for side in sides)


def table(widths: Sequence[float], align: str, ruled: Sequence[str] = ()) -> str:
    """This, `row` and `cell` give the start of an element."""
    borders = f"<w:tblBorders>{rules(ruled, 6)}</w:tblBorders>" if ruled else ""
    columns = "".join(f'<w:gridCol w:w="{_twips(width)}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:type="auto" w:w="0"/><w:jc w:val="{align}"/>{borders}'
        f'<w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{columns}</w:tblGrid>'
    )


def row(in_head: bool, height: float) -> str:
    settings = _chosen(
        (height, f'<w:trHeight w:val="{_twips(height)}"/>'), (in_head, "<w:tblHeader/>")
    )
    return f"<w:tr><w:trPr><w:cantSplit/>{settings}</w:trPr>"


def cell(
    width: float, span: int = 1, ruled: bool = False, shaded: bool = False, middle: bool = False
) -> str:
    settings = _chosen(
        (span > 1, f'<w:gridSpan w:val="{span}"/>'),
        (ruled, f"<w:tcBorders>{rules(['bottom'], 4)}</w:tcBorders>"),
        (shaded, SHADE),
        (middle, '<w:vAlign w:val="center"/>'),
    )
    return f'<w:tc><w:tcPr><w:tcW w:type="dxa" w:w="{_twips(width)}"/>{settings}</w:tcPr>'


def _chosen(*settings: tuple[object, str]) -> str:
    return "".join([xml for wanted, xml in settings if wanted])


def _twips(points: float) -> int:
    return round(20 * points)
