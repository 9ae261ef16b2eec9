"""Costs, base rates and related predictors must suit the story that they are told in."""

import pytest

from treedrill.authoring.scenarios import Scenario, Variable, scenarios
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.quizzes.quiz import Entry, Quiz


def drawn(count, **entry):
    quiz = Quiz(difficulty="hard", problem=(Entry(**entry),))
    return [draw_paper(Deal(quiz, "believe", n)).scripts[0].givens for n in range(1, count + 1)]


def told(story):
    return next(s for s in scenarios() if story in (s.story, s.class_story))


@pytest.mark.parametrize("case", ["misses-cost-more", "alarms-cost-more"])
def test_a_false_alarm_is_the_dearer_error_only_for_a_drastic_action(case):
    for given in drawn(8, type="case-study", case=case):
        s = told(given.study.story)
        assert given.action == (s.drastic_action if given.alarm > given.miss else s.action_on_event)


def test_every_bundled_scenario_has_its_own_drastic_action():
    assert len({s.drastic_action for s in scenarios()}) == len(scenarios())


def test_a_surrogate_is_a_proxy_and_sends_yes_the_way_of_its_trend():
    for given in drawn(40, type="surrogate-split"):
        (main,) = (v for v in told(given.story).predictors if given.main.startswith(v.name))
        for candidate in given.candidates:
            (proxy,) = (v for v in main.proxies if candidate.question.startswith(v.name))
            assert (candidate.straight > candidate.crossed) == (proxy.trend > 0)


def test_too_few_proxies_are_refused():
    some = scenarios()[0].predictors[0]
    with pytest.raises(ValueError, match="at least three"):
        Variable(some.name, some.low, some.high, proxies=(some,))


@pytest.mark.parametrize(
    ("entry", "story"),
    [
        ({"type": "reduced-error"}, lambda given: given.study.story),
        ({"type": "roc-curve"}, lambda given: given.task.story),
        ({"type": "software-output", "case": "rpart-cp"}, lambda given: given.story),
        ({"type": "importance", "case": "classification"}, lambda given: given.story),
    ],
)
def test_class_counts_come_with_a_story_that_explains_their_base_rate(entry, story):
    plain = {s.story for s in scenarios() if s.class_story}
    assert not plain & set(map(story, drawn(6, **entry)))


def test_a_scenario_without_a_class_story_keeps_its_story():
    s = scenarios()[0]
    own = Scenario("A story.", s.noun, s.nouns, s.response, s.outcome, s.predictors)
    assert own.opening(labelled=True) == "A story."


@pytest.mark.parametrize("type_id", ["permutation-importance", "partial-dependence"])
def test_some_row_enters_every_branch_in_free_response(type_id):
    for given in drawn(50, type=type_id, style="free"):
        model, n = given.model, given.model.sample.rows
        if type_id == "partial-dependence":
            rows = model.rows([given.first] * n) + model.rows([given.second] * n)
        else:
            rows = model.rows(model.x) + model.rows(given.shuffled)
        reached = set(map(model.tree.route, rows))
        for top in {(0,), (1,), *model.tree.branches()}:
            assert any(path[: len(top)] == top for path in reached)
