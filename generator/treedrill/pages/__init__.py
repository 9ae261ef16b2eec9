"""Whole documents in neutral HTML, and the web page of any of them."""

from treedrill.pages.browser import shared_fonts, web
from treedrill.pages.key import key_page
from treedrill.pages.page import Page
from treedrill.pages.sheets import handout_page, paper_page, practice_page, solutions_page

__all__ = [
    "Page",
    "handout_page",
    "key_page",
    "paper_page",
    "practice_page",
    "shared_fonts",
    "solutions_page",
    "web",
]
