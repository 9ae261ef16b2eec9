"""A choice among outcomes that are spelled as text, some of which a named mistake leads to."""

from collections.abc import Iterable, Mapping

from treedrill.authoring import Choice


def one_of(name: str, right: str, mistakes: Mapping[str, str], every: Iterable[str]) -> Choice:
    """An outcome is its own id and value. A mistake counts only if it leads to one of `every`."""
    possible = list(every)
    causes: dict[str, str | None] = {right: None}
    for mistake, outcome in mistakes.items():
        if outcome in possible:
            causes.setdefault(outcome, mistake)
    return Choice.of(name, dict.fromkeys([*causes, *possible]), right, causes.get)
