"""What the site publishes, and a student's weeks with it, in Chromium."""

import gzip
import json
import re
import subprocess
import sys
import tomllib
import zlib
from base64 import b64decode
from datetime import datetime, timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.practice.student import Student
from tests.site.conftest import ROOT
from treedrill.bank.bundled import PROBLEM_BANK

pytestmark = pytest.mark.slow
MONDAY = datetime(2027, 3, 1, 12)


def published(site):
    """Every file's bytes, with the archives and batches opened."""
    for path in (path for path in site.rglob("*") if path.is_file()):
        content = path.read_bytes()
        if path.name.startswith("home"):
            archive = ZipFile(BytesIO(gzip.decompress(content)))
            yield from (name.encode() + archive.read(name) for name in archive.namelist())
        elif path.name.startswith(("stock", "lessons")):
            data = json.loads(content)
            yield content + zlib.decompress(
                b64decode(data["html"] if isinstance(data, dict) else data)
            )
        elif path.suffix != ".bin":
            yield content


def test_nothing_that_is_kept_for_exams_is_published(built):
    everything = b"\n".join(published(built))
    for public in ("no more leaves than the tree", "How many leaves has a stump", "**even**"):
        assert public.encode() in everything
    assert not re.search(b"SECRET|61317", everything)
    items = [
        item
        for path in (PROBLEM_BANK / "exam").rglob("*.toml")
        for items in tomllib.loads(path.read_text("utf-8")).values()
        for item in items
    ]
    words = [item.get("text") or item["question"] for item in items]
    assert len(words) > 300 and [each for each in words if each.encode() in everything] == []


def test_the_whole_site_is_under_15_mb_compressed(built):
    files = [path.read_bytes() for path in built.rglob("*") if path.is_file()]
    assert sum(min(len(each), len(gzip.compress(each, 6))) for each in files) < 15e6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "index.html"),
        (["--course", "smr"], "srm"),
        (["--course", "srm", "--course", "SRM"], "another course has the name"),
        (["--bank", "nowhere"], "must be a folder"),
    ],
)
def test_a_bad_build_says_why_and_replaces_nothing(tmp_path, options, message):
    (tmp_path / "index.html").write_text("My home page")
    command = [sys.executable, ROOT / "web/build.py", tmp_path, *options]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr
    assert (tmp_path / "index.html").read_text() == "My home page"


class Visitor(Student):
    """Any request that leaves the site is a fault."""

    def _request(self, request):
        if not request.url.startswith((self.sheet.url, "data:", "blob:")):
            self.faults.append(request.url)

    def open(self, host):
        self.sheet = host
        self.page.set_default_timeout(120_000)
        self.page.goto(host.url)
        self.page.locator("html[data-engine=ready]").wait_for()

    def solve(self):
        """The key is read from the page; other tests hold it to the record's."""
        self.answer(json.loads(self.part().get_attribute("data-rule"))["answer"])


@pytest.fixture
def arrive(browser, host):
    visitors = []

    def arrive():
        context = browser.new_context(viewport={"width": 360, "height": 740})
        context.clock.set_fixed_time(MONDAY)
        visitors.append(Visitor(context.new_page(), host))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


def test_a_missed_skill_returns_over_days_and_on_another_device(arrive, tmp_path):
    student = arrive()

    def coming():
        student.go("Progress")
        return student.text(".coming .tally") if student.count(".coming li") else None

    student.go("Choosing a split")
    missed, question = student.text("h2 [data-text=title]"), student.text(".part legend")
    student.press("Show the solution")
    for _ in range(2):
        student.go("Next")
        assert "is back" not in student.text()
        student.solve()
    student.go("Next")
    assert "is back" in student.text() and missed in student.text("h2")
    student.solve()
    student.go("Another like this")
    student.solve()
    assert coming() == "tomorrow"
    for day, then in ((1, "in 3 days"), (4, "in 7 days"), (11, None)):
        student.page.clock.set_fixed_time(MONDAY + timedelta(day - 1))
        student.go("Topics")
        assert "Nothing is due" in student.text()
        student.page.clock.set_fixed_time(MONDAY + timedelta(day))
        student.go("Topics")
        student.go("Review now")
        assert missed in student.text("h2")
        student.solve()
        assert coming() == then
    student.page.locator(".mastered summary").first.click()
    assert f"{missed} 100%" in student.text(".mastered >> nth=0")
    assert "8 finished 88% right at the first try" in student.text()
    with student.page.expect_download() as saving:
        student.press("Save to a file")
    saving.value.save_as(file := tmp_path / "progress.json")

    other = arrive()
    other.go("Leakage")
    other.solve()
    other.go("Progress")
    for wrong in (b"{oops", b'{"format": 1, "attempts": {}, "past": [], "cards": [{"id": 3}]}'):
        (tmp_path / "wrong.json").write_bytes(wrong)
        other.page.set_input_files("[type=file]", tmp_path / "wrong.json")
        other.page.get_by_text("Nothing was changed").wait_for()
    for _ in range(2):
        other.leaving(lambda: other.page.set_input_files("[type=file]", file))
        assert "Loaded 8 problems" in other.text() and "9 finished" in other.text()
    other.go("Practice")
    other.turn_to(2)
    assert other.text(".part legend") == question and "The answer is" in other.text()


def test_problems_never_run_out_and_a_table_is_solved(arrive):
    student, seen = arrive(), set()
    student.go("Unit 3")
    assert student.answer("AC") == "Right." and "even" in student.text("legend")
    student.go("Topics")
    student.page.get_by_label("Level").select_option("hard")
    student.page.get_by_label("Answers").select_option("free")
    student.go("Choosing a split")
    for _ in range(12):
        seen.add(student.text(".card"))
        assert student.page.evaluate("cards.get(at.id).difficulty") == "hard"
        assert student.count("input:not([type])") > 0
        student.go("Another like this")
    assert len(seen) == 12

    student.go("Topics")
    student.go("Solve a table")
    # The first lesson's example, as a spreadsheet copies it.
    student.page.get_by_role("textbox", name="Table").fill("x\ty\n1\t0\n4\t4\n9\t8\n16\t8\n")
    student.page.get_by_label("Response").fill("cost")
    student.press("Grow the tree")
    assert "cost" in student.text("[role=alert]:visible")
    student.page.get_by_label("Response").fill("")
    student.press("Grow the tree")
    assert "6.5" in student.text(".paper:visible") and student.count(".paper svg") > 0
    student.page.get_by_role("textbox", name="Table").fill(
        "sky,count,play\nsun,3,yes\nrain,5,no\nsun,2,no\n"
    )
    student.press("Grow the tree")
    student.press("It counts each row")
    assert "10 " in student.text(".paper:visible")
    assert student.page.evaluate("document.documentElement.scrollWidth") == 360
    student.page.goto(f"{student.sheet.url}#quiz=final&seed=1")
    assert "final" in student.text(".controls .notice:visible")
