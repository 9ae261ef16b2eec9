"""Labels never overlap and are never clipped, whatever the data."""

from itertools import combinations

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.figures.geometry import assert_legible, assert_unobstructed, of
from treedrill import figures
from treedrill.figures import Node, Series
from treedrill.figures.shapes import Label, Panel

quick = settings(
    max_examples=30, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
names = st.sampled_from(
    [
        "x",
        "No",
        "Driver age ≤ 32.5",
        "Does not renew the policy",
        "Annual household income before tax ≤ 52,500",
        "number_of_claims_in_the_previous_five_years",
        "WWWWWW 保险 <b>&",
    ]
)
values = st.one_of(
    st.integers(-20, 20),
    st.integers(-(10**7), 10**7),
    st.integers(-9999, 9999).map(lambda n: n / 7000),
)
pairs = st.lists(st.tuples(values, values), min_size=1, max_size=10)


@st.composite
def trees(draw, leaves, branch=""):
    if leaves == 1:
        return Node(draw(names), branch=branch)
    ways = draw(st.integers(2, min(leaves, 3)))
    ends = sorted(draw(st.sets(st.integers(1, leaves - 1), min_size=ways - 1, max_size=ways - 1)))
    sizes = [b - a for a, b in zip([0, *ends], [*ends, leaves], strict=True)]
    if draw(st.booleans()):
        return Node(draw(names), [draw(trees(size, "yes")) for size in sizes], branch)
    return Node("", [draw(trees(size, draw(names))) for size in sizes], branch)


def letters(node):
    return len("".join((node.text + node.branch).split())) + sum(map(letters, node.children))


@settings(quick, max_examples=60)
@given(st.integers(1, 8).flatmap(trees), st.booleans())
def test_trees_of_eight_leaves_fit_a_phone_and_lose_no_text(root, cut):
    figure = figures.tree(root, alt="", path=(0,), cuts=[(1,)] * cut)
    assert_legible(figure)
    assert_unobstructed(figure)
    assert not any(a.box.overlaps(b.box) for a, b in combinations(of(figure, Panel), 2))
    assert sum(len("".join(label.text.split())) for label in of(figure, Label)) == letters(root)
    assert figure.view.width <= 490


@settings(quick, max_examples=3)
@given(trees(32))
def test_trees_of_32_leaves(root):
    figure = figures.tree(root, alt="")
    assert_legible(figure)
    assert_unobstructed(figure)


@quick
@given(st.lists(st.tuples(*[st.integers(0, 25)] * 3), min_size=2, max_size=4), names, names)
def test_children(counts, name, branch):
    classes = [name, "B", "C"]
    figure = figures.children(counts, classes=classes, branches=[branch] * len(counts), alt="")
    assert_legible(figure)
    assert_unobstructed(figure)


@quick
@given(pairs, names, st.tuples(values, values), values, st.booleans())
def test_two_scales(rows, name, new, mapped, tagged):
    x, z = zip(*rows, strict=True)
    assert_legible(
        figures.two_scales(
            x,
            z,
            x_label=name,
            z_label=name,
            alt="",
            tags=range(len(x)) if tagged else None,
            new_point=new,
            new_label="new",
            mapped=mapped,
        )
    )


@quick
@given(pairs, st.lists(values, max_size=4, unique=True), names, st.booleans(), st.booleans())
def test_scatter(rows, splits, name, small, by_class):
    x, y = zip(*rows, strict=True)
    classes = [name + "abc"[i % 3] for i in range(len(x))]
    extras = {} if by_class else {"means": [y[0]] * (len(splits) + 1), "classes": classes}
    figure = figures.scatter(
        x,
        classes if by_class else y,
        x_label=name,
        y_label=name,
        alt="",
        splits=splits,
        tags=["A"] * len(x),
        small=small,
        **extras,
    )
    assert_legible(figure)


@quick
@given(*[st.sets(st.integers(1, 999), min_size=1, max_size=2)] * 2, names, st.booleans())
def test_partition_keeps_every_label(xs, ys, name, small):
    xs, ys = [None, *sorted(xs), None], [None, *sorted(ys), None]
    cells = [(i, j) for i in range(len(xs) - 1) for j in range(len(ys) - 1)]
    figure = figures.partition(
        [(xs[i], xs[i + 1], ys[j], ys[j + 1], f"#{i}{j} {name}") for i, j in cells],
        x_range=(0, 1000),
        y_range=(0, 1000),
        x_label=name,
        y_label=name,
        alt="",
        points=[(500, 500), (100, 900)],
        tags=["P", "Q"],
        small=small,
    )
    assert_legible(figure)
    assert sum(label.text.startswith("#") for label in of(figure, Label)) == len(cells)


@quick
@given(st.lists(st.tuples(names, pairs), min_size=1, max_size=4), values, names, st.booleans())
def test_curves(curves, rule, name, small):
    series = [
        Series(label, *zip(*sorted(rows), strict=True), errors=[1] * len(rows), tags=["7"] * 3)
        for label, rows in curves
    ]
    figure = figures.curves(
        series,
        x_label=name,
        y_label=name,
        alt="",
        rule=rule,
        rule_label=name,
        marked=curves[0][1][:1],
        marked_label=name,
        small=small,
    )
    assert_legible(figure)


@quick
@given(st.lists(st.tuples(names, values), min_size=1, max_size=8), values, st.booleans())
def test_bars(rows, rule, small):
    figure = figures.bars(*zip(*rows, strict=True), value_label="x", alt="", rule=rule, small=small)
    assert_legible(figure)
    assert_unobstructed(figure)


@quick
@given(st.lists(st.tuples(names, values, st.none() | values), min_size=1, max_size=6), names)
def test_timeline(features, name):
    words = dict.fromkeys(("time", "prediction", "window", "event", "recorded"), name)
    labels = {f"{key}_label": text for key, text in words.items()}
    assert_legible(figures.timeline(features, prediction=0, window=(0, 6), alt="", **labels))
