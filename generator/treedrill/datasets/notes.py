"""What happened to a table on the way from its file, in words."""

from treedrill.datasets.dataset import Dataset
from treedrill.document import to_text
from treedrill.wording import numbers
from treedrill.wording.environment import render

_FEWEST_TO_DOUBT = 8


def notes(data: Dataset) -> list[str]:
    """Sentences on all that was left out, derived or rounded on the way from the file."""
    table = data.table
    levels = {
        name: len(set(x)) for name, x in table.predictors.items() if table.is_categorical(name)
    }
    fine = {name: n for name, n in levels.items() if n >= _FEWEST_TO_DOUBT and 2 * n > data.rows}
    merged = 0
    if data.decimals is not None:
        before = set(map(data.transforms[data.response], set(data.originals[data.response])))
        merged = len(before) - len(set(table.response))
    said = render(
        "solve/notes.html",
        data=data,
        file_rows=data.rows + data.dropped + len(data.asked),
        fine=fine,
        merged=merged,
        numbers=numbers,
    )
    return to_text(said).splitlines()
