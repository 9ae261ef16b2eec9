"""An item is what an LMS calls a question: a problem's stem, with one or more of its parts."""

from fractions import Fraction
from hashlib import sha256
from math import ceil
from typing import Any

from msgspec import Struct

from treedrill import record
from treedrill.bank.search import per_bank
from treedrill.document import Fragment, compose
from treedrill.marking import Interval, intervals
from treedrill.maths.digits import bare_decimal
from treedrill.wording.environment import environment
from treedrill.wording.worded import WordedPart, WordedProblem

# Where a template leaves room for a part's box or choices.
FIELD = "<field/>"
_FINEST = 10**8


class Item(Struct, frozen=True):
    """Items with one `role` ask the same thing, of different numbers."""

    version: int
    problem: WordedProblem
    parts: tuple[WordedPart, ...]
    role: str

    @property
    def essay(self) -> bool:
        return isinstance(self.parts[0].stored, record.TextPart)

    @property
    def points(self) -> float:
        return round(sum(part.stored.points for part in self.parts), 6)

    @property
    def title(self) -> str:
        """Its place on paper. A problem's own title can hint at the method."""
        return str(words().title(self))


@per_bank
def words() -> Any:
    """The macros of `templates/lms/item.html`."""
    return environment().get_template("lms/item.html").module


def say(macro: str, *arguments: object) -> Fragment:
    """What one of those macros prints."""
    return compose(getattr(words(), macro), *arguments)


def one_for_each_part(version: int, problem: WordedProblem) -> list[Item]:
    return [Item(version, problem, (part,), part.stored.name) for part in problem.parts]


def essays_apart(version: int, problem: WordedProblem) -> list[Item]:
    """One item for all the parts that the LMS marks, and one for each that a teacher marks."""
    items = one_for_each_part(version, problem)
    marked = tuple(item.parts[0] for item in items if not item.essay)
    together = [Item(version, problem, marked, "")] if marked else []
    return together + [item for item in items if item.essay]


def takes_several(part: WordedPart) -> bool:
    return isinstance(part.stored, record.ChoicePart) and part.stored.select_all


def as_asked(part: record.NumberPart) -> str:
    """The answer, rounded as the prompt asks: what an LMS should show as the right one."""
    interval = intervals(part).accepted[0]
    return bare_decimal((interval.low + interval.high) / 2, part.places, trim=True)


def identifier(*content: str | bytes) -> str:
    """The same only for the same content, so that an import never overwrites another question."""
    pieces = (piece if isinstance(piece, bytes) else piece.encode() for piece in content)
    return f"t{sha256(b'|'.join(pieces)).hexdigest()[:24]}"


def decimal(value: Fraction | float) -> str:
    """A number that ends within ten decimals, in full and with no exponent."""
    return bare_decimal(Fraction(value), 10, trim=True)


def centre_and_margin(interval: Interval) -> tuple[str, str]:
    """Decimals c and m for which c ± m covers the interval, and under 2e-8 more at each end."""
    centre = Fraction(round((interval.low + interval.high) / 2 * _FINEST), _FINEST)
    margin = max(interval.high - centre, centre - interval.low)
    return decimal(centre), decimal(Fraction(ceil(margin * _FINEST), _FINEST))
