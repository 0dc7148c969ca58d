"""A worker process as its leader sees it, and how many the computer has room for."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from tracking.batch.messages import Threads, received, send
from tracking.study.model import Recording

COMMAND = (sys.executable, "-P", "-m", "tracking.batch.worker")
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
_BASE_BYTES, _BYTES_PER_PIXEL = 400 << 20, 110
_MOST_THREADS = 16  # FFmpeg gains nothing from more

# In a group of its own, so that Ctrl+C reaches only the leader.
if sys.platform == "win32":
    _PRIORITY = psutil.BELOW_NORMAL_PRIORITY_CLASS  # from the start too, as Python may be behind a launcher
    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW | _PRIORITY}
else:
    _APART: dict[str, Any] = {"process_group": 0}
    _PRIORITY = min(os.nice(0) + 5, 19)


class Process:
    """`hear` is called on a thread of its own with each message, and with None at the process's end."""

    def __init__(self, hear: Callable[[Process, object], None]) -> None:
        self.started = False
        self._threads = 0
        environment = (
            os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        )
        self._child = subprocess.Popen(
            COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, **_APART
        )
        with suppress(psutil.Error):
            psutil.Process(self._child.pid).nice(_PRIORITY)
        self._listener = threading.Thread(target=self._listen, args=[hear], name="batch", daemon=True)
        self._listener.start()

    def tell(self, order: object) -> None:
        assert self._child.stdin
        with suppress(OSError):  # its end is heard of anyway
            send(self._child.stdin, order)

    def allow(self, threads: int) -> None:
        if self._threads != (threads := min(threads, _MOST_THREADS)):
            self._threads = threads
            self.tell(Threads(threads))

    def end(self) -> None:
        """At once: a worker holds nothing that is not safe with its leader."""
        assert self._child.stdin
        self._child.kill()
        with suppress(OSError):
            self._child.stdin.close()
        self._listener.join(0.5)  # one that waits for a dead disk cannot even be killed

    def _listen(self, hear: Callable[[Process, object], None]) -> None:
        assert self._child.stdout
        try:
            for message in received(self._child.stdout):
                self.started = True
                hear(self, message)
        finally:
            hear(self, None)
            self._child.stdout.close()
            self._child.wait()


def usable_cores() -> int:
    from loky import cpu_count

    return cpu_count()


def spare_bytes() -> float:
    return 0.8 * psutil.virtual_memory().available


def bytes_for(recording: Recording) -> int:
    """The most that a worker needs, which is while it sets the recording up."""
    return _BASE_BYTES + _BYTES_PER_PIXEL * recording.picture[0] * recording.picture[1]
