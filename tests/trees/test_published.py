"""Worked cases from exams and textbooks. Each test's docstring names its source."""

from pytest import approx
from sympy import Rational as R

from treedrill.expressions.transforms import parse_transform
from treedrill.trees.categories import gain_ratio, information_gain, scan_categories
from treedrill.trees.criteria import deviance, entropy, gini, impurity, weighted
from treedrill.trees.ensembles import votes_above
from treedrill.trees.exact import approximate, mean, rounded, total
from treedrill.trees.growing import grow, scan_table
from treedrill.trees.pruning import (
    links,
    prune,
    risk,
    weakest_link_sequence,
)
from treedrill.trees.rules import Rule
from treedrill.trees.splits import scan
from treedrill.trees.table import Table
from treedrill.trees.tree import branch, fill, leaf


def near(value):
    return approx(value, abs=1e-9)


def numbers(text):
    return [R(word) for word in text.split()]


def table(response, **columns):
    return Table({name: text.split() for name, text in columns.items()}, response.split())


def ask(question, yes, no):
    """A branch from text such as "x < 2.5" or "y in A B"; text for a child is its prediction."""
    name, relation, *values = question.split()
    rule = Rule(name, relation, values if relation == "in" else R(values[0]))
    return branch(rule, *(leaf(R(side)) if isinstance(side, str) else side for side in (yes, no)))


def test_srm_9():
    """SOA Exam SRM, sample question 9."""
    splits = [[(12, 8), (18, 62)], [(8, 2), (22, 68)]]
    assert [weighted("gini", split) for split in splits] == numbers("3/8 82/225")
    assert [100 * weighted("error", split) for split in splits] == [26, 24]
    entropies = [approximate(weighted("entropy", split, "e")) for split in splits]
    assert entropies == near([0.561133406, 0.5505743664])


def test_srm_57():
    """SOA Exam SRM, sample question 57."""
    data = Table(
        {"X": "MFMFMFFMM", "Y": "AADDBCBDB", "Z": [2, 4, 1, 3, 2, 2, 5, 5, 1]},
        numbers("4.75 4.67 4.67 4.56 4.53 3.91 3.90 3.90 3.89"),
    )
    tree = fill(ask("Z <= 3", ask("Y in A B", leaf(), leaf()), ask("X in F", leaf(), leaf())), data)
    means = [node.prediction for node in tree.leaves().values()]
    assert means == numbers("439/100 219/50 857/200 39/10")
    assert rounded(means[2], 2) == R("4.29")


def test_srm_33():
    """SOA Exam SRM, sample question 33."""
    older = ask("age >= 4.5", ask("vehicle < 3.5", "7.771", "8.028"), "7.995")
    tree = ask("age >= 1.5", ask("vehicle < 2.5", "7.877", older), "8.146")
    found = [tree.predict({"age": a, "vehicle": v}) for a, v in ((1, 4), (5, 5), (5, 3))]
    assert found == numbers("4073/500 2007/250 7771/1000")


def test_mas_ii_2018_38():
    """CAS MAS-II, Fall 2018, question 38."""
    s = branch(None, leaf(impurity=82), leaf(impurity=81), impurity=251)
    x = branch(None, leaf(impurity=20), leaf(impurity=58), impurity=86)
    tree = branch(None, s, branch(None, leaf(impurity=11), x, impurity=209), impurity=486)
    cuts = [[], [(0,)], [(1,)], [(1, 1)], [(0,), (1, 1)]]
    pruned = [prune(tree, cut) for cut in cuts]
    assert [risk(each) + 9 * each.size for each in pruned] == [297, 376, 399, 296, 375]
    best = [step.tree for step in weakest_link_sequence(tree) if step.alpha <= 9][-1]
    assert best == prune(tree, [(1, 1)])
    path = [(step.alpha, step.tree.size) for step in weakest_link_sequence(tree)]
    assert path == [(0, 5), (8, 4), (R(226, 3), 1)]


def test_mas_ii_2018_40():
    """CAS MAS-II, Fall 2018, question 40: impurities summed over the leaves without weights."""
    data = Table({"X1": [12, 23, 4, 32, 22, 30, 18], "X2": "YNYYNYN"}, "TFFFTTT")
    tree = fill(ask("X1 < 21", leaf(), ask("X2 in Y", leaf(), leaf())), data, "gini")
    error, squares, information = (
        total(impurity(criterion, node.counts, "e") for node in tree.leaves().values())
        for criterion in ("error", "gini", "entropy")
    )
    assert (error, squares, approximate(information)) == (R(4, 3), R(13, 9), near(2.0228085294))


def test_mas_ii_2019_39():
    """CAS MAS-II, Spring 2019, question 39."""
    deep = ask("X4 < 3", "6.67", ask("X7 < 8", "3.5", "8.81"))
    trees = [
        ask("X2 < 1", "6.4", ask("X3 in Y", ask("X1 in Y", "10", "3.14"), "4.83")),
        ask("X4 < 2.67", "4.34", ask("X3 in Y", deep, "4.75")),
        ask(
            "X7 < 6.5",
            ask("X1 in Y", ask("X3 in Y", "8.1", "6.3"), "2.81"),
            ask("X3 in Y", ask("X4 < 2", "7.41", "14.1"), "5.9"),
        ),
        ask("X6 < 1", "0.34", "5.89"),
    ]
    row = {"X1": "N", "X2": 6, "X3": "Y", "X4": 4, "X5": R("0.5"), "X6": R("0.25"), "X7": 6}
    predictions = [tree.predict(row) for tree in trees]
    assert R("0.2") * sum(predictions) == R(979, 500)
    assert mean(predictions) == R("2.4475")


def test_islr_8_5():
    """James, Witten, Hastie and Tibshirani, ISLR, chapter 8, exercise 5."""
    red = numbers("0.1 0.15 0.2 0.2 0.55 0.6 0.6 0.65 0.7 0.75")
    assert votes_above(red, R(1, 2)) == 6
    assert mean(red) == R(9, 20)


def test_islr_carseats():
    """ISLR lab 8.3.1, from the counts of low and high sales at each shelf location."""
    counts = {"Bad": (82, 14), "Good": (19, 66), "Medium": (135, 84)}
    shelf = [level for level, (no, yes) in counts.items() for _ in range(no + yes)]
    high = [label for no, yes in counts.values() for label in ["No"] * no + ["Yes"] * yes]
    tree = grow(Table({"ShelveLoc": shelf}, high), "entropy", depth=1, log="e")
    left = tree.children[0]
    assert (tree.split.groups, left.n) == ((("Bad", "Medium"), ("Good",)), 315)
    assert approximate(deviance(tree.counts)) == near(541.486837388)
    assert approximate(deviance(left.counts)) == near(390.5916852042)


def test_esl_9_2_3():
    """Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, section 9.2.3."""
    splits = [[(300, 100), (100, 300)], [(200, 400), (200, 0)]]
    assert [weighted("error", split) for split in splits] == numbers("1/4 1/4")
    assert [weighted("gini", split) for split in splits] == numbers("3/8 1/3")
    entropies = [approximate(weighted("entropy", split, "e")) for split in splits]
    assert entropies == near([0.5623351446, 0.4773856262])


def test_play_tennis():
    """Mitchell, Machine Learning, chapter 3; the gain ratio is from Quinlan's C4.5."""
    data = table(
        "n n y y y n y n y y y y y n",
        outlook="s s o r r r o s s r s o o r",
        temp="h h h m c c c m c m m m h m",
        humidity="h h h h n n n h n n n h n h",
        windy="f t f f f t t f f f t t f t",
    )
    tree = grow(data, "entropy", categorical="multiway")
    overcast, rainy, sunny = tree.children

    def gains(node):
        return [approximate(node.impurity - split.score) for split in node.candidates]

    assert approximate(entropy(data.counts())) == near(0.9402859587)
    assert gains(tree) == near([0.2467498198, 0.0292225657, 0.1518355014, 0.0481270304])
    assert gains(sunny) == near([0.5709505945, 0.9709505945, 0.019973094])
    assert (sunny.split.predictor, rainy.split.predictor) == ("humidity", "windy")
    assert overcast.is_leaf
    outlook = [child.counts for child in tree.children]
    assert approximate(information_gain(outlook)) == near(0.2467498198)
    assert rounded(gain_ratio(outlook), 3) == R("0.156")


def test_buys_computer():
    """Han, Kamber and Pei, Data Mining, chapter 8, with the Gini for age recomputed."""
    data = table(
        "n n y y y n y n y y y y y n",
        age="y y m s s s m y y s y m m s",
        income="h h h m l l l m l m m m h m",
        student="n n n n y y y n y y y n y n",
        credit="f e f f f e e f f f e e f e",
    )
    splits = scan_table(data, "gini")
    score = {(s.predictor, *group): s.score for s in splits for group in s.groups}
    assert gini(data.counts()) == R(45, 98)
    assert [score["income", level] for level in "hml"] == numbers("31/70 11/24 9/20")
    others = [score["age", "m"], score["student", "y"], score["credit", "f"]]
    assert others == numbers("5/14 18/49 3/7")
    assert [R(45, 98) - split.score for split in splits if split.best] == [R(5, 49)]


def test_car_type():
    """Tan, Steinbach and Kumar, Introduction to Data Mining, classification exercise 2."""
    classes = "0" * 10 + "1" * 10
    columns = [
        "abcdefghijklmnopqrst",
        "MMMMMMFFFFMMMMFFFFFF",
        "FSSSSSSSSLFFFLLLLLLL",
        "SMMLXXSSMLLXMXSSMMML",
    ]
    scores = [scan_categories(x, classes, categorical="multiway")[0].score for x in columns]
    assert scores == numbers("0 12/25 13/80 86/175")
    assert gini((10, 10)) == R(1, 2)


def test_log_transform():
    """LMU Munich, Introduction to Machine Learning, CART exercise 1, scored as SSE / n."""
    x, y = [1, 2, 7, 10, 20], numbers("1 1 0.5 10 11")
    raw, logged = scan(x, y), scan([parse_transform("ln(x)")(value) for value in x], y)
    assert [split.threshold for split in raw] == numbers("1.5 4.5 8.5 15")
    for splits in (raw, logged):
        assert [split.score / 5 for split in splits] == numbers("1531/80 403/30 2/15 1011/80")
    thresholds = [approximate(split.threshold) for split in logged]
    assert thresholds == near([0.3465735903, 1.3195286648, 2.124247621, 2.6491586833])


def test_the_root_can_be_the_weakest_link():
    """Public course notes: of 100 rows, 25 and 21 errors as leaves, and 6 and 5 as branches."""
    inner = branch(None, leaf(counts=(2, 21)), leaf(counts=(19, 3)), counts=(21, 24))
    tree = branch(None, leaf(counts=(54, 1)), inner, counts=(75, 25))
    assert [link.strength for link in links(tree, "error")] == numbers("19/200 4/25")
    assert [step.tree.size for step in weakest_link_sequence(tree, "error")] == [3, 1]
