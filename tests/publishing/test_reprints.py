"""A folder never mixes work, and a reprint is the same paper."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.pdf.reading import texts
from tests.publishing.folders import HTML, QUIZ, files, given, record, roster, rows, words
from treedrill import InputError, quiz_from, read_record
from treedrill.bank.catalogue import type_files
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.dealing.records import open_record, worded_version
from treedrill.document import Fragment, parse
from treedrill.document.nodes import Picture
from treedrill.files.saving import save
from treedrill.record import record_bytes
from treedrill.wording.kept import keep, kept_paper

PDF = ("--format", "pdf", "--engine", "typst")
FORMAT_1 = Path(__file__).parents[1] / "docs/stored/format-1/record.json"


def test_papers_without_their_record_are_never_mixed_with_new_ones(quiz, run):
    quiz("--versions", 2, "--seed", "s")
    Path("q/record.json").rename("copy.json")
    before = files("q")
    for seed in ("s", "other"):
        assert "record.json is missing" in quiz("--seed", seed, code=2)
    assert files("q") == before
    run("key", "copy.json", "--only", 1, *HTML, "--out", "q")
    assert files("q") == before | {"record.json": Path("copy.json").read_bytes()}


def test_an_older_record_cannot_issue_a_version_again(quiz):
    quiz()
    older = Path("q/record.json").read_bytes()
    quiz("--makeup", 1)
    Path("q/record.json").write_bytes(older)
    assert "lacks this paper" in quiz("--versions", 2, code=2)


def test_every_format_in_the_folder_follows_a_late_student_and_a_new_instruction(quiz):
    quiz(*roster("Ann Lee,1", "Bo Li,2"))
    quiz(*PDF)
    quiz(*roster("Cy Fox,3"), "--only", 3, "--format", "json")
    assert "Cy Fox" in words("q/key.html") and "CyFox" in "".join(texts(files("q")["key.pdf"]))
    Path("q.toml").write_text('instructions = "No notes."\n' + QUIZ)
    assert "also printed: 2-3" in quiz("--only", 1)
    assert "".join(texts(files("q")["papers.pdf"])).count("Nonotes.") == 3


def test_a_large_print_paper_stays_large(quiz, run):
    quiz(*roster("Ann Lee,1", "Bo Li,2"))
    usual = files("q")
    run("key", "q", "--only", 2, "--large-print", *HTML, "--out", "q")
    large = files("q")["papers/02.html"]
    quiz()
    quiz("--makeup", "Bo Li")
    assert files("q")["papers/02.html"] == large != usual["papers/02.html"]
    assert files("q")["papers/01.html"] == usual["papers/01.html"]
    assert record("q")["versions"][2]["large_print"]
    quiz("--only", 2, "--no-large-print")
    assert files("q")["papers/02.html"] == usual["papers/02.html"]


def test_makeups_at_once_are_all_recorded(quiz):
    quiz(*roster("Ann Lee,1", "Bo Li,2"))
    command = [sys.executable, "-m", "treedrill", "quiz", "--format", "html", "--out", "q"]
    runs = [subprocess.Popen([*command, "--makeup", name]) for name in ("Ann Lee", "Bo Li")]
    assert [each.wait() for each in runs] == [0, 0]
    assert sorted(versions[1] for versions in given("q").values()) == [3, 4]
    for version in record("q")["versions"]:
        assert version["code"] in words(f"q/papers/0{version['version']}.html")


def test_an_extract_issues_no_paper_until_it_is_whole(quiz, run):
    quiz(*roster("Ann Lee,1", "Bo Li,2"))
    run("key", "q", "--only", 1, *HTML, "--out", "k")
    for more in (("--makeup", 1), ("--versions", 2), roster("Cy Fox,3")):
        assert "only some" in run("quiz", *more, *HTML, "--out", "k", code=2)
    run("key", "q", "--only", 2, *HTML, "--out", "k")
    assert files("k") == files("q")


def test_a_reprint_has_the_banks_wording_without_the_bank(quiz, run):
    reworded = (
        '{% extends "bundled/problems/concept.html" %}{% macro stem() %}<p>Zebra.</p>{% endmacro %}'
    )
    save(Path("bank/templates/problems/concept.html"), reworded)
    quiz("--bank", "bank")
    run("key", "q", "--large-print", *HTML, "--out", "k")
    assert "Zebra." in words("k/papers/01.html")
    assert words("k/solutions/01.html") == words("q/solutions/01.html")
    assert "--bank" in quiz("--makeup", 1, code=2)


def test_a_reprint_stops_for_a_bank_that_words_the_page(quiz, run):
    page = '{% include "bundled/pages/paper.html" %}<p>On my honor.</p>'
    save(Path("ours/templates/pages/paper.html"), page)
    quiz("--bank", "ours")
    assert "'ours'" in run("key", "q", *HTML, "--out", "k", code=2)
    run("key", "q", *HTML, "--bank", "ours", "--out", "k")
    assert "On my honor." in words("k/papers/01.html")


def test_a_copy_of_the_first_releases_paper_still_sets_its_questions(quiz):
    page = """{% from "pages/parts.html" import figure_of, masthead, points, preamble, question
        with context %}{% for problem in paper.problems %}
        {{ question(problem, plan.rooms[loop.index0], titled=false, answer_lines=true) }}
        {% endfor %}"""
    save(Path("ours/templates/pages/paper.html"), page)
    quiz("--bank", "ours")
    assert "Problem 1" in words("q/papers/01.html")


@pytest.mark.parametrize("style", ["choice", "free"])
@pytest.mark.slow
def test_every_types_words_come_back_as_they_were(style):
    settings = {"style": style, "problem": [{"type": name} for name in type_files()]}
    paper = draw_paper(Deal(quiz_from(settings), "words", 1))
    worded = paper.worded()
    assert kept_paper(*keep(paper.stored, worded), "") == worded


def with_stem(version, stem):
    paper = draw_paper(Deal(quiz_from({"problem": [{"type": "concept"}]}), "s", version))
    worded = paper.worded()
    worded = replace(worded, problems=(replace(worded.problems[0], stem=stem),))
    return worded, *keep(paper.stored, worded)


def test_a_picture_is_held_once():
    stem = Fragment([Picture(b"pixels" * 1000, "image/png", "A plot", 30, 20)])
    (_, _, first), (worded, version, second) = with_stem(1, stem), with_stem(2, stem)
    assert sum(map(len, (first | second).values())) < 2 * 6000
    assert kept_paper(version, second, "") == worded


@pytest.mark.parametrize(
    "markup", ["<script>1</script>", '<p onclick="1">a</p>', '<img src="a.png"/>']
)
def test_a_record_cannot_put_active_markup_on_a_page(markup):
    _, version, held = with_stem(1, parse(markup))
    with pytest.raises(InputError, match="--bank"):
        worded_version(version, held, "record.json")


def first_choice(stored):
    parts = (part for problem in stored["versions"][0]["problems"] for part in problem["parts"])
    return next(part for part in parts if part["kind"] == "choice")


@pytest.mark.parametrize("old", [False, True], ids=["format-2", "format-1"])
@pytest.mark.parametrize("field", ["answer", "points"])
def test_an_altered_record_is_refused_by_key_and_grade(quiz, run, old, field):
    quiz()
    stored = json.loads(FORMAT_1.read_bytes()) if old else record("q")
    part = first_choice(stored)
    part[field] = {"points": 0, "answer": "B" if part["answer"] == "A" else "A"}[field]
    save(Path("edited.json"), json.dumps(stored))
    for command in (("key", "edited.json"), ("grade", "edited.json", "q/responses-blank.csv")):
        assert "--accept" in (said := run(*command, code=2)) and "version 1" in said


@pytest.mark.parametrize("edit", ["seed", "versions", "seals", "held"])
def test_other_alterations_are_refused(quiz, run, edit):
    quiz("--versions", 2)
    stored = record("q")
    held = dict.fromkeys(stored["held"], next(iter(stored["held"].values())))
    stored[edit] = {"seed": "7", "versions": stored["versions"][:1], "seals": {}, "held": held}[
        edit
    ]
    save(Path("edited.json"), json.dumps(stored))
    assert "edited" in run("key", "edited.json", *HTML, code=2)


def test_a_record_survives_reformatting_and_a_field_that_it_does_not_know(quiz):
    quiz(*roster("Zoë Ng,1"))
    stored = record("q")
    save(Path("other.json"), json.dumps(stored | {"later": 1}, sort_keys=True, indent=4))
    assert open_record("other.json") == open_record("q")


def test_format_1_migrates_whole(run):
    old = json.loads(FORMAT_1.read_bytes())
    first = old["versions"][0] | {"student": "Bo Li (07)"}
    save(Path("q/record.json"), json.dumps(old | {"versions": [first]}))
    save(Path("new.json"), record_bytes(open_record("q")))
    new = json.loads(Path("new.json").read_bytes())
    assert new["format"] == read_record("new.json").format == 2
    assert new["versions"] == [first]
    assert all(new[key] == old[key] for key in ("seed", "quiz"))
    assert all(old[key].items() <= new[key].items() for key in ("heading", "layout"))
    run("quiz", *roster("Bo Li,07"), "--format", "json", "--out", "q")
    assert record("q")["students"] == [
        {"name": "Bo Li (07)", "id": "07", "number": 1, "versions": [1]}
    ]


def test_a_folder_with_no_list_of_its_files_loses_nothing(quiz):
    quiz(*roster("Ann Lee,1"))
    shutil.copytree("q", "copy", ignore=shutil.ignore_patterns(".*"))
    save(Path("copy/key.csv"), "my notes")
    save(Path("copy/responses-blank.csv"), typed := "student,code,1,2\nAnn Lee,1,A,B\n")
    assert "earlier-1" in quiz(*roster("Bo Li,2"), "--only", 2, "--out", "copy")
    now = files("copy")
    assert (now["earlier-1/key.csv"], now["responses-blank.csv"]) == (b"my notes", typed.encode())
    assert now["papers/01.html"] == files("q")["papers/01.html"]
    assert {row["student"] for row in rows("copy/key.csv")} == {"Ann Lee", "Bo Li"}
