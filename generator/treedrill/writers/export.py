"""The two steps of an export: each worker writes its versions' items aside, and one joins them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from shutil import rmtree

import msgspec

from treedrill.dealing.storing import stored_givens
from treedrill.document import to_text
from treedrill.files.saving import save
from treedrill.lms.items import Item, identifier, say
from treedrill.lms.pools import Variant, Written, make_pools, on_one_table
from treedrill.record import Heading
from treedrill.wording.worded import WordedPaper
from treedrill.writers import EXPORTS, exporter

_SCRATCH = "items"
_ONE_TABLE = "canvas"


def write_items(
    worded: WordedPaper, formats: Sequence[str], aside: Path, source: str, first: bool = True
) -> None:
    """Canvas takes a problem in several items from the `first` version alone."""
    scratch, place = aside / _SCRATCH, f"{source}, version {worded.version}"
    marks = [stored_givens(problem.stored, place).marks() for problem in worded.problems]
    for name in formats:
        system, file = exporter(name), scratch / f"{worded.version}.{name}"
        content, variants = bytearray(), []
        for problem, own in zip(worded.problems, marks, strict=True):
            items, written = system.items(worded.version, problem), []
            for item in items if first or name != _ONE_TABLE or len(items) == 1 else ():
                ident, xml, images = system.item_xml(item, scratch)
                about = (ident, item.role, item.essay, item.points, _asks(item), images)
                written.append(Written(*about, str(file), len(content), len(xml)))
                content += xml
            variants.append(Variant(problem.stored.slot, own, written))
        save(file, bytes(content))
        save(file.with_name(f"{file.name}.index"), msgspec.msgpack.encode(variants))


def _asks(item: Item) -> str:
    """The same for two items that differ only in their wrong choices, or in the choices' order."""
    return identifier(
        str(item.problem.stem), *(f"{part.prompt}{part.answer}" for part in item.parts)
    )


def join_items(
    versions: Sequence[int], heading: Heading, formats: Sequence[str], aside: Path
) -> list[str]:
    """Write each format's file in `aside`, and clear away what `write_items` left there.

    Returns what the instructor should be told.
    """
    scratch, notes = aside / _SCRATCH, []

    def variants(name: str) -> Iterator[Variant]:
        for version in versions:
            index = (scratch / f"{version}.{name}.index").read_bytes()
            yield from msgspec.msgpack.decode(index, type=list[Variant])

    for name in formats:
        system, pooled = exporter(name), list(variants(name))
        if name == _ONE_TABLE:
            pooled, shared = on_one_table(pooled)
            if shared:
                notes.append(to_text(say("one_table", shared, versions[0], versions[1])))
        system.write(aside / EXPORTS[name], heading, make_pools(pooled), scratch)
    rmtree(scratch)
    return notes
