"""The reference pages agree with the product, and their examples run."""

import inspect
import json
import re
from pathlib import Path

import click
import pytest

import treedrill
from tests.docs.manual import ROOT, blocks, follow, save, text
from treedrill import record
from treedrill.bank.catalogue import describe, type_files
from treedrill.bank.conventions import Conventions
from treedrill.cli import cli
from treedrill.publishing.key_table import COLUMNS, DETAILS
from treedrill.quizzes.quiz import DataSource, Entry, Quiz, load_quiz, ready_quizzes, slots

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def problem(folder):
    return json.loads(Path(folder, "record.json").read_bytes())["versions"][0]["problems"][0]


def test_the_python_example(run, capsys):
    (_, _, example), (_, _, output) = blocks("python.md")
    exec(example, {})
    assert capsys.readouterr().out == output
    assert Path("marks/scores.csv").is_file()


def test_the_python_page_has_every_call_and_its_keyword_arguments():
    rows = dict(re.findall(r"^\| `(\w+)\(.*\|(.*)\|$", text("python.md"), re.M))
    assert {*rows, "InputError"} == set(treedrill._HOMES)
    for name, listed in rows.items():
        parameters = inspect.signature(getattr(treedrill, name)).parameters.values()
        keywords = [each.name for each in parameters if each.kind == each.KEYWORD_ONLY]
        assert re.findall(r"\w+", listed) == keywords


def test_the_examples_of_quiz_files(run):
    cars = [(1 + n % 13, n * 9137 % 80_000, 8123 + 1000 * (n * 5 % 27)) for n in range(54)]
    save("cars.csv", "Age,Mileage,Price\n" + "".join(f"{a},{m},{p}\n" for a, m, p in cars))
    assert len(list(follow("quizzes.md", run))) == 3
    answers = [part["answer"]["exact"] for part in problem("pinned")["parts"]]
    assert answers == ["44", "32/3", "13/2", "8"]
    assert "log" in problem("own")["givens"]["sample"]["response"]["name"].replace("ln", "log")

    data = ("--data", "cars.csv", "--response", "Price", "--predictors", "Age")
    run("quiz", "--type", "sse-split:plain", *data, "--count", 1, "--format", "json", "--out", "q")
    sample = problem("q")["givens"]["sample"]
    printed = zip(sample["predictors"][0]["values"], sample["response"]["values"], strict=True)
    assert set(printed) <= {(age, round(price / 1000)) for age, _, price in cars}
    assert "thousands" in sample["response"]["unit"]


def test_the_quiz_page_has_every_key_ready_quiz_and_type_that_takes_data():
    page = text("quizzes.md")
    for shape in (Quiz, Entry, Conventions, DataSource):
        for key in shape.__struct_fields__:
            assert re.search(rf"`\[*{key}\]*`|^{key} =", page, re.M), key
    for name in ready_quizzes():
        assert f"| `{name}` | {len(slots(load_quiz(name)))} |" in page
    for kind in ("numbers", "classes"):
        able = [f"`{id}`" for id in type_files() if kind in describe(id).own_data]
        assert f"| {kind.title()} | {', '.join(able)} |" in page


def test_the_formats_page_has_every_stored_field():
    page = text("formats.md")
    shapes = [shape for shape in vars(record).values() if hasattr(shape, "__struct_fields__")]
    for name in {*COLUMNS, *DETAILS, *(key for shape in shapes for key in shape.__struct_fields__)}:
        assert re.search(f'[`"]{name}[`"]', page), name


def test_every_option_is_in_the_docs():
    manual = "".join(path.read_text(encoding="utf-8") for path in PAGES)
    for name in cli.list_commands(None):
        for option in cli.get_command(None, name).params:
            assert not isinstance(option, click.Option) or option.opts[0] in manual, option


def test_the_gallery_has_every_type():
    assert sorted(re.findall(r"\]\(gallery/(.*)\.png\)", text("gallery.md"))) == list(type_files())


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", path.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        assert target.exists(), link
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in slugs, link
