"""A type's macros as one problem says them: with its conventions in the stem, and in its words."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from treedrill.authoring import Givens, Part, Solution
from treedrill.authoring.colleague import WrongLine
from treedrill.authoring.givens import plain
from treedrill.bank.catalogue import describe
from treedrill.bank.search import per_bank
from treedrill.document import Fragment
from treedrill.wording.colleague import with_colleague
from treedrill.wording.environment import environment
from treedrill.wording.numbers import Tex
from treedrill.wording.vocabulary import in_islr_words, own_text


class Macros:
    """`defined` names the definitions that the problem uses. Each is a macro `definition_NAME`."""

    def __init__(
        self, type_id: str, givens: Givens, solution: Solution, style: str, parts: Sequence[Part]
    ) -> None:
        self._type_id, self._givens = type_id, givens
        working = next((part for part in parts if isinstance(part, WrongLine)), None)
        parts = [*parts, *(working.lines if working else ())]
        left = givens.conventions.on_threshold == "left"
        values = {
            "g": givens,
            "style": style,
            "asked": [part.name for part in parts],
            "goes_left": Tex(r"\le" if left else "<"),
            "goes_right": Tex(">" if left else r"\ge"),
            "islr": givens.conventions.words == "islr",
            **solution.values,
        }
        template = environment().get_template(f"problems/{type_id}.html")
        macros = {**_shared("mistakes", "mistake_"), **vars(template.make_module(values))}

        names = [*solution.conventions, *(name for part in parts for name in part.conventions)]
        names = list(dict.fromkeys(name.replace("-", "_") for name in names))
        rules, definitions = _shared("conventions"), _shared("definitions")
        if unknown := [name for name in names if name not in rules and name not in definitions]:
            raise LookupError(f"problems/shared/conventions.html has no macro {unknown[0]}")
        self.defined = [name for name in names if name in definitions]
        for name in self.defined:
            macros[f"definition_{name}"] = partial(definitions[name], givens.conventions)
        if "stem" in macros and (stated := [rules[name] for name in names if name in rules]):
            macros["stem"] = partial(self._stem, macros["stem"], stated)
        self._macros = with_colleague(macros, working, givens.colleague) if working else macros

    def get(self, name: str) -> Callable[..., str] | None:
        macro: Callable[..., str] | None = self._macros.get(name)
        return macro

    def in_its_words(self, said: Fragment) -> Fragment:
        islr = self._givens.conventions.words == "islr"
        return Fragment(in_islr_words(said, self._own_text)) if islr else said

    def _stem(self, stem: Callable[[], Markup], rules: Sequence[Any]) -> Markup:
        sentences = (rule(self._givens.conventions).strip() for rule in rules)
        return stem() + Markup("<p>{}</p>").format(Markup(" ").join(sentences))

    @cached_property
    def _own_text(self) -> str:
        written = describe(self._type_id).starts_from == "bank"
        return "" if written else own_text(plain(self._givens))


@per_bank
def _shared(file: str, prefix: str = "") -> Mapping[str, Any]:
    module = environment().get_template(f"problems/shared/{file}.html").module
    return {prefix + name: macro for name, macro in vars(module).items() if callable(macro)}
