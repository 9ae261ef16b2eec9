"""Tell from a timeline which features a prediction can use, and when its label is known."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations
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
    require(kinds.count("late") >= {"cap": 2, "shift": 1}.get(ask, 0), "features that are late")
    times = []
    for number, kind in enumerate(kinds, 1):
        close = 0 < sum(number in each for each in lists) < 5 and ask != "earliest"
        gap, lag = rng.integer(1, 3) if close else rng.integer(4, 8), rng.integer(0, 5)
        if kind == "known":
            gap += rng.integer(0, 8) if ask == "earliest" else 0
            end = now - gap - lag
        elif kind == "late":
            end = now - rng.integer(*(3, 8) if ask == "cap" else (1, 4))
            lag = now + rng.integer(1, 3) - end
        elif close:
            end, lag = now + 2, rng.integer(0, 1)
        else:
            end = now + rng.integer(4, window - 2)
        times.append((end - spans * rng.integer(3, 8), end, lag))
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

    The lists are drawn first, so they cannot point to the key. If one holds the key and more,
    those further features are the late ones, and it is the list of one who ignores the delays.
    """
    numbers = rng.shuffled(range(1, count + 1))
    calls, settled = numbers[:4], {number for number in numbers[4:] if rng.chance(0.5)}
    every = [settled.union(kept) for size in (1, 2, 3) for kept in combinations(calls, size)]
    lists = rng.sample(every, 5)
    wider = [each for each in lists if each > lists[key]]
    happened = wider[0] if wider else {number for number in numbers if rng.chance(0.6)}
    kinds = [
        "known" if number in lists[key] else "late" if number in happened else "future"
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
    values: dict[str, object] = {"usable": usable, "leaks": leaks, "timeline": timeline}
    listing = _usable(given, usable)
    parts: list[Part] = [listing]
    if given.ask == "earliest":
        lists = {option.id: option.value[0] for option in listing.options}
        after = {key: max(features[k - 1].recorded for k in each) for key, each in lists.items()}
        earliest = _earliest(features, now)
        parts.append(replace(earliest, follows={"usable": after}))
    elif given.ask == "cap":
        late = {k: f for k, f in enumerate(features, 1) if f.end <= now < f.recorded}
        require(late, "a feature that leaks only through its delay")
        values["allowed"] = {k: now - f.end for k, f in late.items()}
        parts.append(_cap(features, list(late.values()), now))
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
            "one-to-spare": last - 1,
            "label-lag-twice": last - extract.lag,
        }
        parts.append(Number("last-label", last, mistakes, places=0, low=1, high=extract.time))
    values["answer"] = parts[-1].answer if isinstance(parts[-1], Number) else None
    parts.append(Explain("windows" if given.extract else "random-split"))
    return Solution.posed(given, parts, values, work={"features": len(features)})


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


def _earliest(features: Sequence[Feature], now: int) -> Number:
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
    return Number("earliest", last, mistakes, places=0, among=range(now - 20, now), low=1)


def _cap(features: Sequence[Feature], late: Sequence[Feature], now: int) -> Number:
    cap = min(now - f.end for f in late)
    mistakes = {
        "loosest-limit": max(now - f.end for f in late),
        "lateness-for-limit": [f.recorded - now for f in late],
        "shortest-delay": min(f.lag for f in late),
        "one-to-spare": cap - 1,
        "both-ends-counted": cap + 1,
        "usable-delay": max(f.lag for f in features if f.recorded <= now),
    }
    return Number("cap", cap, mistakes, places=0, among=range(1, 13))


def _shift(feature: Feature, now: int) -> Number:
    start = feature.start - (feature.recorded - now)
    mistakes = {
        "delay-ignored": start + feature.lag,
        "end-for-start": now - feature.lag,
        "run-too-long": start - 1,
        "moved-by-delay": feature.start - feature.lag,
        "delay-twice": start - feature.lag,
        "run-too-short": start + 1,
        "delay-added": start + 2 * feature.lag,
    }
    return Number("shift", start, mistakes, places=0, low=1, high=now)
