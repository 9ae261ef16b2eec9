"""A solution in words: one neutral page, from which the text, the HTML and the PDF are made."""

from treedrill.datasets import precision
from treedrill.datasets.notes import notes
from treedrill.document import to_text
from treedrill.expressions.transforms import order_effect
from treedrill.pages import Page
from treedrill.record import Layout
from treedrill.solving import software
from treedrill.solving.scans import MOST_PREDICTORS
from treedrill.solving.solution import Solution
from treedrill.solving.working import cut_in_order, workings
from treedrill.trees.categories import MAX_SUBSET_LEVELS
from treedrill.trees.pruning import risk
from treedrill.wording.environment import render


def report(solution: Solution, layout: Layout, *, pictures: bool = True) -> Page:
    """Without `pictures`, the tree is an outline and there are no plots."""
    data, table = solution.data, solution.data.table
    body = render(
        "solve/solution.html",
        precision=precision,
        data=data,
        table=table,
        settings=solution.settings,
        tree=solution.tree,
        pruning=solution.pruning,
        notes=notes(data),
        effects={
            name: order_effect(before, table.predictors[name])
            for name, before in data.originals.items()
            if name in table.predictors
        },
        labels={name: data.label(name) for name in table.predictors},
        categories=[name for name in table.predictors if table.is_categorical(name)],
        fit=risk(solution.tree, "errors" if data.has_classes else "sse"),
        most_levels=MAX_SUBSET_LEVELS,
        most_predictors=MOST_PREDICTORS,
        in_order=cut_in_order(solution),
        workings=workings(solution),
        scikit_learn=software.scikit_learn(solution),
        rpart=software.rpart(solution),
        formula=[software.r_name(name) for name in (data.response, *table.predictors)],
        pictures=pictures,
    )
    title = to_text(body.children[:1])
    return Page(title, f"{data.name} · {title}", layout, body)
