"""Reduced-error pruning: collapse each branch that does not earn its keep on a validation set."""

from dataclasses import dataclass, replace
from typing import Literal

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    require,
    wrong_line,
)
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.posing import Builders, posed
from treedrill.problems.shared.studies import Study, Validated, draw_study, validated
from treedrill.trees.tree import Path

Ask = Literal["errors", "collapsed", "leaves", "pruned-errors", "wrong-line"]
_TRAINING, _VALIDATION = 80, 60
# Error counts that such trees make, from which a wrong choice is as believable as the key.
_LIKELY = range(6, 25)


class Level(BaseLevel, frozen=True):
    leaves: int
    asks: tuple[Ask, ...]


class Given(Givens, frozen=True):
    """`node` is the number of the one node whose collapse is tried."""

    study: Study
    node: int
    ask: Ask = "errors"


@dataclass(frozen=True)
class Visit:
    """A node's validation errors `alone`, and those of each leaf that is by then `below` it."""

    path: Path
    alone: int
    below: list[int]
    collapsed: bool


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    leaves = settings.level.leaves
    study, _ = draw_study(rng, _TRAINING, _VALIDATION, leaves, settings.conventions, idle=1)
    v = validated(study)
    require(1 < len(_pruned(v, [])) < leaves, "some splits that are kept and some that are not")
    telling = [
        node.name
        for path, node in v.tree.branches().items()
        if path and v.errors([path]) != v.errors(v.under(path))
    ]
    require(telling, "a node whose collapse changes the errors")
    return Given(study, int(rng.choice(telling)), draw_ask(settings))


def _pruned(v: Validated, visits: list[Visit], mistake: str = "", path: Path = ()) -> list[Path]:
    """The leaves that remain, working from the bottom up, or else as one who makes the mistake."""
    node = v.tree.at(path)
    if node.is_leaf:
        return [path]
    leaves = [leaf for k in (0, 1) for leaf in _pruned(v, visits, mistake, (*path, k))]
    rivals = v.under(path) if mistake == "unpruned-branch" else leaves
    alone, below = (v.errors(each, mistake == "relabeled") for each in ([path], rivals))
    collapsed = alone < below if mistake == "ties-kept" else alone <= below
    collapsed &= mistake != "one-pass" or node.depth == 1
    visits.append(Visit(path, alone, [v.errors([leaf]) for leaf in leaves], collapsed))
    return [path] if collapsed else leaves


def solve(given: Given) -> Solution:
    v, visits = validated(given.study), list[Visit]()
    tree, leaves, kept = v.tree, list(v.tree.leaves()), _pruned(v, visits)
    paths = [path for path, node in tree.branches().items() if node.name == str(given.node)]
    require(paths, "the number of a node that splits")
    path, rows = paths[0], sum(v.counts[()])
    whole, alone, below = v.errors(leaves), v.errors([path]), v.errors(v.under(path))
    cut = [path, *(leaf for leaf in leaves if leaf not in v.under(path))]

    def errors(name: str, at: list[Path], **mistakes: int | list[int]) -> Number:
        usual = {
            "relabeled": v.errors(at, relabeled=True),
            "training": sum(tree.at(each).errors for each in at),
            "one-class": [v.errors(p for p in at if tree.at(p).prediction == k) for k in (0, 1)],
            "right-counted": sum(sum(v.counts[each]) for each in at) - v.errors(at),
        }
        own = {key.replace("_", "-"): value for key, value in mistakes.items()}
        return Number(name, v.errors(at), usual | own, 0, among=_LIKELY, low=1, high=rows)

    slips = ("ties-kept", "unpruned-branch", "one-pass", "relabeled")
    others = {mistake: _pruned(v, [], mistake) for mistake in slips}
    sizes = {mistake: len(found) for mistake, found in others.items()}
    sizes |= {"splits-counted": len(kept) - 1, "leaves-removed": len(leaves) - len(kept)}
    sizes |= {"not-pruned": len(leaves), "nodes-counted": 2 * len(kept) - 1}
    totals = {mistake: v.errors(found, mistake == "relabeled") for mistake, found in others.items()}
    totals |= {"not-pruned": whole, "training": sum(tree.at(each).errors for each in kept)}
    totals |= {"root-alone": v.errors([()]), "errors-saved": whole - v.errors(kept)}
    collapsed = errors(
        "collapsed", cut, not_pruned=whole, node_only=alone, branch_kept=whole + alone
    )
    lines = [
        errors("errors", leaves),
        errors("branch", v.under(path)),
        errors("alone", [path]),
        Number(
            "after",
            whole - below + alone,
            {"branch-kept": whole + alone, "backward": whole + below - alone},
            0,
            follows={("errors", "branch", "alone"): lambda start, lost, won: start - lost + won},
        ),
    ]
    builders: Builders = {
        "errors": lambda: errors("errors", leaves, root_alone=v.errors([()])),
        "collapsed": lambda: replace(
            collapsed, follows={"errors": lambda start: start - below + alone}
        ),
        "leaves": lambda: Number("leaves", len(kept), sizes, 0, low=1, high=max(len(leaves), 5)),
        "pruned-errors": lambda: Number(
            "pruned-errors",
            v.errors(kept),
            totals,
            0,
            among=_LIKELY,
            low=1,
            high=rows,
            follows={"errors": lambda start: start - whole + v.errors(kept)},
        ),
        "wrong-line": lambda: wrong_line(given, lines),
    }
    parts, single = posed(builders, ["errors", "collapsed"], given.ask)
    values = {"v": v, "path": path, "whole": whole, "alone": alone, "below": below, "kept": kept}
    values |= {"visits": visits, "after": whole - below + alone}
    return Solution(parts, single, values, work={"leaves": len(leaves)})
