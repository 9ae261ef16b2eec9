"""The review page in a real browser, and the whole way from a roster to the gradebook."""

import json
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks import scan_devices
from benchmarks import scan_sheets as simulated
from tests.scanning.pile import PEN, STUDENTS, printed, rows, saved, sheet


@contextmanager
def reviewing(browser, folder):
    """The page, whose work is then saved by keyboard in place of the responses."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(Path(folder, "review.html").resolve().as_uri())
        yield page
        with page.expect_download() as download:
            page.keyboard.press("Control+s")
        download.value.save_as(Path(folder, download.value.suggested_filename))
        assert not faults


def test_doubts_are_settled_by_keyboard_and_outlast_a_reload(run, browser, tmp_path):
    name = '=Ana "</script><b>", Muñoz'
    folder = printed(tmp_path / "quiz", students=[replace(STUDENTS[0], name=name)])
    page = sheet(folder, 0, {"3": "A", "5": "1+0.5", "6": "3", "8": "-4"})
    for part, answer in {"1": "C", "2": "A", "4": "AB", "7": "1/3"}.items():
        page.spoil(part, answer, "half-erased", PEN)
    assert "Settle 5 doubts" in run("scan", folder, saved("a.tif", page))
    with reviewing(browser, folder) as review:
        assert review.locator("h2").first.inner_text() == f"{name} (1-K3QF), question 1"
        assert review.evaluate("[...document.images].filter((one) => one.naturalWidth).length") == 5
        review.keyboard.type("b")
        review.keyboard.press("ArrowUp")
        review.keyboard.type("c-b a\n2\n")
        assert "not what this question takes" in review.locator(".doubt").nth(3).inner_text()
        review.reload()
        assert review.locator("#progress").inner_text() == "3 of 5 settled, not saved"
        review.keyboard.press("ArrowDown")
        review.keyboard.type("1/3\n")
    settled = rows(folder / "responses.csv")
    assert [settled[0][column] for column in ("student", *"12345678")] == [
        *(f"'{name}", "C", "", "A", "AB", "??", "3", "'1/3", "'-4")
    ]
    assert "Settle 1 doubt " in run("scan", folder, "a.tif")
    assert rows(folder / "responses.csv") == settled


def test_one_key_settles_the_blanks_of_a_black_and_white_scan(run, browser, named):
    def cells():
        return [rows("read/responses.csv")[0][part] for part in "123478"]

    page = sheet(named, 0, {"7": "12", "8": "3"})
    page.spoil("1", "C", "doubled", PEN)
    page.answer("4", "B", simulated.Hand(darkness=0.3))
    cut = saved("a.tif", np.where(page.picture > 128, 255, 0).astype(np.uint8))
    assert "settles the 3 that look blank" in run("scan", named, cut, "--out", "read")
    with reviewing(browser, "read") as review:
        review.keyboard.type("c\n")
        assert review.locator("#progress").inner_text() == "4 of 4 settled, not saved"
        review.get_by_role("button", name="Undo").click()
        review.keyboard.press("ArrowDown")
        review.keyboard.type("a")
        review.get_by_role("button", name="Take these 2 as blank").click()
    assert cells() == ["C", "A", "", "", "12", "3"]
    # A scan in gray shows that one of them was not blank after all.
    run("scan", named, saved("b.tif", page), "--out", "read")
    assert cells() == ["C", "A", "", "??", "12", "3"]


def test_naming_a_page_joins_it_to_the_rest_of_its_sheet(run, browser, unnamed):
    pages = [(0, {"id": "77", "1": "A"}), (1, {"18": "2"}), (0, {"1": "B"}), (1, {"18": "3"})]
    pile = saved("a.tif", *(sheet(unnamed, *page) for page in pages))
    run("scan", unnamed, pile, "--out", "read")
    with reviewing(browser, "read") as review:
        review.keyboard.type("77\nBo Li\nBo Li\n")
        assert review.locator("#progress").inner_text() == "3 of 3 settled, not saved"
    for _ in range(2):
        found = [(row["student"], row["1"], row["18"]) for row in rows("read/responses.csv")]
        assert found == [("77", "A", "2"), ("Bo Li", "B", "3")]
        assert "No mark is in doubt" in run("scan", unnamed, pile, "--out", "read")


CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (901),Current Score
    Points Possible,,,,,10.00,(read only)
"Muñoz, Ana",501,1041,amunoz,STAT 432,9.00,90.00
"Li, Bo",502,1042,bli,STAT 432,8.00,80.00
"Park, Cy",503,1043,cpark,STAT 432,7.00,70.00
"""
MIDTERM = """\
title = "Midterm"
answer_sheet = true

[[problem]]
type = "node-impurity"
count = 2
points = 2

[[problem]]
type = "sse-split"
style = "free"
points = 6
"""


def right_answers(version):
    def right(part):
        if part["kind"] == "number":
            return f"{part['answer']['value']:.{part['places']}f}"
        return part["answer"] if part["kind"] == "choice" else f"{part['points']:g}"

    return {part["id"]: right(part) for problem in version["problems"] for part in problem["parts"]}


def test_from_a_canvas_roster_to_the_uploaded_file(run, browser):
    Path("canvas.csv").write_text(CANVAS, "utf-8")
    Path("midterm.toml").write_text(MIDTERM)
    options = ("--roster", "canvas.csv", "--seed", "a long seed for one test", "--jobs", 1)
    run("quiz", "midterm.toml", *options, "--engine", "typst", "--out", "midterm")
    assert Path("midterm/papers.pdf").exists()
    versions = json.loads(Path("midterm/record.json").read_text("utf-8"))["versions"]
    ana, bo = map(right_answers, versions[:2])
    # Ana is right throughout, but doubles a mark. Bo gets question 2 wrong. Cy is absent.
    meant = ana.pop("1")
    hers = sheet("midterm", 0, ana)
    hers.spoil("1", meant, "doubled", PEN)
    his = sheet("midterm", 1, bo | {"2": "AB"[bo["2"] == "A"]}, simulated.Hand("cross"))
    rng = np.random.default_rng(5)
    saved("pile.pdf", np.rot90(scan_devices.scanner(hers.picture, rng), 2))
    assert "Park" in run(
        "scan", "midterm", "pile.pdf", saved("bo.jpg", scan_devices.phone(his.picture, rng))
    )

    grade = ("grade", "midterm", "midterm/responses.csv", "--jobs", 1, "--out", "marks")
    assert "review.html" in run(*grade, code=2)
    with reviewing(browser, "midterm") as review:
        review.keyboard.type(meant)
    run(*grade)
    assert [row["points"] for row in rows("marks/scores.csv")[:2]] == ["10", "8"]
    run(*grade, "--drop", "2", "--gradebook", "canvas.csv")
    uploaded = {row["ID"]: row for row in rows("marks/gradebook.csv")}
    (column,) = (name for name in uploaded["501"] if name.startswith("Midterm"))
    assert [uploaded[id][column] for id in ("", "501", "502", "503")] == ["8", "8", "8", ""]
