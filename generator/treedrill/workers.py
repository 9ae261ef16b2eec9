"""Runs tasks on several cores. This process works too, so a short run never waits for start-up."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from treedrill.bank.search import blaming_banks, named_banks, use_banks

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
R = TypeVar("R")
_TAKEN, _DONE = 0, 1
_shared: Any = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def relax_collector() -> None:
    """For a process of our own. Few of its objects are garbage, so it need seldom look for any."""
    # A practice sheet or a class set is done before the first search.
    gc.set_threshold(500_000, 1, 8)
    # Nor on the way out, where taking sympy apart costs as much as two versions.
    atexit.register(gc.freeze)


def run_all(
    work: Callable[[T], R],
    tasks: Sequence[T],
    jobs: int,
    label: str,
    warm_up: Callable[[], object] = lambda: None,
    meanwhile: Callable[[], object] | None = None,
) -> list[R]:
    """`work` of each task, in order. With a `label`, a terminal shows a progress bar.

    `warm_up` loads what every task needs. It runs first if the workers can start as copies.
    `meanwhile` is work for this process alone, which it does before it takes a task.
    """
    others = min(jobs - 1, len(tasks) if meanwhile else len(tasks) - 1)
    if others < 1:
        results = []
        with _progress(label, len(tasks)) as show, blaming_banks():
            if meanwhile:
                meanwhile()
            for task in tasks:
                results.append(work(task))
                show(len(results))
        return results
    if _can_fork():
        with blaming_banks():
            warm_up()
    with _pool(others, "fork" if _can_fork() else "spawn") as (pool, counts):
        futures = [pool.submit(_drain_in_worker, work, tasks) for _ in range(others)]
        # The bar has a thread, so it starts after the workers.
        with _progress(label, len(tasks)) as show:
            done = _drain(work, tasks, counts, show, meanwhile)
            for future in futures:
                done |= future.result()
    return [done[index] for index in range(len(tasks))]


def run_apart(work: Callable[..., R], *arguments: object) -> R:
    """`work` in a new process, so that its memory does not come on top of this one's."""
    with _pool(1, "spawn") as (pool, _):
        return pool.submit(work, *arguments).result()


def head_start(work: Callable[[], R], jobs: int) -> Callable[[], R]:
    """Starts `work` on a core that would be idle, and returns what waits for its result.

    That does the work itself, if it could not start at once or if it failed.
    """
    if jobs < 2 or not _can_fork():
        return work
    from multiprocessing import get_context

    # A pool has threads, after which `run_all` could not fork.
    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def send() -> None:
        _start(None, named_banks())
        receiver.close()
        with suppress(Exception):
            sender.send(work())

    def result() -> Any:
        with receiver, suppress(EOFError, OSError):
            return receiver.recv()
        return work()

    with sender:
        context.Process(target=send, daemon=True).start()
    return result


@contextmanager
def _pool(size: int, method: str) -> Iterator[tuple["Executor", Any]]:
    """Workers, and the counts of tasks that they share. Most commands never import these."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context(method)
    counts = context.Array("i", 2)
    with ProcessPoolExecutor(size, context, _start, (counts, named_banks())) as pool:
        yield pool, counts


def _can_fork() -> bool:
    """Only on Linux, and with one thread: a lock that another held would stay locked in the copy.

    The system's list has the threads of libraries such as Typst, which Python's lacks.
    """
    return sys.platform == "linux" and len(list(Path("/proc/self").glob("task/*"))) == 1


def _start(counts: Any, banks: list[Path]) -> None:
    global _shared
    _shared = counts
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    relax_collector()
    use_banks(banks)


def _end_with_parent() -> None:
    """A worker that outlived a killed run would keep its folder locked."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _drain_in_worker(work: Callable[[T], R], tasks: Sequence[T]) -> dict[int, R]:
    return _drain(work, tasks, _shared, lambda done: None)


def _drain(
    work: Callable[[T], R],
    tasks: Sequence[T],
    counts: Any,
    report: Callable[[int], None],
    first: Callable[[], object] | None = None,
) -> dict[int, R]:
    """Take the next task until none is left. A failure leaves none for the other processes."""
    done = {}
    try:
        if first:
            first()
        while (index := _add_one(counts, _TAKEN)) < len(tasks):
            with blaming_banks():
                done[index] = work(tasks[index])
            report(_add_one(counts, _DONE) + 1)
    finally:
        counts[_TAKEN] = len(tasks)
    return done


def _add_one(counts: Any, which: int) -> int:
    with counts.get_lock():
        counts[which] += 1
        return int(counts[which]) - 1


@contextmanager
def _progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    if not label or not sys.stderr.isatty() or total < 2:
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
