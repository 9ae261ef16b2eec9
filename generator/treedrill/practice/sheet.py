"""Writes a practice sheet."""

import secrets
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from pathlib import Path

import msgspec

from treedrill.bank.search import named_banks
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import Paper, draw_paper
from treedrill.document import Fragment
from treedrill.errors import InputError, unknown
from treedrill.files.folder import writing
from treedrill.files.saving import save
from treedrill.pages import handout_page, practice_page, solutions_page
from treedrill.practice.lessons import Lesson, avoiding, lessons
from treedrill.practice.page import Interactive, Spares, packed_spares
from treedrill.practice.spares import Pile, Stock, draw_spares, marks, pool_size, spare_piles
from treedrill.quizzes.quiz import Quiz, sections, slots
from treedrill.record import RECORD, Heading, Layout, Record, record_bytes
from treedrill.wording.kept import keep
from treedrill.workers import head_start, run_all
from treedrill.writers import document

# Release 0.1 kept no list of its files, but its page prints the command that made it.
_BY_US = b"treedrill practice"
# So few are drawn in less time than another process may take to start.
_QUICK_SPARES = 24
FORMATS = ("pdf", "html", "json")


def make_practice(
    quiz: Quiz,
    out: Path | str | None = None,
    *,
    seed: str | None = None,
    formats: Sequence[str] = ("pdf", "html"),
    engine: str = "auto",
    large_print: bool = False,
    pool: int | None = None,
    notes: bool = False,
    handout: bool = False,
    arguments: Sequence[str] = (),
    jobs: int = 1,
    tell: Callable[[str], object] = print,
) -> list[Path]:
    """`arguments` are those of the command that gives this quiz, for the sheet to print.

    `pool` is the number of spares for each problem. `notes` puts the lessons in front.
    A `handout` has the problems alone, and their solutions go in files of their own.
    """
    for name in formats:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    if quiz.questions:
        from treedrill.quizzes.practicing import for_practice

        quiz = for_practice(quiz, tell)
    spares = pool_size(pool, len(slots(quiz)))
    if seed is None:
        seed = str(100_000 + secrets.randbelow(900_000))
    words = ["treedrill", "practice", *arguments]
    words += [] if pool is None else ["--pool", str(pool)]
    words += [flag for flag, on in (("--notes", notes), ("--large-print", large_print)) if on]
    command = shlex.join([*words, "--seed", seed])
    heading = Heading(quiz.title, quiz.course, quiz.instructions, sections=sections(quiz))
    layout = Layout(quiz.paper, large_print, quiz.answer_grid)
    if any(entry.givens for entry in quiz.problem):
        tell("A practice sheet shows its answers, so it has other numbers than the quiz's givens.")
    data = None
    if quiz.data:
        from treedrill.dealing.own_data import own_data

        data = own_data(quiz, tell)
    deal = Deal(quiz, seed, 1, data=data, practice=True)
    teaches = notes or ("html" in formats and not handout)
    early = head_start(partial(lessons, Stock(deal, frozenset())), jobs) if teaches else list
    paper = draw_paper(deal)
    with writing(out, "practice", tell) as folder:
        aside = folder.aside
        folder.claim(quiz.title, "a practice sheet with another title")
        if (old := folder.path / "practice.html").is_file() and _BY_US in old.read_bytes():
            folder.inherit(["practice.html", "practice.pdf"])
        # Files in other formats stay only if they show these very problems.
        outdated = folder.earlier if folder.memo != paper.stored.code else []
        folder.memo = paper.stored.code
        if "json" in formats:
            settings = msgspec.to_builtins(quiz)
            kept, held = keep(paper.stored, paper.worded())
            record = Record(
                seed=seed, heading=heading, layout=layout, quiz=settings, versions=[kept], held=held
            )
            content = record_bytes(record)
            if (folder.path / RECORD).exists() and (folder.path / RECORD).read_bytes() != content:
                raise InputError(
                    f"{folder.path / RECORD}: this holds another record. "
                    "Choose another folder with --out."
                )
            save(aside / RECORD, content)
        stock = Stock(deal, marks(paper))
        if handout:
            worded = paper.worded()
            front = _front(avoiding(early(), stock), paper) if notes else []
            pages = {
                "handout": handout_page(worded, heading, layout, front),
                "solutions": solutions_page(worded, heading, layout),
            }
            for (name, one), suffix in product(
                pages.items(), sorted({"pdf", "html"} & set(formats))
            ):
                save(aside / f"{name}.{suffix}", document(one, suffix, engine))
            tell(f"To make this handout again: {command} --handout")
        elif {"pdf", "html"} & set(formats):
            started: list[Interactive] = []

            def set_sheet() -> None:
                worded = paper.worded()
                taught = avoiding(early(), stock)
                front = _front(taught, paper) if notes else []
                sheet = practice_page(worded, heading, layout, seed, command, front)
                if "pdf" in formats:
                    save(aside / "practice.pdf", document(sheet, "pdf", engine))
                if "html" in formats:
                    started.append(Interactive(sheet, paper, worded, taught))

            piles = spare_piles(deal, paper, spares if "html" in formats else 0)
            work = partial(_pile, deal, stock.used, layout)
            shared = sum(map(len, piles)) > _QUICK_SPARES
            drawn = run_all(work, piles, jobs if shared else 1, "", meanwhile=set_sheet)
            for page in started:
                html = page.html(heading, drawn, command, _settings(quiz))
                save(aside / "practice.html", html)
        return folder.finish([name for name in outdated if name != RECORD])


def _pile(deal: Deal, used: frozenset[str], layout: Layout, pile: Pile) -> Spares:
    return packed_spares(draw_spares(Stock(deal, used), pile), layout)


def _front(taught: Sequence[Lesson], paper: Paper) -> list[Fragment]:
    """The lessons on the paper's topics, or all of them if none of those has a lesson."""
    topics = {problem.topic for problem in paper.stored.problems}
    wanted = [lesson for lesson in taught if lesson.topic in topics]
    return [lesson.html for lesson in wanted or taught]


def _settings(quiz: Quiz) -> str:
    """The options that give another sheet this one's conventions and banks."""
    changed = ",".join(f"{k}={v}" for k, v in msgspec.to_builtins(quiz.conventions).items())
    banks = [word for bank in named_banks() for word in ("--bank", bank.name)]
    return shlex.join(["--conventions", changed, *banks] if changed else banks)
