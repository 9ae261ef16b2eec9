"""A paper, its solutions, and a practice sheet."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from msgspec import Struct

from treedrill.document import Fragment, Picture, Table, to_text
from treedrill.document.nodes import has_figure, is_block
from treedrill.errors import InputError
from treedrill.pages.fitting import choice_columns, is_tall_grid
from treedrill.pages.page import Page
from treedrill.record import Heading, Layout, NumberPart, TextPart
from treedrill.wording.environment import render
from treedrill.wording.worded import WordedPaper, WordedPart

# Working that is marked gets all the room that it asks for, and rough working this share of it.
# What a page has to spare is then shared out by the engine.
_LEAST_ROUGH = 0.3
# A cover's table of scores has up to so many groups of columns, of so many rows.
_SCORE_GROUPS, _SCORE_ROWS = 3, 13
_NUMBER_BOXES, _LETTER_BOXES = 6, 10
# The box that a logo is fitted to, in CSS pixels.
_LOGO_WIDTH, _LOGO_HEIGHT = 300, 56


class Plan(Struct, frozen=True):
    """The least lines of room for each part of each problem, and the rows of a cover's scores."""

    rooms: list[list[float]]
    score_rows: int


def paper_page(paper: WordedPaper, heading: Heading, layout: Layout) -> Page:
    """What a student is handed: nothing in it gives away an answer, a method or the seed."""
    if layout.closed_book:
        paper = paper.without_definitions()
    grid = _answer_grid(paper) if layout.answer_grid else []
    own = {"logo": _logo(heading), "formula_sheet": _formula_sheet(heading)}
    body = _sheet("paper", paper, heading, layout, grid=grid, **own)
    return _page(paper, heading.title, layout, body)


def solutions_page(paper: WordedPaper, heading: Heading, layout: Layout) -> Page:
    body = _sheet("solutions", paper, heading, layout)
    return _page(paper, f"{heading.title}: solutions", layout, body)


def practice_page(
    paper: WordedPaper,
    heading: Heading,
    layout: Layout,
    seed: str,
    command: str,
    notes: Sequence[Fragment] = (),
) -> Page:
    """The lessons in `notes`, the problems, and on later pages their answers and solutions."""
    body = _sheet("practice", paper, heading, layout, seed=seed, command=command, notes=notes)
    return Page(heading.title, f"{paper.code} · {heading.title} · seed {seed}", layout, body)


def handout_page(
    paper: WordedPaper, heading: Heading, layout: Layout, notes: Sequence[Fragment] = ()
) -> Page:
    """A practice sheet without its answers, or the seed and the command that would give them."""
    body = _sheet("practice", paper, heading, layout, seed="", command="", notes=notes)
    return _page(paper, heading.title, layout, body)


def _page(paper: WordedPaper, title: str, layout: Layout, body: Fragment) -> Page:
    footer = f"{'DRAFT · ' if layout.draft else ''}{paper.code} · {title}"
    return Page(f"{title}, {paper.code}", footer, layout, body)


def _sheet(
    name: str, paper: WordedPaper, heading: Heading, layout: Layout, **more: object
) -> Fragment:
    sentences = (sentence for problem in paper.problems for sentence in problem.conventions)
    return render(
        f"pages/{name}.html",
        paper=paper,
        heading=heading,
        layout=layout,
        conventions=list(dict.fromkeys(sentences)),
        sections={section.first: section for section in heading.sections},
        columns=partial(choice_columns, layout=layout),
        is_loose=partial(_is_loose, layout=layout),
        plan=Plan(
            [[_least_room(part) for part in problem.parts] for problem in paper.problems],
            _score_rows(paper),
        ),
        at_last_figure=_at_last_figure,
        is_block=is_block,
        to_text=to_text,
        **more,
    )


def _logo(heading: Heading) -> Fragment:
    if not heading.logo:
        return Fragment()
    logo = _picture(heading, heading.logo)
    scale = min(_LOGO_HEIGHT / logo.height, _LOGO_WIDTH / logo.width)
    return Fragment(
        [replace(logo, alt="Logo", width=logo.width * scale, height=logo.height * scale)]
    )


def _formula_sheet(heading: Heading) -> Fragment:
    if not heading.formula_sheet:
        return Fragment()
    from treedrill.document.markdown import from_markdown

    return from_markdown(heading.formula_sheet, "formula_sheet", partial(_picture, heading))


def _picture(heading: Heading, name: str) -> Picture:
    if name not in heading.pictures:
        raise InputError(f"{name}: the record's heading lacks this picture.")
    return heading.pictures[name]


def _least_room(part: WordedPart) -> float:
    return round(part.room * (_LEAST_ROUGH if part.choices else 1), 1)


def _is_loose(*parts: WordedPart, layout: Layout) -> bool:
    """Whether a page may end between the rows of any part's choices."""
    return any(is_tall_grid([choice.html for choice in part.choices], layout) for part in parts)


def _at_last_figure(stem: Fragment) -> tuple[Fragment, Fragment]:
    """The stem cut before its last figure, which stays with the prompt and the choices.

    A figure that a table follows does not: the two would move on, and leave a near-empty page.
    """
    cut = len(stem.children)
    for place, node in enumerate(stem):
        if has_figure([node]):
            cut = place
        elif isinstance(node, Table):
            cut = len(stem.children)
    return Fragment(stem.children[:cut]), Fragment(stem.children[cut:])


def _score_rows(paper: WordedPaper) -> int:
    entries = len(paper.problems) + 1
    groups = math.ceil(entries / _SCORE_ROWS)
    return math.ceil(entries / groups) if groups <= _SCORE_GROUPS else 0


def _answer_grid(paper: WordedPaper) -> list[tuple[int, list[str]]]:
    """For each row, how many boxes would fill it, and the ids of its parts."""
    parts = (part.stored for problem in paper.problems for part in problem.parts)
    short = [part for part in parts if not isinstance(part, TextPart)]
    most = _NUMBER_BOXES if any(isinstance(part, NumberPart) for part in short) else _LETTER_BOXES
    across = math.ceil(len(short) / math.ceil(len(short) / most)) if short else 1
    ids = [part.id for part in short]
    return [(across, ids[at : at + across]) for at in range(0, len(ids), across)]
