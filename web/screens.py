"""The site's page, scripts and styles, and the problems and lessons that need no engine."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import cycle, islice
from typing import Any

import msgspec
from markupsafe import Markup

from assets import Assets
from courses import Course, Wish
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.pages.fonts import FACES
from treedrill.practice.engine import Engine, Published
from treedrill.practice.lessons import lessons
from treedrill.practice.packing import Packable, packed
from treedrill.practice.scripts import joined
from treedrill.practice.spares import Stock, marks
from treedrill.record import Layout
from treedrill.wording.environment import environment, source

# The problems of a course's mix that are drawn ahead.
STOCKED_MIX = 12
LEAST_STOCK = 3
_ON_SCREEN = {"math", "em", "pre"}
_STYLES = (
    "styles/page.css",
    "styles/browser.css",
    "styles/custom.css",
    "practice/practice.css",
    "site/site.css",
)


def catalog(
    courses: Sequence[Course], quizzes: dict[str, Published], assets: Assets
) -> dict[str, Any]:
    """What the page knows from the start. Each course names the files of its stock and lessons."""
    engine, described = Engine(quizzes), []
    titles: dict[str, str] = {}
    for course in courses:
        # The topic "" is the course's mix.
        tracks = {"": course.mix[:STOCKED_MIX], **course.skills}
        tracks = {topic: _enough(wishes) for topic, wishes in tracks.items()}
        stock = {
            topic: assets.add("stock.json", _stock(engine, f"{course.name}/{topic}", wishes))
            for topic, wishes in tracks.items()
        }
        deal = Deal(quizzes[course.name].quiz, "lessons", 1, practice=True)
        taught = lessons(Stock(deal, marks(draw_paper(deal))))
        titles |= {lesson.topic: lesson.title for lesson in taught}
        pages = packed({lesson.topic: Packable(Layout()).write(lesson.html) for lesson in taught})
        files = {"stock": stock, "lessons": assets.add("lessons.json", msgspec.json.encode(pages))}
        described.append(msgspec.to_builtins(course) | files)
    sheets = {name: each.quiz.title for name, each in quizzes.items() if "/" not in name}
    return {"courses": described, "lessons": titles, "quizzes": sheets}


def _enough(wishes: Sequence[Wish]) -> list[Wish]:
    return list(islice(cycle(wishes), max(len(wishes), LEAST_STOCK)))


def _stock(engine: Engine, name: str, wishes: Sequence[Wish]) -> bytes:
    cards: list[dict[str, Any]] = []
    for place, wish in enumerate(wishes):
        entry = msgspec.to_builtins(wish.entry)
        avoid = [mark for card in cards for mark in card["marks"]]
        asked = {"quiz": wish.quiz, "entry": entry, "seed": f"{name} {place}", "avoid": avoid}
        cards.append(engine.problem(**asked)["cards"][0] | {"recipe": {"job": "problem", **asked}})
    html = packed({card["id"]: card.pop("html") for card in cards})
    return msgspec.json.encode({"cards": cards, "html": html})


def add_screens(title: str, contents: dict[str, Any], assets: Assets) -> None:
    """Call this last: the script that keeps the site offline lists every file."""
    fonts = "".join(
        face.rule(assets.add(f"{face.name}.woff2", face.path("woff2").read_bytes()))
        for face in FACES
        if face.is_used(_ON_SCREEN)
    )
    # A first problem does not wait for them.
    fonts = fonts.replace("src:", "font-display: swap; src:")
    css = fonts + "".join(map(source, _STYLES))
    contents["worker"] = assets.add("worker.js", joined("site/worker.js"))
    page = (
        environment()
        .get_template("site/index.html")
        .render(
            title=title,
            css=Markup(css),
            data=Markup(msgspec.json.encode(contents).decode().replace("<", "\\u003c")),
            script=assets.add("site.js", joined("site/site.js")),
            icon=assets.add("icon.svg", source("site/icon.svg")),
            licenses=contents["engine"]["licenses"],
        )
    )
    # The page names every file, by way of its data and styles, and so stands for the release.
    release = sha256(page.encode()).hexdigest()[:12]
    listed = msgspec.json.encode({"name": release, "files": sorted(assets.files)}).decode()
    assets.files["offline.js"] = f"const RELEASE = {listed};\n{source('site/offline.js')}".encode()
    assets.files["index.html"] = f"{page}\n<!-- release {release} -->\n".encode()
