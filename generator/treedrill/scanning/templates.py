"""The templates of the sheets and the review, which no bank overrides."""

from treedrill.bank.bundled import TEMPLATES

FOLDER = TEMPLATES / "scanning"


def render(name: str, **values: object) -> str:
    # The environment of problems would bring in sympy, which takes as long as ten pages.
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    jinja = Environment(loader=FileSystemLoader(FOLDER), autoescape=True, undefined=StrictUndefined)
    return jinja.get_template(name).render(values)
