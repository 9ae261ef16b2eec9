"""What every figure must satisfy, measured on its shapes."""

from itertools import combinations, pairwise

from lxml import etree

from treedrill.figures.shapes import Label, Line, Mark, Panel

SLACK = -0.01


def of(figure, kind):
    return [shape for shape in figure.shapes if isinstance(shape, kind)]


def labels(figure):
    return {label.text: label for label in of(figure, Label)}


def svg(figure):
    return etree.fromstring(str(figure.__html__()))[0]


def assert_legible(figure):
    """No label touches another, and all lie inside the SVG's own view box."""
    left, top, width, height = map(float, svg(figure).get("viewBox").split())
    boxes = [(label.text, label.box.grown(SLACK)) for label in of(figure, Label) if label.text]
    for text, box in boxes:
        assert left <= box.left and box.right <= left + width, text
        assert top <= box.top and box.bottom <= top + height, text
    for (first, a), (second, b) in combinations(boxes, 2):
        assert not a.overlaps(b), (first, second)


def assert_unobstructed(figure):
    """No stroke or mark runs through a label, and no outline cuts one."""
    for label in of(figure, Label):
        box = label.box.grown(SLACK)
        for line in of(figure, Line):
            if line.pen:
                assert not any(box.crossed_by(*ends) for ends in pairwise(line.points)), label
        assert not any(box.overlaps(mark.box) for mark in of(figure, Mark)), label
        for panel in of(figure, Panel):
            assert not panel.pen or panel.box.holds(box) or not panel.box.overlaps(box), label
