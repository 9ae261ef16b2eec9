"""A tree of `treedrill.trees` as the nodes of a diagram, or the rectangles of a partition."""

from collections.abc import Callable, Mapping, Sequence

from treedrill.figures.diagrams import Node
from treedrill.figures.lettering import number, plain
from treedrill.figures.regions import Region
from treedrill.trees import tree as trees
from treedrill.trees.exact import Exact
from treedrill.trees.rules import Rule, interval

Texts = Mapping[trees.Path, str] | Callable[[trees.Tree], str]

_SIGNS = {"<=": "≤", ">=": "≥", "<": "<", ">": ">"}
_MOST_LEVELS = 8


def nodes(
    tree: trees.Tree,
    *,
    names: Mapping[str, str] | None = None,
    answers: Sequence[str] = (),
    texts: Texts | None = None,
) -> Node:
    """What `figures.tree` draws: `figures.tree(figures.nodes(grown), alt=...)`.

    Each branch carries its rule, and each node its name and, in a leaf, its prediction.
    names: what to print for a predictor, if not its key.
    answers: such as ("yes", "no"). A two-way split's first rule then goes in the node instead.
    texts: what nodes hold instead of the default: a mapping by path, or a macro of the node.
    """

    def converted(node: trees.Tree, path: trees.Path, branch: str) -> Node:
        lines = [_text(node, path, texts)]
        branches = [rule_text(rule, names) for rule in node.rules] or [""] * len(node.children)
        if answers and len(node.rules) == 2:
            lines.append(branches[0])
            branches = list(answers)
        below = [converted(child, (*path, k), branches[k]) for k, child in enumerate(node.children)]
        return Node("\n".join(lines), below, branch)

    return converted(tree, (), "")


def rectangles(tree: trees.Tree, x: str, y: str, *, texts: Texts | None = None) -> list[Region]:
    """What `figures.partition` draws: the leaves from left to right, on the predictors x and y."""
    regions: list[Region] = []
    for path, leaf in tree.leaves().items():
        across, up = (interval(tree.conditions(path), name) for name in (x, y))
        regions.append((across.low, across.high, up.low, up.high, _text(leaf, path, texts)))
    return regions


def rule_text(rule: Rule, names: Mapping[str, str] | None = None) -> str:
    """`age ≤ 30`, `car = van` or `car ∈ {bus, van}`."""
    name = plain((names or {}).get(rule.predictor, rule.predictor))
    if not rule.is_categorical:
        return f"{name} {_SIGNS[rule.relation]} {_threshold(rule.value)}"
    if len(rule.value) == 1:
        return f"{name} {'=' if rule.relation == 'in' else '≠'} {rule.value[0]}"
    levels = [*rule.value[:_MOST_LEVELS], "…"] if len(rule.value) > _MOST_LEVELS else rule.value
    return f"{name} {'∈' if rule.relation == 'in' else '∉'} {{{', '.join(levels)}}}"


def _threshold(value: Exact) -> str:
    """In full if it ends: a rounded threshold could send a row the other way."""
    return number(value, 12 if value.is_Rational and 10**12 % value.q == 0 else 4)


def _text(node: trees.Tree, path: trees.Path, texts: Texts | None) -> str:
    if callable(texts):
        return plain(texts(node))
    if texts and path in texts:
        return plain(texts[path])
    if not node.is_leaf or node.prediction is None:
        return node.name
    shown = node.prediction if isinstance(node.prediction, str) else number(node.prediction)
    return f"{node.name}\n{shown}".strip()
