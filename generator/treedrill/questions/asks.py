"""The three kinds of thing that an own question can ask, each solved as a type's part is."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from string import ascii_uppercase

from treedrill.authoring import Choice, Explain, Number, Option, Part
from treedrill.document import Fragment, Picture, to_text
from treedrill.errors import InputError, require_text
from treedrill.expressions.named import Expression
from treedrill.questions.order import is_of_the_others, order_matters
from treedrill.questions.question import MAX_CHOICES, Ask
from treedrill.questions.text import Source, Text
from treedrill.questions.varying import Placed, Values, when
from treedrill.trees.exact import Exact, approximate, rounded
from treedrill.wording.numbers import from_float, is_exact

_FOR_A_PERCENTAGE = re.compile(
    r"\b(what|which|how many|(what is|find|give|calculate|compute|estimate) the|as a|in"
    r"|nearest( whole| \w+ of a| [0-9.]+)?) ?(per ?cent(age)?\b|%)|\(%\)",
    re.IGNORECASE,
)
_DECIMAL = re.compile(r"[-−]?[0-9]*\.[0-9]+(e-?[0-9]+)?|-?[0-9]+e-[0-9]+")
_USUAL_PLACES, _MOST_PLACES = 2, 8
# In CSS pixels: two abreast, and eight on a page.
_CHOICE_WIDTH, _CHOICE_HEIGHT = 250, 185


class Asked:
    """`keys` are those of a file that suit this kind alone."""

    keys: tuple[str, ...] = ()

    def __init__(self, ask: Ask, name: str, place: str, source: Source, later: Source) -> None:
        """`later` also has the names of the parts' numbers, which a solution may show."""
        self.ask, self.name, self.place = ask, name, place
        self.solution = Text(ask.solution, f"{place}, solution", later)

    def texts(self) -> Iterator[Text]:
        yield self.solution

    def solve(self, values: Values, points: float) -> Part:
        raise NotImplementedError

    def instruction(self, asked: str) -> str:
        """What the prompt must add to the words that were `asked`."""
        return ""


class Choosing(Asked):
    keys = ("choices", "answer", "select_all", "shuffle")

    def __init__(self, ask: Ask, name: str, place: str, source: Source, later: Source) -> None:
        super().__init__(ask, name, place, source, later)
        if not 2 <= len(ask.choices) <= MAX_CHOICES:
            raise InputError(f"{place}, choices: give 2 to {MAX_CHOICES}, not {len(ask.choices)}.")
        offers = dict(zip(ascii_uppercase, ask.offers, strict=False))
        self.choices, self.feedback = {}, {}
        small = replace(source, picture=lambda name: _as_a_choice(source.picture(name)))
        for letter, offer in offers.items():
            where = f"{place}, choice {letter}"
            if not offer.text.strip():
                raise InputError(f"{where}: this is empty.")
            self.choices[letter] = Text(offer.text, where, small, short=True)
            self.feedback[letter] = Text(offer.feedback, f"{where}, feedback", later, inline=True)
        if all(re.match(rf"\(?{one}[.)]\s", offers[one].text, re.IGNORECASE) for one in offers):
            raise InputError(f"{place}, choices: leave out their letters. The paper adds its own.")
        self.right = self._right()
        self.several = ask.select_all or len(self.right) > 1 or isinstance(ask.answer, tuple)
        self._last = [one for one in offers if is_of_the_others(offers[one].text)]
        self.shuffled = ask.shuffle is not False

    def _right(self) -> set[str]:
        answer, letters = self.ask.answer, "".join(self.choices)
        text = " ".join(answer) if isinstance(answer, tuple) else str(answer)
        typed = re.sub(r"\band\b|[\s,;()+&]", "", text).upper()
        if answer is None or not 0 < len(typed) == len(set(typed) & set(letters)):
            raise InputError(
                f"{self.place}, answer: give the letter of the right choice, from A to "
                f'{letters[-1]} in the order listed, as "B"; or several, as "AB".'
            )
        spelled = [one for one, said in self.choices.items() if said.text.strip() == text]
        if spelled and spelled != [typed]:
            raise InputError(
                f"{self.place}, answer: '{text}' is both a letter and the text of choice "
                f'{spelled[0]}. Put the right letter in parentheses, as "({spelled[0]})".'
            )
        return set(typed)

    def keep_order_if_named(self, question: str, solution: str) -> None:
        """`question` and `solution` are the whole problem's, which a part may rely on."""
        choices = [choice.text for choice in self.choices.values()]
        remarks = [*(one.text for one in self.feedback.values()), self.solution.text, solution]
        asked = [question, self.ask.question]
        if self.ask.shuffle is None and order_matters(choices, remarks, asked):
            self.shuffled = False

    def texts(self) -> Iterator[Text]:
        yield from (*self.choices.values(), *self.feedback.values(), self.solution)

    def solve(self, values: Values, points: float) -> Choice:
        self._require_apart(
            {one: text.filled(values) for one, text in self.choices.items()}, values
        )
        options = [
            Option(one, one, one in self.right, last=one in self._last) for one in self.choices
        ]
        return Choice(
            self.name,
            options,
            fixed=not self.shuffled,
            weight=points,
            room=self.ask.lines or 0,
            whole=True,
            select_all=self.several,
        )

    def require_apart_as_printed(self, values: Values) -> None:
        shown = {letter: to_text(text.at(values)) for letter, text in self.choices.items()}
        self._require_apart(shown, values)

    def _require_apart(self, shown: Mapping[str, str], values: Values) -> None:
        seen: dict[str, str] = {}
        for letter, text in shown.items():
            if (first := seen.setdefault(text.strip(), letter)) != letter:
                cure = " Rule these values out in conditions." if values else ""
                raise InputError(
                    f"{self.place}: choices {first} and {letter} read the same{when(values)}.{cure}"
                )

    def instruction(self, asked: str) -> str:
        said = re.search(r"\b(all that|select all|choose all|mark all)\b", asked, re.IGNORECASE)
        return "Select all that apply." if self.several and not said else ""


def _as_a_choice(picture: Picture) -> Picture:
    scale = min(1, _CHOICE_WIDTH / picture.width, _CHOICE_HEIGHT / picture.height)
    width, height = (round(side * scale, 2) for side in (picture.width, picture.height))
    return replace(picture, width=width, height=height)


class Working(Asked):
    """A number. `earlier` holds the named number parts before it."""

    keys = ("answer", "places", "tolerance", "percent", "between", "mistakes")

    def __init__(self, ask: Ask, name: str, place: str, source: Source, later: Source) -> None:
        super().__init__(ask, name, place, source, later)
        letters = isinstance(ask.answer, str) and re.fullmatch(r"[A-H]", ask.answer)
        if isinstance(ask.answer, tuple) or (letters and ask.answer not in source.numeric):
            raise InputError(f"{place}, answer: a letter or a list needs choices.")
        try:
            self.answer = Placed(Expression, ask.answer, source.numeric, f"{place}, answer")
        except InputError as error:
            words = re.fullmatch(r"[^\W\d]{3,}[\w\s.,']*", str(ask.answer)) and not source.numeric
            hint = " For an answer in words, use solution in place of answer." if words else ""
            if str(ask.answer).endswith("%"):
                hint = " For a percentage, leave out the sign, and add percent = true."
            raise InputError(f"{error}{hint}") from error
        self.earlier: dict[str, Working] = {}
        self.mistakes: dict[str, Placed[Expression]] = {}
        self.feedback: dict[str, Text] = {}
        for mistake in ask.mistakes:
            where = f"{place}, mistake '{mistake.name}'"
            require_text(mistake.name, where)
            if not mistake.name.strip() or mistake.name in self.mistakes:
                raise InputError(f"{place}, mistakes: give each a name of its own.")
            self.mistakes[mistake.name] = Placed(Expression, mistake.value, source.numeric, where)
            said = mistake.feedback or f"{mistake.name.replace('-', ' ').capitalize()}."
            self.feedback[mistake.name] = Text(said, f"{where}, feedback", later, inline=True)
        self.places = _USUAL_PLACES if ask.places is None else ask.places

    def texts(self) -> Iterator[Text]:
        yield from (*self.feedback.values(), self.solution)

    def places_needed(self, values: Values) -> int:
        """None for a count; all of a typed decimal; else two, or enough to show two digits."""
        answer = self.answer.at(values)
        wrong = [mistake.at(values) for mistake in self.mistakes.values()]
        if all(is_exact(value, 0) for value in (answer, *wrong)):
            return 0

        def enough(places: int) -> bool:
            if _DECIMAL.fullmatch(self.answer.text) or is_exact(answer, places):
                return is_exact(answer, places)
            return abs(approximate(answer)) >= 10.0 ** (1 - places)

        return next(filter(enough, range(_USUAL_PLACES, _MOST_PLACES)), _MOST_PLACES)

    def in_percent(self, tried: Iterable[Values]) -> bool | None:
        """One reading for all the versions, since students type the sign on all of them."""
        if self.ask.percent is not None or not _FOR_A_PERCENTAGE.search(self.ask.question):
            return self.ask.percent
        if all(abs(approximate(self.answer.at(values))) <= 1 for values in tried):
            raise InputError(
                f"{self.place}: this seems to ask for a percentage, but the answer may be a share. "
                "If 0.5 means 0.5%, add percent = true. If it means 50%, multiply the answer by "
                "100, or add percent = false and ask for a decimal."
            )
        return True

    def solve(self, values: Values, points: float) -> Number:
        value = self.answer.at(values)
        answer = self._as_asked(value)
        mistakes = {name: self._as_asked(one.at(values)) for name, one in self.mistakes.items()}
        low, high = self._bounds([answer, *mistakes.values()], values)
        used = [name for name in self.earlier if name in self.answer.names]
        rule = self.answer.formula.in_terms_of(used, values) if used else None
        ends = [value, *self._carried(values), *self._strayed(values)] if used else [value]
        drift = max(abs(approximate(end - answer)) for end in ends)
        return Number(
            self.name,
            answer,
            mistakes,
            self.places,
            low=low,
            high=high,
            percent=bool(self.ask.percent),
            weight=points,
            room=3 if self.ask.lines is None else self.ask.lines,
            follows={tuple(used): rule} if rule else {},
            tolerance=max(self._leeway, drift),
            prefer_named=True,
        )

    @property
    def _leeway(self) -> float:
        # A decimal that the instructor typed may itself be rounded.
        typed = 0.5 * 10.0**-self.places if _DECIMAL.fullmatch(self.answer.text) else 0
        return max(self.ask.tolerance, typed)

    def _strayed(self, values: Values) -> Iterator[Exact]:
        """Where a student ends who goes on from an earlier answer at the edge of its leeway."""
        loose = (name for name, part in self.earlier.items() if part._leeway)
        for off, sign in product(loose, (-1, 1)):
            moved = dict(values)
            # An edge may lie outside a later formula's domain.
            with suppress(InputError):
                for name, part in self.earlier.items():
                    shift = sign * from_float(part._leeway) if name == off else 0
                    moved[name] = part.answer.at(moved) + shift
                yield rounded(self.answer.at(moved), self.places)

    def _as_asked(self, value: Exact) -> Exact:
        return value if self.places else rounded(value, 0)

    def _carried(self, values: Values) -> Iterator[Exact]:
        """Where a student ends who goes on from earlier answers as they were asked for."""
        once, throughout = dict(values), dict(values)
        try:
            for name, part in self.earlier.items():
                once[name] = rounded(values[name], part.places)
                throughout[name] = rounded(part.answer.at(throughout), part.places)
            for carried in (once, throughout):
                yield rounded(self.answer.at(carried), self.places)
        except InputError as error:
            raise InputError(
                f"{self.place}: this cannot be worked from the earlier answers as they are "
                f"rounded{when(values)}. Give those more places."
            ) from error

    def _bounds(self, named: list[Exact], values: Values) -> tuple[Exact | None, Exact | None]:
        """A made-up choice is negative, or above 1, only if the answer or a mistake is."""
        near = list(map(approximate, named))
        if not (between := self.ask.between):
            top = 100 if self.ask.percent else 1
            share = self.places and min(near) >= 0 and max(near) <= top and 0 < near[0] < top
            return None if min(near) < 0 else 0, top if share else None
        if not between[0] <= near[0] <= between[1] or max(map(abs, between)) > 1e100:
            raise InputError(
                f"{self.place}, between: the answer is {near[0]:g}{when(values)}, which is not "
                f"between two numbers {between[0]:g} and {between[1]:g}."
            )
        return from_float(between[0]), from_float(between[1])

    def instruction(self, asked: str) -> str:
        said = self.ask.percent or re.search(r"nearest|whole|[Hh]ow many", asked)
        rounds = self.places == 0 and not said
        return "Give your answer as a whole number." if rounds else ""


class Writing(Asked):
    keys = ("rubric",)

    def __init__(self, ask: Ask, name: str, place: str, source: Source, later: Source) -> None:
        super().__init__(ask, name, place, source, later)
        lines = ask.rubric_lines
        self._lines = [
            Text(line.text, f"{place}, rubric {number}", later, inline=True)
            for number, line in enumerate(lines, 1)
        ]
        self._points = [line.points for line in lines if line.points]
        if 0 < len(self._points) < len(lines):
            raise InputError(f"{place}, rubric: give points for every line, or for none.")
        if self._points and ask.points and abs(sum(self._points) - ask.points) > 1e-9:
            raise InputError(
                f"{place}: points is {ask.points:g}, but the rubric's add up to "
                f"{sum(self._points):g}. Leave out points, or make them agree."
            )

    def texts(self) -> Iterator[Text]:
        yield from (*self._lines, self.solution)

    def solve(self, values: Values, points: float) -> Explain:
        lines = min(4 + round(points), 16) if self.ask.lines is None else self.ask.lines
        return Explain(self.name, points, lines, rubric=tuple(self._points))

    def rubric(self, values: Values) -> tuple[Fragment, ...]:
        worth = [f" ({each:g} point{'' if each == 1 else 's'})" for each in self._points]
        lines = (
            Fragment([*line.at(values), *worth[number : number + 1]])
            for number, line in enumerate(self._lines)
        )
        return tuple(lines) or (Fragment(["The answer is correct and complete."]),)


def kind_of(ask: Ask, place: str) -> type[Asked]:
    """It is an error to give a key that another kind would use."""
    kind = Choosing if ask.choices else Working if ask.numeric else Writing
    needs = {Working: "a number as the answer", Choosing: "choices", Writing: "a written answer"}
    for other, need in needs.items():
        for key in (key for key in other.keys if key not in kind.keys and is_given(ask, key)):
            hint = " Give a choice its own feedback." if ask.choices and key == "mistakes" else ""
            raise InputError(f"{place}: '{key}' is for a question with {need}.{hint}")
    return kind


def is_given(ask: Ask, key: str) -> bool:
    return bool(getattr(ask, key) != getattr(Ask(question=""), key))
