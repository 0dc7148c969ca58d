"""What a pass of the tracker has found so far."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tracking.points import POINT, Points, no_points
from tracking.study.model import Recording

if TYPE_CHECKING:
    from tracking.study.runs import Batch
    from tracking.video.frame import Frame


@dataclass(frozen=True)
class News:
    key: str
    """The recording's tracking key."""
    points: dict[str, Points]
    """All so far, by track id."""
    share: float
    seconds_left: float | None
    frame: Frame | None


class _GrowingPoints:
    """Appends without copying what is there. Rows that were handed out never change."""

    def __init__(self, points: Points) -> None:
        self._room = self.points = points

    def extend(self, new: Points) -> None:
        count, total = len(self.points), len(self.points) + len(new)
        if total > len(self._room):
            self._room = np.empty(2 * total, POINT)
            self._room[:count] = self.points
        if len(new):
            self._room[count:total] = new
        self.points = self._room[:total]


class Tally:
    """Adds batches up, after any `earlier` points."""

    def __init__(self, recording: Recording, earlier: dict[str, Points]) -> None:
        self._key = recording.tracking_key()
        self._tracks = {key: _GrowingPoints(earlier.get(key, no_points())) for key in recording.targets()}
        self._first: tuple[float, float] | None = None

    def add(self, batch: Batch) -> News:
        for key, points in batch.points.items():
            self._tracks[key].extend(points)
        now = time.monotonic()
        self._first = self._first or (now, batch.share)
        spent, done = now - self._first[0], batch.share - self._first[1]
        left = spent * (1 - batch.share) / done if done > 0 else None
        so_far = {key: each.points for key, each in self._tracks.items()}
        return News(self._key, so_far, batch.share, left, batch.frame)
