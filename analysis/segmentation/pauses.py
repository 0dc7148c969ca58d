"""Where the ant stands still. Left in, the jitter of a pause would be read as a burst of turns."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from analysis.segmentation.compiled import loop
from analysis.segmentation.noise import Noise
from analysis.segmentation.walk import Flags, Indices, Walk, run_bounds
from analysis.trajectory import Floats

_SPOT_RADIUS, _CORE_RADIUS = 4.0, 1.5  # in standard deviations of the noise
_LINGERING = 2.5
_SHORTEST_PAUSE_S = 0.15
_FEWEST_SPOTS = 5
_SUREST_PAUSE_ROWS = 250
"""So many rows in one spot are a pause, even for an ant that does little else."""


@dataclass(frozen=True, eq=False)
class Moving:
    """A walk in which each pause is one row, at the pause's start and mean position."""

    walk: Walk
    stopped: Floats
    """Seconds for which the ant stands at each row."""
    source: Indices
    """Each row's place in the whole walk."""
    whole: Walk


def pause_thresholds(walk: Walk, noise: Noise) -> Floats:
    """For each ant, the seconds in one spot that make a pause: well over its usual time to cross one."""
    spots = _spots(walk, noise)
    stays = walk.t[spots[1:] - 1] - walk.t[spots[:-1]]
    ants = walk.ant[spots[:-1]]
    thresholds = np.full(walk.ant[-1] + 1, _SHORTEST_PAUSE_S)
    for a, b in pairwise(run_bounds(ants)):
        if b - a >= _FEWEST_SPOTS:
            thresholds[ants[a]] = max(_LINGERING * np.median(stays[a:b]), _SHORTEST_PAUSE_S)
    return thresholds


def without_pauses(walk: Walk, noise: Noise, thresholds: Floats) -> Moving:
    """Shrink each pause to one row. The steps into and out of its spot are kept."""
    spots = _spots(walk, noise)
    first, last = spots[:-1], spots[1:] - 1
    long = (walk.t[last] - walk.t[first] >= thresholds[walk.ant[first]]) & (last - first >= 2)
    long |= last - first >= _SUREST_PAUSE_ROWS
    xy, stopped, keep = walk.xy.copy(), np.zeros(len(walk)), np.ones(len(walk), bool)
    stays = np.minimum(thresholds[walk.ant[first]], walk.t[last] - walk.t[first])[long]
    shortest = np.maximum(stays / 2, _SHORTEST_PAUSE_S)
    _shrink(xy, walk.t, first[long], last[long], shortest, _CORE_RADIUS * noise.largest, stopped, keep)
    if walk.held.any():  # these are pauses however short
        keep[1:] &= ~walk.held[1:] | (np.diff(walk.stretch) != 0)
        standing = np.where(keep, 0, np.diff(walk.t, prepend=0))
        stopped[keep] = np.add.reduceat(standing, np.flatnonzero(keep))
    moving = replace(walk, xy=xy, measured=walk.measured & (stopped == 0))
    return Moving(moving.rows(keep), stopped[keep], np.flatnonzero(keep), walk)


def _spots(walk: Walk, noise: Noise) -> Indices:
    opens = np.zeros(len(walk) + 1, bool)
    opens[walk.bounds] = True
    _mark_spots(np.ascontiguousarray(walk.xy), _SPOT_RADIUS * noise.largest, opens)
    return np.flatnonzero(opens)


@loop
def _mark_spots(xy: Floats, radius: float, opens: Flags) -> None:
    """Open a new spot wherever two rows running lie beyond `radius` from the mean of the present one."""
    x = y = count = 0.0
    for i in range(len(xy)):
        j = i if opens[i + 1] else i + 1
        nearer = min((xy[i, 0] - x) ** 2 + (xy[i, 1] - y) ** 2, (xy[j, 0] - x) ** 2 + (xy[j, 1] - y) ** 2)
        if opens[i] or nearer > radius**2:
            opens[i], count = True, 0.0
        count += 1
        x += (xy[i, 0] - x) / count
        y += (xy[i, 1] - y) / count


@loop
def _shrink(
    xy: Floats,
    t: Floats,
    first: Indices,
    last: Indices,
    shortest: Floats,
    core: float,
    stopped: Floats,
    keep: Flags,
) -> None:
    """In each spot, the pause runs from the first row within `core` of its centre to the last."""
    for k in range(len(first)):
        a, b = first[k], last[k]
        margin = (b - a + 1) // 4
        x = y = 0.0
        for i in range(a + margin, b - margin + 1):
            x, y = x + xy[i, 0], y + xy[i, 1]
        x, y = x / (b - a + 1 - 2 * margin), y / (b - a + 1 - 2 * margin)
        while a < b and (xy[a, 0] - x) ** 2 + (xy[a, 1] - y) ** 2 > core**2:
            a += 1
        while a < b and (xy[b, 0] - x) ** 2 + (xy[b, 1] - y) ** 2 > core**2:
            b -= 1
        if b - a >= 2 and t[b] - t[a] >= shortest[k]:
            xy[a, 0], xy[a, 1], stopped[a] = x, y, t[b] - t[a]
            for i in range(a + 1, b + 1):
                keep[i] = False
