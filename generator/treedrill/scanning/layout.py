"""Where everything stands on an answer sheet.

Lengths are in points from the top left of a frame that fits both Letter and A4, so a scan is read
without knowing the paper's size. Sheets that are already printed depend on every number here.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple

from treedrill import record
from treedrill.errors import InputError
from treedrill.maths.digits import bare_decimal

WIDTH, HEIGHT = 540, 730
RADIUS = 5.5
PAPER_SIZES = {"letter": (612.0, 792.0), "a4": (595.276, 841.89)}


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


_CORNER = 27
# Clockwise from the top left: the first four of ArUco's 4 by 4 marks, where 1 is white.
CORNERS = {
    Box(0, 0, _CORNER, _CORNER): ("1011", "0101", "0011", "0010"),
    Box(WIDTH - _CORNER, 0, _CORNER, _CORNER): ("0000", "1111", "1001", "1010"),
    Box(WIDTH - _CORNER, HEIGHT - _CORNER, _CORNER, _CORNER): ("0011", "0011", "0010", "1101"),
    Box(0, HEIGHT - _CORNER, _CORNER, _CORNER): ("1001", "1001", "0100", "0110"),
}
# Away from the corners, which get stapled and torn.
QR_CODE = Box(402, 0, 69, 69)
NAME_LINE = Box(36, 20, 360, 40)
# As pale as the lightest pencil: a scan that has lost both of these may have lost a mark.
PALE_SQUARES = (Box(6.5, 46, 14, 14), Box(WIDTH - 20.5, 46, 14, 14))
PALE = 0.1
ID = "id"

_TOP, _BOTTOM, _GAP = 102, 698, 12
_TITLE = 13
_GRID_PITCH, _GRID_MARGIN, _CELL_HEIGHT = 13.5, 9, 17
_ROW_PITCH, _ROW_TITLE, _LABELED_PITCH = 19, 28, 26
_ROWS_IN_A_BLOCK = 10
_POINTS_PITCH, _POINTS_IN_A_ROW = 33, 16
_ID_COLUMNS = 12
_NUMBER_COLUMNS = (8, 12, 18, 38)
_DIGITS = "0123456789"
_QUARTERS = {"0.25": "+¼", "0.5": "+½", "0.75": "+¾"}

Kind = Literal["id", "choice", "several", "number", "points"]


class Bubble(NamedTuple):
    """At most one bubble of a `column` is to be filled. Each of select-all's has its own."""

    value: str
    column: int
    x: float
    y: float


class Label(NamedTuple):
    """Words that wrap in their box, centered on its height."""

    text: str
    box: Box
    size: float = 8.5
    face: Literal["regular", "bold", "italic"] = "regular"
    align: Literal["left", "center", "right"] = "left"


@dataclass(frozen=True, eq=False)
class Form:
    """What is printed for one answer, measured from its own top left corner.

    `cells` are the boxes to write in, one above each column of a grid.
    """

    kind: Kind
    width: float
    height: float
    title: Box
    bubbles: tuple[Bubble, ...]
    labels: tuple[Label, ...]
    cells: tuple[Box, ...] = ()
    points: float = 0


class Field(NamedTuple):
    """A form in its place. `part` is a part's id, or `ID`."""

    part: str
    form: Form
    x: float
    y: float

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.form.width, self.form.height)


Page = tuple[Field, ...]
_Block = Sequence[tuple[str, Form]]


def pages(version: record.Version, named: bool) -> list[Page]:
    """Choices, then numbers, then the grader's strips. Each unnamed page asks for the id."""
    parts = [part for problem in version.problems for part in problem.parts]
    rows = [(part.id, _choices(part)) for part in parts if isinstance(part, record.ChoicePart)]
    numbers = [part for part in parts if isinstance(part, record.NumberPart)]
    grid = _grid("number", _columns(numbers, version.code))
    blocks: list[_Block] = [
        *(rows[at : at + _ROWS_IN_A_BLOCK] for at in range(0, len(rows), _ROWS_IN_A_BLOCK)),
        *([(part.id, grid)] for part in numbers),
        *([(part.id, _strip(part.points))] for part in parts if isinstance(part, record.TextPart)),
    ]
    first: list[_Block] = [] if named else [[(ID, _grid("id", _ID_COLUMNS))]]
    filled: list[Page] = []
    while blocks or not filled:
        placed = list(_place([*first, *blocks]))
        filled.append(tuple(field for block in placed for field in block))
        if blocks and len(placed) == len(first):
            raise InputError(f"Paper {version.code}: part {blocks[0][0][0]} fits no answer sheet.")
        blocks = blocks[len(placed) - len(first) :]
    return filled


def _place(blocks: Sequence[_Block]) -> Iterator[list[Field]]:
    """As many blocks as fit a page, set like words in lines."""
    x: float = 0
    y: float = _TOP
    lowest = y
    for block in blocks:
        width = max(form.width for _, form in block)
        height = sum(form.height for _, form in block)
        if x + width > WIDTH:
            x, y = 0, lowest + _GAP / 2
        if y + height > _BOTTOM:
            return
        yield [Field(part, form, x, y + n * form.height) for n, (part, form) in enumerate(block)]
        x, lowest = x + width + _GAP, max(lowest, y + height)


def _columns(numbers: Sequence[record.NumberPart], code: str) -> int:
    """One width for all of a paper's grids, so that none tells how long its answer is."""
    for columns in _NUMBER_COLUMNS:
        if all(len(f"{part.answer.value:.{part.places}f}") <= columns for part in numbers):
            return columns
    raise InputError(
        f"Paper {code}: an answer is longer than an answer sheet's {columns} columns. "
        "Ask for it in larger units, or to fewer places."
    )


def _choices(part: record.ChoicePart) -> Form:
    return _row(tuple(choice.label for choice in part.choices), part.select_all)


@cache
def _row(letters: tuple[str, ...], several: bool) -> Form:
    y = _ROW_PITCH / 2
    xs = [_ROW_TITLE + _LABELED_PITCH * n + 16 for n in range(len(letters))]
    bubbles = tuple(
        Bubble(letter, n if several else 0, xs[n], y) for n, letter in enumerate(letters)
    )
    labels = [Label(one.value, Box(one.x - 14.5, y - 4.5, 8, 9), align="center") for one in bubbles]
    width = xs[-1] + 10
    if several:
        labels.append(Label("all that apply", Box(width, y - 5, 50, 10), 8, "italic"))
        width += 50
    title = Box(0, y - 6, _ROW_TITLE, 12)
    return Form(
        "several" if several else "choice", width, _ROW_PITCH, title, bubbles, tuple(labels)
    )


@cache
def _grid(kind: Literal["id", "number"], columns: int) -> Form:
    """The labels stand beside the bubbles, so that all ink inside one is the student's."""
    values = _DIGITS if kind == "id" else f"/.{_DIGITS}"
    width = 2 * _GRID_MARGIN + columns * _GRID_PITCH
    top = _TITLE + _CELL_HEIGHT + 2
    bubbles: list[Bubble] = []
    labels = []
    for row, value in enumerate(values):
        y = top + (row + 0.5) * _GRID_PITCH
        # No number begins with a slash, so the minus sign takes its place in the first column.
        first = "-" if value == "/" else value
        bubbles += (
            Bubble(
                value if column else first, column, _GRID_MARGIN + (column + 0.5) * _GRID_PITCH, y
            )
            for column in range(columns)
        )
        for text, x in ((first, 0.5), (value, width - 8.5)):
            sign = {"-": "−", ".": "•"}.get(text, text)
            labels.append(Label(sign, Box(x, y - 5, 8, 10), align="center"))
    cells = tuple(
        Box(_GRID_MARGIN + column * _GRID_PITCH, _TITLE, _GRID_PITCH, _CELL_HEIGHT)
        for column in range(columns)
    )
    height = top + len(values) * _GRID_PITCH
    title = Box(_GRID_MARGIN, 0, width - 2 * _GRID_MARGIN, _TITLE - 1)
    return Form(kind, width, height, title, tuple(bubbles), tuple(labels), cells)


@cache
def _strip(points: float) -> Form:
    """The points are the sum of the columns: whole points, tens where needed, and quarters."""
    whole = math.floor(points)
    in_tens = whole > 12
    columns = [{str(n): str(n) for n in range(10 if in_tens else whole + 1)}]
    if points % 0.25:
        columns[0][shown_points(points)] = "all"
    if in_tens:
        columns.append({str(n): f"+{n}" for n in range(10, whole + 1, 10)})
    columns.append({value: text for value, text in _QUARTERS.items() if float(value) <= points})
    bubbles: list[Bubble] = []
    labels = []
    for column, values in enumerate(columns):
        for value, text in values.items():
            row, place = divmod(len(bubbles), _POINTS_IN_A_ROW)
            x, y = (place + 1) * _POINTS_PITCH - 11, _TITLE + (row + 0.5) * _ROW_PITCH
            bubbles.append(Bubble(value, column, x, y))
            labels.append(Label(text, Box(x - 22, y - 5, 15, 10), align="right"))
    width = max(150, *(bubble.x + 10 for bubble in bubbles))
    note = f"Grader only: points out of {shown_points(points)}"
    labels.append(Label(note, Box(_ROW_TITLE, 1, 120, 11), 8, "italic"))
    height = bubbles[-1].y + _ROW_PITCH / 2
    title = Box(0, 0, _ROW_TITLE, _TITLE - 1)
    return Form("points", width, height, title, tuple(bubbles), tuple(labels), points=points)


def shown_points(points: float) -> str:
    """To two places, which `grade` takes for full marks where they are, say, 4/3."""
    return bare_decimal(Fraction(repr(points)), 2, trim=True)
