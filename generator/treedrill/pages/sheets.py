"""A paper, its solutions, and a practice sheet."""

from collections.abc import Sequence
from functools import partial

from markupsafe import escape

from treedrill.document import Fragment, parse, to_text
from treedrill.document.nodes import has_figure, is_block
from treedrill.pages.fitting import choice_columns
from treedrill.pages.page import Page
from treedrill.pages.room import plan
from treedrill.record import Heading, Layout, NumberPart, TextPart
from treedrill.wording.environment import render
from treedrill.wording.worded import WordedPaper


def paper_page(paper: WordedPaper, heading: Heading, layout: Layout) -> Page:
    """What a student is handed: nothing in it gives away an answer, a method or the seed."""
    body = _sheet("paper", paper, heading, layout)
    return Page(f"{heading.title}, {paper.code}", f"{paper.code} · {heading.title}", layout, body)


def solutions_page(paper: WordedPaper, heading: Heading, layout: Layout) -> Page:
    title = f"{heading.title}: solutions"
    body = _sheet("solutions", paper, heading, layout)
    return Page(f"{title}, {paper.code}", f"{paper.code} · {title}", layout, body)


def practice_page(
    paper: WordedPaper,
    heading: Heading,
    layout: Layout,
    seed: str,
    command: str,
    notes: Sequence[Fragment] = (),
) -> Page:
    """The lessons in `notes`, then the problems, then their solutions on later pages."""
    body = _sheet("practice", paper, heading, layout, seed=seed, command=command, notes=notes)
    return Page(heading.title, f"{paper.code} · {heading.title} · seed {seed}", layout, body)


def _sheet(
    name: str, paper: WordedPaper, heading: Heading, layout: Layout, **more: object
) -> Fragment:
    sentences = (sentence for problem in paper.problems for sentence in problem.conventions)
    conventions = list(dict.fromkeys(sentences))
    preamble = [
        *map(parse, escape(heading.instructions).split("\n\n")),
        parse(" ".join(map(str, conventions))),
    ]
    grid = _answer_grid(paper) if layout.answer_grid and name == "paper" else []
    return render(
        f"pages/{name}.html",
        paper=paper,
        heading=heading,
        layout=layout,
        conventions=conventions,
        grid=grid,
        plan=plan(paper.problems, preamble, len(grid), layout) if name != "solutions" else None,
        columns=partial(choice_columns, layout=layout),
        has_figure=lambda choices: any(map(has_figure, choices)),
        is_block=is_block,
        to_text=to_text,
        **more,
    )


def _answer_grid(paper: WordedPaper) -> list[tuple[int, list[str]]]:
    """For each row, how many boxes would fill it, and the ids of its parts."""
    parts = (part.stored for problem in paper.problems for part in problem.parts)
    short = [part for part in parts if not isinstance(part, TextPart)]
    across = 5 if any(isinstance(part, NumberPart) for part in short) else 10
    ids = [part.id for part in short]
    return [(across, ids[at : at + across]) for at in range(0, len(ids), across)]
