"""The error that a user can mend, and the hint that goes with a mistyped name."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad input. The message names the file, the place and the cause; the command exits 2."""


def unknown(what: str, name: str, known: Iterable[str], place: str = "") -> InputError:
    """The error for a name that is not among the known ones, with the nearest that is."""
    names = {option.casefold(): option for option in known}
    if nearest := get_close_matches(name.casefold(), names, n=1, cutoff=0.5):
        hint = f"Did you mean '{names[nearest[0]]}'?"
    elif names:
        shown = list(names.values())
        hint = f"Choose from: {', '.join(shown[:40])}{', …' if len(shown) > 40 else '.'}"
    else:
        hint = "There is none to choose from."
    return InputError(f"{place}{': ' if place else ''}unknown {what} '{name}'. {hint}")
