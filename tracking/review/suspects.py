"""The stretches of a track that deserve a look."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.trajectory import Status
from tracking.points import Points
from tracking.review.corrections import Correction

Kind = Literal["gap", "jump", "size", "confidence", "meeting"]

DESCRIPTIONS: dict[Kind, str] = {
    "gap": "the animal is lost",
    "jump": "the position jumps",
    "size": "the spot changes size",
    "confidence": "the confidence is low",
    "meeting": "it touches another animal",
}
LOW_CONFIDENCE = 0.5
_SIZES = (0.6, 1.6)
_JUMP_STEPS = 5  # times the animal's brisk step
_MERGE_FRAMES = 5


class Suspect(NamedTuple):
    """Frames `first` to `last`, both included."""

    first: int
    last: int
    kind: Kind


def doubts(points: Points, length_px: float) -> dict[Kind, NDArray[np.bool_]]:
    """For each kind of doubt, the rows that raise it. A row raises only the first that applies."""
    tracked = points["status"] == Status.TRACKED
    tests: dict[Kind, NDArray[np.bool_]] = {
        "gap": points["status"] == Status.LOST,
        "jump": _jumps(points, length_px),
        "meeting": points["meeting"],
        "size": tracked & ((points["size"] < _SIZES[0]) | (points["size"] > _SIZES[1])),
        "confidence": tracked & (points["confidence"] < LOW_CONFIDENCE),
    }
    taken = np.zeros(len(points), bool)
    for kind, rows in tests.items():
        tests[kind], taken = rows & ~taken, taken | rows
    return tests


def find_suspects(
    points: Points, length_px: float, corrections: Sequence[Correction] = (), approved: Sequence[Suspect] = ()
) -> list[Suspect]:
    """In order of time. What the user has cut or approved is nothing to look at again."""
    open_ = np.ones(len(points), bool)
    for cut in corrections:
        if cut.kind == "cut":
            open_[slice(*np.searchsorted(points["frame"], (cut.first, cut.last + 1)))] = False
    suspects = []
    for kind, rows in doubts(points, length_px).items():
        frames = points["frame"][rows & open_]
        breaks = np.flatnonzero(np.diff(frames) > (1 if kind == "gap" else _MERGE_FRAMES)) + 1
        suspects += [Suspect(int(run[0]), int(run[-1]), kind) for run in np.split(frames, breaks) if len(run)]
    return sorted(set(suspects) - set(approved))


def hardest_frames(points: Points, count: int) -> list[tuple[int, float, float]]:
    """Frame, x and y of the least confident moments, well apart and in order.

    A gap counts by its first frame, at the last position before it.
    """
    known = ~np.isnan(points["x"])
    source = np.maximum.accumulate(np.where(known, np.arange(len(points)), -1))
    usable = (source >= 0) & (np.arange(len(points)) - source <= 1) & (points["status"] <= Status.TRACKED)
    ease = np.where(
        usable, points["confidence"] - 0.1 * np.abs(np.log(np.nan_to_num(points["size"], nan=1))), np.inf
    )
    apart = max(len(points) // (4 * count), 1)
    rows: list[int] = []
    while len(rows) < count and np.isfinite(ease).any():
        rows.append(row := int(ease.argmin()))
        ease[max(row - apart, 0) : row + apart + 1] = np.inf
    frame, x, y = points["frame"], points["x"], points["y"]
    return [(int(frame[row]), float(x[source[row]]), float(y[source[row]])) for row in sorted(rows)]


def _jumps(points: Points, length_px: float) -> NDArray[np.bool_]:
    """Rows that lie further from the last position than the animal's length and its brisk pace allow."""
    known = np.flatnonzero(~np.isnan(points["x"]))
    jumps = np.zeros(len(points), bool)
    if len(known) > 2:
        steps, frames = np.hypot(np.diff(points["x"][known]), np.diff(points["y"][known])), np.diff(known)
        brisk = np.percentile(steps / frames, 90)
        jumps[known[1:]] = steps > np.maximum(0.75 * length_px, brisk * (_JUMP_STEPS + 2 * (frames - 1)))
    return jumps
