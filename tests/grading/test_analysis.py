import random

import numpy
import pytest
from scipy import stats

from tests.grading.classes import CLASS, two_papers
from treedrill.grading.fairness import compare_groups
from treedrill.grading.grades import grade


def test_difficulty_discrimination_and_mistakes(tmp_path):
    (tmp_path / "r.csv").write_text(CLASS + "Ed,2-M7TX,,2.5,1,C,,,B\nFlo,1-K3QF,C,,,,,0,B\n")
    analysis = grade(two_papers(), tmp_path / "r.csv").analysis
    earned = numpy.array([[2, 5, 2], [0, 0.5, 0], [0, 1, 0], [0, 0, 2], [0, 4, 2], [2, 0, 0]])
    for problem, own, worth in zip(analysis.problems, earned.T, [2, 5, 2], strict=True):
        rest = earned.sum(axis=1) - own
        assert problem.figures.difficulty == pytest.approx(own.mean() / worth)
        assert problem.figures.discrimination == pytest.approx(stats.pearsonr(own, rest).statistic)
    assert [(m.slot, m.name, m.students, m.asked) for m in analysis.mistakes] == [
        ("gini", "unweighted", 3, 6),
        ("scan", "mean-for-sum", 2, 6),
    ]
    assert [part.blank for part in analysis.problems[1].parts] == [1, 0]


def versions(rng, chances):
    scores = {
        name: [sum(rng.random() < chance for _ in range(10)) / 10 for _ in range(30)]
        for name, chance in zip("ABCD", chances, strict=True)
    }
    return compare_groups({None: scores}, 5)


def test_a_harder_version_stands_out():
    groups = versions(random.Random(1), [0.7, 0.7, 0.5, 0.7])
    assert [group.name for group in groups if group.stands_out and group.mean < group.others] == [
        "C"
    ]


def test_fair_versions_rarely_do():
    rng = random.Random(2)
    alarms = sum(any(group.stands_out for group in versions(rng, [0.7] * 4)) for _ in range(300))
    assert 0 < alarms <= 0.06 * 300


def test_the_p_value_is_near_that_of_the_exact_test():
    scores = {"A": [1.0] * 12 + [0.0] * 18, "B": [1.0] * 21 + [0.0] * 9}
    exact = stats.fisher_exact([[12, 18], [21, 9]]).pvalue
    assert compare_groups({None: scores}, 5)[0].p == pytest.approx(2 * exact, rel=0.1)


def test_a_version_with_one_student_is_not_judged():
    groups = compare_groups({None: {str(n): [float(n == 0)] for n in range(50)}}, 5)
    assert {group.p for group in groups} == {None}
