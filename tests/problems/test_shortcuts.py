"""A draw leaves no shortcut past the work that its question is about."""

from collections import Counter

import pytest

from treedrill.checking.trial import Plan
from treedrill.dealing.paper import draw_paper


def papers(type_id, case, style, count, ask=None, difficulty="hard"):
    plans = (Plan(type_id, case, difficulty, style, "ml", str(seed), 1) for seed in range(count))
    drawn = (draw_paper(plan.deal()) for plan in plans)
    found = [paper for paper in drawn if ask in (None, paper.scripts[0].givens.ask)]
    assert found
    return found


def scripts(*args):
    return [paper.scripts[0] for paper in papers(*args)]


@pytest.mark.parametrize("case", ["same-side", "switches-side"])
def test_a_new_point_is_in_the_best_gap_only_if_it_must_be(case):
    for script in scripts("threshold-label", case, "free", 10):
        gap = script.solution.values["gap"]
        assert bool(gap.below < script.givens.point < gap.above) == (case == "switches-side")


@pytest.mark.parametrize("case", ["flips", "holds"])
def test_at_most_two_suspects_have_the_same_effect(case):
    for script in scripts("instability", case, "choice", 20, "which-row"):
        trials = script.solution.values["trials"].values()
        assert len({str([split.counts for split in trial.values()]) for trial in trials}) >= 4


def test_no_choice_exceeds_the_partitions_of_both_scales_at_any_rank():
    ranks = Counter()
    for case in ("better", "worse", "merged-values"):
        for paper in papers("non-monotone", case, "choice", 50, "both"):
            solution, (part,) = paper.scripts[0].solution, paper.stored.problems[0].parts
            offered = sorted(int(choice.text) for choice in part.choices)
            assert offered[-1] <= len(solution.values["before"]) + len(solution.values["after"])
            ranks[offered.index(solution.single.answer)] += 1
    assert len(ranks) == 5


@pytest.mark.parametrize("case", ["id3", "cart", "counts"])
def test_at_most_one_new_row_can_be_looked_up(case):
    for script in scripts("grow-classes", case, "free", 6):
        given = script.givens
        assert len(set(given.new) - {line.levels for line in given.lines}) >= 2


def test_a_lost_response_is_asked_after_two_leaves_that_do_not_need_it():
    for script in scripts("leaf-means", "prediction", "free", 10):
        given, values = script.givens, script.solution.values
        assert [part.name for part in script.parts] == ["leaf-mean", "prediction", "missing"]
        reached = values["tree"].at(values["tree"].route(values["new"]))
        assert given.hidden - 1 not in (*values["leaves"][given.leaf - 1].rows, *reached.rows)


def test_limits_allow_a_tree_too_large_to_see_at_a_glance():
    for script in scripts("tree-size", "limits", "free", 60):
        leaves, least, greatest = (part.answer for part in script.parts)
        assert leaves > 8
        assert 3 < least < min(greatest, script.givens.limits[2])


def test_an_input_is_a_variable_and_never_a_setting_of_all_three():
    for paper in papers("tree-rules", "formula", "free", 6):
        (problem,) = paper.worded().problems
        assert "inputs" in str(problem.stem)
        assert not any("input" in str(part.prompt) for part in problem.parts)


@pytest.mark.parametrize("case", ["id3", "cart", "counts"])
def test_the_greedy_count_alone_does_not_pick_the_forced_root_choice(case):
    for paper in papers("grow-classes", case, "choice", 15, "forced-root"):
        (part,) = paper.stored.problems[0].parts
        assert min(Counter(choice.text.split()[0] for choice in part.choices).values()) >= 2


@pytest.mark.parametrize("case", ["depth", "min-leaf"])
def test_the_best_test_rate_rounds_below_the_one_to_report(case):
    for script in scripts("model-selection", case, "choice", 15, "report"):
        trials = script.givens.trials
        chosen = trials.test[trials.validation.index(min(trials.validation))]
        assert (chosen - min(trials.test)) / trials.rows[2] >= 0.01


@pytest.mark.parametrize("case", ["same-side", "switches-side"])
def test_every_offered_prediction_could_be_a_mean(case):
    for paper in papers("threshold-label", case, "choice", 30, "new-prediction", "easy"):
        y = paper.scripts[0].givens.sample.response.values
        (part,) = paper.stored.problems[0].parts
        assert all(min(y) <= float(choice.text) <= max(y) for choice in part.choices)
