"""A question whose answer is a list of numbered things, such as rows or plots."""

from collections.abc import Iterable, Mapping
from itertools import combinations

from treedrill.authoring import Option

Subset = tuple[int, ...]


def subset_options(
    key: Subset, pool: Iterable[int], named: Mapping[str, Subset], separator: str = ","
) -> list[Option]:
    """The `named` mistakes, and then every other part of the pool, so that none is the hub.

    Those are named for what they have too many or too few of.
    """
    found: dict[Subset, str | None] = {key: None}
    for name, subset in named.items():
        found.setdefault(subset, name)
    items = sorted({*pool, *key})
    for size in range(len(items) + 1):
        for subset in combinations(items, size):
            extra, missing = len(set(subset) - set(key)), len(set(key) - set(subset))
            fault = "extra" if extra > missing else "missing"
            if extra and missing:
                fault = "exchanged" if extra == missing else f"mostly-{fault}"
            elif extra + missing > 1:
                fault = f"several-{fault}"
            found.setdefault(subset, fault if subset else "none-listed")
    return [
        Option(separator.join(map(str, subset)) or "none", subset, subset == key, mistake)
        for subset, mistake in found.items()
    ]
