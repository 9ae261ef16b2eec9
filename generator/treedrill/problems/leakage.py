"""Tell from a timeline which features a prediction can use, and when its label is known."""

from collections.abc import Callable, Sequence
from dataclasses import replace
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

# The five lists on offer, as ways to make three calls. Any may be the right one, so that the key
# is no nearer to the others than they are to it.
_CORNERS = ((0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0), (0, 0, 1))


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
    `corner` picks the wrong lists.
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
    corner: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    story, count = rng.choice(deployments()), settings.level.features
    now, window = rng.integer(20, 40), rng.choice(story.windows)
    spans = settings.case == "window"
    ask = draw_ask(settings, () if spans else ("shift", "last-label"))
    # The three closest calls come first.
    kinds = ["late", "late" if ask == "cap" else "known", rng.choice(["known", "known", "future"])]
    if ask == "earliest":
        kinds[2] = "known"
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
    return Given(
        tuple(features),
        now,
        window,
        lags,
        extract,
        *words,
        ask,
        late,
        settings.steady("key").integer(0, 4),
    )


def solve(given: Given) -> Solution:
    features, now = given.features, given.now
    require(all(f.start <= f.end and f.lag >= 0 for f in features), "no record before its event")
    usable = _numbers(features, lambda f: f.recorded <= now)
    leaks = _numbers(features, lambda f: f.recorded > now)
    require(usable and leaks, "both usable and leaking features")
    require(0 <= given.corner < len(_CORNERS), "a corner from 0 to 4")
    timeline = [(f.name, (f.start, f.end), f.recorded) for f in features]
    values: dict[str, object] = {"usable": usable, "leaks": leaks, "timeline": timeline}
    listing = _usable(given, usable)
    parts: list[Part] = [listing]
    if given.ask == "earliest":
        lists = {option.id: option.value[0] for option in listing.options if option.value[0]}
        after = {key: max(features[k - 1].recorded for k in each) for key, each in lists.items()}
        earliest = _earliest([features[k - 1] for k in usable], now)
        parts.append(replace(earliest, follows={"usable": after}))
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


def _usable(given: Given, usable: tuple[int, ...]) -> Choice:
    """Lists that differ in three calls: on the late features together, and on two close ones."""
    features, now = given.features, given.now
    late = set(_numbers(features, lambda f: f.end <= now < f.recorded))
    by_closeness = sorted(
        range(1, len(features) + 1), key=lambda k: abs(features[k - 1].recorded - now)
    )
    calls = [late] if late else []
    nearest = next(k for k in by_closeness if k in usable)
    calls += [{nearest}, *({k} for k in by_closeness if k not in (nearest, *late))]
    options = []
    for corner in _CORNERS:
        wrong = (
            call
            for call, a, b in zip(calls, corner, _CORNERS[given.corner], strict=False)
            if a != b
        )
        misjudged = set[int]().union(*wrong)
        extra, lost = sorted(misjudged - set(usable)), sorted(misjudged & set(usable))
        mistake = "both-ways" if extra and lost else "leak-missed" if extra else "usable-refused"
        mistake = "event-time" if misjudged == late else mistake
        numbers = sorted(misjudged ^ set(usable))
        value = numbers, mistake, extra[:1] + lost[:1]
        options.append(
            Option(
                ",".join(map(str, numbers)) or "none",
                value,
                not misjudged,
                mistake if misjudged else None,
            )
        )
    return Choice("usable", list({o.id: o for o in options}.values()), weight=2, room=2)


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
