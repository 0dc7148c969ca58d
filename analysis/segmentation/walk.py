"""The part of a trajectory that is analysed: its real positions, in unbroken stretches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analysis.trajectory import Floats, Status, Trajectory

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

_TIME_JUMP = 4.5
"""An isolated interval this many times the usual one is a gap, even between consecutive frames."""


@dataclass(frozen=True, eq=False)
class Walk:
    """Positions of one or more ants, one stretch after another. Nothing is measured between stretches."""

    frame: Indices
    t: Floats
    xy: Floats
    measured: Flags
    """The row is a sample of the noise, which an interpolated one is not."""
    held: Flags
    """The ant is known to have stood still since the row before."""
    stretch: Indices
    """Rises at each gap and with each ant."""
    ant: Indices

    def __len__(self) -> int:
        return len(self.t)

    @property
    def bounds(self) -> Indices:
        """The first row of each stretch, followed by the number of rows."""
        return run_bounds(self.stretch)

    @property
    def usual_interval(self) -> float:
        """Seconds from one position to the next."""
        return float(np.median(np.diff(self.t)[np.diff(self.stretch) == 0]))

    def gaps(self) -> tuple[Floats, Floats]:
        """For each ant, the seconds in gaps, and those from its first position to its last."""
        intervals = np.where(np.diff(self.ant) == 0, np.diff(self.t), 0)
        unseen = intervals * (np.diff(self.stretch) != 0)
        in_gaps, in_all = (np.bincount(self.ant[1:], each).astype(np.float64) for each in (unseen, intervals))
        return in_gaps, in_all

    def rows(self, which: slice | Flags | Indices) -> Self:
        if isinstance(which, slice):
            return type(self)(**{name: column[which] for name, column in vars(self).items()})
        # `take` is several times as fast as indexing the two columns of positions.
        rows = np.flatnonzero(which) if which.dtype == bool else which
        return type(self)(**{name: column.take(rows, axis=0) for name, column in vars(self).items()})

    @classmethod
    def of_ants(cls, walks: Sequence[Self]) -> Self:
        """Join single ants' walks, numbering the ants from 0."""
        columns = {name: np.concatenate([vars(walk)[name] for walk in walks]) for name in vars(walks[0])}
        columns["ant"] = np.repeat(np.arange(len(walks)), [len(walk) for walk in walks])
        opens = (np.diff(columns["stretch"], prepend=-1) != 0) | (np.diff(columns["ant"], prepend=-1) != 0)
        columns["stretch"] = np.cumsum(opens) - 1
        return cls(**columns)


def run_bounds(labels: Indices) -> Indices:
    """Where each run of equal labels starts, followed by their number."""
    edges = np.full(len(labels) + 1, len(labels) > 0)
    np.not_equal(labels[1:], labels[:-1], out=edges[1:-1])
    return np.flatnonzero(edges)


def held_rows(trajectory: Trajectory) -> Flags:
    """Rows that stand for all the missing ones before them, during which the ant was still.

    Such a row is marked both interpolated and repeated, and has the position of the row before.
    """
    held = trajectory.repeat & (trajectory.status == Status.INTERPOLATED)
    held[:1] = False
    rows = np.flatnonzero(held)
    held[rows] = (trajectory.xy[rows] == trajectory.xy[rows - 1]).all(axis=1)
    return held


def walk_of(trajectory: Trajectory) -> Walk:
    """Drop lost rows, which make a gap, and repeated pictures, which do not."""
    found = np.isfinite(trajectory.xy).all(axis=1) & (trajectory.status != Status.LOST)
    opens = ~found
    held = held_rows(trajectory)
    opens[1:] |= jumps(trajectory.frame, trajectory.t) & ~held[1:]
    keep = found & (held | ~trajectory.repeat)
    # Some trackers close a rest with a row at the same place.
    after = np.flatnonzero(held[:-1]) + 1
    held[after] |= (trajectory.xy[after] == trajectory.xy[after - 1]).all(axis=1)
    return Walk(
        trajectory.frame[keep],
        trajectory.t[keep].astype(np.float64),
        trajectory.xy[keep].astype(np.float64),
        ((trajectory.status != Status.INTERPOLATED) & ~held)[keep],
        held[keep],
        np.cumsum(opens)[keep],
        np.zeros(np.count_nonzero(keep), np.int64),
    )


def jumps(frame: Indices, t: Floats) -> Flags:
    """Whether rows are missing between each row and the next. A lasting change of rate is no jump."""
    frames, interval = np.diff(frame), np.diff(t)
    if not len(frames):
        return np.zeros(0, bool)
    alike = np.abs(np.diff(interval)) < 0.1 * interval[1:]
    steady = np.append(alike, False) | np.append(False, alike)
    late = (interval > _TIME_JUMP * np.median(interval)) & ~steady
    return late | (interval <= 0) | (frames > 1.5 * max(np.quantile(frames, 0.1), 1))


def between_radii(walk: Walk, start_radius: float | None, exit_radius: float | None) -> Walk:
    """The paper's protocol: from first reaching one distance from the release point to passing the other."""
    if not len(walk):
        return walk
    farthest = np.maximum.accumulate(np.hypot(*(walk.xy - walk.xy[0]).T))
    return walk.rows((farthest >= (start_radius or 0)) & (farthest <= (exit_radius or np.inf)))
