"""Running jobs that release the interpreter's lock on several cores."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from operator import call
from threading import Event

from analysis.errors import Cancelled, Progress

CORES = os.process_cpu_count() or 1
_MOST_THREADS = 8


def ahead[Result](jobs: Iterable[Callable[[], Result]], threads: int, lead: int = 3) -> Generator[Result]:
    """The jobs' results in order, worked out up to `lead` jobs ahead. Closing it ends its threads."""
    pool = ThreadPoolExecutor(threads, "ahead")
    try:
        yield from pool.map(call, jobs, buffersize=lead)
    finally:
        pool.shutdown(cancel_futures=True)


def side_by_side[Result](jobs: Sequence[Callable[[Progress], Result]], progress: Progress) -> list[Result]:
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
    with ThreadPoolExecutor(min(CORES + 1, _MOST_THREADS)) as pool:
        running = [pool.submit(run, i) for i in range(len(jobs))]
        try:
            while wait(running, timeout=0.05).not_done:
                progress(sum(shares) / len(shares))
        finally:
            abandoned.set()
    return [job.result() for job in running]
