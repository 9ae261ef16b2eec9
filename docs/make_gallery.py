"""Makes gallery.md, its pictures and the README's page.png: `python docs/make_gallery.py [DIR]`."""

import io
import random
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

import typst
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

import treedrill
from treedrill.bank.bundled import TEMPLATES
from treedrill.bank.catalogue import describe, type_files
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.document import Element, Fragment
from treedrill.document.nodes import descendants
from treedrill.files.saving import csv_bytes, save
from treedrill.pages import Page, paper_page, solutions_page
from treedrill.pdf.typst_engine import STYLES, typst_code
from treedrill.quizzes.quiz import quiz_from
from treedrill.record import ChoicePart, Heading, Layout
from treedrill.wording.worded import WordedPaper

SEED = "gallery"
HEADING = Heading("Quiz 2: splits and scales", "Statistical learning")
FRONT = {"type": "rescaled-split", "case": "sqrt", "difficulty": "easy", "style": "free"}
TOPICS = ("splitting", "transforms", "validation", "leakage", "pruning", "bagging", "forests")
PHONE, PHONE_HEIGHT, DESK, DESK_HEIGHT = 380, 800, 760, 1000
GAP = 12
CLASS = 40
PIXELS_PER_INCH = 110
GREYS = 16
ONE_STRIP = "set page(width: 182mm, height: auto, margin: 8mm, footer: none);"
OPENING = f"""\
# Gallery

One easy five-choice problem of each type, with its worked solution. Every type also has medium and
hard problems, and all but the last two have a free-response form. For more of one, run
`treedrill practice --type ID`, or `--type ID:CASE`.

`python docs/make_gallery.py` makes this page, from the seed `{SEED}`.
"""


def drawn(entry: dict[str, str]) -> WordedPaper:
    """As for practice, so that the gallery shows no written item that an exam may draw."""
    return draw_paper(Deal(quiz_from({"problem": [entry]}), SEED, 1, practice=True)).worded()


def pictures(page: Page, setting: str = "") -> list[Image.Image]:
    """The page as Typst sets it, a picture for each sheet."""
    source = typst_code(page, setting)
    fonts = typst.Fonts(False, include_embedded_fonts=False, font_paths=[str(TEMPLATES / "fonts")])
    compiler = typst.Compiler(root=STYLES, font_paths=fonts)
    made = compiler.compile(source.encode(), format="png", ppi=PIXELS_PER_INCH)
    assert made
    sheets = made if isinstance(made, list) else [made]
    return [Image.open(io.BytesIO(sheet)).convert("L") for sheet in sheets]


def png(picture: Image.Image) -> bytes:
    """Four bits a pixel keep the whole gallery small."""
    few = picture.point(lambda grey: round(grey * (GREYS - 1) / 255))
    few.putpalette([255 * level // (GREYS - 1) for level in range(GREYS) for _ in "RGB"])
    file = io.BytesIO()
    few.save(file, "PNG", optimize=True, bits=4)
    return file.getvalue()


def element(page: Page, kind: str) -> list[Element]:
    found = (node for node in descendants(page.tree) if isinstance(node, Element))
    return [one for one in found if one.classes == [kind]][:1]


def problem_and_solution(type_id: str) -> Image.Image:
    """The question with no room to work, then its solution with no second copy of the stem."""
    paper = drawn({"type": type_id, "difficulty": "easy"})
    page, solutions = paper_page(paper, HEADING, Layout()), solutions_page(paper, HEADING, Layout())
    (question,), (solution,) = element(page, "question"), element(solutions, "solution")
    rooms, (answer,) = element(page, "room"), element(solutions, "answer")
    asking = [node for node in question.children if node not in rooms]
    working = solution.children[solution.children.index(answer) :]
    asked = Element(question.tag, asking, question.attributes)
    worked = Element(solution.tag, working, solution.attributes)
    body = Fragment([*element(page, "note"), asked, worked])
    (strip,) = pictures(replace(page, body=body), ONE_STRIP)
    return strip


def front_page() -> Image.Image:
    """A paper, the practice page on a phone, and a class report, side by side."""
    paper = pictures(paper_page(drawn(FRONT), HEADING, Layout()))[0]
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=which("chromium"))
        shown = [paper]
        for file, width in ((practice_file(Path(name)), PHONE), (report_file(Path(name)), DESK)):
            height = PHONE_HEIGHT if width == PHONE else DESK_HEIGHT
            page = browser.new_page(
                viewport={"width": width, "height": height},
                device_scale_factor=paper.height / height,
            )
            page.goto(file.as_uri(), wait_until="networkidle")
            shown.append(Image.open(io.BytesIO(page.screenshot())).convert("L"))
    framed = [ImageOps.expand(picture, 1, fill=136) for picture in shown]
    *lefts, end = accumulate((picture.width + GAP for picture in framed), initial=0)
    spread = Image.new("L", (end - GAP, framed[0].height), 255)
    for picture, left in zip(framed, lefts, strict=True):
        spread.paste(picture, (left, 0))
    return spread


def practice_file(folder: Path) -> Path:
    quiz = quiz_from({"problem": [{"type": "read-tree", "difficulty": "easy", "count": 5}]})
    treedrill.make_practice(quiz, folder / "practice", seed=SEED, formats=["html"])
    return folder / "practice/practice.html"


def report_file(folder: Path) -> Path:
    """The report on a made-up class, in which each student has some chance of knowing an answer."""
    entries = [{"type": name} for name in ("sse-split", "node-impurity", "read-tree", "cv-size")]
    quiz = quiz_from({"title": HEADING.title, "course": HEADING.course, "problem": entries * 2})
    treedrill.make_quiz(quiz, folder / "q", seed=SEED, versions=CLASS, formats=["json"])
    record, rng = treedrill.read_record(folder / "q"), random.Random(SEED)
    rows: list[list[object]] = [["student", "code", *range(1, 2 * len(entries) + 1)]]
    for paper in record.versions:
        knows = rng.uniform(0.2, 1)
        parts = (problem.parts[0] for problem in paper.problems)
        keys = (part.answer for part in parts if isinstance(part, ChoicePart))
        answers = (key if rng.random() < knows else rng.choice("ABCDE") for key in keys)
        rows.append([f"Student {paper.version}", paper.code, *answers])
    grades = treedrill.grade(record, save(folder / "responses.csv", csv_bytes(rows)))
    treedrill.write_grades(grades, folder / "marks")
    return folder / "marks/report.html"


def by_topic() -> list[tuple[str, list[str]]]:
    """The types in the order of a course, with those that span all topics last."""

    def place(type_id: str) -> tuple[bool, int, str]:
        kind = describe(type_id)
        return kind.starts_from == "bank", [*TOPICS, kind.topic].index(kind.topic), kind.topic

    groups = groupby(sorted(type_files(), key=place), key=lambda type_id: describe(type_id).topic)
    return [(topic, list(type_ids)) for topic, type_ids in groups]


def markdown() -> Iterator[str]:
    yield OPENING
    yield "| Topic | Types |\n|---|---|"
    for topic, type_ids in by_topic():
        yield f"| `{topic}` | {', '.join(f'[{id}](#{id})' for id in type_ids)} |"
    for type_id in (type_id for _, type_ids in by_topic() for type_id in type_ids):
        kind = describe(type_id)
        cases = ", ".join(f"`{case}`" for case in kind.cases)
        yield f"\n## {type_id}\n\n{kind.title}. Cases: {cases}.\n"
        yield f"![{kind.title}: a problem and its solution](gallery/{type_id}.png)"


def main(folder: Path) -> None:
    save(folder / "gallery.md", "\n".join(markdown()) + "\n")
    save(folder / "page.png", png(front_page()))
    for type_id in type_files():
        save(folder / "gallery" / f"{type_id}.png", png(problem_and_solution(type_id)))
    print(f"Wrote gallery.md, page.png and {len(type_files())} pictures in {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
