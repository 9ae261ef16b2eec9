"""A paper's words as a record keeps them, so that a reprint needs no template and no bank.

Each problem's words and each picture are held once, compressed, under a digest of their content.
The names of `WordedProblem`'s fields are thus part of the record's format.
"""

import dataclasses
import re
import zlib
from collections.abc import Mapping
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

import msgspec
from msgspec.structs import replace

from treedrill import record
from treedrill.document import Fragment, parse
from treedrill.document.html import Html
from treedrill.document.nodes import Content, Diagram, Element, Picture
from treedrill.errors import InputError
from treedrill.wording.worded import WordedPaper, WordedProblem

MAX_BYTES = 50_000_000
_LONG_TEXT = 200
# These come from the version, so that a problem reads the same wherever it stands.
_PLACE = ("stored", "number")
_TEXT = "p div span br em strong b i u s sub sup small code pre blockquote hr h1 h2 h3 h4 h5 h6"
_BLOCKS = "ul ol li dl dt dd table caption thead tbody tfoot tr th td figure figcaption section"
_SHAPES = "svg g title desc defs path line polyline polygon rect circle ellipse text tspan"
_INERT_TAGS = frozenset(f"{_TEXT} {_BLOCKS} {_SHAPES}".split())
_INERT_ATTRIBUTE = re.compile(r"(?!on|src|href|background)[a-z][a-z0-9-]*", re.IGNORECASE)
_FETCHES = re.compile(r"(url|image-set)\s*\(|\\", re.IGNORECASE)


class ActiveMarkup(Exception):
    """Kept words hold markup that could run or fetch something, so a record cannot vouch for it."""


def keep(version: record.Version, paper: WordedPaper) -> tuple[record.Version, dict[str, bytes]]:
    """The version with the keys to its words, and what those keys stand for."""
    keeper = _Keeper()
    words = [
        msgspec.json.encode(_plain(problem, keeper, _shares(problem))) for problem in paper.problems
    ]
    held = keeper.held
    version = replace(version, words=tuple(map(record.held_key, words)), pictures=tuple(held))
    return version, held | {record.held_key(each): zlib.compress(each) for each in words}


def kept_paper(
    version: record.Version, held: Mapping[str, bytes], place: str, solved: bool = True
) -> WordedPaper:
    """Unless it is to be `solved`, the worked steps, which are slow to read, are left out."""
    try:
        pictures = {key: _verified(held[key], key) for key in version.pictures}
        problems = []
        for number, (stored, key) in enumerate(
            zip(version.problems, version.words, strict=True), 1
        ):
            content = _verified(zlib.decompressobj().decompress(held[key], MAX_BYTES), key)
            fields = msgspec.json.decode(content) | {"number": number, "stored": stored}
            if not solved:
                fields["steps"] = []
            pairs = zip(fields["parts"], stored.parts, strict=True)
            fields["parts"] = [words | {"stored": part} for words, part in pairs]
            problems.append(_rebuilt(fields, WordedProblem, pictures))
    except (LookupError, TypeError, ValueError, zlib.error) as error:
        raise InputError(f"{place}: its words were edited. {record.ALTERED}") from error
    return WordedPaper(version.version, version.code, version.student, tuple(problems))


def _verified(content: bytes, key: str) -> bytes:
    if record.held_key(content) != key:
        raise ValueError(key)
    return content


def _shares(problem: WordedProblem) -> bool:
    """Versions of an own question may differ only in their choices' order, around a long text."""
    return problem.stored.type == "own"


class _Keeper(Html):
    """Neutral HTML in which a picture's data is its key in `held`."""

    def __init__(self) -> None:
        self.held: dict[str, bytes] = {}

    def set_aside(self, data: bytes) -> str:
        self.held[key := record.held_key(data)] = data
        return key

    def picture(self, picture: Picture) -> str:
        key = self.set_aside(picture.data)
        return super().picture(dataclasses.replace(picture, data=key.encode()))


def _plain(value: Any, keeper: _Keeper, shares: bool) -> Any:
    """With `shares`, a long text is set aside as a picture is, and stands as a list of its key."""
    if isinstance(value, Fragment):
        html = keeper.write(value)
        long = shares and len(html) > _LONG_TEXT
        return [keeper.set_aside(zlib.compress(html.encode()))] if long else html
    if isinstance(value, tuple):
        return [_plain(each, keeper, shares) for each in value]
    if isinstance(value, str | int | float):
        return value
    shape: type = type(value)
    names = (name for name in _hints(shape) if name not in _PLACE)
    return {name: _plain(getattr(value, name), keeper, shares) for name in names}


def _rebuilt(value: Any, shape: Any, pictures: Mapping[str, bytes]) -> Any:
    if shape is Fragment:
        if isinstance(value, list):
            value = zlib.decompressobj().decompress(pictures[value[0]], MAX_BYTES).decode()
        fragment = parse(value)
        _vouch_for(fragment.children, pictures)
        return fragment
    if get_origin(shape) is tuple:
        return tuple(_rebuilt(each, get_args(shape)[0], pictures) for each in value)
    if isinstance(shape, type) and dataclasses.is_dataclass(shape):
        hints = _hints(shape)
        return shape(
            **{
                name: each if name in _PLACE else _rebuilt(each, hints[name], pictures)
                for name, each in value.items()
                if name in hints
            }
        )
    return msgspec.convert(value, int | float if shape is float else shape)


@cache
def _hints(shape: type) -> dict[str, Any]:
    return get_type_hints(shape)


def _vouch_for(nodes: list[Content], pictures: Mapping[str, bytes]) -> None:
    """Refuse active markup in a new tree, and put each picture's data in place of its key."""
    for node in nodes:
        if isinstance(node, Element):
            if node.tag not in _INERT_TAGS:
                raise ActiveMarkup(f"<{node.tag}>")
            for name, value in node.attributes.items():
                fetches = name != "aria-label" and _FETCHES.search(value)
                if fetches or not _INERT_ATTRIBUTE.fullmatch(name):
                    raise ActiveMarkup(name)
            _vouch_for(node.children, pictures)
        elif isinstance(node, Diagram):
            _vouch_for([node.svg], pictures)
        elif isinstance(node, Picture):
            node.data = pictures[node.data.decode()]
