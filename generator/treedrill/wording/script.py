"""One solved problem and its template: asks the template for each piece of wording."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from markupsafe import Markup

from treedrill.authoring import Givens, Option, Part, Solution
from treedrill.bank.search import per_bank
from treedrill.wording.environment import environment
from treedrill.wording.macros import Macros
from treedrill.wording.worded import Step

_BREAKS = re.compile(r"(<pre>.*?</pre>)|[ \n]{2,}|\n", re.S)


class Script:
    """The macros of `templates/problems/TYPE.html`, with this problem's values filled in."""

    def __init__(self, type_id: str, givens: Givens, solution: Solution, style: str) -> None:
        self.type_id, self.givens, self.solution, self.style = type_id, givens, solution, style
        self.parts: Sequence[Part] = solution.parts if style == "free" else [solution.single]
        self._options: dict[tuple[str, str], Markup] = {}

    @cached_property
    def _macros(self) -> Macros:
        return Macros(self.type_id, self.givens, self.solution, self.style, self.parts)

    def has(self, kind: str, name: str) -> bool:
        return self._macros.get(_macro(kind, name)) is not None

    def say(self, kind: str, name: str = "", *arguments: Any) -> Markup:
        """What the macro `kind_name` prints."""
        macro = self._macros.get(_macro(kind, name))
        if macro is None:
            raise LookupError(f"problems/{self.type_id}.html has no macro {_macro(kind, name)}")
        return _tidy(macro(*arguments))

    def option(self, part: str, option: Option) -> Markup:
        """Worded once, for the choice stage and the page alike: a figure is slow to draw."""
        if (part, option.id) not in self._options:
            self._options[part, option.id] = self.say("option", part, option.value)
        return self._options[part, option.id]

    def mistake(self, name: str) -> Markup:
        return self.say("mistake", name)

    def feedback(self, part: str, option: Option) -> Markup:
        if option.right:
            return Markup()
        if self.has("feedback", part):
            return self.say("feedback", part, option.value)
        return self.mistake(option.mistake) if option.mistake else Markup()

    def rubric(self, part: str) -> tuple[Markup, ...]:
        return tuple(map(_tidy, re.findall("<li>(.*?)</li>", self.say("rubric", part))))

    def steps(self) -> tuple[Step, ...]:
        before, *pieces = re.split("</?h4>", self.say("solution"))
        if before:
            raise ValueError(f"problems/{self.type_id}.html: a solution must start with an <h4>")
        pairs = zip(pieces[::2], pieces[1::2], strict=True)
        return tuple(Step(_tidy(title), _tidy(html)) for title, html in pairs)

    def conventions(self) -> tuple[Markup, ...]:
        """The definitions, which a closed book leaves out. The stem states the conventions."""
        return tuple(self.say("definition", name) for name in self._macros.defined)


@per_bank
def shared(file: str, name: str, *arguments: Any) -> Markup:
    """What a macro in `templates/problems/shared/FILE.html` prints."""
    module = environment().get_template(f"problems/shared/{file}.html").module
    macro = getattr(module, name.replace("-", "_"), None)
    if macro is None:
        raise LookupError(f"no template words '{name}', not even problems/shared/{file}.html")
    return _tidy(macro(*arguments))


def _macro(kind: str, name: str) -> str:
    return f"{kind}_{name.replace('-', '_')}" if name else kind


def _tidy(html: str) -> Markup:
    text = str(html).strip()
    if "\n" in text or "  " in text:
        text = _BREAKS.sub(lambda found: found[1] or " ", text)
    return Markup(text)
