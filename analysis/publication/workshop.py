"""Running jobs on all cores, while the caller computes the next."""

import gc
import importlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import Any, Self

import psutil

from analysis.errors import AntwalkError, Progress

WORTH_PROCESSES_S = 4.0
"""Less work than this is done before another process would have imported matplotlib and its data."""
MOST_PROCESSES = 6
_FEEDER_PATIENCE_S = 5
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


class Workshop:
    """Jobs wait until there are enough to pay for processes. Leaving the block ends those at once.

    The processes are loky's: started afresh on every system, from any thread, without running the program's
    main module again.
    """

    def __init__(self, cores: int | None = None) -> None:
        self._cores = cores
        self._jobs: dict[str, tuple[Callable[[], Any], float]] = {}
        self._sent: dict[str, Future] = {}
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._pool:
            queue = self._pool._call_queue
            self._pool.shutdown(kill_workers=True)
            # Loky's thread may be halfway through sending a job to a dead process, and would wait for ever.
            queue._reader.close()
            if queue._thread:
                queue._thread.join(_FEEDER_PATIENCE_S)

    def prepare(self, modules: Sequence[str] = ()) -> None:
        """Start the processes now, and let them import what the jobs will need."""
        import loky

        if (cores := min(self._cores or loky.cpu_count(), MOST_PROCESSES)) > 1:
            self._pool = loky.ProcessPoolExecutor(cores, initializer=_settle, initargs=(os.getpid(), modules))
            with _deaf_to_ctrl_c():
                self._pool.submit(int)

    def add(self, name: str, job: Callable[[], Any], seconds: float) -> None:
        """`job` can be pickled, and takes roughly `seconds`."""
        if name in self._jobs:
            raise ValueError(f"two jobs are called {name}")
        self._jobs[name] = job, seconds
        if not self._pool and sum(seconds for _, seconds in self._jobs.values()) >= WORTH_PROCESSES_S:
            self.prepare()
        if self._pool:
            with _watching_processes():
                for waiting, (work, _) in self._jobs.items():
                    if waiting not in self._sent:
                        self._sent[waiting] = self._pool.submit(work)

    def finish(self, progress: Progress) -> dict[str, Any]:
        """What each job returned."""
        if not self._pool:
            results = {}
            for done, (name, (job, _)) in enumerate(self._jobs.items()):
                progress(done / len(self._jobs))
                results[name] = job()
            return results
        with _watching_processes():
            left = max(sum(not future.done() for future in self._sent.values()), 1)
            while unfinished := wait(self._sent.values(), timeout=0.05).not_done:
                progress(1 - len(unfinished) / left)
            return {name: future.result() for name, future in self._sent.items()}


def _settle(parent: int, modules: Sequence[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.disable()
    for name in modules:
        importlib.import_module(name)
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 1, 1)
    gc.enable()


def _end_with(parent: int) -> None:
    """Or a process whose parent was killed would wait for jobs for ever."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that starts in this block leaves Ctrl-C to its parent, even before its initializer runs."""
    mask = getattr(signal, "pthread_sigmask", None)  # not on Windows
    before = mask and mask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        if mask:
            mask(signal.SIG_SETMASK, before)


@contextmanager
def _watching_processes() -> Iterator[None]:
    from loky import BrokenProcessPool

    try:
        yield
    except BrokenProcessPool as error:
        raise AntwalkError(
            "A process that draws the figures was ended, perhaps for lack of memory."
        ) from error
