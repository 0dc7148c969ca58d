"""Drawing, reshaping and deleting the regions of the current arena."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from analysis.errors import AntwalkError
from gui.model.animals import admits, with_new_arena
from gui.model.session import Session
from tracking.calibration import Point
from tracking.regions import Region

Outline = tuple[Point, ...]
SHAPES = ("rectangle", "ellipse", "polygon")
_ELLIPSE_POINTS = 64


def _outline(xy: np.ndarray) -> Outline:
    return tuple((x, y) for x, y in xy.round(2).tolist())


def spanning(shape: str, one: Point, other: Point) -> Outline:
    """The rectangle with these opposite corners, or the ellipse in it."""
    (left, top), (right, bottom) = np.minimum(one, other), np.maximum(one, other)
    if shape == "rectangle":
        return _outline(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]))
    angles = np.linspace(0, 2 * np.pi, _ELLIPSE_POINTS, endpoint=False)
    unit = (np.column_stack([np.cos(angles), np.sin(angles)]) + 1) / 2
    return _outline(unit * (right - left, bottom - top) + (left, top))


def _box(outline: Outline) -> Outline:
    return spanning("rectangle", tuple(np.min(outline, axis=0)), tuple(np.max(outline, axis=0)))


def shape_of(outline: Outline) -> str:
    one, _, other, _ = _box(outline)
    for shape in SHAPES[:2]:
        ideal = spanning(shape, one, other)
        if len(ideal) == len(outline) and np.allclose(ideal, outline, atol=0.05):
            return shape
    return "polygon"


def grips_of(outline: Outline) -> Outline:
    return outline if shape_of(outline) == "polygon" else _box(outline)


def reshaped(outline: Outline, grip: int, point: Point) -> Outline:
    if (shape := shape_of(outline)) == "polygon":
        return _outline(np.array([point if i == grip else old for i, old in enumerate(outline)]))
    return spanning(shape, _box(outline)[grip - 2], point)


def shifted(outline: Outline, start: Point, end: Point) -> Outline:
    return _outline(np.array(outline) + np.subtract(end, start).round(2))


def distance_to_edge(outline: Outline, point: Point) -> float:
    corners = np.array(outline)
    sides, offsets = np.roll(corners, -1, axis=0) - corners, point - corners
    along = ((offsets * sides).sum(axis=1) / np.maximum((sides**2).sum(axis=1), 1e-9)).clip(0, 1)
    return float(np.hypot(*(offsets - along[:, None] * sides).T).min())


class Regions(QObject):
    changed = Signal()
    """`chosen` or `shape` changed."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shape = SHAPES[0]
        """Of the next one that is drawn."""
        self._session = session
        self._chosen: int | None = None
        for signal in (session.selected, session.animal_selected):
            signal.connect(lambda: self.choose(None))

    @property
    def all(self) -> tuple[Region, ...]:
        return self._session.arena.regions if self._session.arena else ()

    @property
    def chosen(self) -> int | None:
        return self._chosen if self._chosen is not None and self._chosen < len(self.all) else None

    def choose(self, index: int | None) -> None:
        self._chosen = index
        self.changed.emit()

    def choose_shape(self, shape: str) -> None:
        self.shape = shape
        self.changed.emit()

    def add(self, region: Region) -> None:
        self._session.edit_arena("Draw a region", regions=(*self.all, region))
        self.choose(len(self.all) - 1)
        self._check_clicks()

    def add_arena(self, region: Region) -> None:
        if recording := self._session.recording:
            recording, arena = with_new_arena(recording, region)
            self._session.edit("Add an arena", recording, arena.tracks[0].id)

    def preview(self, index: int, outline: Outline) -> None:
        self.choose(index)
        with suppress(AntwalkError):  # it waits at the last shape that enclosed something
            regions = list(self.all)
            regions[index] = replace(regions[index], outline=outline)
            self._session.edit_arena(None, regions=tuple(regions))

    def commit(self) -> None:
        self._session.commit("Change a region")
        self._check_clicks()

    def _check_clicks(self) -> None:
        recording, arena = self._session.recording, self._session.arena
        clicks = [(t.click.x, t.click.y) for t in arena.tracks if t.click] if arena else []
        if recording and arena and not all(admits(recording, arena, click) for click in clicks):
            self._session.said.emit(
                "The regions now leave out the place where the animal was clicked. Click it in another frame."
            )

    def delete(self) -> None:
        if (index := self.chosen) is not None:
            self.choose(None)
            self._session.edit_arena("Delete a region", regions=self.all[:index] + self.all[index + 1 :])
