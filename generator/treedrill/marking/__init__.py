"""Reading a typed answer, and marking it against a part of the record."""

from treedrill.marking.rule import Interval, Intervals, Mark, intervals, mark
from treedrill.marking.typed import Unreadable

__all__ = ["Interval", "Intervals", "Mark", "Unreadable", "intervals", "mark"]
