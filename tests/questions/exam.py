"""A statistics exam with every kind of own question, and ways to read what it printed."""

from pathlib import Path

from tests.publishing.folders import record

PLOT = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="120" height="60">'
    '<path d="M5 55 L115 5" stroke="black"/></svg>'
)
FIXED = r"""
[[problem]]
question = 'Which estimate is $\hat\beta_1$? ![A rising line](plot.svg)'
choices = ['Slope', { text = 'Intercept', feedback = 'That is at zero.' }, 'Mean', 'None of these']
answer = "A"
solution = '''
It costs $500 or $700, and <b>this</b> stays text.

| Term | Estimate |
|---|---|
| Slope | $S_{xy}/S_{xx}$ |
| Intercept | $\bar y - \hat\beta_1 \bar x$ |
'''
"""
SEVERAL = """
[[problem]]
question = 'Which are prime?'
choices = [2, 4, 5, 6, 7, 8, 9, 10]
answer = "ACE"
points = 3
"""
VARIED = """
[[problem]]
question = 'Of {{n}} policies, each lapses with chance {{p}}. Find the variance of the count.'
vary = { n = [20, 30, 50], p = [0.1, 0.2] }
answer = "n*p*(1-p)"
style = "free"
mistakes = [{ name = "mean-for-variance", value = "n*p", feedback = "That is the mean." }]
"""
PARTS = """
[[problem]]
question = 'A sample of {{n}} has mean 100 and standard deviation {{s}}.'
vary = { n = { from = 30, to = 34 }, s = [18, 25] }

[[problem.part]]
name = "se"
question = 'Find the standard error.'
answer = "s/sqrt(n)"
points = 1.5

[[problem.part]]
question = 'Add ten of them to the mean.'
answer = "100 + 10*se"
points = 2.5

[[problem.part]]
question = 'Why is it below {{s}}?'
solution = 'Errors cancel.'
rubric = [{ points = 2, text = 'Says that errors cancel.' }, { points = 1, text = 'Names $n$.' }]
"""
EXAM = FIXED + SEVERAL + VARIED + PARTS


def made(run, text, *options, versions=4, out="q", code=0, formats="html"):
    Path("plot.svg").write_text(PLOT)
    Path("q.toml").write_text(text, encoding="utf-8")
    options = ("--versions", versions, "--format", formats, "--jobs", 1, *options)
    return run("quiz", "q.toml", *options, "--out", out, code=code)


def problems(folder="q", number=1):
    return [version["problems"][number - 1] for version in record(folder)["versions"]]


def right(part):
    return {choice["text"] for choice in part["choices"] if choice["label"] in part["answer"]}


def order(problem):
    return [choice["text"] for choice in problem["parts"][0]["choices"]]


def values(problem):
    return tuple(problem["givens"]["values"].values())
