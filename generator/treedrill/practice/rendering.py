"""The files of templates/practice."""

from markupsafe import Markup

from treedrill.wording.environment import environment


def render(template: str, **values: object) -> Markup:
    return Markup(environment().get_template(f"practice/{template}.html").render(values))


def source(name: str) -> Markup:
    """A script or style sheet as it stands, or the one with which a bank overrides it."""
    jinja = environment()
    assert jinja.loader
    return Markup(jinja.loader.get_source(jinja, f"practice/{name}")[0])
