import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from treedrill.bank.bundled import PROBLEM_BANK
from treedrill.cli import cli
from treedrill.document import to_text
from treedrill.errors import InputError
from treedrill.quizzes.quiz import ready_quizzes
from treedrill.record import read_record

COMMANDS = cli.list_commands(None)


def test_help_loads_neither_sympy_nor_weasyprint():
    code = (
        "import sys; from treedrill.cli import cli\n"
        f"for words in [[], *([name] for name in {COMMANDS})]:\n"
        "    cli([*words, '--help'], standalone_mode=False)\n"
        "assert not {'sympy', 'weasyprint'} & set(sys.modules)"
    )
    shown = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True).stdout
    assert shown.count(b"Examples:") == len(COMMANDS) + 1


def test_list(run):
    listing = json.loads(run("list", "--json"))
    assert len(listing["types"]) == len(list((PROBLEM_BANK / "types").glob("*.toml")))
    cases = {kind["id"]: kind["cases"] for kind in listing["types"]}
    assert cases["sse-split"] == ["plain", "tied-x", "tied-best", "min-leaf"]
    ready = "case-studies ensembles impurity lessons ml-midterm pruning rescaling srm"
    assert listing["quizzes"] == ready.split()
    assert all(name in run("list") for name in (*cases, *listing["quizzes"]))


@pytest.mark.parametrize("name", ready_quizzes())
def test_a_ready_quiz_shows_neither_its_seed_nor_a_solution_on_a_paper(run, name):
    run("quiz", name, "--seed", "hidden-seed", "--format", "html", "--out", "q")
    paper = Path("q/papers/01.html").read_text(encoding="utf-8")
    (version,) = json.loads(Path("q/record.json").read_bytes())["versions"]
    assert version["code"] in paper
    assert "hidden-seed" not in paper
    for part in (part for problem in version["problems"] for part in problem["parts"]):
        for wrong in part.get("choices", []) + part.get("mistakes", []):
            assert not wrong["feedback"] or wrong["feedback"] not in paper


def test_count_is_shared_evenly(run):
    types = ("--type", "sse-split:tied-x", "--type", "Concept")
    run("quiz", *types, "--count", 5, "--style", "free", "--format", "json", "--out", "q")
    problems = json.loads(Path("q/record.json").read_bytes())["versions"][0]["problems"]
    assert [problem["type"] for problem in problems] == ["sse-split"] * 3 + ["concept"] * 2
    assert [problem["case"] for problem in problems[:3]] == ["tied-x"] * 3
    assert [problem["parts"][0]["kind"] for problem in problems] == ["number"] * 3 + ["choice"] * 2


def test_a_practice_sheet_prints_the_command_that_makes_it_again(run):
    options = ("--topic", "pruning", "--count", 2, "--conventions", "srm", "--style", "free")
    run("practice", *options, "--format", "html,json", "--out", "a")
    page = Path("a/practice.html").read_text(encoding="utf-8")
    command = to_text(re.search(r"<code[^>]*>(treedrill practice.*?--seed.*?)</code>", page)[1])
    run(*shlex.split(command)[1:], "--format", "json", "--out", "b")
    assert Path("a/record.json").read_bytes() == Path("b/record.json").read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("practice --type sse-splt", "Did you mean 'sse-split'?"),
        ("practice --type sse-split:tied", "Did you mean 'tied-x'?"),
        ("practice --topic prunning", "Did you mean 'pruning'?"),
        ("practice srn", "Did you mean 'srm'?"),
        ("practice missing.toml", "missing.toml: No such file"),
        ("quiz --format pfd", "Did you mean 'pdf'?"),
        ("quiz --conventions log=10", "--conventions, log: unknown value '10'"),
        ("quiz --versions 3 --only 4", "there is no version 4"),
        ("quiz --only 9-2", "give versions from 1"),
        ("quiz --versions 99999999", "not in the range"),
        ("quiz --seed a\udcff", "the seed: character 2"),
        ("quiz --makeup 1", "needs the quiz's record"),
        ("key missing.json", "missing.json: No such file"),
        ("check sse", "unknown problem type 'sse'"),
        ("list --bank nowhere", "must be a folder"),
        ("new type ../up", "lower-case words"),
    ],
)
def test_bad_options(run, words, message):
    assert message in run(*words.split(), code=2)
    assert not [path for path in Path().rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "A"', "q.toml: unknown key 'titel'. Did you mean 'title'?"),
        ('title = "A', "q.toml: not valid TOML"),
        ('title = "A"', "there are no problems"),
        ('title = "A\\u0001"', "q.toml, title: character 2"),
        ("title = 3", "q.toml, title: expected text in quotes"),
        ('conventions = "sm"', "Did you mean 'srm'?"),
        ('[conventions]\nscore = "msee"', "conventions, score: unknown value 'msee'"),
        (
            '[[problem]]\ntopic = "pruning"\n[[problem]]\ncuont = 2',
            "problem 2: unknown key 'cuont'",
        ),
        ('[[problem]]\ntype = "concept"\ndifficulty = "hrad"', "Did you mean 'hard'?"),
        ('[[problem]]\ntype = "concept"\ncount = 0', "problem 1, count"),
        ('[[problem]]\ntype = "concpt"', "problem 1: unknown problem type 'concpt'"),
        ("[[problem]]\ncount = 2", "either a type or a topic"),
        ('[[problem]]\ntype = "sse-split"\ngivens = { treshold = 1 }', "Did you mean 'threshold'?"),
    ],
)
def test_bad_quiz_files(run, text, message):
    Path("q.toml").write_text(text)
    assert message in run("quiz", "q.toml", "--format", "json", code=2)


def test_the_starter_quiz_works_and_is_never_overwritten(run):
    run("new", "quiz", "week1")
    run("quiz", "week1.toml", "--format", "json", "--out", "q")
    assert len(json.loads(Path("q/record.json").read_bytes())["versions"][0]["problems"]) == 6
    assert "already exists" in run("new", "quiz", "week1", code=2)


def test_a_pdf_run_ends_quietly_and_leaves_no_temporary_file(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-m", "treedrill", "practice", "--seed", "7", "--format", "pdf"]
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP"), str(scratch))
    ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
    assert ran.stderr == b""
    assert not list(scratch.iterdir())


def test_a_file_in_the_records_place_is_named_without_its_bytes(tmp_path):
    pile = tmp_path / "pile.pdf"
    pile.write_bytes(b"%PDF-\xff")
    with pytest.raises(InputError, match=r"pile\.pdf: not a treedrill record: name the quiz's"):
        read_record(pile)
