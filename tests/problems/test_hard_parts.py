"""What a hard free-response problem adds to a medium one, and must not give away."""

import random

import pytest

from tests.dealing.test_own_data import drawn
from treedrill.checking.trial import Plan
from treedrill.dealing.paper import draw_paper
from treedrill.quizzes.quiz import DataSource, Entry, Quiz


def papers(type_id, case, difficulty):
    for seed in range(8):
        yield draw_paper(Plan(type_id, case, difficulty, "free", "ml", str(seed), 1).deal())


def part_names(paper):
    return {part.name for part in paper.stored.problems[0].parts}


@pytest.mark.parametrize(
    ("type_id", "case", "usual", "deeper"),
    [
        ("read-tree", "ranking", {"first", "second", "ranking"}, [{"spread"}]),
        ("grow-tree", "greedy", {"error", "gain", "why"}, [{"three-leaves"}, {"stopping"}]),
    ],
)
def test_hard_adds_one_deeper_part(type_id, case, usual, deeper):
    assert all(part_names(paper) == usual for paper in papers(type_id, case, "medium"))
    for names in map(part_names, papers(type_id, case, "hard")):
        assert usual < names
        assert names - usual in deeper


def test_grow_classes_points_to_the_forced_root_without_naming_it():
    for paper in papers("grow-classes", "cart", "hard"):
        (script,), (problem,) = paper.scripts, paper.worded().problems
        given, prompt = script.givens, str(problem.parts[-1].prompt)
        assert not any(name in prompt for name in given.names)
        left, right = sorted({0, 1, 2} - {script.solution.values["root"]})
        assert {left: "to the left", right: "to the right"}[given.forced] in prompt


def test_grow_tree_finds_a_deeper_part_in_responses_that_are_in_tenths(tmp_path):
    rng, path = random.Random(1), tmp_path / "tenths.csv"
    points = [(rng.randint(1, 30), rng.randint(1, 20)) for _ in range(150)]
    rows = [f"{a},{b},{1 + a / 20 + b / 25 + rng.gauss(0, 0.3):.1f}" for a, b in points]
    path.write_text("\n".join(["a,b,y", *rows]))
    entry = Entry(type="grow-tree", case="greedy", difficulty="hard", style="free", count=3)
    paper, _ = drawn(Quiz(data=DataSource(str(path), "y"), problem=(entry,)))
    assert all(len(problem.stored.parts) == 4 for problem in paper.problems)
