"""The single file and the site, in three browsers."""

import json
import re
import shutil
from base64 import b64decode
from io import BytesIO

import pytest
from pypdf import PdfReader
from selenium.webdriver import Keys

from tests.practice.student import Sheet, key, mistaken
from tests.site.browsers import NAMES, driven
from tests.site.conftest import ROOT, Host
from treedrill.bank.catalogue import type_files
from treedrill.bank.search import use_banks
from treedrill.quizzes.quiz import load_quiz, quiz_from

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=NAMES)
def reader(request):
    with driven(request.param) as reader:
        yield reader


def inspect(reader, axe):
    if not reader.run("return 'axe' in window"):
        reader.driver.execute_script(axe)
    report = reader.run("return axe.run({ resultTypes: ['violations'], preload: false })")
    serious = [v for v in report["violations"] if v["impact"] in ("serious", "critical")]
    assert [(v["id"], node["html"]) for v in serious for node in v["nodes"]] == []


def choose(reader, letter):
    reader.click(reader.find(f".option [value={letter}]"))
    reader.press("Check")


def move_the_threshold(reader):
    slider = reader.find("[type=range]")
    slider.send_keys(Keys.HOME)
    first = reader.text(".reading")
    slider.send_keys(Keys.ARROW_RIGHT)
    left = [
        int(re.search(r"sends (\d+) left", text)[1]) for text in (first, reader.text(".reading"))
    ]
    assert left[0] < left[1]


def printed(reader):
    """WebKit's driver cannot print, so there the page is read under its styles for print."""
    if reader.name != "webkit":
        pages = PdfReader(BytesIO(b64decode(reader.driver.print_page()))).pages
        return " ".join(" ".join(page.extract_text() for page in pages).split())
    reader.run("""dispatchEvent(new Event("beforeprint"));
      for (const { media } of document.styleSheets[0].cssRules) {
        if (media?.mediaText) media.mediaText = media.mediaText === "print" ? "all" : "not all";
      }""")
    return reader.text("body")


def exam_across_a_reload(reader, axe, tab):
    reader.go(tab)
    questions = reader.find("[name=questions]")
    questions.clear()
    questions.send_keys("2")
    reader.go("Start the exam")
    question = reader.text(".card")
    reader.click(reader.find(".option [value=B]"))
    reader.reload()
    assert reader.text(".card") == question and reader.find(".option [value=B]").is_selected()
    assert re.fullmatch(r"\d+:\d\d", reader.text("[role=timer]"))
    inspect(reader, axe)
    reader.press("Hand in")
    reader.sees("You have not finished question 2")
    reader.go("Yes, hand in")
    score = reader.text(".results li")
    reader.go("1. ")
    right = reader.find(".option.right input").get_attribute("value") == "B"
    assert score.endswith("2 / 2" if right else "0 / 2")


def test_the_single_file(reader, small, axe):
    reader.driver.get(small.path.as_uri())
    (choice,), (number, *_) = (problem["parts"] for problem in small.problems[:2])
    wrong, feedback = mistaken(choice)
    choose(reader, wrong)
    reader.sees(feedback)
    choose(reader, key(choice))
    reader.sees("Right.")
    reader.go("Next")
    reader.find("[name=answer]").send_keys(key(number), Keys.ENTER)
    reader.sees("Right.")
    reader.press("Show the solution")
    move_the_threshold(reader)
    inspect(reader, axe)
    exam_across_a_reload(reader, axe, "Mock exam")
    text = printed(reader)
    assert text.index("Problem 5") < text.index("Solutions") and "Mock exam" not in text


@pytest.fixture(scope="module")
def commanded(bank, tmp_path_factory):
    """What `treedrill practice` makes: a sheet of srm, and each type's entry and card."""
    use_banks([bank])
    srm, cards = Sheet(tmp_path_factory.mktemp("srm"), load_quiz("srm"), "7", pool=0), []
    for style, difficulty in (("choice", "medium"), ("free", "hard")):
        entries = [
            {"type": name, "style": style, "difficulty": difficulty} for name in type_files()
        ]
        sheet = Sheet(tmp_path_factory.mktemp(style), quiz_from({"problem": entries}), "7", pool=0)
        contents = sheet.contents()
        cards += [
            (entry, card["id"], contents[card["id"]])
            for entry, card in zip(entries, sheet.data["cards"], strict=True)
        ]
    use_banks([])
    return srm, cards


def test_the_site(reader, host, axe, commanded):
    srm, cards = commanded
    reader.driver.get(host.url)
    reader.sees("Start a course")
    inspect(reader, axe)
    reader.go("Exam SRM")
    reader.engine_is("ready")

    script = """return Promise.all(arguments[0].map(async (entry) => {
      const reply = await ask({ job: "problem", quiz: "all", entry, seed: "7" });
      return reply.cards ? [reply.cards[0].id, reply.cards[0].html] : reply.error;
    }))"""
    drawn = reader.run(script, [entry for entry, *_ in cards])
    assert len(drawn) > 64
    assert [(a[0], b[:200]) for a, b in zip(cards, drawn, strict=True) if list(a[1:]) != b] == []

    reader.run("location.hash = 'quiz=srm&seed=7'")
    reader.find(".paper .question")
    html = reader.run("return (await ask({ job: 'sheet', quiz: 'srm', seed: '7' })).html")
    # The tests' sheet was made with no arguments to print.
    assert html.replace("practice srm", "practice --pool 0") in srm.html
    inspect(reader, axe)
    reader.go("Work it on screen")
    (part,) = srm.problems[0]["parts"]
    choose(reader, key(part))
    reader.sees("Right.")
    reader.go("Progress")
    reader.sees("1 finished")
    reader.click(reader.find(".mastered summary"))
    inspect(reader, axe)
    reader.go("The best split by squared error")
    reader.press("Show the solution")
    move_the_threshold(reader)
    inspect(reader, axe)

    reader.sees("works offline", "footer")
    host.stop()
    exam_across_a_reload(reader, axe, "Exam")
    reader.engine_is("ready")
    reader.run("location.hash = 'quiz=ml-midterm&seed=8&count=3'")
    reader.find(".paper .question")
    text = printed(reader)
    assert text.index("Problem 3") < text.index("Solutions")
    assert "Problem 4" not in text and "Another sheet" not in text


@pytest.fixture(scope="module")
def next_release(built, tmp_path_factory):
    """The site under another title, and with a file that the first release lacks."""
    out = tmp_path_factory.mktemp("next") / "site"
    shutil.copytree(built, out)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "web")
        from assets import Assets
        from screens import add_screens
    assets = Assets()
    assets.files = {f"files/{path.name}": path.read_bytes() for path in built.glob("files/*")}
    contents = json.loads(
        re.search('id="data">(.*?)</script>', (out / "index.html").read_text("utf-8"))[1]
    )
    for course in contents["courses"]:
        course["lessons"] = assets.add("lessons.json", assets.files[course["lessons"]] + b"\n")
    add_screens("Second release", contents, assets)
    for name, content in assets.files.items():
        (out / name).write_bytes(content)
    return out


def test_an_engine_that_fails_and_then_a_new_release(reader, built, next_release):
    host = Host(built)
    host.broken = "libraries"
    try:
        reader.driver.get(f"{host.url}#course=srm&topic=pruning")
        reader.engine_is("failed")
        reader.sees("could not be loaded", "#engine")
        reader.press("Close")
        first = reader.text(".card")
        reader.press("Show the solution")
        reader.go("Next")
        second = reader.text(".card")
        assert second != first
        reader.press("Another like this")
        reader.sees("could not be loaded", "#engine")
        host.broken = None
        reader.press("Try again")
        reader.engine_is("ready")
        reader.sees("works offline", "footer")

        host.folder = next_release
        reader.reload()
        reader.sees("Second release", "h1")
        assert reader.text(".card") == second
        kept = """const pages = (await caches.keys()).map((cacheName) =>
          caches.match("index.html", { cacheName }));
          const { installing, waiting } = await navigator.serviceWorker.getRegistration();
          return !installing && !waiting && (await Promise.all(pages)).filter(Boolean).length"""
        reader.until(lambda: reader.run(kept) == 2)
    finally:
        host.stop()
    reader.reload()
    reader.sees("Second release", "h1")
    reader.go("Lesson: ")
    reader.sees("Worked example")
    reader.go("Progress")
    reader.sees("1 finished")
    reader.driver.get("about:blank")
