"""Tell from a timeline which features a prediction can use, and when its label is known."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any, Literal

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Data,
    Explain,
    Givens,
    Number,
    Option,
    Settings,
    Solution,
    Stream,
    require,
)
from treedrill.problems.shared.deployments import deployments

Ask = Literal["usable", "earliest", "cap", "shift", "last-label"]


class Level(BaseLevel, frozen=True):
    features: int
    lags: bool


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
    `lists` are those on offer, such as "1,3".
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
    lists: tuple[str, ...] = ()


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    story, count = rng.choice(deployments()), settings.level.features
    now, window = rng.integer(30, 50), rng.choice(story.windows)
    spans = settings.case == "window"
    ask = settings.ask(() if spans else ("shift", "last-label"))
    lists, kinds = _lists_and_kinds(rng, count, settings.steady("key").integer(0, 4))
    require(ask != "earliest" or kinds.count("known") > 1, "several usable features")
    times = []
    for number, kind in enumerate(kinds, 1):
        close = 0 < sum(number in each for each in lists) < 5 and ask != "earliest"
        gap, lag = rng.integer(1, 3) if close else rng.integer(4, 8), rng.integer(1, 5)
        if kind == "known":
            gap += rng.integer(0, 8) if ask == "earliest" else 0
            end = now - gap - lag
        elif kind == "late":
            end = now - rng.integer(*(3, 8) if ask == "cap" else (1, 4))
            lag = now + rng.integer(1, 3) - end
        elif close:
            end, lag = now + 2, rng.integer(1, 2)
        else:
            end = now + rng.integer(4, window - 2)
        times.append((end - spans * rng.integer(3, 8), end, lag))
    ends = {end for (_, end, _), kind in zip(times, kinds, strict=True) if kind == "late"}
    require(ask != "cap" or len(ends) > 1, "late features with more and less time to spare")
    names = rng.sample(story.totals if spans else story.either, count if spans else count - 1)
    if not spans:
        # One event's very name ties it to the start of the story, or to after the prediction.
        first = times.index(min(times))
        able = [k for k, kind in enumerate(kinds) if kind == "future"]
        able += [first] if kinds[first] == "known" else []
        require(able, "an event that opens the story or follows the prediction")
        telling = rng.choice(able)
        names.insert(telling, rng.choice(story.before if telling == first else story.after))
    features = [Feature(name, *when) for name, when in zip(names, times, strict=True)]
    extract = Extract(now + window + rng.integer(15, 40), rng.integer(2, 6)) if spans else None
    words = story.story, story.noun, story.nouns, story.event, story.moment, story.unit
    lags = spans or settings.level.lags
    late = kinds.index("late") + 1 if ask == "shift" else 1
    listed = tuple(map(_spelled, lists))
    return Given(tuple(features), now, window, lags, extract, *words, ask, late, listed)


def _spelled(numbers: Iterable[int]) -> str:
    return ",".join(map(str, sorted(numbers)))


def _lists_and_kinds(rng: Stream, count: int, key: int) -> tuple[list[set[int]], list[str]]:
    """Five lists, and features for which the one at `key` is right.

    A longer list is that of one who ignores the delays: its further features are the late ones.
    One list holds all the others, so any of those four could be the key.
    """
    numbers = rng.shuffled(range(1, count + 1))
    calls, settled = numbers[: rng.integer(3, 4)], {k for k in numbers[4:] if rng.chance(0.5)}
    fewer = (kept for size in range(1, len(calls)) for kept in combinations(calls, size))
    right, *others = (settled.union(kept) for kept in rng.sample(fewer, 4))
    lists = rng.shuffled([*others, settled.union(calls)])
    lists.insert(key, right)
    happened = rng.choice([each for each in lists if each > right])
    kinds = [
        "known" if number in right else "late" if number in happened else "future"
        for number in range(1, count + 1)
    ]
    return lists, kinds


def solve(given: Given) -> Solution:
    features, now = given.features, given.now
    require(all(f.start <= f.end and f.lag >= 0 for f in features), "no record before its event")
    usable = _numbers(features, lambda f: f.recorded <= now)
    leaks = _numbers(features, lambda f: f.recorded > now)
    require(usable and leaks, "both usable and leaking features")
    timeline = [(f.name, (f.start, f.end), f.recorded) for f in features]
    values: dict[str, Any] = {"usable": usable, "leaks": leaks, "timeline": timeline}
    values["window"] = now, now + given.window
    listing, written = _usable(given, usable), "windows" if given.extract else "random-split"
    parts: Builders = {
        "usable": listing,
        "earliest": lambda: _earliest(features, now, listing),
        "cap": lambda: _cap(features, now, values),
        "shift": lambda: _shift(given, leaks),
        "last-label": lambda: _last_label(given, values),
        written: Explain(written),
    }
    usual = ["usable", "last-label"] if given.extract and given.ask == "usable" else ["usable"]
    return Solution.posed(given, parts, values, work={"features": len(features)}, usual=usual)


def _numbers(features: Sequence[Feature], test: Callable[[Feature], bool]) -> tuple[int, ...]:
    return tuple(number for number, feature in enumerate(features, 1) if test(feature))


def _usable(given: Given, usable: tuple[int, ...]) -> Choice:
    happened = set(_numbers(given.features, lambda f: f.end <= given.now))
    lists = [set(map(int, each.split(","))) for each in given.lists]
    if not lists:
        # Pinned givens need name none: any one or two features may then be misjudged.
        numbers = range(1, len(given.features) + 1)
        slips = [set(each) for size in (0, 1, 2) for each in combinations(numbers, size)]
        lists = [happened, *(slip ^ set(usable) for slip in slips)]
    require(set(usable) in lists, "the right list among those on offer")
    options = {}
    for each in filter(None, lists):
        extra, lost = sorted(each.difference(usable)), sorted(set(usable) - each)
        slip = "both-ways" if extra and lost else "leak-missed" if extra else "usable-refused"
        mistake = None if each == set(usable) else "event-time" if each == happened else slip
        name, value = _spelled(each), (sorted(each), mistake, extra[:1] + lost[:1])
        options[name] = Option(name, value, not mistake, mistake)
    return Choice("usable", list(options.values()), fixed=bool(given.lists), weight=2, room=2)


def _earliest(features: Sequence[Feature], now: int, listing: Choice) -> Number:
    usable = [f for f in features if f.recorded <= now]
    last = max(f.recorded for f in usable)
    mistakes = {
        "delay-ignored": max(f.end for f in usable),
        "first-recorded": min(f.recorded for f in usable),
        "last-overlooked": max((f.recorded for f in usable if f.recorded < last), default=None),
        "longest-delay": max(f.end for f in usable) + max(f.lag for f in usable),
        "latest-event": max(usable, key=lambda f: f.end).recorded,
        "one-to-spare": last + 1,
        "late-counted": [f.end for f in features if last < f.end <= now],
        "delay-subtracted": max(f.end - f.lag for f in usable),
    }
    after = {o.id: max(features[k - 1].recorded for k in o.value[0]) for o in listing.options}
    slips = range(now - 20, now)
    return Number("earliest", last, mistakes, 0, among=slips, low=1, follows={"usable": after})


def _cap(features: Sequence[Feature], now: int, values: dict[str, Any]) -> Number:
    spare = {k: now - f.end for k, f in enumerate(features, 1) if f.end <= now < f.recorded}
    values["allowed"] = require(spare, "a feature that leaks only through its delay")
    cap, late = min(spare.values()), [features[k - 1] for k in spare]
    mistakes = {
        "loosest-limit": max(spare.values()),
        "lateness-for-limit": [f.recorded - now for f in late],
        "shortest-delay": min(f.lag for f in late),
        "one-to-spare": cap - 1,
        "both-ends-counted": cap + 1,
        "usable-delay": max(f.lag for f in features if f.recorded <= now),
    }
    return Number("cap", cap, mistakes, places=0, among=range(1, 13))


def _shift(given: Given, leaks: Sequence[int]) -> Number:
    require(given.redefined in leaks, "a leaking feature to redefine")
    feature, now = given.features[given.redefined - 1], given.now
    start = feature.start - (feature.recorded - now)
    mistakes = {
        "delay-ignored": start + feature.lag,
        "end-for-start": now - feature.lag,
        "run-too-long": start - 1,
        "moved-by-delay": feature.start - feature.lag,
        "run-too-short": start + 1,
        "delay-added": start + 2 * feature.lag,
    }
    return Number("shift", start, mistakes, places=0, low=1, high=now)


def _last_label(given: Given, values: dict[str, Any]) -> Number:
    extract = require(given.extract, "a time at which the training set is built")
    values["seen"] = seen = extract.time - extract.lag
    last = seen - given.window
    mistakes = {
        "label-lag-ignored": last + extract.lag,
        "window-ignored": seen,
        "label-lag-added": last + 2 * extract.lag,
        "window-start": last + 1,
        "one-to-spare": last - 1,
    }
    return Number("last-label", last, mistakes, places=0, low=1, high=extract.time)
