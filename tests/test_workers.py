import os
import subprocess
import sys
import threading
import time

import pytest
from filelock import FileLock

from treedrill.workers import run_all

SCRIPT = """
import os, pathlib, sys, time
from filelock import FileLock
from treedrill.workers import run_all

warm = []

def work(seconds):
    pathlib.Path(f"{os.getpid()}.{'warm' if warm else 'cold'}").touch()
    while len(list(pathlib.Path().glob("[0-9]*"))) < 2:
        time.sleep(0.01)
    time.sleep(seconds)

if __name__ == "__main__":
    with FileLock("lock"):
        run_all(work, [int(sys.argv[1])] * 2, 2, "", lambda: warm.append(True))
"""


def started(folder, seconds):
    (folder / "run.py").write_text(SCRIPT)
    return subprocess.Popen([sys.executable, "run.py", str(seconds)], cwd=folder)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_workers_start_warm(tmp_path):
    assert started(tmp_path, 0).wait(60) == 0
    assert [path.suffix for path in tmp_path.glob("[0-9]*")] == [".warm", ".warm"]


EARLY = """
import os, sys
from treedrill.workers import head_start, run_all

def work():
    if sys.argv[1] == "fails" and os.getpid() != parent:
        raise ValueError
    return os.getpid()

parent, warmed = os.getpid(), []
result = head_start(work, 2)
run_all(abs, [1, 2], 2, "", lambda: warmed.append(True))
print("here" if result() == parent else "apart", warmed)
head_start(lambda: bytes(10**7), 2)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.parametrize(("outcome", "where"), [("succeeds", "apart"), ("fails", "here")])
def test_a_head_start_is_silent_and_keeps_no_run_from_forking_or_ending(outcome, where):
    command = [sys.executable, "-c", EARLY, outcome]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert (done.stdout, done.stderr) == (f"{where} [True]\n", "")


def test_a_process_with_threads_is_not_copied():
    stop, warmed = threading.Event(), []
    threading.Thread(target=stop.wait).start()
    try:
        assert run_all(abs, [-1, -2, -3], 2, "", lambda: warmed.append(os.getpid())) == [1, 2, 3]
    finally:
        stop.set()
    assert not warmed


def test_no_worker_keeps_the_lock_of_a_killed_run(tmp_path):
    with started(tmp_path, 120) as process:
        while process.poll() is None and len(list(tmp_path.glob("[0-9]*"))) < 2:
            time.sleep(0.02)
        process.kill()
    with FileLock(tmp_path / "lock", timeout=30) as lock:
        assert lock.is_locked
