"""`--data` and `[data]`: problems whose rows come from a course's own file."""

import csv
import html
import io
import json
import math
import pickle
import random
import re
import zipfile
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner
from lxml import etree
from lxml import html as web

from tests.checking.steps import read_arithmetic
from tests.pdf.reading import texts
from tests.problems.oracle import disagreements
from tests.problems.test_every_type import printed
from treedrill.bank.catalogue import describe, type_files
from treedrill.checking.proofreading import proofread
from treedrill.cli import cli
from treedrill.dealing.deal import Deal
from treedrill.dealing.own_data import own_data
from treedrill.dealing.paper import draw_paper
from treedrill.document import to_text
from treedrill.quizzes.quiz import DataSource, Entry, Quiz

AWKWARD = r"<b>\(x\)#$&_{}"
RESPONSES = {"numbers": "Sales", "classes": "High=Sales>8"}
TYPES = [(type_id, kind) for type_id in type_files() for kind in describe(type_id).own_data]
PLACES = {"whole numbers": 0, "one decimal place": 1, "two decimal places": 2}
POWERS = {"": 0, "in thousands": 3, "in hundredths": -2}


def stores(count=150):
    rng = random.Random(7)
    return [
        {
            "Price": str(20 + int(40 * rng.random())),
            "Area": f"{1 + 30 * rng.random():.3f}",
            "Salary": str(20_000 + int(70_000 * rng.random())),
            "Shelf": ("bad", "good", "medium")[int(3 * rng.random())],
            "Town": ("north", "south")[rng.random() < 0.5],
            "Open": ("early", "late")[rng.random() < 0.5],
            "Sales": f"{1 + 14 * rng.random():.2f}",
            "Share": f"{0.6 * rng.random():.4f}",
        }
        for _ in range(count)
    ]


def write(path, rows):
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return str(path)


def as_printed(row, column):
    """A cell of the file, treated as the paper's note on its column says."""
    name = column["name"]
    if name == "High":
        return "Yes" if Decimal(row["Sales"]) > 8 else "No"
    if "labels" in column:
        return row[name]
    value = Decimal(math.log(int(row["Salary"])) if name == "log(Salary)" else row[name])
    value = value.scaleb(-POWERS[column.get("unit", "")])
    if "note" in column:
        places = PLACES[column["note"].removeprefix("rounded to ")]
        value = value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    return Fraction(value)


def unneeded(stored):
    """The stored columns that the question does not use, and so need not print."""
    sample = stored.givens["sample"]
    if stored.type == "candidate-splits":
        return [sample["response"]]
    comparing = {"attribute", "best-gain", "best-ratio", "needed"}
    if stored.type == "categorical-split" and not comparing & {p.name for p in stored.parts}:
        chosen = stored.givens.get("chosen", 0)
        return [column for k, column in enumerate(sample["predictors"]) if k != chosen]
    return []


def check_rows(problem, rows):
    """Each row is one of the file's, and the stem states each rounding, unit and rule."""
    sample = problem.stored.givens["sample"]
    columns = [c for c in (*sample["predictors"], sample["response"]) if c["name"] != "ID"]
    real = [tuple(as_printed(row, column) for column in columns) for row in rows]
    for row in zip(*(c.get("labels") or map(Fraction, c["values"]) for c in columns), strict=True):
        real.remove(row)
    stem = " ".join(to_text(problem.stem).split())
    for column in columns:
        unasked = any(column is each for each in unneeded(problem.stored))
        for words in (column["name"], column.get("note", ""), column.get("unit", "")):
            assert words in stem or (unasked and column["name"] not in stem), stem


def drawn(quiz):
    told = []
    return draw_paper(Deal(quiz, "own", 1, data=own_data(quiz, told.append))).worded(), told


def words(path):
    return " ".join(web.fromstring(path.read_bytes()).body.text_content().split())


@pytest.mark.parametrize(("type_id", "kind"), TYPES)
def test_rows_are_real_and_answers_follow_from_them(tmp_path, type_id, kind):
    source = DataSource(write(tmp_path / "stores.csv", stores()), RESPONSES[kind])
    count = len(describe(type_id).cases)
    entries = (Entry(type=type_id, count=count), Entry(type=type_id, count=2, style="free"))
    paper, told = drawn(Quiz(data=source, problem=entries))
    assert not any("Made-up" in note for note in told)
    for problem in paper.problems:
        assert "stores.csv" in problem.stem
        check_rows(problem, stores())
        assert not disagreements(problem.stored)
        assert not read_arithmetic(printed(problem))[1]
        assert not list(proofread(problem))
    cases = {problem.stored.case for problem in paper.problems}
    halves = {"leaf-means": 2, "boosting-round": 2 if kind == "numbers" else 1}
    assert len(cases - {"tied-best"}) == halves.get(
        type_id, len(set(describe(type_id).cases) - {"tied-best"})
    )


@pytest.mark.parametrize(
    ("response", "transform", "sentence"),
    [
        ("Salary", ("Salary=log(Salary)",), "log(Salary) y (rounded to one decimal place)"),
        ("Salary", (), "Salary y (in thousands, rounded to whole numbers)"),
        ("Share", (), "Share y (in hundredths, rounded to whole numbers)"),
        ("High=Sales>8", (), "High y (Yes where Sales > 8)"),
    ],
)
def test_a_derived_response_is_explained(tmp_path, response, transform, sentence):
    source = DataSource(write(tmp_path / "s.csv", stores()), response, ("Price",), transform)
    type_id = "class-split" if ">" in response else "sse-split"
    paper, _ = drawn(Quiz(data=source, problem=(Entry(type=type_id, case="plain"),)))
    assert sentence in " ".join(to_text(paper.problems[0].stem).split())
    check_rows(paper.problems[0], stores())
    assert not disagreements(paper.problems[0].stored)


def test_a_rare_class_in_a_long_file_is_found(tmp_path):
    rows = [{"Price": str(k % 97), "Lapse": "yes" if k % 200 == 0 else "no"} for k in range(4000)]
    source = DataSource(write(tmp_path / "s.csv", rows), "Lapse")
    paper, _ = drawn(Quiz(data=source, problem=(Entry(type="class-split", case="plain"),)))
    check_rows(paper.problems[0], rows)


def test_made_up_rows_are_announced(tmp_path):
    source = DataSource(write(tmp_path / "s.csv", stores()), "Town", ("Shelf", "Open"))
    types = ("categorical-split", "class-split", "sse-split", "node-impurity")
    paper, told = drawn(Quiz(data=source, problem=tuple(Entry(type=each) for each in types)))
    assert ["s.csv" in problem.stem for problem in paper.problems] == [True, False, False, False]
    assert told[0].endswith(
        "lacks a numeric predictor (class-split); a response that holds numbers (sse-split)."
    )
    assert told[1].endswith("do not use the data: node-impurity.")


def test_a_coded_response_serves_as_classes(tmp_path):
    rows = [{"Price": row["Price"], "Code": str(len(row["Shelf"]) % 3)} for row in stores()]
    source = DataSource(write(tmp_path / "s.csv", rows), "Code")
    paper, told = drawn(Quiz(data=source, problem=(Entry(type="class-split", case="plain"),)))
    assert told == ["The 2 values of Code are taken as classes."]
    check_rows(paper.problems[0], rows)
    assert not disagreements(paper.problems[0].stored)


@pytest.mark.parametrize(
    ("rows", "kind", "why"),
    [
        (stores(3), "sse-split", "different values of a predictor"),
        ([row | {"Sales": "4"} for row in stores()], "sse-split:plain", "a response that varies"),
        (stores(), "boosting-round:adaboost", "lacks a response that holds classes"),
        (stores(), "weakest-link", "do not use the data: weakest-link"),
    ],
    ids=range(4),
)
def test_no_qualifying_sample_says_why(run, tmp_path, rows, kind, why):
    write("s.csv", rows)
    arguments = ("--data", "s.csv", "--response", "Sales", "--type", kind, "--out", "q")
    assert why in run("quiz", *arguments, code=2)
    assert not (tmp_path / "q").exists()


def test_versions_are_added_by_two_workers_and_outlive_the_file(run, tmp_path):
    (tmp_path / "course").mkdir()
    write("course/s.csv", stores())
    (tmp_path / "course/q.toml").write_text(
        '[data]\nfile = "s.csv"\nresponse = "Salary"\ntransform = ["Salary=log(Salary)"]\n'
        '[[problem]]\ntype = "sse-split"\ncase = "plain"\n'
    )
    start = ("quiz", "course/q.toml", "--seed", "s", "--format", "html", "--jobs", 1)
    run(*start, "--versions", 4, "--out", "whole")
    run(*start, "--out", "added")
    run("quiz", "--versions", 4, "--format", "html", "--jobs", 2, "--out", "added")
    (tmp_path / "course/s.csv").unlink()
    run("key", "added", "--format", "html", "--jobs", 1, "--out", "again")
    for name in ("record.json", "key.csv", "papers/04.html", "solutions/03.html"):
        assert len({(tmp_path / f / name).read_bytes() for f in ("whole", "added", "again")}) == 1
    assert "s.csv" in words(tmp_path / "again/papers/04.html")


def test_drawing_leaves_the_data_unchanged_for_the_thread_that_pickles_it(tmp_path):
    source = DataSource(write(tmp_path / "s.csv", stores()), "Sales")
    quiz = Quiz(data=source, problem=(Entry(type="sse-split", case="plain"),))
    data = own_data(quiz, print)
    before = pickle.dumps(data)
    draw_paper(Deal(quiz, "own", 1, data=data))
    assert pickle.dumps(data) == before


@pytest.mark.parametrize("command", ["quiz", "practice"])
def test_standard_input(tmp_path, command):
    write(tmp_path / "s.csv", stores())
    arguments = "--data - --response Sales --type sse-split:plain --count 1 --format json --out"
    result = CliRunner().invoke(
        cli, [command, *arguments.split(), str(tmp_path)], input=(tmp_path / "s.csv").read_text()
    )
    assert result.exit_code == 0, result.output
    (problem,) = json.loads((tmp_path / "record.json").read_bytes())["versions"][0]["problems"]
    assert problem["givens"]["sample"]["story"] == "The rows below come from a real data set."


def awkward_rows():
    names = {"Price": f"{AWKWARD}p", "Area": f"{AWKWARD}a", "Sales": AWKWARD}
    labels = {"Shelf": f"{AWKWARD}s", "Town": f"{AWKWARD}t", "Open": f"{AWKWARD}o"}
    return [
        {new: row[old] for old, new in names.items()}
        | {new: row[old] + AWKWARD for old, new in labels.items()}
        for row in stores()
    ]


def is_intact(text):
    """The name is there, and no piece of it is anywhere else."""
    rest = text.replace(AWKWARD, "")
    return rest != text and not re.search(r"#\$|\$&|&_|&amp;|&lt;|<b>|textbackslash", rest)


@pytest.mark.parametrize(("type_id", "kind"), TYPES)
def test_an_awkward_name_stays_text_in_every_type(tmp_path, type_id, kind):
    response = AWKWARD if kind == "numbers" else f"{AWKWARD}o"
    source = DataSource(write(tmp_path / "s.csv", awkward_rows()), response)
    entries = (Entry(type=type_id, count=2), Entry(type=type_id, count=2, style="free"))
    for problem in drawn(Quiz(data=source, problem=entries))[0].problems:
        choices = "".join(str(c.html) for part in problem.parts for c in part.choices)
        assert is_intact(to_text(printed(problem) + choices))


@pytest.mark.parametrize("engine", ["typst", pytest.param("weasyprint", marks=pytest.mark.slow)])
def test_an_awkward_name_in_pdf(run, tmp_path, engine):
    write("s.csv", awkward_rows())
    common = ("--response", AWKWARD, "--engine", engine, "--format", "pdf", "--out", ".")
    run("practice", "--data", "s.csv", "--type", "leaf-means", "--count", 1, "--seed", 1, *common)
    run("solve", "s.csv", "--predictors", f"{AWKWARD}s", *common)
    for name in ("practice.pdf", "solution.pdf"):
        assert AWKWARD in texts((tmp_path / name).read_bytes())[0]


def test_an_awkward_name_in_pages_and_exports(run, tmp_path):
    write("s.csv", awkward_rows())
    common = ("--data", "s.csv", "--response", AWKWARD, "--type", "sse-split:plain", "--count", 1)
    run("quiz", *common, "--format", "html,moodle,canvas,qti21", "--out", ".")
    run("practice", *common, "--format", "html", "--pool", 0, "--out", ".")
    assert is_intact(run("solve", "s.csv", "--response", AWKWARD).split("scikit-learn")[0])
    for name in ("papers/01.html", "solutions/01.html", "practice.html"):
        assert f"predict {AWKWARD} " in words(tmp_path / name)
    files = {"moodle.xml": (tmp_path / "moodle.xml").read_bytes()}
    for name in ("canvas.zip", "qti21.zip"):
        archive = zipfile.ZipFile(io.BytesIO((tmp_path / name).read_bytes()))
        members = (archive.read(member) for member in archive.namelist() if member.endswith("xml"))
        files[name] = next(member for member in members if b"s.csv" in member)
    for name, content in files.items():
        text = "".join(etree.fromstring(content).itertext())
        if name != "qti21.zip":
            text = html.unescape(re.sub(r"<[^>]*>", "", text))
        # An invisible character keeps MathJax from taking the name's \( for maths.
        assert f"predict {AWKWARD} " in re.sub("[\u200b\u2060]", "", text), name
