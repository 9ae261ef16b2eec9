"""Plots of data that suit either a small tree or a linear model, and never both."""

from itertools import pairwise

from treedrill.authoring import Data, Stream, require

Point = tuple[int, int]
SIDE = 60


class Plot(Data, frozen=True):
    """Points, and the `truth`: a regression function, or with `labels` the class boundary.

    `truth` lists its corners: two for a straight line, more for steps along the axes.
    """

    points: tuple[Point, ...]
    truth: tuple[Point, ...]
    labels: tuple[str, ...] = ()

    @property
    def stepped(self) -> bool:
        return all(a == c or b == d for (a, b), (c, d) in pairwise(self.truth))

    @property
    def leaves(self) -> int:
        """How many a tree needs to match the truth exactly, or 0 if no number will do."""
        if not self.stepped:
            return 0
        return len(self.truth) if self.labels else len(self.truth) // 2


def regression_plot(rng: Stream, stepped: bool, corners: int) -> Plot:
    """A slope, or flat stretches with jumps of several times the noise."""
    xs = [3 * k + rng.integer(1, 2) for k in range(SIDE // 3)]
    low, high = rng.integer(6, 12), rng.integer(46, 54)
    first, last = rng.shuffled([low, high])
    truth: tuple[Point, ...] = ((0, first), (SIDE, last))
    means = [first + (last - first) * x // SIDE for x in xs]
    if stepped:
        cut, back = 3 * rng.integer(5, 8), 3 * rng.integer(13, 15)
        if corners > 1:
            # The level turns back, so that the steps cannot pass for a slope.
            end = first + rng.integer(0, 2) * (last - first) // 5
            truth = ((0, first), (cut, first), (cut, last), (back, last), (back, end), (SIDE, end))
        else:
            cut, back, end = rng.choice([cut, back]), SIDE, last
            truth = ((0, first), (cut, first), (cut, last), (SIDE, last))
        means = [first if x < cut else last if x < back else end for x in xs]
    points = tuple((x, mean + rng.integer(-2, 2)) for x, mean in zip(xs, means, strict=True))
    return Plot(points, truth)


def boundary_plot(rng: Stream, stepped: bool, corners: int) -> Plot:
    """Two classes on either side of a slanted line, or of a boundary along the axes."""
    a, b = 10 * rng.integer(2, 4), 10 * rng.integer(2, 4)
    low, high = rng.integer(0, 12), rng.integer(48, SIDE)
    if not stepped:
        truth: tuple[Point, ...] = ((0, low), (SIDE, high))
    elif corners > 1:
        truth = ((20, 0), (20, max(b, 30)), (max(a, 40), max(b, 30)), (max(a, 40), 0))
    else:
        a, b = min(a, 30), max(b, 30)
        truth = ((a, 0), (a, b), (SIDE, b))
    right = truth[-1][0]
    points, labels, classes = [], [], rng.shuffled("AB")
    for column in range(0, SIDE, 10):
        for row in range(0, SIDE, 10):
            x, y = column + rng.integer(3, 7), row + rng.integer(3, 7)
            over = y - low - (high - low) * x / SIDE
            if stepped or abs(over) > 3:
                inside = truth[0][0] < x < right and y < truth[1][1] if stepped else over < 0
                points.append((x, y))
                labels.append(classes[inside])
    require(len(set(labels)) == 2, "points of both classes")
    across, up = rng.chance(0.5), rng.chance(0.5)

    def turned(point: Point) -> Point:
        return SIDE - point[0] if across else point[0], SIDE - point[1] if up else point[1]

    return Plot(tuple(map(turned, points)), tuple(map(turned, truth)), tuple(labels))
