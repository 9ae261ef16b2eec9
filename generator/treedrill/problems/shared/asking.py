"""Which question a problem on splits asks, and where its answer lies."""

from collections.abc import Collection, Iterable
from typing import Any

from treedrill.authoring import BaseLevel, Choice, Option, Settings, Stream, require
from treedrill.authoring.colleague import WRONG_LINE


def draw_ask(settings: Settings[Any], unsuited: Collection[str] = ()) -> Any:
    """One of the level's `asks`, leaving out those that do not suit the case.

    In free response, a deeper question is a further part, which only a hard problem gains. The
    others take the level's first ask, which is one of the usual parts.
    """
    asks = [ask for ask in settings.level.asks if ask not in unsuited]
    require(asks, "a question that suits its case")
    if settings.style == "free" and settings.difficulty != "hard":
        return asks[0]
    if settings.style == "free":
        # A colleague's working is no further part.
        asks = [ask for ask in asks if ask != WRONG_LINE] or asks
    return settings.steady("ask").choice(asks)


def draw_place(rng: Stream, settings: Settings[BaseLevel], gaps: int) -> int:
    """The gap that is to win. With five choices it may move, as the key's rank is fixed instead."""
    return (rng if settings.style == "choice" else settings.steady("place")).integer(0, gaps - 1)


def choice_of(name: str, right: object, wrong: Iterable[tuple[str, object]]) -> Choice:
    """The right value among wrong ones, each of which comes with the name of its mistake."""
    others = [Option(f"{m}-{k}", value, mistake=m) for k, (m, value) in enumerate(wrong)]
    return Choice(name, [Option("right", right, right=True), *others])


def judged(name: str, options: Iterable[tuple[object, object, str | None]], **how: Any) -> Choice:
    """A choice of (id, value, mistake), in which the one option with no mistake is right."""
    built = [
        Option(str(key), value, not mistake, mistake or None) for key, value, mistake in options
    ]
    require(sum(option.right for option in built) == 1, "exactly one right choice")
    return Choice(name, built, **how)
