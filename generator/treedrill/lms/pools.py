"""Pools of items. A student gets one item from each pool, drawn without regard to the others."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

# In a document's outline, the place of the next pool's items.
PLACE = "items"


class Written(Struct, frozen=True):
    """An item's XML: `size` bytes from `start` in `file`. `asks` is a digest of its question."""

    ident: str
    role: str
    essay: bool
    points: float
    asks: str
    images: list[str]
    file: str
    start: int
    size: int

    def xml(self) -> bytes:
        with Path(self.file).open("rb") as file:
            file.seek(self.start)
            return file.read(self.size)


class Variant(Struct, frozen=True):
    """One version's problem for a slot. Problems that share a mark repeat each other."""

    slot: str
    marks: frozenset[str]
    items: list[Written]


class Pool(Struct, frozen=True):
    """`letter` is empty where the pool is all of its problem."""

    problem: int
    letter: str
    points: float
    essay: bool
    items: list[Written] = []


def make_pools(variants: Iterable[Variant]) -> list[Pool]:
    """Pools from which no draw repeats a question, and every draw is worth the quiz's points."""
    asked: set[str] = set()
    return [
        pool
        for number, own in enumerate(_by_slot(variants), 1)
        for pool in _slot_pools(number, own, asked)
    ]


def on_one_table(variants: Iterable[Variant]) -> tuple[list[Variant], list[int]]:
    """Without all but the first variant of each problem in several items; and those problems.

    Pools draw independently, so a student would otherwise get new numbers for every part.
    The items of such a problem's later variants need not have been written.
    """
    kept: list[Variant] = []
    shared = []
    for number, own in enumerate(_by_slot(variants), 1):
        if len(own) > 1 and any(len(variant.items) != 1 for variant in own):
            shared.append(number)
            own = own[:1]
        kept += own
    return kept, shared


def _by_slot(variants: Iterable[Variant]) -> Iterable[list[Variant]]:
    """A finite bank deals a question to different slots on different papers: the first keeps it."""
    slots: dict[str, dict[frozenset[str], Variant]] = {}
    owners: dict[str, str] = {}
    for variant in variants:
        slot = variant.slot
        if slot not in slots or all(owners.get(mark, slot) == slot for mark in variant.marks):
            slots.setdefault(slot, {}).setdefault(variant.marks, variant)
            owners.update(dict.fromkeys(variant.marks, slot))
    return [list(own.values()) for own in slots.values()]


def _slot_pools(number: int, variants: Sequence[Variant], asked: set[str]) -> list[Pool]:
    """The variant with the most items sets the pools and their points; each role has one pool."""
    model = max(variants, key=lambda v: (len(v.items), sum(item.essay for item in v.items))).items
    pools = [
        Pool(number, chr(ord("a") + n) if len(model) > 1 else "", item.points, item.essay)
        for n, item in enumerate(model)
    ]
    homes = {item.role: n for n, item in enumerate(model)}
    for variant in variants:
        for item in variant.items:
            if item.role not in homes:
                taken = {homes.get(other.role) for other in variant.items}
                homes[item.role] = min(
                    (pool.essay != item.essay, n in taken, abs(pool.points - item.points), n)
                    for n, pool in enumerate(pools)
                )[-1]
            pool = pools[homes[item.role]]
            if item.asks not in asked or not pool.items:
                asked.add(item.asks)
                pool.items.append(item)
    return pools


def spliced(outline: bytes, pools: Sequence[Pool]) -> Iterator[bytes]:
    """The outline with each pool's items in its place, an item at a time to spare memory."""
    head, *tails = outline.split(f"<!--{PLACE}-->".encode())
    yield head
    for pool, tail in zip(pools, tails, strict=True):
        yield from (item.xml() for item in pool.items)
        yield tail


def images_of(pools: Sequence[Pool]) -> list[str]:
    return sorted({name for pool in pools for item in pool.items for name in item.images})
