"""Counts the different five-choice questions of a type: different things asked, not numbers."""

import re
from collections.abc import Sequence

from msgspec import Struct

from treedrill.bank.catalogue import DIFFICULTIES
from treedrill.checking.trial import Trial

LEAST_QUESTIONS = 180
# A type is deep if this share of its hard draws ask what its easy ones never do.
DEEP = 1 / 3
LEAST_DEEP = 0.8
# What changes from draw to draw in a prompt: quoted names and numbers.
_FILLED_IN = re.compile(r"“.*?”|[\W\d]", re.S)


class Questions(Struct):
    """`new_when_hard` is the share of hard five-choice draws that ask what easy never does."""

    names: list[str]
    by_difficulty: dict[str, list[str]]
    new_when_hard: float


def count_questions(trials: Sequence[Trial]) -> Questions:
    """A question is a five-choice part. Parts that were ever put in the same words count once."""
    five = [trial for trial in trials if trial.letter]
    same = _same_questions({(trial.question, trial.prompt) for trial in five})
    asked = {d: [same[t.question] for t in five if t.plan.difficulty == d] for d in DIFFICULTIES}
    easy, hard = set(asked["easy"]), asked["hard"]
    return Questions(
        sorted(set(same.values())),
        {difficulty: sorted(set(names)) for difficulty, names in asked.items()},
        sum(name not in easy for name in hard) / len(hard) if hard else 0,
    )


def _same_questions(prompts: set[tuple[str, str]]) -> dict[str, str]:
    """For each part's name, the first name in the alphabet among those that ask the same."""
    first = {name: name for name, _ in prompts}
    speakers: dict[str, str] = {}
    for name, prompt in prompts:
        other = speakers.setdefault(_FILLED_IN.sub("", prompt.lower()), name)
        kept, merged = sorted((first[name], first[other]))
        if kept != merged:
            first = {each: kept if group == merged else group for each, group in first.items()}
    return first
