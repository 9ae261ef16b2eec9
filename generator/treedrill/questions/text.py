"""An own question's Markdown, with a version's values in place of each `{{formula}}`."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from treedrill.document import Content, Element, Formula, Fragment
from treedrill.document.markdown import from_markdown, spans
from treedrill.document.nodes import Picture, is_inline
from treedrill.errors import InputError, require_text
from treedrill.expressions.named import Expression
from treedrill.questions.varying import Placed, Values
from treedrill.trees.exact import Exact
from treedrill.wording import numbers

_BLANK = re.compile(r"\{\{(?P<formula>[^{}\\\n]+?)(?::\s*(?P<places>[0-9])\s*)?\}\}")
# Not a command of LaTeX.
_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{2,}")
# A longer decimal is rounded, or set as a fraction.
_MOST_DECIMALS = 8
_AFTER_A_SIGN = re.compile(r"([-+*]|\\(times|cdot|pm|div))\s*$")
# What double quotes make of \beta, \frac, \theta, \rho and \neq.
_ESCAPED = re.compile(r"[\x08\x0c]|\t(heta|imes|ext|au|ilde|frac|o\b|op\b)|\r[a-z]|\n(eq\b|abla)")
_SAID_AT_MOST = 64


@dataclass(frozen=True)
class Source:
    """What every text of one question draws on."""

    numeric: Collection[str]
    textual: Collection[str]
    picture: Callable[[str], Picture]


@dataclass(frozen=True)
class _Blank:
    """`value` is a formula, or the name of some words. `within` is "formula", "code" or ""."""

    found: re.Match[str]
    value: Placed[Expression] | str
    within: str

    def filled(self, values: Values) -> str:
        if isinstance(self.value, str):
            words = str(values[self.value])
            return f"{{{words}}}" if self.within == "formula" else words
        tex = _printed(self.value.at(values), self.found["places"])
        if self.within != "formula":
            fraction = re.fullmatch(r"(-?)\\frac\{(.*)\}\{(.*)\}", tex.replace("{,}", ""))
            text = "{}{}/{}".format(*fraction.groups()) if fraction else tex.replace("{,}", ",")
            return text.replace(",", "") if self.within else text.replace("-", "−")
        before, after = (
            self.found.string[: self.found.start()],
            self.found.string[self.found.end() :],
        )
        raised, negative = after.lstrip().startswith("^"), tex.startswith("-")
        # -3^2 is not the square of -3.
        if (raised and (negative or "frac" in tex)) or (negative and _AFTER_A_SIGN.search(before)):
            return rf"{{\left({tex}\right)}}"
        return f"{{{tex}}}"


def _printed(value: Exact, places: str | None) -> str:
    if places:
        return numbers.fixed(value, int(places))
    if numbers.is_exact(value, _MOST_DECIMALS):
        return numbers.decimal(value, _MOST_DECIMALS)
    return numbers.fraction(value) if numbers.is_short(value) else numbers.near(value)


class Text:
    """With `inline`, it must fit in one paragraph; with `short`, one line of it is no paragraph."""

    def __init__(
        self, text: str, place: str, source: Source, *, inline: bool = False, short: bool = False
    ) -> None:
        if _ESCAPED.search(text):
            raise InputError(
                f"{place}: in double quotes, TOML took a backslash for a control character. "
                "Put text with LaTeX in single quotes, or between ''' and '''."
            )
        require_text(text, place)
        self.text, self.place, self._source = text, place, source
        self._inline, self._short = inline, short or inline
        self._said: dict[str, Fragment] = {}
        # A value is a number, which decides whether a dollar sign beside it starts a formula.
        kinds = spans(_BLANK.sub(lambda found: "0" * len(found[0]), text))
        self.blanks: list[_Blank] = []
        for found in _BLANK.finditer(text):
            within = next((kind for span, kind in kinds if found.start() in span), "")
            name = found["formula"].strip()
            if name in source.textual:
                self.blanks.append(_Blank(found, name, within))
            # Without vary, doubled braces in LaTeX or code are no blank.
            elif source.numeric or source.textual or not within:
                formula = Placed(Expression, name, source.numeric, f"{place}, {found[0]}")
                self.blanks.append(_Blank(found, formula, within))

    @property
    def names(self) -> set[str]:
        values = (blank.value for blank in self.blanks)
        return {name for v in values for name in ([v] if isinstance(v, str) else v.names)}

    @property
    def has_phrase(self) -> bool:
        """Whether it has more words than a unit or a name would take."""
        return len(_WORD.findall(_BLANK.sub("", self.text))) > 1

    def filled(self, values: Values) -> str:
        text = self.text
        for blank in reversed(self.blanks):
            text = text[: blank.found.start()] + blank.filled(values) + text[blank.found.end() :]
        return text

    def at(self, values: Values) -> Fragment:
        text = self.filled(values)
        if text not in self._said:
            if len(self._said) >= _SAID_AT_MOST:
                self._said.clear()
            said = from_markdown(text, self.place, self._source.picture, inline=self._short)
            self._said[text] = Fragment(self._one_paragraph(said)) if self._inline else said
        return self._said[text]

    def _one_paragraph(self, said: Fragment) -> list[Content]:
        nodes: list[Content] = []
        after_paragraph = False
        for node in said:
            paragraph = isinstance(node, Element) and node.tag == "p"
            if isinstance(node, Element) and paragraph:
                nodes += [Element("br"), *node.children] if after_paragraph else node.children
            elif is_inline(node):
                nodes.append(node)
            elif isinstance(node, Formula):
                nodes += [" ", Formula(node.tex), " "]
            else:
                raise InputError(
                    f"{self.place}: this can hold only text and formulas. A picture, table, list "
                    "or block of code goes in the problem's own question or in a solution."
                )
            after_paragraph = paragraph
        return nodes
