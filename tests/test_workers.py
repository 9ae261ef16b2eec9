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
