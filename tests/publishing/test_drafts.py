"""What you preview is what you print, and last year's items stay off it."""

from pathlib import Path

import pytest

from tests.publishing.folders import HTML, QUIZ, files, given, record, roster, words
from treedrill.authoring.written import Concept, stock
from treedrill.publishing.seeds import is_guessable, new_seed


def problems(folder="q"):
    return {
        (version["version"], number): problem
        for version in record(folder)["versions"]
        for number, problem in enumerate(version["problems"], 1)
    }


def test_a_draft_keeps_its_seed_through_edits_and_is_then_frozen(quiz):
    quiz("--draft", "--versions", 3)
    first = problems()
    assert all(
        "DRAFT" in words(f"q/{name}").upper() for name in files("q") if name.endswith("html")
    )
    Path("q.toml").write_text(QUIZ + 'redraw = 1\n[[problem]]\ntype = "sse-split"\n')
    quiz("--draft", "--versions", 2)
    previewed, paper = problems(), words("q/papers/02.html")
    assert previewed[2, 1] == first[2, 1] and previewed[2, 2] != first[2, 2]
    assert "papers/03.html" not in files("q")

    quiz(*roster("Ann Lee,1", "Bo Li,2", "Cy Fox,3"), "--versions", 2)
    assert problems() == previewed
    assert words("q/papers/02.html")[-300:-40] in paper
    assert not any("DRAFT" in words(page).upper() for page in Path("q").rglob("*.html"))
    assert "no draft" in quiz("--draft", code=2)
    Path("q.toml").write_text(QUIZ)
    assert "other problems" in quiz(code=2)


def test_a_change_that_was_never_previewed_is_not_printed(quiz):
    quiz("--draft")
    before = files("q")
    Path("q.toml").write_text(QUIZ + "redraw = 1\n")
    assert "problem 2 of version 1" in quiz(code=2)
    assert files("q") == before


@pytest.mark.parametrize("place", [(1, 1), (2, 2)])
def test_one_problem_of_one_version_is_redrawn(quiz, run, place):
    redraw = ("--redraw", "{}:{}".format(*place))
    assert "only a draft" in quiz(*redraw, code=2)
    quiz("--draft", *roster("Ann Lee,1", "Bo Li,2", "Cy Fox,3"))
    seen = [problems()]
    assert "add --draft" in quiz(*redraw, code=2)
    for _ in range(2):
        run("quiz", "--draft", *redraw, *HTML, "--out", "q")
        assert [at for at, problem in problems().items() if problem != seen[-1][at]] == [place]
        assert problems() not in seen
        seen.append(problems())
    assert "no problem 3" in quiz("--draft", "--redraw", "1:3", code=2)
    quiz(*redraw)
    assert problems() == seen[-1]
    assert given("q") == {"Ann Lee": [1], "Bo Li": [2], "Cy Fox": [3]}


def test_avoid_keeps_last_years_items_off_every_later_paper(quiz):
    def statements(folder):
        drawn = (problem["givens"]["statements"] for problem in problems(folder).values())
        return {statement["id"] for three in drawn for statement in three}

    Path("q.toml").write_text('[[problem]]\ntype = "statements"\ncase = "pruning"\n')
    quiz("--versions", 3, "--seed", "s", "--out", "last")
    quiz("--versions", 3, "--seed", "s", "--avoid", "last/record.json", "--draft")
    quiz()
    quiz("--versions", 6)
    quiz("--makeup", 1)
    assert len(problems()) == 7 and not statements("q") & statements("last")


def test_avoid_says_what_had_to_come_back(quiz):
    count = len(stock(Concept, "leakage")) // 2 + 1
    Path("q.toml").write_text(f'[[problem]]\ntype = "concept"\ncase = "leakage"\ncount = {count}')
    quiz("--out", "last")
    assert "repeat an item from --avoid" in quiz("--avoid", "last")


def test_a_guessable_seed_is_pointed_out(quiz):
    assert "can be guessed" in quiz("--seed", 2027)
    assert "can be guessed" not in quiz("--out", "random")
    for seed in ("", "7", "stat101-midterm-spring-2027", "StatisticalLearning", "1" * 24):
        assert is_guessable(seed)
    assert not any(is_guessable(seed) for seed in ("6f1c0a9be2d74735a8c1f0d2", "q8Zt3KwP0xLm7RvB"))
    assert len(new_seed()) == 24


def test_a_drafts_students_keep_their_file_names(run):
    Path("class.txt").write_text("name\nAnn Lee\nBo Li\nCy Park")
    draft = ("--type", "concept", "--roster", "class.txt", "--versions", 2, "--draft")
    run("quiz", *draft, "--format", "html", "--out", "d")
    previewed = sorted(Path("d/papers").iterdir())
    run("quiz", "--format", "html", "--out", "d")
    assert sorted(Path("d/papers").iterdir()) == previewed


def test_a_roster_longer_than_the_draft_must_say_whether_it_shares(quiz):
    quiz("--draft", "--versions", 2)
    before, students = problems(), roster("Ann Lee,1", "Bo Li,2", "Cy Fox,3")
    assert "Add --versions 2" in quiz(*students, code=2)
    assert problems() == before
    quiz(*students, "--versions", 3)
    assert [each["student"] for each in record("q")["versions"]] == ["Ann Lee", "Bo Li", "Cy Fox"]
