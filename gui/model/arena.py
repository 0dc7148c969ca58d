"""Making and changing a calibration by hand."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tracking.calibration import Calibration, Point


def clockwise(points: Sequence[Point]) -> tuple[Point, ...]:
    """The points in clockwise order on the screen, from the first of them."""
    x, y = np.mean(points, axis=0)
    angles = [math.atan2(point[1] - y, point[0] - x) for point in points]
    order = sorted(range(len(points)), key=lambda i: (angles[i] - angles[0]) % math.tau)
    return tuple(points[i] for i in order)


def turned(calibration: Calibration) -> Calibration:
    """Uphill a quarter turn clockwise. Each side keeps its length, so width and height change places."""
    points = (*calibration.points[1:], calibration.points[0])
    return replace(calibration, points=points, size_mm=calibration.size_mm[::-1])


def moved(calibration: Calibration, index: int, point: Point) -> Calibration:
    points = tuple(point if i == index else old for i, old in enumerate(calibration.points))
    return replace(calibration, points=points)
