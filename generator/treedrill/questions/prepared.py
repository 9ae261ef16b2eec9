"""A question with its formulas and texts read, ready to be solved for any of its values."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from string import ascii_lowercase

from treedrill.authoring import Part
from treedrill.authoring.points import share_points
from treedrill.document.nodes import Picture
from treedrill.errors import InputError
from treedrill.expressions.parser import parse_number
from treedrill.questions.asks import Asked, Choosing, Working, Writing, is_given, kind_of
from treedrill.questions.question import Question
from treedrill.questions.text import Source, Text
from treedrill.questions.varying import Space, Values, require_name


class Prepared:
    """`place` starts every error. `prompts` is empty unless the question has parts."""

    def __init__(self, question: Question, place: str, picture: Callable[[str], Picture]) -> None:
        self.question, self.place = question, place
        self._require_shape()
        conditions = question.conditions
        conditions = (conditions,) if isinstance(conditions, str) else conditions
        self.space = space = Space(question.vary, conditions, place)
        source = Source(space.numeric, space.textual, picture)
        named = [part.name for part in question.part if part.name and part.numeric]
        later = replace(source, numeric=[*space.numeric, *named])
        self.stem = Text(question.question, f"{place}, question", source)
        self.solution = Text(
            question.solution if question.part else "", f"{place}, solution", later
        )
        self.asked: list[Asked] = []
        self.prompts: dict[str, Text] = {}
        self._numbers: dict[str, Working] = {}
        if not question.part:
            self.asked.append(kind_of(question, place)(question, "answer", place, source, later))
        for letter, part in zip(ascii_lowercase, question.part, strict=False):
            where, name = f"{place}, part ({letter})", part.name or f"part-{letter}"
            if part.name:
                require_name(name, [*space.numeric, *space.textual, *self.prompts], where)
            known = replace(source, numeric=[*space.numeric, *self._numbers])
            self.prompts[name] = Text(part.question, f"{where}, question", known, inline=True)
            self.asked.append(asked := kind_of(part, where)(part, name, where, known, later))
            if isinstance(asked, Working):
                asked.earlier = dict(self._numbers)
                self._numbers |= {name: asked} if part.name else {}
        for asked in self.asked:
            if isinstance(asked, Choosing):
                asked.keep_order_if_named(self.question.question, self.solution.text)
        self.points = self._points()
        self._require_one_feedback()

    def _require_one_feedback(self) -> None:
        said: dict[str, str] = {}
        for mistake in (mistake for ask in self.question.asks for mistake in ask.mistakes):
            if said.setdefault(mistake.name, mistake.feedback) != mistake.feedback:
                raise InputError(
                    f"{self.place}: mistakes with different feedback are named '{mistake.name}'."
                )

    def _require_shape(self) -> None:
        question = self.question
        for ask in question.asks:
            if not ask.question.strip():
                raise InputError(f"{self.place}: a question is empty.")
        for key in (*Choosing.keys, *Working.keys, *Writing.keys, "lines") if question.part else ():
            if is_given(question, key):
                raise InputError(f"{self.place}: it has parts, so '{key}' belongs in one of them.")

    def _points(self) -> list[float]:
        """Each part's. Those that state none share what is left of any stated total."""
        stated = [asked.ask.stated_points for asked in self.asked]
        total, unstated = self.question.points, stated.count(None)
        left = (total or 0) - sum(filter(None, stated))
        if total and (left < 0.1 * unstated - 1e-9 if unstated else abs(left) > 1e-9):
            raise InputError(
                f"{self.place}: points is {total:g}, but its parts' add up to {total - left:g}. "
                "Leave out points, or make them agree."
            )
        shares = [asked.ask.usual_points for asked in self.asked if not asked.ask.stated_points]
        rest = iter(share_points(left, shares) if total and shares else shares)
        return [points or next(rest) for points in stated]

    def texts(self) -> Iterator[Text]:
        yield from (self.stem, *self.prompts.values(), self.solution)
        for asked in self.asked:
            yield from asked.texts()

    def values(self, drawn: Values) -> Values:
        """With those that formulas give, and the answers of the named parts."""
        values = self.space.completed(drawn)
        assert values is not None, "only values that meet the conditions are drawn"
        for name, part in self._numbers.items():
            values[name] = part.answer.at(values)
        return values

    def stored_values(self, stored: Mapping[str, int | str]) -> Values:
        """As `values`, from those that a record holds."""
        words = self.space.textual
        return self.values(
            {name: str(v) if name in words else parse_number(str(v)) for name, v in stored.items()}
        )

    def parts(self, values: Values) -> list[Part]:
        pairs = zip(self.asked, self.points, strict=True)
        return [asked.solve(values, points) for asked, points in pairs]

    @property
    def keeps_order_unasked(self) -> bool:
        choosing = (asked for asked in self.asked if isinstance(asked, Choosing))
        return any(asked.ask.shuffle is None and not asked.shuffled for asked in choosing)

    @cached_property
    def practiced(self) -> bool:
        """Whether a practice sheet may show it. Unless the instructor says, only if its solution
        leaves every part of an exam's to be worked out.
        """

        def varies(asked: Asked) -> bool:
            if isinstance(asked, Working):
                names = asked.answer.names
                return bool(self.space.drawn_for(names) or names & asked.earlier.keys())
            # An answer in words would give the exam's away, whatever values stand in it.
            return isinstance(asked, Choosing) and all(
                self.space.drawn_for(right.names).intersection(self.space.numeric)
                and not right.has_phrase
                for right in map(asked.choices.__getitem__, asked.right)
            )

        if self.question.practice is not None:
            return self.question.practice
        return self.space.is_parted and all(map(varies, self.asked))


def picture_of(question: Question, pictures: Mapping[str, Picture]) -> Callable[[str], Picture]:
    """Finds a picture among those that were read with the quiz."""

    def picture(name: str) -> Picture:
        if question.pictures.get(name) not in pictures:
            raise InputError(f"{name}: this picture was not read with the quiz.")
        return pictures[question.pictures[name]]

    return picture
