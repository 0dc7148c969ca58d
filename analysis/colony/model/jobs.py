"""Running seeded fits on all cores, with results that do not depend on how many there are."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from analysis.colony.model.em import Checkpoint
from analysis.errors import Progress
from analysis.side_by_side import side_by_side

type Job[Result] = Callable[[np.random.Generator, Checkpoint], Result]


def run_seeded[Result](
    jobs: Sequence[Job[Result]], rng: np.random.Generator, progress: Progress
) -> list[Result]:
    """The jobs' results, in order. Each job has random numbers of its own."""

    def run(job: Job[Result], own: np.random.Generator, report: Progress) -> Result:
        return job(own, lambda: report(0.0))

    seeded = zip(jobs, rng.spawn(len(jobs)), strict=True)
    return side_by_side([partial(run, job, own) for job, own in seeded], progress)


def stretch(progress: Progress, start: float, end: float) -> Progress:
    """The progress of the part of the work that runs from `start` to `end`."""
    return lambda share: progress(start + share * (end - start))
