"""How papers take from the banks, and how a user's bank adds to them."""

from collections import Counter
from itertools import combinations

import pytest

from treedrill.authoring.written import MIXED, Concept, Statement, stock
from treedrill.bank.search import use_banks
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper, restore_paper
from treedrill.errors import InputError
from treedrill.quizzes.quiz import Entry, Quiz

STATEMENT = """
[[statement]]
id = "ours"
topic = "pruning"
difficulty = "easy"
text = 'Is <b>\\(x\\) & y</b> text?'
true = true
reason = "It is."
"""
CONCEPT = """
[[concept]]
id = "two-terms"
topic = "pruning"
difficulty = "easy"
question = 'Which <b>\\(x\\)</b>?'
answer = "This one"
reason = "It is."
""" + "".join(
    f'[[concept.wrong]]\nmistake = "slip"\ntext = "Number {n}"\nreason = "Not {n}."\n'
    for n in range(6)
)


def paper(*entries, version=1, difficulty="easy"):
    return draw_paper(Deal(Quiz(problem=entries, difficulty=difficulty), "bank", version))


def givens(drawn):
    return [script.givens for script in drawn.scripts]


@pytest.mark.parametrize("version", range(1, 6))
def test_a_paper_repeats_no_statement_and_an_item_no_idea(version):
    entries = Entry(type="statements", count=30), Entry(type="statements", case="bagging", count=2)
    items = givens(paper(*entries, version=version))
    assert len({s.id for item in items for s in item.statements}) == 3 * 32
    for item in items:
        topics = {statement.topic for statement in item.statements}
        assert len(topics) == 3 if item.case == MIXED else topics == {item.case}
        assert not any(set(a.ideas) & set(b.ideas) for a, b in combinations(item.statements, 2))


def test_a_topic_goes_on_to_the_nearest_difficulty_and_then_says_that_it_has_run_out():
    count = len(stock(Concept, "bagging"))
    asked = [g.concept for g in givens(paper(Entry(type="concept", case="bagging", count=count)))]
    assert len(set(asked)) == count
    levels = [concept.difficulty for concept in asked]
    assert levels == sorted(levels, key=["easy", "medium", "hard"].index)
    with pytest.raises(InputError, match="more questions than the bank has"):
        paper(Entry(type="concept", case="bagging", count=count + 1))


def test_each_choice_is_right_a_fifth_of_the_time_whichever_list_is_printed():
    keys = Counter()
    for version in range(1, 1501):
        (problem,) = paper(
            Entry(type="statements", case="leakage"), version=version
        ).stored.problems
        (part,) = problem.parts
        assert part.choices[-1].text.startswith("The correct answer is not given")
        keys[part.choices[0].text, part.answer] += 1
    assert len(keys) == 10
    assert all(115 < count < 185 for count in keys.values())


def test_a_bank_adds_a_statement(own_bank):
    before = len(stock(Statement, MIXED))
    own_bank("statements", STATEMENT)
    assert len(stock(Statement, MIXED)) == before + 1
    assert "ours" not in [statement.id for statement in stock(Statement, "bagging")]
    papers = [paper(Entry(type="statements", case="pruning"), version=n) for n in range(1, 20)]
    stems = "".join(str(drawn.worded().problems[0].stem) for drawn in papers)
    assert "Is &lt;b&gt;\\(x\\) &amp; y&lt;/b&gt; text?" in stems


def test_a_bank_replaces_a_question_and_the_record_outlives_it(own_bank):
    before = len(stock(Concept, "pruning"))
    own_bank("concepts", CONCEPT)
    assert len(stock(Concept, "pruning")) == before
    drawn = paper(Entry(type="concept", case="pruning", count=before))
    printed = drawn.worded()
    (ours,) = [p for p in printed.problems if "Which &lt;b&gt;\\(x\\)" in p.stem]
    assert [bool(choice.feedback) for choice in ours.parts[0].choices].count(True) == 4
    use_banks([])
    assert restore_paper(drawn.stored, "record.json").worded() == printed


@pytest.mark.parametrize(
    ("folder", "text", "cause"),
    [
        ("statements", STATEMENT.replace("pruning", "prunning"), "statement 1.*'pruning'"),
        ("statements", STATEMENT.replace("= true", '= "yes"'), "statement 1, true.*true or false"),
        ("statements", STATEMENT.replace("It is.", " "), "statement 1.*reason is empty"),
        ("statements", STATEMENT.replace("reason", "raeson"), "statement 1.*'reason'"),
        ("statements", STATEMENT * 2, "'ours' is already used"),
        ("statements", CONCEPT, "'concept'"),
        ("concepts", CONCEPT.replace("Number 3", "This  one"), "concept 1.*read the same"),
        ("concepts", CONCEPT.split("[[concept.wrong]]")[0] + "wrong = []", "concept 1, wrong.*4"),
    ],
)
def test_a_faulty_bank_is_refused_with_its_file_place_and_cause(own_bank, folder, text, cause):
    own_bank(folder, text)
    with pytest.raises(InputError, match=f"course.toml.*{cause}"):
        paper(Entry(type="concept"), Entry(type="statements"))
