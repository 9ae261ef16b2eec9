"""What happened to a table on the way from its file, in words."""

from treedrill.datasets import precision
from treedrill.datasets.dataset import Dataset
from treedrill.maths import to_text
from treedrill.wording.environment import environment

_FEWEST_TO_DOUBT = 8


def notes(data: Dataset) -> list[str]:
    """Sentences on all that was left out, derived or rounded on the way from the file."""
    table = data.table
    all_different = [
        name
        for name, column in table.predictors.items()
        if table.is_categorical(name) and len(set(column)) == len(table) >= _FEWEST_TO_DOUBT
    ]
    merged = 0
    if data.decimals is not None:
        before = set(map(data.transforms[data.response], set(data.originals[data.response])))
        merged = len(before) - len(set(table.response))
    template = environment().get_template("solve/notes.html")
    html = template.render(
        data=data, all_different=all_different, merged=merged, precision=precision
    )
    return to_text(html).splitlines()
