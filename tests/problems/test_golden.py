"""Pins each type's draws. To pin a mended type anew, run with `TREEDRILL_REPIN=1`."""

import json
import os
from hashlib import sha256
from pathlib import Path

import msgspec
import pytest

from treedrill.bank.catalogue import type_files
from treedrill.checking.trial import plans
from treedrill.dealing.paper import draw_paper

GOLDEN = Path(__file__).with_name("golden.json")


def drawn(plan):
    """The givens, the key and the identity of each choice, without any wording."""
    (problem,) = draw_paper(plan.deal()).stored.problems
    parts = [
        (
            part["name"],
            part.get("answer"),
            [(c["option"], c["number"]) for c in part.get("choices", [])],
        )
        for part in msgspec.to_builtins(problem.parts)
    ]
    return problem.givens, parts


@pytest.mark.parametrize("type_id", type_files())
def test_a_seed_gives_the_problems_that_it_always_gave(type_id):
    problems = [drawn(plan) for plan in plans(type_id, 30, "golden")]
    digest = sha256(json.dumps(problems, sort_keys=True).encode()).hexdigest()[:16]
    golden = json.loads(GOLDEN.read_text())
    if os.environ.get("TREEDRILL_REPIN"):
        GOLDEN.write_text(json.dumps(golden | {type_id: digest}, indent=1, sort_keys=True) + "\n")
        pytest.skip("pinned anew")
    assert digest == golden[type_id]
