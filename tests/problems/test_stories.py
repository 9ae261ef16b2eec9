"""The numbers of a problem must be possible in its story."""

from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.problems.shared.deployments import deployments
from treedrill.quizzes.quiz import Entry, Quiz


def drawn(count, **entry):
    quiz = Quiz(difficulty="hard", problem=(Entry(**entry),))
    return [draw_paper(Deal(quiz, "stories", n)).scripts[0].givens for n in range(1, count + 1)]


def test_no_event_comes_before_the_one_that_opens_the_story():
    openings = {name for story in deployments() for name in story.before}
    leads = [
        feature.end - min(other.end for other in given.features)
        for given in drawn(40, type="leakage", case="feature")
        for feature in given.features
        if feature.name in openings
    ]
    assert set(leads) == {0}


def test_a_new_observation_has_a_whole_count_or_score():
    points = [
        given.point
        for given in drawn(150, type="threshold-label")
        if given.sample.predictors[0].unit in ("", "points")
    ]
    assert {point.q for point in points} == {1}
