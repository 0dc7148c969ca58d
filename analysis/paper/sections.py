"""Everything that the paper shows beyond the walker's parameters, and the checks of its model."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from analysis.errors import Progress, no_progress
from analysis.paper.checks import checks_section
from analysis.paper.effort import effort_section
from analysis.paper.exits import exits_section, predict
from analysis.paper.measures.passages import exit_circle, passages
from analysis.paper.measures.recovery import example_conditions, recovery
from analysis.paper.measures.stand_ins import fitted_walker, stand_ins
from analysis.paper.orientation import orientation_section, segmented_section
from analysis.paper.recovery import recovery_section
from analysis.paper.sectors import sectors_section
from analysis.paper.spread import spread_section
from analysis.publication.content import Section
from analysis.side_by_side import side_by_side
from analysis.walker.results import Analysis

_STAND_INS, _EXITS = 1, 2  # streams of random numbers


def paper_sections(analysis: Analysis, progress: Progress = no_progress) -> Iterator[Section]:
    """Figures 1 to 4, 6 to 8, S1 and S2, and the model checks, in reading order.

    Each simulation runs only when its section is next, so that the figures before it are being drawn.
    """
    settings, groups, circle = analysis.settings, analysis.groups, exit_circle(analysis)
    passed = {group: passages(group, circle) for group in groups}

    def rng(stream: int) -> np.random.Generator:
        return np.random.default_rng([settings.seed, stream])

    def run(jobs: Mapping[Any, Callable[[Progress], Any]], start: float, end: float) -> dict[Any, Any]:
        results = side_by_side(list(jobs.values()), lambda done: progress(start + (end - start) * done))
        return dict(zip(jobs, results, strict=True))

    yield orientation_section(analysis)
    yield segmented_section(analysis)
    yield effort_section(analysis, circle, passed)
    fitted = {group: walker for group in groups if (walker := fitted_walker(group))}
    walkers = run({g: partial(stand_ins, g, w, settings, rng(_STAND_INS)) for g, w in fitted.items()}, 0, 0.3)
    yield spread_section(analysis, walkers)
    yield sectors_section(analysis)
    exits = run({g: partial(predict, analysis, g, circle, passed[g], rng(_EXITS)) for g in groups}, 0.3, 0.5)
    yield exits_section(analysis, circle, passed, exits)
    yield checks_section(analysis, walkers)
    recovered = run({c: partial(recovery, c, settings.seed) for c in example_conditions(groups)}, 0.5, 0.98)
    yield recovery_section(analysis, list(recovered.values()))
    progress(1.0)
