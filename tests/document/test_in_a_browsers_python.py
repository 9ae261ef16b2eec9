"""The way from a seed to HTML must run under Pyodide, which lacks these."""

import subprocess
import sys

LACKING = "lxml pikepdf typst weasyprint numpy fontTools multiprocessing _pydecimal"
PROGRAM = f"""
import sys
sys.modules.update(dict.fromkeys("{LACKING}".split()))

from treedrill.bank.catalogue import type_files
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.pages import solutions_page
from treedrill.quizzes.quiz import quiz_from
from treedrill.record import Heading, Layout
from treedrill.writers import document

quiz = quiz_from({{"problem": [{{"type": name}} for name in type_files()]}})
paper = draw_paper(Deal(quiz, "seed", 1, practice=True)).worded()
html = document(solutions_page(paper, Heading("Title"), Layout()), "html").decode()
assert html.count('<section class="solution">') == len(type_files())
assert "<math" in html and "<svg" in html
"""


def test_a_seed_is_drawn_and_worded_to_html_with_no_compiled_library():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert not done.returncode, done.stderr
