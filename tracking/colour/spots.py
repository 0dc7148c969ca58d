"""Connected spots of the mask, and their centroids."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tracking.colour.clutter import Box

_MOST_SPOTS = 12


class Body(NamedTuple):
    """The moments of a weighted spot, in pixels."""

    mass: float
    x: float
    y: float
    xx: float
    xy: float
    yy: float

    @classmethod
    def ellipse(cls, mass: float, x: float, y: float, length: float, width: float, angle: float) -> Body:
        minor, cos, sin = width * width / 16, math.cos(angle), math.sin(angle)
        spread = length * length / 16 - minor
        return cls(mass, x, y, minor + spread * cos * cos, spread * cos * sin, minor + spread * sin * sin)

    @property
    def axes(self) -> tuple[float, float]:
        """The length and width of the even ellipse with these moments."""
        mean, spread = (self.xx + self.yy) / 2, math.hypot((self.xx - self.yy) / 2, self.xy)
        return 4 * math.sqrt(max(mean + spread, 0)), 4 * math.sqrt(max(mean - spread, 0))

    @property
    def angle(self) -> float:
        return math.atan2(2 * self.xy, self.xx - self.yy) / 2

    def distance(self, x: float, y: float) -> float:
        return math.hypot(self.x - x, self.y - y)


class Spot(NamedTuple):
    body: Body
    box: Box
    """Within the window."""
    labels: tuple[int, ...]


def body_of(weights: NDArray, left: int, top: int, step: int) -> Body | None:
    """The moments of a patch whose first cell is (left, top), or None if it weighs nothing."""
    m = cv2.moments(weights)
    mass = m["m00"]
    if mass <= 0:
        return None
    spread = step * step / mass
    x, y = (left + m["m10"] / mass) * step, (top + m["m01"] / mass) * step
    cell = step * step / 12
    return Body(
        mass * step * step, x, y, m["mu20"] * spread + cell, m["mu11"] * spread, m["mu02"] * spread + cell
    )


def find_spots(mask: NDArray, weights: NDArray | None, window: Box, step: int) -> tuple[list[Spot], NDArray]:
    """The largest 8-connected spots, largest first, and the picture of their labels.

    With `weights`, a spot's moments are weighted and take in its faint rim.
    """
    count, labels, stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(mask, 8, cv2.CV_16U, cv2.CCL_WU)
    rows = stats.tolist()
    spots = []
    for label in sorted(range(1, count), key=lambda label: -rows[label][4])[:_MOST_SPOTS]:
        box = Box(*rows[label][:4]).grown(1, window[2:])
        rim = box.grown(1, window[2:])
        cut = rim.slices
        if weights is None:
            patch = (labels[cut] == label).astype(np.uint8)
        elif count > 2:
            patch = weights[cut] * ((labels[cut] == label) | (labels[cut] == 0))
        else:
            patch = weights[cut]
        if body := body_of(patch, window.x + rim.x, window.y + rim.y, step):
            spots.append(Spot(body, box, (label,)))
    return spots, labels


def joined(spots: Sequence[Spot]) -> Spot:
    """Several spots taken as one, such as the head and the gaster of a thin-waisted ant."""
    bodies = [spot.body for spot in spots]
    mass = sum(b.mass for b in bodies)
    x, y = sum(b.mass * b.x for b in bodies) / mass, sum(b.mass * b.y for b in bodies) / mass
    xx = sum(b.mass * (b.xx + (b.x - x) ** 2) for b in bodies) / mass
    xy = sum(b.mass * (b.xy + (b.x - x) * (b.y - y)) for b in bodies) / mass
    yy = sum(b.mass * (b.yy + (b.y - y) ** 2) for b in bodies) / mass
    left, top = min(s.box.x for s in spots), min(s.box.y for s in spots)
    right, bottom = max(s.box.x + s.box.w for s in spots), max(s.box.y + s.box.h for s in spots)
    labels = tuple(label for spot in spots for label in spot.labels)
    return Spot(Body(mass, x, y, xx, xy, yy), Box(left, top, right - left, bottom - top), labels)
