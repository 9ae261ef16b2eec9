"""A made-up table must survive a reading of its story."""

from contextlib import suppress
from statistics import covariance
from types import SimpleNamespace

import pytest

from treedrill.authoring import Redraw, Stream, draw_categories, draw_sample, pick_scenario
from treedrill.authoring.samples import scenario_of
from treedrill.authoring.scenarios import scenarios
from treedrill.bank.search import use_banks
from treedrill.errors import InputError

MADE_UP = SimpleNamespace(data=None)
PLAIN = """
[rooms]
story = "A librarian is studying the reading rooms."
noun = "room"
nouns = "rooms"
response = { name = "hourly visits", low = 0, high = 20 }
outcome = { name = "state", levels = ["full", "quiet"] }
predictors = [{ name = "floor area", unit = "m²", low = 10, high = 100 }]
"""


@pytest.fixture
def own(tmp_path):
    def read(text):
        (tmp_path / "scenarios").mkdir()
        (tmp_path / "scenarios/own.toml").write_text(text, encoding="utf-8")
        use_banks([tmp_path])
        return next(each for each in scenarios() if each.noun == "room")

    yield read
    use_banks([])


def samples(draw):
    found = []
    for seed in range(300):
        with suppress(Redraw):
            found.append(draw(Stream("scenarios", seed)))
    assert len(found) > 150
    return [(sample, scenario_of(sample)) for sample in found]


def heights(sample, scenario):
    event = scenario.outcome.levels[0]
    return [float(y == event if isinstance(y, str) else y) for y in sample.y]


def test_every_bundled_scenario_tells_a_whole_story():
    assert len({scenario.story for scenario in scenarios()}) == len(scenarios()) >= 28
    for scenario in scenarios():
        assert scenario.action_on_event and scenario.action_on_high
        assert len(scenario.predictors) >= 3 and len(scenario.grade.levels) == 4
        assert sorted(len(category.levels) for category in scenario.categories) == [2, 3, 4]


@pytest.mark.parametrize("labelled", [False, True])
def test_no_numeric_predictor_goes_against_its_trend(labelled):
    drawn = samples(lambda rng: draw_sample(rng, MADE_UP, 6, labelled=labelled, predictors=3))
    for sample, scenario in drawn:
        trends = {variable.name: variable.trend for variable in scenario.predictors}
        for column in sample.predictors:
            x = [float(value) for value in column.values]
            assert trends[column.name] * covariance(x, heights(sample, scenario)) > -1e-9


def test_no_category_goes_against_its_effects():
    for sample, scenario in samples(lambda rng: draw_categories(rng, MADE_UP, 10, [3, 2])):
        categories = {category.name: category for category in scenario.categories}
        for column in sample.predictors:
            x = [categories[column.name].effect(level) for level in column.labels]
            assert covariance(x, heights(sample, scenario)) > -1e-9


def test_a_large_data_set_gets_a_story_that_can_bear_it():
    nouns = {pick_scenario(Stream(seed), rows=30_000)[0].nouns for seed in range(200)}
    assert "claims" in nouns and not nouns & {"lakes", "students", "stores"}


def test_a_scenario_needs_none_of_the_optional_keys(own):
    rooms = own(PLAIN)
    assert rooms.action(labelled=True) == "flag the room for review"
    assert rooms.response.is_whole and not rooms.predictors[0].is_whole


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN + "rows = [50, 10]", "smaller first"),
        (PLAIN.replace('"quiet"]', '"quiet"], effects = [1]'), "one number for each level"),
        (PLAIN.replace("low = 10,", "low = 10, step = 0.5, whole = true,"), "whole numbers"),
    ],
)
def test_a_faulty_scenario_is_refused_with_its_cause(own, text, cause):
    with pytest.raises(InputError, match=f"own.toml, rooms.*{cause}"):
        own(text)
