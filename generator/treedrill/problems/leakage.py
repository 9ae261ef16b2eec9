"""Tell from a timeline which features a prediction can use, and when its label is known."""

from collections.abc import Callable
from itertools import combinations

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


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    story, count = rng.choice(deployments()), settings.level.features
    now, window = rng.integer(20, 40), rng.choice(story.windows)
    spans = settings.case == "window"
    # The wrong lists differ from the key in the three closest calls, which come first here. With
    # none of those usable the key is the shortest list, and with all of them the longest.
    in_time = settings.steady("calls").choice([0, 1, 1, 2, 2, 3])
    kinds = (["known"] * in_time + ["late", "future", rng.choice(["late", "future"])])[:3]
    kinds += [kind for kind in ("known", "late", "future") if kind not in kinds]
    kinds += [rng.choice(["known", "known", "late", "future"]) for _ in range(count)]
    del kinds[count:]
    times = []
    for place, kind in enumerate(kinds):
        close, lag = place < 3, rng.integer(0, 5)
        gap = rng.integer(1, 3) if close else rng.integer(4, 6)
        if kind == "known":
            end = now - gap - lag
        elif kind == "late":
            lag = rng.integer(gap + 1, 7)
            end = now + gap - lag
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
    return Given(tuple(rng.shuffled(features)), now, window, lags, extract, *words)


def solve(given: Given) -> Solution:
    features, now = given.features, given.now
    require(all(f.start <= f.end and f.lag >= 0 for f in features), "no record before its event")

    def having(test: Callable[[Feature], bool]) -> frozenset[int]:
        return frozenset(number for number, feature in enumerate(features, 1) if test(feature))

    usable, every = having(lambda f: f.recorded <= now), having(lambda f: True)
    require(usable and usable != every, "both usable and leaking features")
    causes = {
        every: "random-split",
        having(lambda f: f.start <= now): "start-time",
        having(lambda f: f.end <= now): "event-time",
    }
    # Every mix of errors on the three closest calls, pairs first, lest the key be their centre.
    closest = sorted(every, key=lambda number: abs(features[number - 1].recorded - now))[:3]
    flips = [set(each) for size in (2, 1, 3) for each in combinations(closest, size)]
    by_event = [] if usable.issuperset(closest) else [having(lambda f: f.end <= now)]
    options = [_option(usable, usable, None)]
    for numbers in dict.fromkeys([*by_event, *(usable ^ f for f in flips)]):
        slip = (
            "leak-missed"
            if numbers > usable
            else "usable-refused"
            if numbers < usable
            else "both-ways"
        )
        if numbers and numbers != usable:
            options.append(_option(numbers, usable, causes.get(numbers, slip)))
    single = Choice("usable", options, weight=2, room=2)
    parts: list[Part] = [single]
    if extract := given.extract:
        last = extract.time - extract.lag - given.window
        mistakes = {
            "label-lag-ignored": last + extract.lag,
            "window-ignored": last + given.window,
            "no-wait": extract.time,
        }
        parts += [Number("last-label", last, mistakes, places=0, low=1), Explain("windows")]
    else:
        parts.append(Explain("random-split"))
    timeline = [(f.name, (f.start, f.end), f.recorded) for f in features]
    values = {"usable": sorted(usable), "leaks": sorted(every - usable), "timeline": timeline}
    return Solution(parts, single, values, work={"features": len(features)})


def _option(numbers: frozenset[int], usable: frozenset[int], mistake: str | None) -> Option:
    listed = sorted(numbers)
    return Option(",".join(map(str, listed)), (listed, mistake), numbers == usable, mistake)
