"""From pixels to metres on the arena's floor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.errors import AntwalkError
from analysis.trajectory import Floats
from tracking.lens import Lens

Point = tuple[float, float]

CORNER_NAMES = ("uphill-left", "uphill-right", "downhill-right", "downhill-left")
_FLATTEST_CORNER = math.sin(math.radians(2))


@dataclass(frozen=True)
class Calibration:
    """Four corners with the rectangle's width and height, or a line's two ends with its length.

    Corners go in the order of `CORNER_NAMES`; they undo perspective, and put the origin at the
    rectangle's centre with +y uphill. A line puts it at the picture's centre with +y up.
    The points are as the video shows them; a lens straightens them and the track alike.
    Impossible values raise `AntwalkError`.
    """

    points: tuple[Point, ...]
    size_mm: tuple[float, ...]
    lens: Lens | None = None

    def __post_init__(self) -> None:
        if (len(self.points), len(self.size_mm)) not in ((4, 2), (2, 1)):
            raise AntwalkError("a calibration needs four corners and a size, or a line and its length")
        if not all(0 < size < math.inf for size in self.size_mm):
            raise AntwalkError("the calibration's size must be a number above 0")
        if not _finite(self.points):
            raise AntwalkError("the calibration's points must be numbers")
        points = self._straight(np.array(self.points)).tolist() if self.lens else self.points
        if not _finite(points):
            raise AntwalkError("the calibration's points lie too far outside the picture for its lens")
        if self.has_corners:
            _check_corners(points)
        elif math.dist(*self.points) < 1:
            raise AntwalkError("the two ends of the calibration line are at the same place")

    @property
    def has_corners(self) -> bool:
        return len(self.points) == 4

    def size_along(self, points: Sequence[Point]) -> tuple[float, ...]:
        """Its size for corners that may begin on another side of the picture."""
        own, other = (complex(*each[1]) - complex(*each[0]) for each in (self.points, points))
        turn = own * other.conjugate()
        return self.size_mm[:: -1 if abs(turn.imag) > abs(turn.real) else 1]

    def to_metres(self, xy_px: Floats, picture: tuple[int, int]) -> Floats:
        """Map (n, 2) pixels of a picture of the given width and height. Beyond the horizon is NaN."""
        if self.lens and self.lens.picture != tuple(picture):
            sizes = ["{} × {}".format(*size) for size in (self.lens.picture, picture)]
            raise AntwalkError(
                f"the lens was measured on a picture of {sizes[0]}, but this one is {sizes[1]}"
            )
        points, xy_px = self._straight(np.array(self.points)), self._straight(xy_px)
        if not self.has_corners:
            metres_per_px = self.size_mm[0] / 1000 / math.dist(*points)
            return (xy_px - self._straight((np.array(picture) - 1) / 2)) * (metres_per_px, -metres_per_px)
        half_size = np.array(self.size_mm) / 2000
        floor = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) * half_size
        matrix = _from_basis(floor) @ np.linalg.inv(_from_basis(points))
        mapped = xy_px @ matrix[:, :2].T + matrix[:, 2]
        return mapped[:, :2] / np.where(mapped[:, 2:] > 0, mapped[:, 2:], np.nan)

    def _straight(self, xy_px: Floats) -> Floats:
        return self.lens.undistort(xy_px) if self.lens else xy_px


def calibration_from(
    corners: Sequence[float] | None,
    size_mm: tuple[float, ...] | None,
    mm_per_px: float | None,
    lens: Lens | None = None,
) -> Calibration | None:
    """From the eight coordinates of the corners with a size, from a scale, or from neither.

    Through a lens, the scale is the one at the picture's centre.
    """
    if (corners is None) != (size_mm is None) or (corners and mm_per_px is not None):
        raise AntwalkError("calibrate with either --corners and --size, or --scale")
    if corners and size_mm:
        return Calibration(tuple(zip(corners[::2], corners[1::2], strict=True)), size_mm, lens)
    if mm_per_px is None:
        if lens:
            raise AntwalkError(
                "a lens corrects only calibrated lengths: give --corners and --size, or --scale"
            )
        return None
    x, y = (lens.picture[0] // 2, lens.picture[1] // 2) if lens else (0, 0)
    return Calibration(((x + 0.0, y + 0.0), (x + 1.0, y + 0.0)), (mm_per_px,), lens)


def _from_basis(corners: Floats) -> Floats:
    """The homography that takes the projective basis to four points, the fourth with weight 1."""
    columns = np.vstack([corners.T, np.ones(4)])
    return columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3])


def _finite(points: Sequence[Point]) -> bool:
    return all(math.isfinite(x) and math.isfinite(y) for x, y in points)


def _check_corners(points: Sequence[Point]) -> None:
    """Without NumPy, which would take most of the time that a large study needs to open."""
    corners = [complex(*point) for point in points]
    sides = [corners[i] - corners[i - 1] for i in range(4)]
    bends = [sides[i] * sides[i - 1].conjugate() for i in range(4)]
    if any(abs(bend.imag) <= _FLATTEST_CORNER * abs(bend) for bend in bends):
        raise AntwalkError("three of the corners lie on one line")
    if any(bend.imag < 0 for bend in bends):
        raise AntwalkError(f"the corners must go clockwise round the arena: {', '.join(CORNER_NAMES)}")
