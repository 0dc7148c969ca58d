"""Holding a calibration from another recording against the corners that this one shows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.errors import AntwalkError
from analysis.trajectory import Floats
from tracking.calibration import Calibration, Point
from tracking.study.model import NO_SCALE, Arena

_BUMP_PX, _BUMP = 3, 0.004  # the least shift that is no slip of a click, in pixels and in diagonals
_SAME, _NEAR = 0.01, 0.15  # diagonals
_MOST_TURN = np.radians(30)
_MOST_ZOOM, _MOST_STRETCH = 1.6, 1.15


def anywhere(picture: tuple[int, int], size_mm: tuple[float, ...]) -> Calibration:
    """The template for a canvas of which only the size is known. Uphill is the top of the picture."""
    width, height = map(float, picture)
    return Calibration(((0.0, 0.0), (width, 0.0), (width, height), (0.0, height)), size_mm)


def with_corners(arena: Arena, found: Sequence[Point] | None, picture: tuple[int, int]) -> tuple[Arena, str]:
    """The arena with its template used up, or with the calibration that it had, and any doubt."""
    if arena.calibration:
        return arena, _bumped(arena.calibration, found) if found else ""
    assert arena.template
    try:
        calibration, doubt = _placed(arena.template, found, picture)
    except AntwalkError as error:
        calibration, doubt = None, f"{NO_SCALE}, as {error}."
    return replace(arena, calibration=calibration, template=None), doubt


def marks_the_canvas(calibration: Calibration, found: Sequence[Point]) -> bool:
    """Whether its corners are the ones found in its own recording, as nearly as a hand clicks them."""
    shift, diagonal = _shift(calibration, found)
    return shift <= max(_BUMP_PX, _SAME * diagonal)


def _shift(calibration: Calibration, found: Sequence[Point]) -> tuple[float, float]:
    """How far the farthest corner lies from the one found, and the diagonal."""
    marked = _complex(calibration.points)
    return float(np.abs(_matched(found, marked) - marked).max()), float(abs(marked[2] - marked[0]))


def _bumped(calibration: Calibration, found: Sequence[Point]) -> str:
    shift, diagonal = _shift(calibration, found)
    if shift >= _NEAR * diagonal:
        return "The canvas's corners lie far from the calibration's; is that of another set-up?"
    if shift > max(_BUMP_PX, _BUMP * diagonal):
        return f"The canvas's corners lie up to {shift:.0f} px from the calibration's; was the camera moved?"
    return ""


def _placed(
    template: Calibration, found: Sequence[Point] | None, picture: tuple[int, int]
) -> tuple[Calibration, str]:
    if not template.has_corners:
        raise AntwalkError("the copied calibration has no corners to look for")
    if template.lens and template.lens.picture != picture:
        raise AntwalkError("the copied lens was measured on a picture of another size")
    if not found:
        raise AntwalkError("the canvas's corners were not found")
    marked = _complex(template.points)
    corners = _matched(found, marked)
    sides = (np.roll(corners, -1) - corners) / (np.roll(marked, -1) - marked)
    across, along = np.abs(sides[::2]).mean(), np.abs(sides[1::2]).mean()
    if abs(np.angle(sides.sum())) > _MOST_TURN:
        raise AntwalkError("the canvas is turned too far from the copied one to tell which side is uphill")
    points = tuple((round(corner.real, 2), round(corner.imag, 2)) for corner in corners.tolist())
    if template.points == anywhere(picture, template.size_mm).points:
        return replace(template, points=points), ""
    if _unlike(across / along) > _MOST_STRETCH or _unlike(np.sqrt(across * along)) > _MOST_ZOOM:
        raise AntwalkError("the corners that were found have another shape or size than the copied ones")
    far = np.abs(corners - marked).max() > _NEAR * abs(marked[2] - marked[0])
    doubt = "The canvas's corners were found far from the copied ones; check them." if far else ""
    return replace(template, points=points), doubt


def _complex(points: Sequence[Point]) -> Floats:
    return np.array(points) @ (1, 1j)


def _matched(found: Sequence[Point], marked: Floats) -> Floats:
    """The clockwise corners, starting with the one that is the first of `marked`."""
    orders = (np.roll(_complex(found), turn) for turn in range(4))
    return min(orders, key=lambda corners: float((np.abs(corners - marked) ** 2).sum()))


def _unlike(ratio: float) -> float:
    return max(ratio, 1 / ratio)
