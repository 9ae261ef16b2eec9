"""The one rule for writing into a folder, and the commands that follow it."""

import json
from pathlib import Path

import pytest

from treedrill import InputError
from treedrill.files.folder import LEDGER, write_files, writing
from treedrill.files.saving import save

TABLE = "x,y,z\n1,0,3\n4,4,1\n9,8,4\n16,8,1\n"
COMMANDS = {
    "solution.txt": ("solve", "t.csv", "--response", "y"),
    "check.json": ("check", "node-impurity", "--draws", 3, "--jobs", 1, "--format", "json"),
    "practice.html": ("practice", "--type", "node-impurity", "--pool", 0, "--format", "html"),
    "key.csv": ("quiz", "--type", "node-impurity", "--jobs", 1, "--format", "html"),
}


def shown(folder):
    paths = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("edited", [False, True])
def test_no_command_replaces_a_file_of_the_users(run, name, edited):
    Path("t.csv").write_text(TABLE)
    if edited:
        for _ in range(2):
            run(*COMMANDS[name], "--out", "o")
    save(Path("o", name), "mine")
    before = shown("o")
    assert name in run(*COMMANDS[name], "--out", "o", code=2)
    assert shown("o") == before


def test_a_solution_is_not_left_beside_one_that_contradicts_it(run):
    Path("t.csv").write_text(TABLE)
    solve = ("solve", "t.csv", "--out", "o", "--response")
    run(*solve, "y", "--format", "json")
    run(*solve, "y")
    assert shown("o").keys() == {"solution.json", "solution.txt"}
    run(*solve, "y", "--depth", 2)
    assert shown("o").keys() == {"solution.txt"}
    assert "another table or response" in run(*solve, "z", code=2)


def test_a_stale_file_goes_unless_it_was_edited(tmp_path):
    write_files(tmp_path, "k", {"a": "1", "b": "1", "c": "1"}, edition=1)
    save(tmp_path / "b", "edited")
    write_files(tmp_path, "k", {"a": "2"}, edition=2)
    assert shown(tmp_path) == {"a": "2", "b": "edited"}


def test_one_kind_of_run_leaves_anothers_files(tmp_path):
    write_files(tmp_path, "k", {"a": "1"})
    with pytest.raises(InputError, match="did not write it"):
        write_files(tmp_path, "other", {"a": "2"})
    write_files(tmp_path, "other", {"b": "2"})
    write_files(tmp_path, "k", {"a": "3"})
    assert shown(tmp_path) == {"a": "3", "b": "2"}


def test_a_run_cut_short_while_moving_in_can_be_run_again(tmp_path, monkeypatch):
    write_files(tmp_path, "k", {"a": "1", "b": "1"})
    real = Path.replace

    def open_in_a_spreadsheet(path, target):
        if target == tmp_path / "b":
            raise PermissionError(13, "Permission denied")
        return real(path, target)

    with monkeypatch.context() as patch, pytest.raises(InputError, match="Permission denied"):
        patch.setattr(Path, "replace", open_in_a_spreadsheet)
        write_files(tmp_path, "k", {"a": "2", "b": "2"})
    write_files(tmp_path, "k", {"a": "3", "b": "3"})
    assert shown(tmp_path) == {"a": "3", "b": "3"}


def test_a_list_that_names_a_file_outside_its_folder_is_ignored(tmp_path):
    write_files(tmp_path / "o", "k", {"a": "1"}, edition=1)
    save(tmp_path / "outside", "1")
    ledger = json.loads((tmp_path / "o" / LEDGER).read_text())
    ledger["k"]["files"]["../outside"] = ledger["k"]["files"]["a"]
    save(tmp_path / "o" / LEDGER, json.dumps(ledger))
    write_files(tmp_path / "o", "k", {"b": "2"}, edition=2)
    assert shown(tmp_path) == {"outside": "1", "o/a": "1", "o/b": "2"}


def test_runs_without_out_never_share_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with writing(None, "k") as one, writing(None, "k") as other:
        assert one.path != other.path
    assert not list(Path("output").iterdir())
