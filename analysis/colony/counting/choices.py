"""What is chosen from a sample of a colony's rows: the bounds, the cell size and the tolerance."""

import math

import numpy as np

from analysis.colony.counting.survey import Records, Unsuitable
from analysis.trajectory import Floats

FEWEST_CELLS, MOST_AUTO_CELLS = 16, 2500
POSITIONS_PER_CELL = 5
FRESH_AFTER_S = 5.0  # positions that follow sooner add little to a map
FEWEST_FOR_BOUNDS = 30
QUIETEST = 0.1  # the share of the second differences that is taken to come from ants at rest
NOISE_WIDTHS = 6
FAR = 0.1  # of the width that the ants cover. Rows that share a rounded time lie nearer to one another.
FEWEST_DOUBLES, COLONY_DOUBLES, ANT_DOUBLES = 20, 0.1, 0.4


def usual_interval(sample: Records, otherwise: float) -> float:
    """The median time between an ant's rows, in seconds. Raises if they cannot be the rows of one ant."""
    _require_single_ants(sample)
    waits = sample["wait"][sample["wait"] > 0]
    return float(np.quantile(waits, 0.5, method="lower")) if len(waits) else otherwise


def _require_single_ants(sample: Records) -> None:
    """A double is a row far from the ant's last, at the same time. A few are misread marks."""
    tied = sample["wait"] == 0
    if tied.sum() < FEWEST_DOUBLES:
        return
    width = max(np.ptp(np.quantile(sample[axis], [0.05, 0.95])) for axis in "xy")
    rows = np.bincount(sample["ant"])
    doubles = np.bincount(sample["ant"], tied & (sample["step"] > FAR * width))
    in_colony = doubles.sum() >= max(FEWEST_DOUBLES, COLONY_DOUBLES * len(sample))
    if in_colony or (doubles >= np.maximum(FEWEST_DOUBLES, ANT_DOUBLES * rows)).any():
        raise Unsuitable(
            "many rows put one ant in several places at one time: give the text of an unread mark, such as "
            "X (--unread), every column that tells colonies apart (--colony-column), or a finer time"
        )


def bounds(xy: Floats, box: Floats) -> tuple[Floats, Floats]:
    """Where the sampled ants go, and the fence beyond which a position is a stray.

    Like `box`, which holds every position, each is [[least x, least y], [greatest x, greatest y]].
    A stray is among the outermost 1 %, and parted from the rest by more than the rest is wide.
    """
    if len(xy) < FEWEST_FOR_BOUNDS:
        return box, box
    ordered = np.sort(_without_placeholders(xy), axis=0)
    outer = math.ceil(0.01 * len(ordered))
    width = (ordered[-1 - outer] - ordered[outer]).max()
    if width == 0:
        return box, box
    reach = np.empty((2, 2))
    for axis, along in enumerate(ordered.T):
        gaps = np.flatnonzero(np.diff(along) > width)
        reach[0, axis] = along[max(gaps[gaps < outer] + 1, default=0)]
        reach[1, axis] = along[min(gaps[gaps >= len(along) - 1 - outer], default=-1)]
    return reach, (reach + np.array([[-width], [width]])).clip(box[0], box[1])


def _without_placeholders(xy: Floats) -> Floats:
    """Some trackers write one far point, such as (-9999, -9999), for an ant that they have missed."""
    for end in (xy.min(), xy.max()):
        rest = xy[(xy != end).any(axis=1)]
        if 0.5 * len(xy) < len(rest) < len(xy):
            width = np.ptp(np.quantile(rest, [0.01, 0.99], axis=0), axis=0).max()
            if np.abs(np.median(rest, axis=0) - end).max() > 5 * width > 0:
                xy = rest
    return xy


def cell_size(reaches: list[Floats], rows: int, interval_s: float) -> float:
    """A round size that gives few positions a coarse grid, and many a fine one."""
    fresh = rows * min(1.0, interval_s / FRESH_AFTER_S)
    cells = min(max(fresh / POSITIONS_PER_CELL, FEWEST_CELLS), MOST_AUTO_CELLS)
    sides = np.array([reach[1] - reach[0] for reach in reaches])
    least = max(math.sqrt(sides.prod(axis=1).sum() / cells), sides.max() / min(cells, 200))
    if not 0 < least < math.inf:
        return 1.0
    power = math.floor(math.log10(least))
    return next(size for digits in (1, 2, 2.5, 5, 10) if (size := float(f"{digits}e{power}")) >= least)


def tolerance(sample: Records) -> float:
    """Six times the noise of ants at rest, and at least twice the step to which positions are rounded.

    The noise comes from the smallest second differences, in which steady walking does not show. It reads
    high by about 1 / sqrt(the share of time at rest).
    """
    known = sample[np.isfinite(sample["bend"])]
    spacings = np.concatenate([np.diff(np.unique(sample[axis])) for axis in "xy"])
    spacing = np.median(spacings) if len(spacings) else 0.0
    bends = known["bend"][known["bend"] > 1e-3 * spacing]
    if not len(bends):
        return 0.0
    bend, stride, drift = (np.quantile(known[name], QUIETEST) for name in ("bend", "stride", "drift"))
    noise = bend / math.sqrt(-12 * math.log(1 - QUIETEST))
    # Noise doubles back (its strides are 0.58 of its bends) and gets nowhere. Otherwise no ant rests.
    widths = NOISE_WIDTHS / 3 if stride > 0.9 * bend and drift > 1.7 * stride else NOISE_WIDTHS
    rounding = min(np.quantile(bends, 0.05), spacing)
    return float(f"{max(widths * noise, 2 * rounding):.2g}")


def waits_in_place(sample: Records, interval_s: float) -> bool:
    """Whether much of the time lies in gaps after which the ant is where it was."""
    rows = sample[sample["wait"] > 0]
    gap = rows["wait"] > 3 * interval_s
    steps = rows["step"][~gap & (rows["step"] > 0)]
    if not gap.any() or not len(steps):
        return False
    in_place = gap & (rows["step"] <= 3 * np.median(steps))
    return bool(in_place.sum() > 0.7 * gap.sum() and rows["wait"][in_place].sum() > 0.3 * rows["wait"].sum())
