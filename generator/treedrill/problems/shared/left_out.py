"""The chance that a bootstrap sample leaves a row out, and what follows from it."""

from collections.abc import Callable
from itertools import count

from sympy import exp

from treedrill.authoring import Number, Rounding, Solution, named, require
from treedrill.trees.ensembles import out_of_bag_chance
from treedrill.trees.exact import Exact, approximate, ratio


def left_out(n: int, draws: int, trees: int, ask: str, risk: Exact) -> Solution:
    """Each of the `trees` makes `draws` from `n` rows. `risk` is for the question "enough"."""
    require(2 <= n <= 60 and 1 <= draws <= 60 and trees >= 1, "from 2 to 60 rows and draws")
    out = out_of_bag_chance(n, draws)
    chances = {
        "limit-used": exp(-1),
        "in-for-out": 1 - out,
        "full-sample": out_of_bag_chance(n),
        "one-third": ratio(1, 3),
        "one-draw": 1 - ratio(1, n),
    }
    if draws < n:
        chances["no-replacement"] = 1 - ratio(draws, n)

    def chance(r: Rounding) -> float:
        return r(r(1 - 1 / n, 4) ** draws, 4)

    def part(name: str, rule: Callable[[Exact], Exact], high: int, own: dict[str, Exact]) -> Number:
        return Number(
            name,
            rule(out),
            own | {mistake: rule(value) for mistake, value in chances.items()},
            places=4 if high == 1 else 2,
            high=high,
            working=lambda r: rule(chance(r)),
            follows={} if name == "chance" else {"chance": rule},
        )

    parts = [
        part("chance", lambda q: q, 1, {}),
        part("distinct", lambda q: n * (1 - q), draws, {}),
        part("trees", lambda q: trees * q, trees, {}),
    ]
    values: dict[str, object] = {"chance": out, "draws": draws}
    if ask == "covered":
        require(trees <= 8 and n <= 15 and draws <= 15, "at most 8 trees and 15 rows")
        own = {"some-in-bag": 1 - out**trees, "never-for-some": (1 - out) ** trees}
        own |= {"one-sample": out, "exactly-one": trees * out * (1 - out) ** (trees - 1)}
        parts[2] = part("covered", lambda q: 1 - (1 - q) ** trees, 1, own)
    elif ask == "enough":
        require(0 < risk < 1, "a risk from 0 to 1")

        def least(q: Exact, rows: int = n) -> int:
            drawn, bound = 1 - approximate(q), approximate(risk)
            return next(size for size in count(1) if rows * drawn**size < bound)

        best = least(out)
        tried = {size: n * (1 - out) ** size for size in (best - 1, best)}
        require(all(abs(v / risk - 1) > 0.03 for v in tried.values()), "no count near the bound")
        wrong = {"one-row": least(out, 1), "just-short": best - 1}
        wrong |= {name: least(q) for name, q in chances.items() if name != "one-draw"}
        parts[2] = Number("enough", best, wrong, places=0, low=1, room=5)
        values["tried"] = tried
    values["answers"] = {each.name: each.answer for each in parts}
    return Solution(parts, named(parts, ask), values)
