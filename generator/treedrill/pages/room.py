"""Shares out the room to work, so that whole questions fill their pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from treedrill.document import Fragment
from treedrill.pages.heights import height, part_heights, text_area
from treedrill.record import Layout
from treedrill.wording.worded import WordedPart, WordedProblem

# In ems, from styles/page.css.
_ROOM_LINE = 1.7
_MASTHEAD = 10.2
_GRID_ROW = 4.6
_SCORE_ROW = 2.2
_SCORE_GROUP = 13.2
# Left blank at the foot of a page, since heights are estimates (which err a little high).
_SLACK = 0.8

# Shares of the room that a part asks for. Working that is marked needs more than rough working.
_LEAST_WRITTEN = 0.6
_LEAST_ROUGH = 0.2
_LEAST_ON_A_BUSY_PAGE = 0.7
_MOST = 2.5


@dataclass(frozen=True)
class Plan:
    """The lines of room for each part of each problem.

    Where no question can share page 1, it is a cover, with a table of scores in `score_rows` rows.
    """

    rooms: list[list[float]]
    score_rows: int


@dataclass(frozen=True)
class _Block:
    """Parts that stay on one page, with their height when they have no room."""

    ems: float
    parts: tuple[WordedPart, ...] = ()

    def __add__(self, other: "_Block") -> "_Block":
        return _Block(self.ems + other.ems, self.parts + other.parts)

    def least(self, share: float = 0) -> float:
        """The height with as little room as will do, and with at least `share` of it."""
        return self.ems + _ROOM_LINE * sum(
            part.room * max(share, _LEAST_ROUGH if part.choices else _LEAST_WRITTEN)
            for part in self.parts
        )


def plan(
    problems: Sequence[WordedProblem], preamble: Sequence[Fragment], grid_rows: int, layout: Layout
) -> Plan:
    """Questions join a page while all keep enough room, and then share what is left of it."""
    across, down = text_area(layout)
    down -= _SLACK
    above = _MASTHEAD + sum(height(text, across, layout) for text in preamble)
    above += _GRID_ROW * (grid_rows + 0.5) if grid_rows else 0
    pages, questions = [_Block(above)], 0
    for problem in problems:
        heights = zip(part_heights(problem, layout), problem.parts, strict=True)
        parts = [_Block(ems, (part,)) for ems, part in heights]
        whole = sum(parts, _Block(0))
        if (pages[-1] + whole).least(_LEAST_ON_A_BUSY_PAGE * (questions > 1)) <= down:
            pages[-1] += whole
            questions += 1
        else:
            pages += [whole] if whole.least() <= down else _broken(parts, down)
            questions = 1
    lines = iter([room for page in pages for room in _rooms(page, down)])
    return Plan(
        rooms=[[next(lines) for _ in problem.parts] for problem in problems],
        score_rows=0 if pages[0].parts else _score_rows(len(problems) + 1, across, down - above),
    )


def _score_rows(entries: int, across: float, down: float) -> int:
    """The rows of a table that fits, in as few groups of columns as it can; 0 if none fits."""
    rows = (math.ceil(entries / groups) for groups in range(1, int(across / _SCORE_GROUP) + 1))
    return next((count for count in rows if _SCORE_ROW * (count + 2.5) <= down), 0)


def _broken(parts: list[_Block], down: float) -> list[_Block]:
    """The pages of a question that is longer than one."""
    pages = parts[:1]
    for part in parts[1:]:
        if (pages[-1] + part).least(_LEAST_ON_A_BUSY_PAGE) <= down:
            pages[-1] += part
        else:
            pages.append(part)
    return pages


def _rooms(page: _Block, down: float) -> list[float]:
    if page.least() > down:
        # A part that must run on to another page anyway has room there.
        return [0 if part.choices else part.room for part in page.parts]
    asked = _ROOM_LINE * sum(part.room for part in page.parts)
    share = min(_MOST, (down - page.ems) / (asked or 1))
    return [math.floor(10 * share * part.room) / 10 for part in page.parts]
