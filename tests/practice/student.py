"""A practice sheet, and someone at work on it. Keys come from its record, not from the page."""

import json
import re
import zlib
from base64 import b64decode

from treedrill.practice.sheet import make_practice


class Sheet:
    def __init__(self, folder, quiz, seed="practice tests", **options):
        make_practice(quiz, folder, seed=seed, formats=["html", "json"], **options)
        self.path = folder / "practice.html"
        record = json.loads((folder / "record.json").read_text("utf-8"))
        self.problems = record["versions"][0]["problems"]
        self.html = self.path.read_text("utf-8")
        self.data = json.loads(re.search('id="data">(.*?)</script>', self.html)[1])

    def contents(self):
        found = {}
        for batch in self.data["batches"]:
            blocks, entries = json.loads(zlib.decompress(b64decode(batch)))
            found |= {key: "".join(blocks[k] for k in ks) for key, ks in entries.items()}
        return found


class Student:
    def __init__(self, page, sheet):
        self.page, self.faults = page, []
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda message: self.faults.append(message.text))
        page.on("request", self._request)
        self.open(sheet)

    def _request(self, request):
        if request.url != self.sheet.path.as_uri() and not request.url.startswith("data:"):
            self.faults.append(request.url)

    def open(self, sheet):
        self.sheet = sheet
        self.page.goto(sheet.path.as_uri())
        self.page.locator("h2:visible").first.wait_for()

    def press(self, name, within=None):
        self.click((within or self.page).get_by_role("button", name=name).first)

    def click(self, target):
        """A test's presses come as fast as a double tap, which the page would drop."""
        target.click()
        self.page.evaluate("lastTap = null")

    def go(self, name):
        """Presses a button, and waits for the screen that it leads to."""
        self.leaving(lambda: self.press(name))

    def leaving(self, action):
        self.page.evaluate("document.querySelector('main > *').classList.add('old')")
        action()
        self.page.locator("main > .old").wait_for(state="detached")

    def turn_to(self, number):
        self.leaving(lambda: self.click(self.page.locator(".map button").nth(number - 1)))

    def part(self, index=0):
        return self.page.locator(".part").nth(index)

    def enter(self, typed, index=0):
        if self.part(index).locator(".option").count():
            for box in self.part(index).locator(".option [type=checkbox]:checked").all()[::-1]:
                box.uncheck()
            for letter in typed:
                self.part(index).locator(f"[value={letter}]").check()
        else:
            self.part(index).get_by_role("textbox").fill(typed)

    def answer(self, typed, index=0):
        self.enter(typed, index)
        self.press("Check", self.part(index))
        return self.text(self.part(index).get_by_role("status"))

    def text(self, what="main"):
        found = self.page.locator(what) if isinstance(what, str) else what
        return " ".join(found.inner_text().split())

    def count(self, selector):
        return self.page.locator(f"{selector}:visible").count()


def key(part):
    return part["answer"] if part["kind"] == "choice" else f"{part['answer']['value']:.4f}"


def mistaken(part):
    """A wrong answer with a named mistake, and the first words of its feedback."""
    if part["kind"] == "choice":
        wrong = next(choice for choice in part["choices"] if choice["mistake"])
        typed = wrong["label"]
    else:
        wrong = part["mistakes"][0]
        typed = wrong["number"]["exact"]
    return typed, re.match(r"([A-Za-z’,]{2,} ?)+", wrong["feedback"])[0].strip()
