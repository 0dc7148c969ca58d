"""Figures S1 and S2: what segmentation makes of artificial walks that are filmed like a group's ants."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.errors import Progress
from analysis.paper.measures.distributions import Laws, laws
from analysis.paper.measures.stand_ins import fitted_walker
from analysis.segmentation.noise import Noise
from analysis.segmentation.pauses import Moving
from analysis.segmentation.segments import Segments, segment
from analysis.segmentation.walk import walk_of
from analysis.trajectory import Floats, Trajectory
from analysis.walker.correction import correct_group
from analysis.walker.estimates import Estimate
from analysis.walker.results import Group, analyse
from analysis.walker.settings import AnalysisSettings
from analysis.walker.simulate import Walker, simulate
from analysis.walker.statistics import raw_means

PAPER_PERSISTENCE = 0.6
PATH_FACTORS = (0.5, 1.0, 2.0)
EPSILON_FACTORS = (0.5, 0.7, 1.0, 1.4, 2.0, 3.0)
NOISE_FACTORS = (0.0, 0.5, 0.75, 1.0, 1.25, 1.5)
_RECOVERY_RUNS, _SENSITIVITY_RUNS = 2000, 500
_MOST_ROWS_PER_RUN = 40
_CLEAN_EPSILON_PER_STEP = 1 / 600  # the paper's 10⁻⁶ m at steps of 0.6 mm
_DISTINCT_SPEEDS = 1.5
_NO_NOISE = Noise(0, 0)


@dataclass(frozen=True)
class Conditions:
    """An isotropic walker of steady speed, and how a group was filmed and segmented."""

    group: str
    free_path: float
    persistence: float
    speed: float
    noise: Noise
    rate_hz: float
    epsilon: float
    fitted: bool
    """Otherwise λ is the group's mean segment, and g the paper's."""

    @property
    def step(self) -> float:
        return self.speed / self.rate_hz


@dataclass(frozen=True, eq=False)
class Segmented:
    mean_length: float
    mean_cos: float
    laws: Laws | None


@dataclass(frozen=True, eq=False)
class Recovery:
    conditions: Conditions
    runs: int
    clean: Segmented
    """Without noise, at a tiny ε."""
    filmed: Segmented
    corrected: Estimate
    by_epsilon: Floats
    by_noise: Floats
    """Both have the shape (`PATH_FACTORS`, factors, 2): the raw mean length and mean cosine."""


def example_conditions(groups: Sequence[Group]) -> list[Conditions]:
    """The group with most segments; or, where speeds differ much, the fastest and the slowest."""
    usable = [group for group in groups if fitted_walker(group)] or [
        max(groups, key=lambda g: len(g.segments))
    ]
    by_step = sorted(map(_conditions, usable), key=lambda conditions: conditions.step)
    if by_step[-1].step > _DISTINCT_SPEEDS * by_step[0].step:
        return [by_step[-1], by_step[0]]
    return [_conditions(max(usable, key=lambda group: len(group.segments)))]


def recovery(conditions: Conditions, seed: int, progress: Progress) -> Recovery:
    noisy, runs = _walk(conditions, _RECOVERY_RUNS, seed)
    exact, _ = _walk(replace(conditions, noise=_NO_NOISE), _RECOVERY_RUNS, seed)
    settings = AnalysisSettings(epsilon=conditions.epsilon, sectors=1, seed=seed)
    found = analyse([noisy], settings, correct=False).groups
    corrected = Estimate(note="the walk is lost in the noise")
    if found:
        rng = np.random.default_rng(seed)
        corrected = correct_group(found[0].observed, settings, rng, progress, by_heading=False).overall
    by_epsilon, by_noise = [], []
    for i, factor in enumerate(PATH_FACTORS):
        progress(0.5 + 0.5 * i / len(PATH_FACTORS))
        varied = replace(conditions, free_path=factor * conditions.free_path)
        walk, _ = _walk(varied, _SENSITIVITY_RUNS, seed)
        by_epsilon.append([_means(_segments(walk, k * conditions.epsilon)) for k in EPSILON_FACTORS])
        walks = (_walk(_noisier(varied, k), _SENSITIVITY_RUNS, seed)[0] for k in NOISE_FACTORS)
        by_noise.append([_means(_segments(walk, conditions.epsilon)) for walk in walks])
    clean = _segments(exact, _CLEAN_EPSILON_PER_STEP * conditions.step)
    filmed = found[0].segments if found else _segments(noisy, conditions.epsilon)
    return Recovery(
        conditions,
        runs,
        Segmented(*_means(clean), laws(clean)),
        Segmented(*_means(filmed), laws(filmed)),
        corrected,
        np.array(by_epsilon),
        np.array(by_noise),
    )


def _conditions(group: Group) -> Conditions:
    walk, walker = group.observed.walk, fitted_walker(group)
    rate = 1 / walk.usual_interval
    path, g = (
        (walker.free_path, walker.persistence)
        if walker
        else (group.segments.length.mean(), PAPER_PERSISTENCE)
    )
    noise, epsilon = group.correction.noise or group.noise, group.observed.epsilon
    return Conditions(group.name, float(path), float(g), group.speed, noise, rate, epsilon, bool(walker))


def _noisier(conditions: Conditions, factor: float) -> Conditions:
    noise = conditions.noise
    scaled = Noise(factor * noise.x, factor * noise.y, noise.correlation, factor * noise.grid)
    return replace(conditions, noise=scaled)


def _walk(conditions: Conditions, runs: int, seed: int) -> tuple[Trajectory, int]:
    """About so many runs, or fewer where each takes very many frames; and their number."""
    per_run = conditions.free_path / conditions.step
    rows = int(runs * np.clip(per_run, 2, _MOST_ROWS_PER_RUN))
    walker = Walker(conditions.free_path, conditions.persistence, conditions.speed)
    rng = np.random.default_rng([seed, runs])
    return simulate(walker, conditions.noise, rows, rng, conditions.rate_hz), round(rows / per_run)


def _segments(trajectory: Trajectory, epsilon: float) -> Segments:
    walk = walk_of(trajectory)
    return segment(Moving(walk, np.zeros(len(walk)), np.arange(len(walk)), walk), epsilon)


def _means(segments: Segments) -> tuple[float, float]:
    means = raw_means(segments)
    return float(means.mean_length[0]), float(means.mean_cos[0])
