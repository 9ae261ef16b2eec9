"""The Jinja environment, in which `\\( \\)` and `\\[ \\]` in a template's source mark maths."""

import re
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from jinja2.ext import Extension
from jinja2.runtime import Context, Macro
from markupsafe import Markup

from treedrill import figures
from treedrill.bank.bundled import TEMPLATES
from treedrill.bank.search import per_bank, template_folders
from treedrill.document import Fragment, MarkupError, compose
from treedrill.wording import grammar, numbers
from treedrill.wording.compiled import Compiled

_JINJA = r"\{\{(?!\{).*?\}\}|\{%.*?%\}|\{#.*?#\}"
_SOURCE = re.compile(rf"{_JINJA}|\\\((?P<inline>.*?)\\\)|\\\[(?P<display>.*?)\\\]", re.S)
_TAG = re.compile(f"({_JINJA})", re.S)

_FILTERS = (
    *(numbers.tex, numbers.fraction, numbers.fixed, numbers.decimal, numbers.percent),
    *(numbers.about, numbers.result, numbers.equals, numbers.relation),
    *(numbers.paren, numbers.signed, numbers.terms, numbers.commas),
    *(grammar.words, grammar.ordinal, grammar.plural, grammar.counted),
    *(grammar.series, grammar.capital, grammar.article),
)


class _Maths(Extension):
    """Marks formulas before any value is filled in, so that a user's text can never be one."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return _SOURCE.sub(_element, source) if name is None or name.endswith(".html") else source


def _element(found: re.Match[str]) -> str:
    if found.lastgroup is None:
        return found[0]
    body = "".join(map(_piece, _TAG.split(found[found.lastgroup])))
    return f"<tex>{body}</tex>" if found["inline"] else f'<tex display="block">{body}</tex>'


def _piece(piece: str) -> str:
    if not _TAG.fullmatch(piece):
        escaped = piece.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        # A LaTeX brace must not run into the Jinja tag after it.
        return f"{escaped} " if escaped.endswith("{") else escaped
    return f"{{{{ ({piece[2:-2]})|in_formula }}}}" if piece.startswith("{{") else piece


def _in_formula(value: object) -> str:
    """LaTeX as a plain string, which is then escaped like any other."""
    if isinstance(value, Markup):
        raise TypeError(f"cannot put markup inside a formula: {value!r}")
    return numbers.tex(value)[:]


class _FirstMacros(dict[str, Any]):
    def __setitem__(self, name: str, value: Any) -> None:
        if not isinstance(self.get(name), Macro):
            super().__setitem__(name, value)


class _Overriding(Context):
    """A template's macros replace those of the one it extends, which Jinja runs after it."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.vars = _FirstMacros()


@per_bank
def environment() -> Environment:
    # An override reaches the file that it replaces as `bundled/PATH`.
    bundled = PrefixLoader({"bundled": FileSystemLoader(TEMPLATES)})
    jinja = Environment(
        loader=ChoiceLoader([FileSystemLoader(template_folders()), bundled]),
        extensions=[_Maths],
        autoescape=lambda name: name is None or name.endswith(".html"),
        undefined=StrictUndefined,
        finalize=grammar.inline,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=Compiled(Path(__file__)),
        optimized=False,
    )
    jinja.context_class = _Overriding
    jinja.filters.update({function.__name__: function for function in _FILTERS})
    jinja.filters.update(in_formula=_in_formula, latex=numbers.Tex)
    jinja.globals.update(figures=figures, zip=zip)
    return jinja


def render(template: str, /, **values: object) -> Fragment:
    """The tree of a file under `templates/`, such as `pages/paper.html`."""
    try:
        return compose(environment().get_template(template).render, values)
    except MarkupError as error:
        raise MarkupError(f"{template}: {error}.") from error


def source(name: str) -> str:
    """A script or style sheet as it stands, or the one with which a bank overrides it."""
    jinja = environment()
    assert jinja.loader
    return jinja.loader.get_source(jinja, name)[0]
