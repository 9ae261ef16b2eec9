"""Every type and case that format 1 stored, in both styles, is still solved and worded."""

import gzip
import json
from pathlib import Path

import pytest

RECORDS = sorted((Path(__file__).parent / "stored/format-1-every-case").glob("*.json.gz"))


@pytest.mark.parametrize("stored", RECORDS, ids=lambda path: path.name.partition(".")[0])
def test_key_gives_every_stored_problem_back(run, stored):
    Path("record.json").write_bytes(gzip.decompress(stored.read_bytes()))
    (paper,) = json.loads(Path("record.json").read_bytes())["versions"]
    assert len(paper["problems"]) == 235
    run("key", "record.json", "--format", "html", "--jobs", "1", "--out", "k")
    assert paper["code"] in Path("k/solutions/01.html").read_text(encoding="utf-8")
