"""One solved problem and its template: asks the template for each piece of wording."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from treedrill.authoring import Givens, Option, Part, Solution
from treedrill.bank.catalogue import Description, describe
from treedrill.bank.search import per_bank
from treedrill.document import Content, Element, Fragment, MarkupError, Step, compose
from treedrill.document.nodes import descendants, trimmed
from treedrill.wording.environment import environment
from treedrill.wording.macros import Macros


class ProblemScript:
    """The macros of `templates/problems/TYPE.html`, with this problem's values filled in."""

    def __init__(self, type_id: str, givens: Givens, solution: Solution, style: str) -> None:
        self.type_id, self.givens, self.solution, self.style = type_id, givens, solution, style
        self.parts: Sequence[Part] = solution.parts if style == "free" else [solution.single]
        # The choice stage, the record and the page all ask for these, and a figure is slow to draw.
        self._said: dict[tuple[str, str, str], Fragment] = {}

    @property
    def description(self) -> Description:
        return describe(self.type_id)

    @property
    def titled(self) -> bool:
        """Whether its title is worth printing above it."""
        return True

    @cached_property
    def _macros(self) -> Macros:
        return Macros(self.type_id, self.givens, self.solution, self.style, self.parts)

    def has(self, kind: str, name: str) -> bool:
        return self._macros.get(_macro(kind, name)) is not None

    def say(self, kind: str, name: str = "", *arguments: Any) -> Fragment:
        """What the macro `kind_name` prints."""
        macro = self._macros.get(_macro(kind, name))
        if macro is None:
            raise LookupError(f"problems/{self.type_id}.html has no macro {_macro(kind, name)}")
        try:
            return self._macros.in_its_words(compose(macro, *arguments))
        except MarkupError as error:
            place = f"problems/{self.type_id}.html, {_macro(kind, name)}"
            raise MarkupError(f"{place}: {error}.") from error

    def option(self, part: str, option: Option) -> Fragment:
        return self._once("option", part, option)

    def mistake(self, name: str) -> Fragment:
        return self._once("mistake", name)

    def feedback(self, part: str, option: Option) -> Fragment:
        if option.right:
            return Fragment()
        if self.has("feedback", part):
            return self._once("feedback", part, option)
        return self.mistake(option.mistake) if option.mistake else Fragment()

    def _once(self, kind: str, name: str, option: Option | None = None) -> Fragment:
        key = kind, name, option.id if option else ""
        if key not in self._said:
            self._said[key] = self.say(kind, name, *([option.value] if option else []))
        return self._said[key]

    def states_precision(self, part: str) -> bool:
        """Whether its own words already say how to round this part."""
        return False

    def rubric(self, part: str) -> tuple[Fragment, ...]:
        nodes = descendants(self.say("rubric", part))
        items = (node for node in nodes if isinstance(node, Element) and node.tag == "li")
        return tuple(Fragment(trimmed(item.children)) for item in items)

    def steps(self) -> tuple[Step, ...]:
        """Each `h4` of the solution, with all that follows it up to the next."""
        steps: list[tuple[Element, list[Content]]] = []
        for node in self.say("solution"):
            if isinstance(node, Element) and node.tag == "h4":
                steps.append((node, []))
            elif steps:
                steps[-1][1].append(node)
            else:
                raise MarkupError(
                    f"problems/{self.type_id}.html: a solution must start with an <h4>."
                )
        return tuple(
            Step(Fragment(trimmed(title.children)), Fragment(trimmed(body)))
            for title, body in steps
        )

    def conventions(self) -> tuple[Fragment, ...]:
        """The definitions, which a closed book leaves out. The stem states the conventions."""
        return tuple(self.say("definition", name) for name in self._macros.defined)


@per_bank
def shared(file: str, name: str, *arguments: Any) -> Fragment:
    """What a macro in `templates/problems/shared/FILE.html` prints."""
    module = environment().get_template(f"problems/shared/{file}.html").module
    macro = getattr(module, name.replace("-", "_"), None)
    if macro is None:
        raise LookupError(f"no template words '{name}', not even problems/shared/{file}.html")
    return compose(macro, *arguments)


def _macro(kind: str, name: str) -> str:
    return f"{kind}_{name.replace('-', '_')}" if name else kind
