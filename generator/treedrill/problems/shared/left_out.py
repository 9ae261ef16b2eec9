"""The chance that a bootstrap sample leaves a row out, and what follows from it."""

import math
from collections.abc import Callable

from treedrill.authoring import Later, Mistakes, Number, Rounding, require
from treedrill.trees.ensembles import out_of_bag_chance
from treedrill.trees.exact import Exact, approximate, ratio


def left_out(
    n: int, draws: int, trees: int, ask: str, risk: Exact
) -> tuple[list[Number], dict[str, object]]:
    """Each of the `trees` makes `draws` from `n` rows. `risk` is for the question "enough"."""
    require(2 <= n <= 60 and 1 <= draws <= 60 and trees >= 1, "from 2 to 60 rows and draws")
    out, once = out_of_bag_chance(n, draws), 1 - 1 / n
    q = approximate(out)
    chances = {
        "limit-used": math.exp(-1),
        "in-for-out": 1 - q,
        "full-sample": once**n,
        "one-third": 1 / 3,
        **({"no-replacement": 1 - draws / n} if draws < n else {}),
        "one-draw": once,
        "one-draw-short": q / once,
    }

    def part(name: str, rule: Callable[[Exact], Exact], high: int, own: dict[str, float]) -> Number:
        def wrong() -> Mistakes:
            found = {mistake: rule(value) for mistake, value in chances.items()}
            return own | found if name == "covered" else found | own

        def working(r: Rounding) -> float:
            return float(rule(r(r(once, 4) ** draws, 4)))

        places, after = 4 if high == 1 else 2, {} if name == "chance" else {"chance": rule}
        return Number(
            name, rule(out), Later(wrong), places, high=high, working=working, follows=after
        )

    parts = [
        part("chance", lambda q: q, 1, {}),
        part("distinct", lambda q: n * (1 - q), draws, {"drawn-once": draws * q / once}),
        part("trees", lambda q: trees * q, trees, {}),
    ]
    values: dict[str, object] = {"chance": out, "draws": draws}
    if ask == "covered":
        require(trees <= 8 and n <= 15 and draws <= 15, "at most 8 trees and 15 rows")
        own = {"some-in-bag": 1 - q**trees, "never-for-some": (1 - q) ** trees}
        own |= {"one-sample": q, "exactly-one": trees * q * (1 - q) ** (trees - 1)}
        parts[2] = part("covered", lambda q: 1 - (1 - q) ** trees, 1, own)
    elif ask == "enough":
        require(0 < risk < 1, "a risk from 0 to 1")

        def bound(q: float, rows: int = n) -> float:
            return math.log(approximate(risk) / rows) / math.log(1 - q)

        def least(q: float, rows: int = n) -> int:
            return math.floor(bound(q, rows) + 1e-9) + 1

        require(0.02 < bound(q) % 1 < 0.98, "no count near the bound")
        wrong = {"one-row": least(q, 1), "just-short": least(q) - 1}
        wrong |= {
            name: least(value)
            for name, value in chances.items()
            if value % 1 and name != "one-draw"
        }
        parts[2] = Number("enough", least(q), wrong, places=0, low=1, room=5)
        values["bound"] = ratio(round(100 * bound(q)), 100)
    return parts, values
