"""Running jobs that release the interpreter's lock on all cores, under one progress report."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from analysis.errors import Cancelled, Progress

Result = TypeVar("Result")
_MOST_THREADS = 8


def side_by_side(jobs: Sequence[Callable[[Progress], Result]], progress: Progress) -> list[Result]:
    """The jobs' results, in order. `progress` is called on this thread, and cancelling it stops them all."""
    shares = [0.0] * len(jobs)
    abandoned = Event()

    def run(i: int) -> Result:
        def report(share: float) -> None:
            if abandoned.is_set():
                raise Cancelled
            shares[i] = share

        report(0.0)
        result = jobs[i](report)
        report(1.0)
        return result

    progress(0.0)
    # The spare thread fills the waits for the lock, and keeps an odd job from running alone at the end.
    with ThreadPoolExecutor(min((os.cpu_count() or 1) + 1, _MOST_THREADS)) as pool:
        running = [pool.submit(run, i) for i in range(len(jobs))]
        try:
            while wait(running, timeout=0.05).not_done:
                progress(sum(shares) / len(shares))
        finally:
            abandoned.set()
    return [job.result() for job in running]
