"""Writes a practice sheet."""

import secrets
import shlex
from collections.abc import Sequence
from pathlib import Path

import msgspec

from treedrill.deal import Deal
from treedrill.documents import document
from treedrill.drawing.paper import draw_paper
from treedrill.errors import InputError, unknown
from treedrill.pages import practice_page
from treedrill.publishing.folder import RECORD
from treedrill.quiz import Quiz
from treedrill.record import Heading, Layout, Record, record_bytes
from treedrill.saving import fresh_folder, move_in, save, unfinished

FORMATS = ("pdf", "html", "json")


def make_practice(
    quiz: Quiz,
    out: Path | str | None = None,
    *,
    seed: str | None = None,
    formats: Sequence[str] = ("pdf", "html"),
    engine: str = "weasyprint",
    large_print: bool = False,
    arguments: Sequence[str] = (),
) -> list[Path]:
    """`arguments` are those of the command that gives this quiz, for the sheet to print."""
    for name in formats:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    if seed is None:
        seed = str(100_000 + secrets.randbelow(900_000))
    command = shlex.join(["treedrill", "practice", *arguments, "--seed", seed])
    heading = Heading(quiz.title, quiz.course, quiz.instructions)
    layout = Layout(quiz.paper, large_print, quiz.answer_grid)
    paper = draw_paper(Deal(quiz, seed, 1, practice=True))
    folder = Path(out) if out else fresh_folder("practice")
    with unfinished(folder) as aside:
        if "json" in formats:
            settings = msgspec.to_builtins(quiz)
            record = Record(
                seed=seed, heading=heading, layout=layout, quiz=settings, versions=[paper.stored]
            )
            content = record_bytes(record)
            if (folder / RECORD).exists() and (folder / RECORD).read_bytes() != content:
                raise InputError(
                    f"{folder / RECORD}: this holds another record. Choose another folder with --out."
                )
            save(aside / RECORD, content)
        if suffixes := [suffix for suffix in formats if suffix != "json"]:
            page = practice_page(paper.worded(), heading, layout, seed, command)
            for suffix in suffixes:
                save(aside / f"practice.{suffix}", document(page, suffix, engine))
        return move_in(aside, folder)
