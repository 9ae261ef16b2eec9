import json
import os
import random
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from lxml import html
from pypdf import PdfReader

Y = ("--response", "y")
ODD = r"<b>\(x\)#$&_{}"


def drawn(seed, classes=False, n=90):
    rng = random.Random(seed)
    rows = [[rng.randrange(500), rng.randrange(500), rng.choice("pqr")] for _ in range(n)]
    y = [a + b * (c == "q") + rng.randrange(300) for a, b, c in rows]
    y = ["uvw"[min(value // 400, 2)] for value in y] if classes else y
    return rows, y, ["a,b,c,y", *(f"{a},{b},{c},{v}" for (a, b, c), v in zip(rows, y, strict=True))]


def leaf_sizes(node):
    return sorted(size for child in node["children"] for size in leaf_sizes(child)) or [node["n"]]


def test_the_working_of_a_lesson(solve):
    """The tied-values example of the rescaling lesson."""
    words = solve.words("x,y 2,1 2,3 5,4 8,10 8,12", *Y, "--transform", "x=x^2")
    for expected in (
        "x^2 keeps the order of x",
        "x^2 ≤ 14.5 2 + 3 110/3 ≈ 36.6667 53.3333 * x^2 ≤ 44.5 3 + 2 20/3 ≈ 6.6667 83.3333",
        "midway between 25 and 64. On the scale of x, the same gap lies between 5 and 8.",
        "SSE_L = 26 − 8²/3 = 14/3",
        "score = 14/3 + 2 = 20/3",
    ):
        assert expected in words


@pytest.mark.parametrize(("scale", "said"), [("-x", "reverses"), ("x^2", "does not keep")])
def test_the_effect_on_order(solve, scale, said):
    assert f"{scale} {said} the order" in solve.words(
        "x,y -2,1 0,2 5,4", *Y, "--transform", f"x={scale}"
    )


@pytest.mark.parametrize(
    ("table", "options", "reason"),
    [
        ("x,y 1,2 3,2", "", "every row has the same response"),
        ("x,y 1,a 1,b", "", "one value in every row. It predicts a (a tie)"),
        ("x,y 1,2 3,4", "--min-split 3", "fewer than 3 rows"),
        ("x,y 1,2 3,4", "--min-leaf 2", "no split leaves 2 rows"),
        ("x,y a,1 b,2 c,3", "--leaves 2 --categorical multiway", "more than 2 children"),
    ],
)
def test_a_root_that_is_not_split(solve, table, options, reason):
    assert reason in solve.words(table, *Y, "--prune", *options.split())


def test_a_tie_is_named_with_its_risk(solve):
    words = solve.words("x,y 2,0 4,1 6,0", *Y)
    assert "Two splits tie for the lowest score, and the first is taken: x ≤ 3." in words
    assert "scikit-learn settles at random" in words
    assert "has a tie" not in solve.words("x,y 2,0 4,1 6,5", *Y)


def test_a_printed_threshold_stays_in_its_gap(solve):
    table = "x,y 1000000001,0 1000000002,1"
    solve.text(table, *Y, "--transform", "x=ln(x)", "--format", "text,html", "--out", "o")
    words = " ".join(Path("o/solution.txt").read_text(encoding="utf-8").split())
    printed = re.search(r"ln\(x\) ≤ ([\d.]+\d)", words)[1]
    assert 20.72326583794641 < float(printed) < 20.72326583894641
    low, high = re.search(r"between (20[\d.]+) and ([\d.]+\d)", words).groups()
    assert float(low) < float(printed) < float(high)
    assert "seven digits" in words
    tree = html.parse("o/solution.html").find(".//svg")
    assert printed in "".join(tree.itertext())


def test_a_long_scan_shows_a_few_rows_and_a_plot(solve):
    output = solve.text(drawn(1)[2], *Y, "--predictors", "a,b", "--format", "html")
    assert output == f"Wrote {Path('output/solve-1/solution.html')}\n"
    page = html.parse("output/solve-1/solution.html")
    assert len(page.xpath("//tr")) < 20
    assert page.xpath("//svg[starts-with(@aria-label, 'The score at each threshold on a')]")


@pytest.mark.parametrize("engine", ["weasyprint", "typst"])
def test_a_name_stays_text_in_every_format(solve, engine):
    table = [f"{ODD},y", f"1,{ODD}", f"2,{ODD}", "5,plain"]
    options = ["--transform", f"{ODD}=sqrt({ODD})", "--engine", engine, "--paper", "a4"]
    solve.text(table, *Y, *options, "--prune", "--format", "text,json,html,pdf", "--out", "o")
    rule = f"sqrt({ODD}) ≤ 1.8251"
    text, data, web = (
        Path(f"o/solution.{suffix}").read_text(encoding="utf-8")
        for suffix in ("txt", "json", "html")
    )
    assert rule in text
    assert json.loads(data)["tree"]["split"]["predictor"] == ODD
    page = html.fromstring(web)
    assert rule in page.text_content() and not page.xpath("//b")
    assert "&lt;" not in page.text_content()
    pages = PdfReader("o/solution.pdf").pages
    assert round(pages[0].mediabox.width) == 595
    assert rule.replace(" ", "") in "".join("".join(p.extract_text().split()) for p in pages)


def test_the_table_is_never_overwritten(solve):
    solve.path = solve.path.with_name("solution.txt")
    assert "would replace the table" in solve.error("x,y 1,2 3,4", *Y, "--out", ".")
    assert solve.path.read_text() == "x,y\n1,2\n3,4\n"


SETTINGS = [
    (False, "--depth 3 --min-leaf 4"),
    (True, "--depth 2 --min-split 30"),
    (True, "--depth 3 --min-leaf 8 --criterion entropy"),
]


@pytest.mark.parametrize(("classes", "options"), [*SETTINGS, (False, "--leaves 6")])
def test_the_printed_scikit_learn_call_fits_the_same_tree(solve, classes, options):
    rows, y, table = drawn(2, classes)
    text = solve.text(table, *Y, *options.split())
    assert "has a tie" not in text
    load, call = textwrap.dedent(re.search(r"  from sklearn.*?\(X, y\)", text, re.S)[0]).split(
        "\n", 1
    )
    names = {"X": [[a, b, *(c == level for level in "pqr")] for a, b, c in rows], "y": y}
    exec(f"{load}\nfitted = {call}", names)
    theirs = names["fitted"].tree_
    ours = leaf_sizes(solve.json(table, *Y, *options.split())["tree"])
    assert sorted(theirs.n_node_samples[theirs.children_left == -1]) == ours


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize(("classes", "options"), SETTINGS)
def test_the_printed_rpart_call_fits_the_same_tree(solve, classes, options):
    table = drawn(2, classes)[2]
    call = re.search(r"rpart\(y.*?xval = 0\)", solve.text(table, *Y, *options.split()), re.S)[0]
    script = f'library(rpart)\ndata <- read.csv("table.csv")\ncat(sort(table({call}$where)))\n'
    Path("fit.R").write_text(script)
    theirs = subprocess.run(["Rscript", "fit.R"], capture_output=True, text=True, check=True)
    ours = leaf_sizes(solve.json(table, *Y, *options.split())["tree"])
    assert list(map(int, theirs.stdout.split())) == ours


@pytest.mark.parametrize("options", ["--criterion error", "--categorical multiway"])
def test_no_settings_are_given_where_none_fit(solve, options):
    words = solve.words(drawn(3, classes=True)[2], *Y, *options.split())
    assert words.count("No setting") == 2 and "fit(X, y)" not in words


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize("check_names", ["TRUE", "FALSE"])
def test_the_printed_rpart_call_takes_any_column_name(solve, check_names):
    table = ["net pay,2nd-try,if (so),the y", *drawn(2)[2][1:]]
    options = ["--response", "the y", "--depth", 3]
    call = re.search(r"library\(rpart.*?xval = 0\)", solve.text(table, *options), re.S)[0]
    load = f'data <- read.csv("table.csv", check.names = {check_names})'
    Path("fit.R").write_text(f"{load}\ncat(sort(table({{{call}}}$where)))\n")
    theirs = subprocess.run(["Rscript", "fit.R"], capture_output=True, text=True, check=True)
    assert list(map(int, theirs.stdout.split())) == leaf_sizes(solve.json(table, *options)["tree"])


def test_redirected_output_is_utf_8_under_a_windows_code_page():
    command = [sys.executable, "-m", "treedrill", "solve", "-", *Y]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, input=b"x,y\n1,2\n3,4\n", capture_output=True, env=windows)
    assert "├─ x ≤ 2" in done.stdout.decode("utf-8")


def test_pasted_text_is_solved_without_what_a_browser_lacks(tmp_path):
    script = """
import sys
for name in "numpy python_calamine lxml pikepdf typst weasyprint multiprocessing".split():
    sys.modules[name] = None
from treedrill.datasets.dataset import load_dataset
from treedrill.record import Layout
from treedrill.solving.outputs import contents
from treedrill.solving.solution import Settings, solve
solution = solve(load_dataset("-", "y"), Settings())
made = contents(solution, ["text", "json", "html"], Layout(), "auto")
assert "x ≤ 2" in made["text"] and b"<svg" in made["html"]
"""
    subprocess.run([sys.executable, "-c", script], input=b"x y\n1 2\n3 4\n", check=True)
