"""Every version of an entry asks the same, while its numbers and its outcome vary."""

from dataclasses import replace

import pytest

from treedrill import InputError, quiz_from
from treedrill.bank.catalogue import describe, type_files
from treedrill.dealing.deal import Deal, Pattern
from treedrill.dealing.paper import draw_paper
from treedrill.quizzes.selection import selected


def exam(entries, versions, seed="s", **keys):
    quiz = quiz_from({"problem": entries, **keys})
    deals = (Deal(quiz, seed, number, alike=True) for number in range(1, versions + 1))
    return [draw_paper(deal).stored.problems for deal in deals]


def asks(problem):
    group = next((g for g in describe(problem.type).outcomes if problem.case in g), problem.case)
    parts = tuple((part.name, type(part), part.points) for part in problem.parts)
    return problem.type, group, problem.topic, parts


@pytest.mark.slow
@pytest.mark.parametrize("type_id", type_files())
def test_every_type_asks_the_same_on_every_version(type_id):
    entries = [{"type": type_id, "count": 2}, {"type": type_id, "style": "free"}]
    for slot in zip(*exam(entries, 6), strict=True):
        assert len({asks(problem) for problem in slot}) == 1
        assert len({str(problem.givens) for problem in slot}) > 1


@pytest.mark.parametrize("seed", "abc")
def test_a_topic_or_a_mix_of_cases_is_settled_once(seed):
    entries = [{"type": "boosting-round"}, {"type": "concept"}, {"topic": "transforms"}]
    for slot in zip(*exam(entries, 5, seed), strict=True):
        assert len({asks(problem) for problem in slot}) == 1


def test_the_outcome_still_varies():
    assert {paper[0].case for paper in exam([{"type": "instability"}], 8)} >= {"flips", "holds"}


def test_a_practice_sheet_keeps_its_variety():
    quiz = quiz_from({"problem": [{"type": "node-impurity"}]})
    sheets = (draw_paper(Deal(quiz, "s", n, practice=True)).stored for n in range(1, 12))
    assert len({sheet.problems[0].case for sheet in sheets}) >= 3


def test_a_stored_pattern_is_followed_whatever_this_release_would_ask():
    deal = Deal(quiz_from({"problem": [{"type": "sse-split"}]}), "s", 9, alike=True)
    for part in ("score", "best-score"):
        patterns = {"sse-split/medium#1": Pattern("sse-split", "tied-x", (part,))}
        (problem,) = draw_paper(replace(deal, patterns=patterns)).stored.problems
        assert (problem.case, problem.parts[0].name) == ("tied-x", part)


def test_case_takes_a_list():
    entry = {"type": "node-impurity", "case": ["gini", "error"], "count": 4}
    assert sorted(problem.case for problem in exam([entry], 1)[0]) == 2 * ["error"] + 2 * ["gini"]
    assert selected(None, ["node-impurity:gini,error"]).problem[0].cases == ("gini", "error")
    with pytest.raises(InputError, match="Did you mean 'error'"):
        exam([entry | {"case": ["gini", "eror"]}], 1)


def test_srm_keeps_to_islr_unless_a_case_is_named():
    def cases(entry, **keys):
        count = len(describe("boosting-round").cases)
        entries = [{"type": "boosting-round", "count": count, **entry}]
        return {problem.case for problem in exam(entries, 1, **keys)[0]}

    assert "adaboost" in cases({})
    assert "adaboost" not in cases({}, conventions="srm")
    assert "adaboost" in cases({}, conventions="srm", syllabus="all")
    assert cases({"case": "adaboost"}, conventions="srm") == {"adaboost"}
    assert selected("srm").syllabus == selected(None, conventions="srm").syllabus == "islr"
