"""The error that a user can mend, and the hint that goes with a mistyped name."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class InputError(Exception):
    """Bad input. The message names the file, the place and the cause; the command exits 2."""


def unknown(what: str, name: str, known: Iterable[str], place: str = "") -> InputError:
    """The error for a name that is not among the known ones, with the nearest that is."""
    names = {option.casefold(): option for option in known}
    typed = name.casefold()
    holding = [option for option in names if typed in re.split(r"[\W_]+", option)]
    near = get_close_matches(typed, names, n=1, cutoff=0.8)
    if nearest := near or holding or get_close_matches(typed, names, n=1, cutoff=0.5):
        hint = f"Did you mean '{names[nearest[0]]}'?"
    elif names:
        shown = list(names.values())
        hint = f"Choose from: {', '.join(shown[:40])}{', …' if len(shown) > 40 else '.'}"
    else:
        hint = "There is none to choose from."
    return InputError(f"{place}{': ' if place else ''}unknown {what} '{name}'. {hint}")


def known_formats(names: Iterable[str], known: Sequence[str], place: str = "") -> tuple[str, ...]:
    """Each of the names once, or the error for the first that is not known."""
    asked = tuple(dict.fromkeys(names))
    for name in asked:
        if name not in known:
            raise unknown("format", name, known, place)
    return asked


def missing_extra(need: str, extra: str) -> InputError:
    """The error for an optional part that is not installed."""
    return InputError(
        f"{need} needs the optional part '{extra}'. Install treedrill again as "
        f"treedrill[{extra}]: in a clone, pip install '.[{extra}]'"
    )


def require_text(text: str, place: str) -> None:
    """Refuse what no page or XML file can hold: control characters and undecodable bytes."""
    if found := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]", text):
        raise InputError(f"{place}: character {found.start() + 1} ({found[0]!a}) is not text.")
