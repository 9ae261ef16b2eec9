"""Weka's ARFF files."""

import re

from treedrill.errors import InputError, missing_extra
from treedrill.reading.cells import Grid, tidy
from treedrill.reading.limits import check_size

_RELATION = re.compile(r"(?:\s*%[^\r\n]*)*+\s*@relation\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""@attribute\s+("[^"]*"|'[^']*'|[^\s{]+)\s*(.)""", re.IGNORECASE)


def is_arff(text: str) -> bool:
    return bool(_RELATION.match(text))


def read_arff(source: str, text: str) -> Grid:
    """The names stand in the row of @data, so that each row keeps the number of its line."""
    try:
        import arff
    except ImportError:
        raise missing_extra(f"{source}: ARFF", "arff") from None
    lines = [line.strip() for line in text.splitlines()]
    start = next((at for at, line in enumerate(lines) if line.lower().startswith("@data")), 0)
    attributes = list(filter(None, map(_ATTRIBUTE.match, lines[:start])))
    check_size(source, len(lines), len(attributes))
    data = [at for at in range(start + 1, len(lines)) if lines[at][:1] not in ("", "%")]
    if not attributes or any(lines[at].startswith("{") for at in data):
        raise InputError(f"{source}: ARFF needs @attribute lines, @data, and rows in full.")
    # Declared as text, numbers come back with their own digits and not as floats.
    head = [f"@attribute {found[1]} string" for found in attributes]
    plain = ["@relation table", *head, "@data", *(lines[at] for at in data)]
    table = arff.load(iter(plain), return_type=arff.DENSE_GEN)
    rows: list[list[str]] = [[] for _ in lines]
    rows[start] = [tidy(name) for name, _ in table["attributes"]]
    for at in data:
        try:
            rows[at] = ["?" if cell is None else tidy(cell) for cell in next(table["data"])]
        except (arff.ArffException, ValueError):
            raise InputError(
                f"{source}, row {at + 1}: not {len(head)} values, one for each attribute. "
                "Put quotation marks round a value that holds a space or a comma."
            ) from None
    nominal = frozenset(index for index, found in enumerate(attributes) if found[2] == "{")
    return Grid(source, rows, ",", categories=nominal)
