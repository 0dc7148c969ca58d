"""The analysis of a set of trajectories, from positions to corrected walker parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from analysis.errors import AntwalkError, Progress, no_progress
from analysis.segmentation.noise import Noise, automatic_epsilon, has_noise_samples, measure_noise
from analysis.segmentation.pauses import Moving, pause_thresholds, without_pauses
from analysis.segmentation.segments import Segments, segment
from analysis.segmentation.walk import Flags, Walk
from analysis.side_by_side import side_by_side
from analysis.trajectory import Floats, Metadata, Trajectory, Unit
from analysis.walker.correction import correct_group
from analysis.walker.estimates import Correction
from analysis.walker.groups import check_grouping, distinct_names, group_members
from analysis.walker.protocol import Part, Wall, analysed_parts
from analysis.walker.replica import Observed
from analysis.walker.settings import AnalysisSettings
from analysis.walker.statistics import RawMeans, raw_means


@dataclass(frozen=True)
class Excluded:
    ant: str
    group: str
    reason: str


@dataclass(frozen=True, eq=False)
class Group:
    """The results of ants analysed together. `ants` names the ant numbers of the walk and the segments."""

    name: str
    ants: tuple[str, ...]
    observed: Observed
    raw: RawMeans
    raw_by_sector: RawMeans
    correction: Correction
    metadata: tuple[Metadata, ...]
    headings: Floats
    """Each segment's heading as the sectors count it: π/2 is uphill, or back to the release point."""
    walls: frozenset[Wall]
    """What the wall margin was measured from. Empty without a margin."""
    resampled: int
    """How many of the ants were."""

    @property
    def releases(self) -> Floats:
        """Each ant's first position before any trimming, shape (ants, 2)."""
        return self.observed.releases

    @property
    def exited(self) -> Flags:
        """Whether each ant reached the exit radius."""
        return self.observed.exited

    @property
    def segments(self) -> Segments:
        return self.observed.segments

    @property
    def noise(self) -> Noise:
        return self.observed.noise

    @property
    def speed(self) -> float:
        """While moving: corrected for the corners that segments cut, where a walker could be fitted."""
        corrected = self.correction.overall.speed
        return corrected.value if corrected else float(self.raw.speed[0])

    @property
    def time_stopped(self) -> float:
        return float(self.observed.moving.stopped.sum())

    @property
    def time_moving(self) -> float:
        return float(self.segments.moving_time.sum())

    @property
    def overall_speed(self) -> float:
        """With the pauses, and without the gaps."""
        return self.speed * self.time_moving / (self.time_moving + self.time_stopped)


@dataclass(frozen=True, eq=False)
class Analysis:
    settings: AnalysisSettings
    unit: Unit
    epsilon: float | None
    """The one that all groups share, before any scaling by speed. None if no ant could give one."""
    groups: tuple[Group, ...]
    excluded: tuple[Excluded, ...]
    corrected: bool


def analyse(
    trajectories: Sequence[Trajectory],
    settings: AnalysisSettings = AnalysisSettings(),  # noqa: B008 (frozen)
    progress: Progress = no_progress,
    correct: bool = True,
) -> Analysis:
    """Segment the trajectories and describe each group. Without `correct`, only the quick raw means."""
    settings.check()
    unit = _common_unit(trajectories)
    check_grouping(trajectories, settings.group_by)
    names = distinct_names(trajectories)
    members = group_members(trajectories, names, settings.group_by)
    share = (0.1 if correct else 0.5) / len(members)
    excluded: list[Excluded] = []
    prepared = []
    for done, (group, places) in enumerate(members.items()):
        progress(done * share)
        kept = {}
        excluded += [Excluded(names[i], group, why) for i in places if (why := trajectories[i].excluded)]
        places = [i for i in places if not trajectories[i].excluded]
        parts = analysed_parts([trajectories[i] for i in places], settings) if places else []
        for i, part in zip(places, parts, strict=True):
            if isinstance(part, str):
                excluded.append(Excluded(names[i], group, part))
            else:
                kept[names[i]] = part
        if kept:
            whole = Walk.of_ants([part.walk for part in kept.values()])
            prepared.append((group, kept, whole, *_noise_and_pauses(whole)))

    needed = (automatic_epsilon(whole, noise) for _, _, whole, noise, _, _ in prepared)
    epsilon = settings.epsilon or max(needed, default=None)
    epsilons = [epsilon or 0.0] * len(prepared)
    if epsilon and settings.scale_epsilon:
        epsilons = _scaled_by_speed(epsilon, [moving for *_, moving in prepared])
    groups = []
    for i, (group, kept, whole, noise, thresholds, moving) in enumerate(prepared):
        progress((len(members) + i) * share)
        segments = segment(moving, epsilons[i])
        if not len(segments):
            excluded += [Excluded(ant, group, "it never moves") for ant in kept]
            continue
        releases = np.array([part.release for part in kept.values()])
        exited = np.array([part.exited for part in kept.values()])
        observed = Observed(whole, noise, thresholds, moving, epsilons[i], segments, releases, exited)
        groups.append(_uncorrected(group, kept, observed, settings))
    analysis = Analysis(settings, unit, epsilon, tuple(groups), tuple(excluded), corrected=False)
    if correct:
        analysis = with_correction(analysis, lambda done: progress(0.2 + 0.8 * done))
    progress(1.0)
    return analysis


def with_correction(analysis: Analysis, progress: Progress = no_progress) -> Analysis:
    """Add λ and g corrected by simulation. Groups run side by side, each from the same seed."""

    def corrected(group: Group, report: Progress) -> Group:
        rng = np.random.default_rng(analysis.settings.seed)
        return replace(group, correction=correct_group(group.observed, analysis.settings, rng, report))

    groups = (
        side_by_side([partial(corrected, group) for group in analysis.groups], progress)
        if analysis.groups
        else []
    )
    return replace(analysis, groups=tuple(groups), corrected=True)


def at_epsilon(analysis: Analysis, settings: AnalysisSettings, preview: bool = False) -> Analysis | None:
    """The raw analysis of one group at another ε, with the noise and the pauses that are known already.

    None where more than a fixed ε has changed, or nothing is left to show.
    """
    epsilon = settings.epsilon
    if not epsilon or len(analysis.groups) != 1 or replace(analysis.settings, epsilon=epsilon) != settings:
        return None
    (group,) = analysis.groups
    if not len(segments := segment(group.observed.moving, epsilon, preview=preview)):
        return None
    group = replace(group, **_raw(replace(group.observed, epsilon=epsilon, segments=segments), settings))
    return replace(analysis, settings=settings, epsilon=epsilon, groups=(group,), corrected=False)


def _uncorrected(name: str, kept: dict[str, Part], observed: Observed, settings: AnalysisSettings) -> Group:
    return Group(
        name=name,
        ants=tuple(kept),
        metadata=tuple(part.metadata for part in kept.values()),
        walls=frozenset(part.wall for part in kept.values() if part.wall),
        resampled=sum(part.resampled for part in kept.values()),
        **_raw(observed, settings),
    )


def _raw(observed: Observed, settings: AnalysisSettings) -> dict[str, Any]:
    """The fields of a `Group` that depend on ε."""
    segments, by_ant = observed.segments, settings.weighting == "ants"
    headings = observed.headings(settings)
    return {
        "observed": observed,
        "raw": raw_means(segments, by_ant=by_ant),
        "raw_by_sector": raw_means(segments, settings.sectors, headings, by_ant),
        "correction": Correction.undetermined("the correction was not run", settings.sectors),
        "headings": headings,
    }


def _common_unit(trajectories: Sequence[Trajectory]) -> Unit:
    example = {trajectory.unit: trajectory.name for trajectory in trajectories if not trajectory.excluded}
    if not example:
        raise AntwalkError("There are no tracks to analyse.")
    if len(example) > 1:
        raise AntwalkError(
            f"{example['px']} is in pixels but {example['m']} is in metres: "
            "give every track a scale, or analyse them apart."
        )
    return next(iter(example))


def _scaled_by_speed(epsilon: float, walks: Sequence[Moving]) -> list[float]:
    """The paper's ε c₀ / c, with speeds from segments at the shared ε. c₀ is that of the first group."""
    speeds = np.array([raw_means(segment(moving, epsilon)).speed[0] for moving in walks])
    first = next(iter(speeds[speeds > 0]), np.nan)
    return [float(epsilon * first / speed) if speed > 0 else epsilon for speed in speeds]


def _noise_and_pauses(walk: Walk) -> tuple[Noise, Floats, Moving]:
    """Find the pauses twice, since a walking body sways more than a resting one."""
    rough = measure_noise(walk)
    moving = without_pauses(walk, rough, pause_thresholds(walk, rough))
    noise = measure_noise(moving.walk) if moving.stopped.any() and has_noise_samples(moving.walk) else rough
    thresholds = pause_thresholds(walk, noise)
    return noise, thresholds, without_pauses(walk, noise, thresholds)
