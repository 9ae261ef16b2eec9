"""Words an own question, as a template words a type's problem."""

from typing import Any

from treedrill.authoring import Givens, Option, Solution
from treedrill.bank.catalogue import Description
from treedrill.document import Element, Fragment, Step, to_text
from treedrill.questions.asks import Choosing, Working, Writing
from treedrill.questions.prepared import Prepared
from treedrill.questions.question import OWN
from treedrill.questions.rounding import stated_places
from treedrill.wording.script import ProblemScript


class QuestionScript(ProblemScript):
    """Every part is asked in either style. In the choice style, a number gets five choices."""

    def __init__(self, prepared: Prepared, givens: Givens, solution: Solution, style: str) -> None:
        super().__init__(OWN, givens, solution, style)
        self.parts, self.prepared, self._values = solution.parts, prepared, solution.values
        self._asked = {asked.name: asked for asked in prepared.asked}

    @property
    def description(self) -> Description:
        return self.prepared.question.description

    @property
    def titled(self) -> bool:
        return bool(self.prepared.question.title)

    def say(self, kind: str, name: str = "", *arguments: Any) -> Fragment:
        if kind == "model":
            return self._asked[name].solution.at(self._values) or Fragment(["Answers will vary."])
        stem = self.prepared.stem.at(self._values)
        last = stem.children[-1] if stem else None
        prompt = Fragment()
        if self.prepared.prompts:
            prompt = self.prepared.prompts[name].at(self._values) if name else prompt
        # A question's last paragraph is its prompt, which the precision and the blank follow.
        elif isinstance(last, Element) and last.tag == "p":
            stem, prompt = Fragment(stem.children[:-1]), Fragment(last.children)
        if kind == "stem":
            return stem
        typed = self.style == "free" or not isinstance(self._asked[name], Working)
        more = self._asked[name].instruction(to_text([*stem, " ", *prompt])) if typed else ""
        return Fragment([*prompt, f" {more}" if prompt else more]) if more else prompt

    def option(self, part: str, option: Option) -> Fragment:
        return self._choosing(part).choices[option.id].at(self._values)

    def feedback(self, part: str, option: Option) -> Fragment:
        said = self._choosing(part).feedback[option.id]
        return Fragment() if option.right else said.at(self._values)

    def _choosing(self, part: str) -> Choosing:
        asked = self._asked[part]
        assert isinstance(asked, Choosing)
        return asked

    def mistake(self, name: str) -> Fragment:
        numbers = (asked for asked in self.prepared.asked if isinstance(asked, Working))
        return next(one.feedback[name] for one in numbers if name in one.feedback).at(self._values)

    def states_precision(self, part: str) -> bool:
        asked = self._asked[part]
        words = f"{self.prepared.question.question}\n\n{asked.ask.question}"
        return isinstance(asked, Working) and stated_places(words) == asked.places

    def rubric(self, part: str) -> tuple[Fragment, ...]:
        asked = self._asked[part]
        assert isinstance(asked, Writing)
        return asked.rubric(self._values)

    def steps(self) -> tuple[Step, ...]:
        """A written part's solution is its model answer, and no step."""
        lettered = len(self.prepared.asked) > 1
        titled = [
            (f"Part ({chr(ord('a') + number)})" if lettered else "Solution", asked.solution)
            for number, asked in enumerate(self.prepared.asked)
            if not isinstance(asked, Writing)
        ]
        return tuple(
            Step(Fragment([title]), text.at(self._values))
            for title, text in (*titled, ("Solution", self.prepared.solution))
            if text.text.strip()
        )

    def conventions(self) -> tuple[Fragment, ...]:
        return ()
