"""A trajectory at another rate."""

from dataclasses import replace

import numpy as np

from analysis.errors import AntwalkError
from analysis.segmentation.walk import held_rows
from analysis.trajectory import Status, Trajectory

SAME_TIME_S = 1e-6
MAX_ROWS = 20_000_000


def resample(trajectory: Trajectory, rate_hz: float) -> Trajectory:
    """Sample the path evenly from its first position to its last, with frames counted from 0.

    A sample at the time of a row keeps that row's position and status. One between two rows lies on the
    line between them and is `interpolated`, which smooths the noise a little. One in a gap is `lost`.
    Repeated pictures say nothing new, and are passed over.
    """
    if not 0 < rate_hz < np.inf:
        raise AntwalkError(f"the rate must be greater than 0, not {rate_hz}")
    found = trajectory.status != Status.LOST
    steps, held = np.diff(trajectory.frame), held_rows(trajectory)
    skipped = (steps > steps.min(initial=2**62)) & ~held[1:]
    after_gap = np.concatenate([[True], ~found[:-1] | skipped])[: len(found)]
    used = found & (~trajectory.repeat | after_gap | held)
    source, stretch = trajectory.rows(used), np.cumsum(after_gap)[used]
    if not len(source):
        return source
    last = (source.t[-1] - source.t[0] + SAME_TIME_S) * rate_hz
    if last >= MAX_ROWS:
        raise AntwalkError(f"{trajectory.name}: {rate_hz:g} Hz would pass the limit of {MAX_ROWS:,} rows")

    frame = np.arange(int(last) + 1, dtype=np.int64)
    t = source.t[0] + frame / rate_hz
    before = np.searchsorted(source.t, t + SAME_TIME_S, side="right") - 1
    after = np.minimum(before + 1, len(source) - 1)
    on_row = t - source.t[before] <= SAME_TIME_S
    between = np.where(stretch[before] == stretch[after], Status.INTERPOLATED, Status.LOST)
    status = np.where(on_row, source.status[before], between).astype(np.uint8)
    # A gap too short to hold a sample costs the sample after it, or it would vanish.
    found = status != Status.LOST
    status[1:][found[1:] & found[:-1] & (np.diff(stretch[before]) > 0)] = Status.LOST
    xy = np.column_stack([np.interp(t, source.t, axis) for axis in source.xy.T])
    xy[on_row] = source.xy[before[on_row]]
    xy[status == Status.LOST] = np.nan
    return replace(source, frame=frame, t=t, xy=xy, status=status, repeat=np.zeros(len(t), bool))
