"""How trackers write that there is nothing to say: by leaving rows out, or with a stand-in position."""

from dataclasses import replace

import numpy as np

from analysis.segmentation.walk import Flags, held_rows, jumps
from analysis.trajectory import Floats, Status, Trajectory

_LONG_INTERVALS = 4.5
_IN_PLACE_STEPS = 2.5  # median steps; an ant that walked on through a long absence is further away
_IN_PLACE_SHARE, _NOTABLE_TIME = 0.7, 0.02
STAND_INS = (0, -1, -99, -999, -9999, 999, 9999)
LEAP_STEPS = 5


def _steps(track: Trajectory) -> tuple[Flags, Flags, Floats]:
    """For each row and the next: whether rows are missing, whether it is a plain step, and its length."""
    length = np.hypot(*np.diff(track.xy, axis=0).T)
    missing, seen = jumps(track.frame, track.t), np.isfinite(length) & ~held_rows(track)[1:]
    return missing & seen, ~missing & seen, length


def waits_in_place(track: Trajectory) -> bool:
    """Whether the animal is usually where it was after rows are missing, as if they were its rests."""
    intervals = np.diff(track.t)
    if len(intervals) < 2 or intervals.max() < _LONG_INTERVALS * intervals.min():
        return False
    missing, plain, length = _steps(track)
    if not (moved := plain & (length > 0)).any():
        return False
    long = missing & (intervals > _LONG_INTERVALS * np.median(intervals[plain]))
    in_place = long & (length <= _IN_PLACE_STEPS * np.median(length[moved]))
    notable = intervals[in_place].sum() > _NOTABLE_TIME * intervals.sum()
    return bool(notable and in_place.sum() >= _IN_PLACE_SHARE * long.sum())


def with_holds(track: Trajectory) -> Trajectory:
    """One held row ends each run of missing rows, however long.

    Where the animal resumes further off than it could step, it was not still, and the gap stays.
    """
    missing, plain, length = _steps(track)
    if not missing.any() or not plain.any():
        return track
    intervals, frames = np.diff(track.t), np.diff(track.frame)
    interval, stride = np.median(intervals[plain]), int(np.median(frames[plain]))
    reach = 2 * np.quantile(length[plain], 0.99)
    before = np.flatnonzero(missing & (length <= reach) & (intervals > 1.1 * interval))
    after = before + 1
    frame = track.frame.copy()
    # Rows on an uneven clock are numbered one by one, which leaves no number for a held row.
    frame[1:] += stride * np.cumsum(np.isin(np.arange(len(frames)), before) & (frames <= stride))
    return replace(
        track,
        frame=np.insert(frame, after, frame[after] - stride),
        t=np.insert(track.t, after, np.round(track.t[after] - interval, 9)),
        xy=np.insert(track.xy, after, track.xy[before], axis=0),
        status=np.insert(track.status, after, Status.INTERPOLATED),
        repeat=np.insert(track.repeat, after, True),
    )


def stand_ins(x: Floats, y: Floats) -> Flags:
    """Rows at (0, 0), (−1, −1) or the like, as written, to which the animal would have had to leap."""
    found = np.zeros(len(x), bool)
    values = np.intersect1d(x[x == y], STAND_INS)
    if not len(values):
        return found
    seen = np.flatnonzero(np.isfinite(x + y))
    x, y = x[seen], y[seen]
    length = np.hypot(np.diff(x), np.diff(y))
    suspect = (x == y) & np.isin(x, values)
    if len(steps := length[~suspect[1:] & ~suspect[:-1] & (length > 0)]):
        for value in values:
            there = suspect & (x == value)
            leaps = length[there[1:] != there[:-1]]
            found[seen[there]] = np.median(leaps) > LEAP_STEPS * np.quantile(steps, 0.95)
    return found
