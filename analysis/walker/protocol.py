"""Which part of each trajectory is analysed: its rate, the radii round the release point, and the wall."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analysis.resample import resample
from analysis.segmentation.noise import has_noise_samples
from analysis.segmentation.walk import Flags, Walk, between_radii, walk_of
from analysis.trajectory import Floats, Metadata, Trajectory
from analysis.walker.settings import AnalysisSettings

FEWEST_POINTS = 16
_FILLED_IN, _MOST_ON_LINE = 0.4, 0.1  # shares of the rows
_STRAIGHT = 0.005  # of a step: perspective bends a straight line's pace by less
Wall = Literal["arena", "hull"]
"""The calibrated arena's outline, or the convex hull of the group's positions."""


@dataclass(frozen=True, eq=False)
class Part:
    walk: Walk
    metadata: Metadata
    release: Floats
    exited: bool
    wall: Wall | None
    resampled: bool


def analysed_parts(trajectories: Sequence[Trajectory], settings: AnalysisSettings) -> list[Part | str]:
    """For each trajectory of one group, the part to analyse, or the reason why there is none."""
    walks = [walk_of(trajectory) for trajectory in trajectories]
    unfenced = [walk.xy for walk, t in zip(walks, trajectories, strict=True) if t.arena is None and len(walk)]
    hull = _sides(np.vstack(unfenced)) if settings.wall_margin and unfenced else np.zeros((0, 3))
    return [_part(t, walk, hull, settings) for t, walk in zip(trajectories, walks, strict=True)]


def _part(trajectory: Trajectory, filmed: Walk, hull: Floats, settings: AnalysisSettings) -> Part | str:
    if _was_resampled(filmed):
        on_line = _on_line(filmed)
        if on_line.mean() > _MOST_ON_LINE:
            return "many of its positions were filled in, as by raising its rate, which hides its noise"
        filmed = replace(filmed, measured=filmed.measured | ~(on_line | filmed.held))
    whole = _at_rate(trajectory, filmed, settings.rate_hz)
    walk = between_radii(whole, settings.start_radius, settings.exit_radius)
    if len(whole) < FEWEST_POINTS:
        return f"it has {len(whole)} positions, and {FEWEST_POINTS} are needed"
    farthest = np.hypot(*(whole.xy - whole.xy[0]).T).max()
    if farthest < (settings.start_radius or 0):
        return "it never leaves the start radius"
    if len(walk) < FEWEST_POINTS:
        return f"it has {len(walk)} positions between the radii, and {FEWEST_POINTS} are needed"
    if not np.ptp(walk.xy, axis=0).any():
        return "it never moves"
    wall: Wall | None = None
    if settings.wall_margin:
        wall = "hull" if trajectory.arena is None else "arena"
        sides = hull if trajectory.arena is None else _sides(trajectory.arena)
        walk = _clear_of(sides, walk, settings.wall_margin)
        if len(walk) < FEWEST_POINTS:
            return f"it has {len(walk)} positions clear of the wall, and {FEWEST_POINTS} are needed"
    if not has_noise_samples(walk):
        return "too few of its positions are measured one after another while it moves"
    exited = bool(farthest > (settings.exit_radius or np.inf))
    return Part(walk, trajectory.metadata, whole.xy[0], exited, wall, whole is not filmed)


def _was_resampled(walk: Walk) -> bool:
    return bool(np.count_nonzero(~walk.measured & ~walk.held) > _FILLED_IN * len(walk))


def _on_line(walk: Walk) -> Flags:
    """Rows that are not measured, and lie just half-way between their neighbours, and so carry no noise."""
    steps = np.diff(walk.xy, axis=0)
    straight = np.hypot(*np.diff(steps, axis=0).T) < _STRAIGHT * np.hypot(*steps[1:].T)
    return np.pad(straight, 1)[: len(walk)] & ~walk.measured


def _at_rate(trajectory: Trajectory, filmed: Walk, rate_hz: float | None) -> Walk:
    """A track that is no faster stays as it is: rows added between its own would hide the noise."""
    intervals = np.diff(filmed.t)[np.diff(filmed.stretch) == 0]
    if not rate_hz or not len(intervals) or intervals.mean() * rate_hz > 0.99:
        return filmed
    walk = walk_of(resample(trajectory, rate_hz))
    # A sample between two measured rows still carries their noise.
    return replace(walk, measured=np.interp(walk.t, filmed.t, filmed.measured) > 0.999)


def _sides(points: Floats) -> Floats:
    """The convex hull's sides, each as its outward normal and offset."""
    from scipy.spatial import ConvexHull

    return ConvexHull(np.tile(points, (3 if len(points) < 3 else 1, 1)), qhull_options="QJ").equations


def _clear_of(sides: Floats, walk: Walk, margin: float) -> Walk:
    """Leave out the rows within the margin, or beyond the wall. Each visit there makes a gap."""
    near = np.zeros(len(walk), bool)
    for side in sides:
        near |= walk.xy @ side[:2] + side[2] > -margin
    return replace(walk, stretch=walk.stretch + np.cumsum(near)).rows(~near)
