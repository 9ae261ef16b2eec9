"""A solution in words: one neutral page, from which the text, the HTML and the PDF are made."""

from collections.abc import Sequence

from treedrill.datasets.notes import notes
from treedrill.document import to_text
from treedrill.expressions.transforms import order_effect
from treedrill.pages import Page
from treedrill.reading.numerals import MULTIPLES
from treedrill.record import Layout
from treedrill.solving import places, software
from treedrill.solving.predicting import confusion, telling_steps
from treedrill.solving.scans import MOST_PREDICTORS
from treedrill.solving.solution import Solution
from treedrill.solving.working import cut_in_order, workings
from treedrill.trees.categories import MAX_SUBSET_LEVELS
from treedrill.trees.exact import Exact, sort_keys
from treedrill.trees.pruning import risk
from treedrill.wording import numbers
from treedrill.wording.environment import render

# A column with no more values than this may hold codes for categories.
_MOST_CODES = 6
_TIDY_DENOMINATOR, _TIDY_NUMERATOR = 100, 10_000


def report(solution: Solution, layout: Layout, *, pictures: bool = True) -> Page:
    """Without `pictures`, the tree is an outline and there are no plots."""
    data, table = solution.data, solution.data.table
    settings, tree = solution.settings, solution.tree
    fit = risk(tree, "errors" if data.has_classes else "sse")
    tested = [each for each in solution.predictions if each.row.actual]
    formula, renamed = software.r_formula(solution)
    penalty = settings.conventions.penalty
    body = render(
        "solve/solution.html",
        numbers=numbers,
        places=places,
        are_tidy=_are_tidy,
        in_units=lambda value, suffix: value / MULTIPLES[suffix] if suffix else value,
        telling_steps=telling_steps,
        data=data,
        table=table,
        settings=settings,
        tree=tree,
        pruning=solution.pruning,
        notes=notes(data),
        effects={
            name: order_effect(before, table.predictors[name])
            for name, before in data.originals.items()
            if name in table.predictors
        },
        labels={name: data.label(name) for name in table.predictors},
        categories=[name for name in table.predictors if table.is_categorical(name)],
        fit=fit,
        fit_per_row=fit / tree.n,
        confusion=confusion(tree, table.classes) if data.has_classes else {},
        predictions=solution.predictions,
        tested=tested,
        missed=sum(each.row.actual != each.node.prediction for each in tested),
        # The cost of a classification tree is a share of its rows already.
        penalty="total" if data.has_classes and penalty == "per-row" else penalty,
        two_valued=not data.has_classes and len(table) > 4 and _distinct(table.response) == 2,
        may_be_codes=_may_be_codes(solution),
        most_levels=MAX_SUBSET_LEVELS,
        most_predictors=MOST_PREDICTORS,
        in_order=cut_in_order(solution),
        workings=workings(solution),
        scikit_learn=software.scikit_learn(solution),
        rpart=software.rpart(solution),
        formula=formula,
        renamed=renamed,
        pictures=pictures,
    )
    title = to_text(body.children[:1])
    return Page(title, f"{data.name} · {title}", layout, body)


def _may_be_codes(solution: Solution) -> list[str]:
    """The numeric predictors that `--categorical multiway` may have been meant for."""
    table = solution.data.table
    if solution.settings.categorical != "multiway":
        return []
    numeric = [name for name in table.predictors if not table.is_categorical(name)]
    few = [name for name in numeric if _distinct(table.predictors[name]) <= _MOST_CODES]
    return few or (numeric if len(numeric) == len(table.predictors) else [])


def _distinct(values: Sequence[Exact]) -> int:
    return len(set(sort_keys(values)))


def _are_tidy(values: Sequence[Exact]) -> bool:
    return all(
        value.is_Rational and value.q <= _TIDY_DENOMINATOR and abs(value.p) < _TIDY_NUMERATOR
        for value in values
    )
