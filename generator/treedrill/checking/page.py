"""A check's report as a page, with plots."""

from markupsafe import Markup

from treedrill.checking import summary
from treedrill.checking.measures import MOST_GUESSED
from treedrill.checking.run import Report
from treedrill.pages import Page
from treedrill.record import Layout
from treedrill.wording.environment import environment


def report_page(report: Report) -> Page:
    template = environment().get_template("check/report.html")
    body = template.render(report=report, summary=summary, limit=100 * MOST_GUESSED)
    return Page("treedrill check", "treedrill check", Layout(), Markup(body))
