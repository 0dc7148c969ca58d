"""Running work off the GUI thread."""

import gc
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from analysis.errors import Cancelled, Progress

Job = Callable[[Progress], Any]


@contextmanager
def collecting_afterwards() -> Iterator[None]:
    """For work that makes many objects. Collecting garbage among old ones halts every thread for long."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@cache
def load_modules(*names: str) -> None:
    """Import them, and keep their objects from the garbage collector, as they last as long as the program."""
    with collecting_afterwards():
        for name in names:
            import_module(name)
        gc.freeze()


class LatestWorker(QObject):
    """Runs one job at a time on its own thread, where the newest request replaces older ones.

    A job gets a `Progress` callback, which raises `Cancelled` once the job has been interrupted.
    The signals arrive on the GUI thread, and never for an interrupted job.
    """

    done = Signal(object)
    failed = Signal(Exception)
    progressed = Signal(float)
    _reported = Signal(int, str, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1, thread_name_prefix="antwalk")
        self._newest = 0
        self._oldest_wanted = 0
        self._answered = 0
        self._closed = False
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._answered < self._newest

    def submit(self, job: Job, interrupt: bool = True) -> None:
        """Run `job` next. Without `interrupt`, a job that has begun still ends and reports first."""
        if self._closed:
            return
        self._newest += 1
        if interrupt:
            self._oldest_wanted = self._newest
        self._pool.submit(self._run, self._newest, job)

    def cancel(self) -> None:
        self._newest += 1
        self._oldest_wanted = self._answered = self._newest

    def wait(self) -> None:
        """Block until the thread has nothing left to run."""
        if not self._closed:
            self._pool.submit(lambda: None).result()

    def close(self) -> None:
        """Interrupt the job and wait for the thread to end."""
        self._closed = True
        self.cancel()
        self._pool.shutdown()

    def _run(self, ticket: int, job: Job) -> None:
        def progress(share: float) -> None:
            if ticket < self._oldest_wanted:
                raise Cancelled
            self._reported.emit(ticket, "progressed", share)

        if ticket != self._newest:
            return
        try:
            self._reported.emit(ticket, "done", job(progress))
        except Cancelled:
            pass
        except Exception as error:
            self._reported.emit(ticket, "failed", error)

    def _deliver(self, ticket: int, signal: str, value: object) -> None:
        if ticket < self._oldest_wanted:
            return
        if signal != "progressed":
            self._answered = ticket
        getattr(self, signal).emit(value)
