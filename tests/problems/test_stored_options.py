"""A stored option's id must go on naming the option that was printed, since it is worded afresh."""

import gzip
import json
import re
from pathlib import Path

import pytest

from treedrill.authoring.givens import typed
from treedrill.authoring.types import problem_type
from treedrill.document import to_text
from treedrill.wording.script import ProblemScript

RECORDS = sorted((Path(__file__).parents[1] / "docs/stored/format-1-every-case").glob("*.json.gz"))
# The types whose options are lists or pairs of numbers, with ids that depend on their order.
TYPES = {"candidate-splits", "rescaled-split", "threshold-label", "non-monotone"}


def numbers(text):
    return re.findall(r"−?\d+(?:\.\d+)?", text)


@pytest.mark.parametrize("stored", RECORDS, ids=lambda path: path.name.partition(".")[0])
def test_each_option_still_has_its_printed_numbers(stored):
    (paper,) = json.loads(gzip.decompress(stored.read_bytes()))["versions"]
    compared = 0
    for problem in paper["problems"]:
        part = problem["parts"][0]
        if problem["type"] not in TYPES or not part.get("choices", [{}])[0].get("option"):
            continue
        kind = problem_type(problem["type"])
        givens = typed(problem["givens"], kind.given, "stored")
        script = ProblemScript(kind.id, givens, kind.solve(givens), problem["style"])
        options = {option.id: option for option in script.parts[0].options}
        for choice in part["choices"]:
            worded = to_text(script.option(part["name"], options[choice["option"]]))
            assert numbers(worded) == numbers(choice["text"]), problem["givens"]
            compared += 1
    assert compared
