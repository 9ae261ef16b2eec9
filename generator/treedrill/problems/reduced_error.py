"""Reduced-error pruning: collapse each branch that does not earn its keep on a validation set."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from treedrill.authoring import BaseLevel, Givens, Number, Settings, Solution, Stream, require
from treedrill.authoring.parts import Follows
from treedrill.problems.shared.given_trees import split_at
from treedrill.problems.shared.studies import Study, Validated, draw_study, validated
from treedrill.trees.tree import Path

Ask = Literal["errors", "collapsed", "leaves", "pruned-errors", "wrong-line"]

_USUAL = ("errors", "collapsed")
_TRAINING, _VALIDATION = 100, 80


class Level(BaseLevel, frozen=True):
    leaves: int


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
    total: int
    collapsed: bool


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    leaves = settings.level.leaves
    study, _ = draw_study(rng, _TRAINING, _VALIDATION, leaves, settings.conventions, idle=1)
    v = validated(study)
    kept, ask = _pruned(v, []), settings.ask(usual=_USUAL)
    require(1 < len(kept) < leaves, "some splits that are kept and some that are not")
    whole = v.errors(v.tree.leaves())
    if ask == "errors" or settings.style == "free":
        misled = v.errors(v.tree.leaves(), relabeled=True) < whole
        require(misled, "a leaf whose larger class is another in the validation set")
    gain = whole - v.errors(kept)
    require(gain or ask != "pruned-errors", "pruning that lowers the errors")
    # Two parts of one problem should not have the same answer.
    dull = (0, gain) if (ask, settings.style) == ("pruned-errors", "free") else (0,)
    telling = [
        node.name
        for path, node in v.tree.branches().items()
        if path and v.errors(v.under(path)) - v.errors([path]) not in dull
    ]
    require(telling, "a node whose collapse changes the errors")
    return Given(study, int(rng.choice(telling)), ask)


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
    visits.append(Visit(path, alone, [v.errors([leaf]) for leaf in leaves], below, collapsed))
    return [path] if collapsed else leaves


def solve(given: Given) -> Solution:
    v, visits = validated(given.study), list[Visit]()
    tree, leaves, kept = v.tree, list(v.tree.leaves()), _pruned(v, visits)
    path = split_at(tree, given.node)
    whole, alone, below = v.errors(leaves), v.errors([path]), v.errors(v.under(path))

    after = whole - below + alone
    misadded = {"branch-kept": whole + alone, "backward": whole + below - alone}

    def cut(at: Path, among: list[Path]) -> list[Path]:
        return [at, *(leaf for leaf in among if leaf[: len(at)] != at)]

    def errors(name: str, at: list[Path], own: dict[str, Any]) -> Number:
        usual = {"relabeled": v.errors(at, relabeled=True)} | v.miscounts(at)
        if name in ("branch", "alone"):
            usual["right-counted"] = sum(sum(v.counts[each]) for each in at) - v.errors(at)
        mistakes = own | {key: value for key, value in usual.items() if key not in own}
        return Number(name, v.errors(at), mistakes, 0, low=1, high=v.rows)

    def mispruned() -> dict[str, list[list[Path]]]:
        slips = ("ties-kept", "one-pass", "relabeled", "unpruned-branch")
        standing = [visit.path for visit in visits if (*visit.path, 0) in kept]
        return {mistake: [_pruned(v, [], mistake)] for mistake in slips} | {
            "one-collapse": [cut(visit.path, leaves) for visit in visits if visit.collapsed],
            "overpruned": [cut(at, kept) for at in standing[:2]],
            "not-pruned": [leaves],
        }

    def size() -> Number:
        mistakes: dict[str, Any] = {k: list(map(len, ways)) for k, ways in mispruned().items()}
        mistakes |= {"splits-counted": len(kept) - 1, "leaves-removed": len(leaves) - len(kept)}
        return Number("leaves", len(kept), mistakes, 0, low=1, high=max(len(leaves), 5))

    def pruned_errors() -> Number:
        own = {k: [v.errors(at, k == "relabeled") for at in way] for k, way in mispruned().items()}
        part = errors("pruned-errors", kept, own)
        return replace(part, follows={"errors": lambda start: start - whole + part.answer})

    def collapsed() -> Number:
        at = cut(path, leaves)
        own = {
            "relabeled": v.errors(at, relabeled=True),
            "node-training": whole - below + tree.at(path).errors,
            "node-only": alone,
            "not-pruned": whole,
            **misadded,
        }
        part = errors("collapsed", at, own)
        return replace(part, follows={"errors": lambda start: start - below + alone})

    def colleague() -> list[Number]:
        groups = {"errors": leaves, "branch": v.under(path), "alone": [path]}
        rule: Follows = {tuple(groups): lambda start, lost, won: start - lost + won}
        last = Number("after", after, misadded, 0, follows=rule)
        return [*(errors(name, at, {}) for name, at in groups.items()), last]

    parts = {
        "errors": lambda: errors("errors", leaves, {}),
        "collapsed": collapsed,
        "leaves": size,
        "pruned-errors": pruned_errors,
    }
    values = {"v": v, "path": path, "whole": whole, "alone": alone, "below": below, "kept": kept}
    values |= {"visits": visits, "after": after, "left": v.errors(kept)}
    work = {"leaves": len(leaves)}
    return Solution.posed(given, parts, values, work=work, usual=_USUAL, lines=colleague)
