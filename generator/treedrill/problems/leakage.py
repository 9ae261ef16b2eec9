"""Tell from a timeline which features a prediction can use, and when its label is known."""

from collections.abc import Callable, Sequence
from itertools import compress, product
from typing import Literal

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Data,
    Explain,
    Givens,
    Number,
    Option,
    Part,
    Settings,
    Solution,
    Stream,
    named,
    require,
)
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.deployments import deployments

Ask = Literal["usable", "earliest", "cap", "shift", "last-label"]

# By how many leaks a wrong list lets in, and how many usable features it leaves out.
_SLIPS = {
    (1, 0): "leak-missed",
    (2, 0): "leaks-missed",
    (0, 1): "usable-refused",
    (0, 2): "several-refused",
}


class Level(BaseLevel, frozen=True):
    features: int
    lags: bool
    asks: tuple[Ask, ...]


class Feature(Data, frozen=True):
    """It describes the times from `start` to `end`, and is recorded `lag` units after the end."""

    name: str
    start: int
    end: int
    lag: int

    @property
    def recorded(self) -> int:
        return self.end + self.lag


class Extract(Data, frozen=True):
    """Training data are pulled at the end of unit `time`. An outcome is recorded `lag` late."""

    time: int
    lag: int


class Given(Givens, frozen=True):
    """The prediction is made at the end of unit `now`; the label covers the next `window` units.

    With `lags`, the table gives each feature's lag in place of its recording time.
    `redefined` is the number of a feature whose run is to be moved earlier.
    """

    features: tuple[Feature, ...]
    now: int
    window: int
    lags: bool = False
    extract: Extract | None = None
    story: str = ""
    noun: str = "observation"
    nouns: str = "observations"
    event: str = "have the outcome"
    moment: str = ""
    unit: str = "day"
    ask: Ask = "usable"
    redefined: int = 1


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    story, count = rng.choice(deployments()), settings.level.features
    now, window = rng.integer(20, 40), rng.choice(story.windows)
    spans = settings.case == "window"
    ask = draw_ask(settings, () if spans else ("shift", "last-label"))
    # The wrong lists differ from the key in the three closest calls, which come first here.
    kinds = [
        settings.steady(f"call {k}").choice(["known", "known", "late", "future"]) for k in range(3)
    ]
    if ask in ("earliest", "cap"):
        kinds = ["known", "known", "late"] if ask == "earliest" else ["late", "late", "known"]
    kinds += [kind for kind in ("known", "late", "future") if kind not in kinds]
    kinds += [rng.choice(["known", "known", "late", "future"]) for _ in range(count)]
    del kinds[count:]
    times = []
    for place, kind in enumerate(kinds):
        close = place < 3 and ask != "earliest"
        gap, lag = rng.integer(1, 3) if close else rng.integer(4, 8), rng.integer(0, 5)
        if kind == "known":
            end = now - gap - lag
        elif kind == "late":
            end = now - rng.integer(*(3, 9) if ask == "cap" else (1, 4))
            lag = now + gap - end
        elif close:
            end, lag = now + 2, rng.integer(0, 1)
        else:
            end = now + rng.integer(4, window - 2)
        times.append((end - spans * rng.integer(3, 8), end, lag))
    names = rng.sample(story.totals if spans else story.either, count if spans else count - 1)
    if not spans:
        # One event's very name ties it to the start of the story, or to after the prediction.
        first = times.index(min(times))
        able = [
            k for k, kind in enumerate(kinds) if kind == "future" or (k, kind) == (first, "known")
        ]
        require(able, "an event that opens the story or follows the prediction")
        telling = rng.choice(able)
        names.insert(telling, rng.choice(story.before if telling == first else story.after))
    features = [Feature(name, *when) for name, when in zip(names, times, strict=True)]
    extract = Extract(now + window + rng.integer(15, 40), rng.integer(2, 6)) if spans else None
    words = story.story, story.noun, story.nouns, story.event, story.moment, story.unit
    lags = spans or settings.level.lags
    features = rng.shuffled(features)
    late = (
        next(k for k, f in enumerate(features, 1) if f.end <= now < f.recorded)
        if ask == "shift"
        else 1
    )
    return Given(tuple(features), now, window, lags, extract, *words, ask, late)


def solve(given: Given) -> Solution:
    features, now = given.features, given.now
    require(all(f.start <= f.end and f.lag >= 0 for f in features), "no record before its event")
    usable = _numbers(features, lambda f: f.recorded <= now)
    leaks = _numbers(features, lambda f: f.recorded > now)
    require(usable and leaks, "both usable and leaking features")
    timeline = [(f.name, (f.start, f.end), f.recorded) for f in features]
    values: dict[str, object] = {"usable": usable, "leaks": leaks, "timeline": timeline}
    parts: list[Part] = [_usable(features, now, usable)]
    if given.ask == "earliest":
        parts.append(_earliest([features[k - 1] for k in usable], now))
    elif given.ask == "cap":
        late = {k: f for k, f in enumerate(features, 1) if f.end <= now < f.recorded}
        require(late, "a feature that leaks only through its delay")
        values["allowed"] = {k: now - f.end for k, f in late.items()}
        parts.append(_cap(list(late.values()), now))
    elif given.ask == "shift":
        require(given.redefined in leaks, "a leaking feature to redefine")
        parts.append(_shift(features[given.redefined - 1], now))
    elif extract := given.extract:
        values["seen"] = seen = extract.time - extract.lag
        last = seen - given.window
        mistakes = {
            "label-lag-ignored": last + extract.lag,
            "window-ignored": seen,
            "label-lag-added": last + 2 * extract.lag,
            "window-start": last + 1,
            "record-too-early": last - 1,
        }
        parts.append(Number("last-label", last, mistakes, places=0, low=1, high=extract.time))
    require(given.ask in [part.name for part in parts], "a training set to build")
    values["answer"] = parts[-1].answer if isinstance(parts[-1], Number) else None
    parts.append(Explain("windows" if given.extract else "random-split"))
    return Solution(parts, named(parts, given.ask), values, work={"features": len(features)})


def _numbers(features: Sequence[Feature], test: Callable[[Feature], bool]) -> tuple[int, ...]:
    return tuple(number for number, feature in enumerate(features, 1) if test(feature))


def _usable(features: Sequence[Feature], now: int, usable: tuple[int, ...]) -> Choice:
    """Every way to decide the three closest calls is an option, so the key is not their center."""
    closest = sorted(features, key=lambda f: abs(f.recorded - now))[:3]
    by_event = _numbers(features, lambda f: f.end <= now)
    causes = {
        _numbers(features, lambda f: True): "random-split",
        _numbers(features, lambda f: f.start <= now): "start-time",
        by_event: "event-time",
    }
    calls = {features.index(f) + 1 for f in closest}
    lists = [
        tuple(sorted(set(usable) - calls | set(compress(sorted(calls), kept))))
        for kept in product((True, False), repeat=len(calls))
    ]
    options = []
    for numbers in dict.fromkeys(filter(None, [by_event, *lists])):
        extra, lost = set(numbers) - set(usable), set(usable) - set(numbers)
        slip = _SLIPS.get((min(len(extra), 2), min(len(lost), 2)), "both-ways")
        mistake = causes.get(numbers, slip)
        value = numbers, causes.get(numbers), sorted(extra)[:1] + sorted(lost)[:1]
        right = numbers == usable
        options.append(
            Option(",".join(map(str, numbers)), value, right, None if right else mistake)
        )
    return Choice("usable", options, weight=2, room=2)


def _earliest(usable: Sequence[Feature], now: int) -> Number:
    last = max(f.recorded for f in usable)
    mistakes = {
        "delay-ignored": max(f.end for f in usable),
        "first-recorded": min(f.recorded for f in usable),
        "waits-a-unit": last + 1,
        "longest-delay": max(f.end for f in usable) + max(f.lag for f in usable),
        "latest-event": max(usable, key=lambda f: f.end).recorded,
    }
    return Number("earliest", last, mistakes, places=0, low=1, high=now - 1)


def _cap(late: Sequence[Feature], now: int) -> Number:
    cap = min(now - f.end for f in late)
    mistakes = {
        "loosest-limit": max(now - f.end for f in late),
        "lateness-for-limit": [
            max(f.recorded - now for f in late),
            min(f.recorded - now for f in late),
        ],
        "record-too-early": cap - 1,
        "both-ends-counted": cap + 1,
        "shortest-delay": min(f.lag for f in late),
    }
    return Number("cap", cap, mistakes, places=0)


def _shift(feature: Feature, now: int) -> Number:
    start = feature.start - (feature.recorded - now)
    mistakes = {
        "delay-ignored": start + feature.lag,
        "end-for-start": now - feature.lag,
        "run-too-long": start - 1,
        "moved-by-delay": feature.start - feature.lag,
        "delay-added": start + 2 * feature.lag,
    }
    return Number("shift", start, mistakes, places=0, low=1, high=now)
