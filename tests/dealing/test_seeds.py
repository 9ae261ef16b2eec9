"""The seed rules: what may change a problem, and what may not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treedrill import InputError, quiz_from
from treedrill.authoring.points import share_points
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper

SEEDS = st.text(st.characters(categories=["L", "N", "P", "Zs"]), max_size=8)
ENTRIES = [
    {"type": "sse-split", "style": "free"},
    {"type": "concept", "count": 2},
    {"type": "concept", "case": "pruning", "difficulty": "hard"},
    {"type": "weighted-impurity", "count": 2},
    {"topic": "transforms", "count": 2},
]


def paper(entries, seed="s", version=1, practice=False, **keys):
    quiz = quiz_from({"problem": entries, **keys})
    return draw_paper(Deal(quiz, seed, version, practice=practice)).stored


def problems(*arguments, **keys):
    """Each slot's givens and choices, without its place on the paper."""
    return {
        problem.slot: (problem.givens, [getattr(part, "choices", None) for part in problem.parts])
        for problem in paper(*arguments, **keys).problems
    }


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.permutations(ENTRIES), st.integers(1, 4), SEEDS)
def test_adding_removing_or_moving_a_problem_changes_no_other(entries, keep, seed):
    assert problems(entries[:keep], seed).items() <= problems(ENTRIES, seed).items()


def test_a_greater_count_keeps_the_earlier_problems():
    few, more = ([{"type": "concept", "count": count}] for count in (3, 9))
    assert problems(few).items() <= problems(more).items()


@pytest.mark.parametrize("change", [{"redraw": 1}, {"redraw": 2}, {"same": True}])
@pytest.mark.parametrize("type_id", ["concept", "sse-split"])
def test_redrawing_or_pinning_one_problem_disturbs_no_other(type_id, change):
    entries = [{"type": type_id}, {"type": type_id, "count": 2}]
    before, after = problems(entries), problems([entries[0] | change, entries[1]])
    assert [slot for slot in before if before[slot] != after[slot]] == [f"{type_id}/medium#1"]


def test_same_gives_everybody_one_problem():
    entries = [{"type": "sse-split", "same": True}, {"type": "sse-split"}]
    pinned, drawn = zip(*(problems(entries, version=n).values() for n in (1, 2, 3)), strict=True)
    assert pinned[0] == pinned[1] == pinned[2]
    assert drawn[0] != drawn[1] != drawn[2]


def test_pinned_givens_give_the_lessons_answers():
    sample = {
        "predictors": [{"name": "size", "values": [1, 4, 9, 16]}],
        "response": {"name": "loss", "values": [0, 4, 8, 8]},
    }
    entry = {"type": "sse-split", "style": "free", "givens": {"sample": sample, "threshold": 2.5}}
    answers = [part.answer.exact for part in paper([entry]).problems[0].parts]
    assert answers == ["44", "32/3", "13/2", "8"]
    entry["givens"]["threshold"] = 3
    with pytest.raises(InputError, match=r"problem 1 .* a threshold that is one of the candidates"):
        paper([entry])


def test_pinned_givens_with_a_mistake_near_the_key_suit_every_seed():
    sample = {
        "predictors": [
            {"name": "homework", "values": list(range(11))},
            {"name": "absences", "values": [8, 9, 2, 12, 12, 2, 2, 4, 4, 4, 9]},
        ],
        "response": {"name": "result", "labels": list("ffffffpfppf")},
    }
    cuts = [{"predictor": p, "threshold": t} for p, t in [(0, 7.5), (0, 4.5), (1, 6), (0, 5.5)]]
    givens = {"sample": sample, "cuts": cuts, "row": 1, "label": "p", "criterion": "entropy"}
    entry = {"type": "instability", "case": "holds", "givens": givens | {"ask": "lead"}}
    free = paper([entry | {"style": "free"}], conventions="srm").problems[0].parts
    drift = next(part.tolerance for part in free if part.name == "lead")
    for seed in "abcdefgh":
        (part,) = paper([entry], seed, conventions="srm").problems[0].parts
        key = next(choice.number.value for choice in part.choices if choice.label == part.answer)
        assert sorted(abs(choice.number.value - key) for choice in part.choices)[1] > 2 * drift > 0


def test_shuffling_changes_only_the_order():
    orders = set()
    for version in range(1, 5):
        shuffled = problems(ENTRIES, version=version, shuffle=True)
        assert shuffled == problems(ENTRIES, version=version)
        orders.add(tuple(shuffled))
    assert len(orders) == 4


def test_a_paper_never_repeats_a_problem_and_says_when_a_bank_runs_out():
    drawn = paper([{"type": "concept", "count": 20}]).problems
    assert len({str(problem.givens) for problem in drawn}) == 20
    with pytest.raises(InputError, match="concept"):
        paper([{"type": "concept", "case": "leakage", "count": 50}])


def test_a_practice_sheet_does_not_show_the_quiz_with_the_same_seed():
    entries = [{"type": "sse-split"}]
    assert problems(entries, practice=True) != problems(entries)


def test_every_version_carries_the_same_points():
    versions = [paper(ENTRIES, version=n, style="free") for n in range(1, 9)]
    assert {sum(p.points for q in v.problems for p in q.parts) for v in versions} == {36}


@settings(derandomize=True)
@given(st.integers(1, 400), st.lists(st.integers(1, 3), min_size=1, max_size=6))
def test_points_add_up_and_each_part_gets_some(tenths, weights):
    shares = share_points(tenths / 10, weights)
    assert sum(shares) == pytest.approx(tenths / 10)
    assert min(shares) > 0
