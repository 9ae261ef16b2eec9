"""A problem states its own conventions, in the words of the quiz's textbook."""

import re

import pytest

from tests.problems.test_every_type import printed
from treedrill.bank.catalogue import type_files
from treedrill.checking.trial import Plan, plans
from treedrill.dealing.paper import draw_paper
from treedrill.document import parse, to_text
from treedrill.wording.vocabulary import in_islr_words, own_text


def worded(type_id, case, conventions, style="free"):
    plan = Plan(type_id, case, "medium", style, conventions, "words", 1)
    return draw_paper(plan.deal()).worded().problems[0]


@pytest.mark.parametrize(("conventions", "base"), [("ml", "base-2"), ("srm", "natural")])
def test_the_stem_states_the_base_and_leaves_the_formula_to_the_definitions(conventions, base):
    problem = worded("node-impurity", "entropy", conventions)
    assert to_text(problem.stem).count(f"{base} logarithms") == 1
    assert r"\sum" not in str(problem.stem)
    assert any(r"\sum" in str(definition) for definition in problem.conventions)


@pytest.mark.parametrize("type_id", type_files())
def test_srm_says_rss_and_terminal_node(type_id):
    case = next(plans(type_id, 1, "")).case
    problem = worded(type_id, case, "srm", "choice")
    prose = re.sub(r"<svg.*?</svg>|<pre>.*?</pre>", "", printed(problem), flags=re.S)
    assert not re.findall(r"\bSSE|\b(?:[Aa]|[Tt]he|[Ee]ach) (?:leaf|leaves)\b(?!-)", prose)


def test_the_name_of_a_colleagues_line_is_not_the_users_own_word():
    assert own_text({"story": "A farm.", "names": ["yield"], "colleague": [{"name": "leaf"}]}) == (
        "A farm.\nyield"
    )


@pytest.mark.parametrize(
    ("written", "own", "said"),
    [
        ("Each leaf’s SSE", "", "Each terminal node’s RSS"),
        ("It leaves a child, and 3 leaves.", "", "It leaves a child, and 3 terminal nodes."),
        ("Leaves are leaf nodes.", "", "Terminal nodes are terminal nodes."),
        ("The SSE of leaf area", "leaf area", "The RSS of leaf area"),
    ],
)
def test_islrs_words(written, own, said):
    assert to_text(in_islr_words(parse(written), own)) == said
