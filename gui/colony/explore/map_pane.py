"""The map of one area, on which a zone is drawn and a picture is aligned."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPixmap, QPolygonF, QTransform
from PySide6.QtWidgets import QGraphicsPixmapItem

from analysis.colony.counts import Grid
from analysis.trajectory import Floats
from gui.colony.explore.pane import NOTHING, REACH, Pane

DRAW, ALIGN = "draw", "align"
_STROKE_PX, _SMOOTHING_PX = 40, 2.5
_LEFT = Qt.MouseButton.LeftButton


def _corners(edges: Floats) -> Floats:
    return edges[[[0, 2], [1, 2], [1, 3], [0, 3]]] if len(edges) else NOTHING


class MapPane(Pane):
    place_hovered = Signal(object)
    """A cell's number in the grid, or None."""
    zone_moved = Signal(object)
    """Its corners, while the mouse is still down."""
    zone_set = Signal(object)
    picture_set = Signal(object)
    """Its edges: left, right, bottom and top."""

    def __init__(self) -> None:
        super().__init__("Map", pg.AxisItem("left"), pg.AxisItem("bottom"))
        self.box.setAspectLocked()
        self.grid = Grid("", 0, 0, 1, 1, 1)
        self.zone: Floats = NOTHING
        self.edges: Floats = np.empty(0)
        self._tool, self._sketch = "", list[Floats]()
        self._drag: Callable[[Floats], None] | None = None
        self._began, self._moved = np.zeros(2), False
        self.picture = self.add(QGraphicsPixmapItem())
        self.picture.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.image = self.add(pg.ImageItem(axisOrder="row-major"))
        self._outline, self._frame = self.add_line(1.6), self.add_line(dashed=True)
        self._handles = self.add_rings(7)

    def show_map(self, grid: Grid, rgba: NDArray[np.uint8], y_down: bool) -> None:
        self.grid, area = grid, QRectF(grid.x0, grid.y0, grid.cell * grid.columns, grid.cell * grid.rows)
        self.image.setImage(rgba, autoLevels=False)
        self.image.setRect(area)
        self.box.invertY(y_down)
        margin = 0.04 * max(area.width(), area.height())
        self.frame(area.adjusted(-margin, -margin, margin, margin))

    def show_zone(self, corners: Floats) -> None:
        self.zone = corners
        self._redraw()

    def show_picture(self, image: QImage | None, edges: Floats) -> None:
        self.picture.setPixmap(QPixmap.fromImage(image) if image else QPixmap())
        self.image.setOpacity(0.65 if image else 1.0)
        self._place_picture(edges if image else np.empty(0))

    def use(self, tool: str) -> None:
        """`DRAW`, `ALIGN`, or none."""
        self._tool, self._sketch, self._drag = tool, [], None
        self.setCursor(Qt.CursorShape.CrossCursor if tool == DRAW else Qt.CursorShape.ArrowCursor)
        self._redraw()

    def hover(self, place: QPointF | None) -> None:
        grid, cell = self.grid, None
        if place is not None:
            column, row = (self.in_plot(place) - (grid.x0, grid.y0)) // grid.cell
            cell = (
                int(row * grid.columns + column)
                if 0 <= column < grid.columns and 0 <= row < grid.rows
                else None
            )
            if self._tool != DRAW:
                self.setCursor(
                    Qt.CursorShape.SizeAllCursor if self._grip(place) else Qt.CursorShape.ArrowCursor
                )
        self.place_hovered.emit(cell)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = event.position()
        self._began, self._moved = self.in_plot(place), False
        if event.button() == _LEFT and self._tool == DRAW:
            if len(self._sketch) >= 3 and self.nearest(np.array(self._sketch[:1]), place) is not None:
                self._end_sketch()
            else:
                self._drag = self._extend_sketch
                self._extend_sketch(self._began)
        elif event.button() == _LEFT and (grip := self._grip(place)):
            self._drag = grip
        elif not self._tool and (corner := self.nearest(self.zone, place)) is not None:
            if len(self.zone) > 3:
                self.zone_set.emit(np.delete(self.zone, corner, axis=0))
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._drag:
            super().mouseMoveEvent(event)
            return
        xy = self.in_plot(event.position())
        least = _STROKE_PX if self._tool == DRAW else 2
        self._moved |= bool(np.abs(self.on_screen(xy) - self.on_screen(self._began)).sum() > least)
        if self._moved or self._tool == DRAW:
            self._drag(xy)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._drag = self._drag, None
        if not dragged:
            super().mouseReleaseEvent(event)
        elif self._moved and self._tool == DRAW:
            self._end_sketch()
        elif self._moved and self._tool == ALIGN:
            self.picture_set.emit(self.edges)
        elif self._moved:
            self.zone_set.emit(self.zone)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._tool == DRAW:
            self._end_sketch()
        else:
            self.fit()

    def _grip(self, place: QPointF) -> Callable[[Floats], None] | None:
        """What a drag from here would do. The middle of a zone's side becomes a corner."""
        shape, xy = _corners(self.edges) if self._tool == ALIGN else self.zone, self.in_plot(place)
        corner = self.nearest(shape, place)
        inside = QPolygonF([QPointF(*each) for each in shape]).containsPoint(
            QPointF(*xy), Qt.FillRule.OddEvenFill
        )
        if self._tool == ALIGN:
            moving = [[0, 2], [1, 2], [1, 3], [0, 3]][corner] if corner is not None else [0, 1, 2, 3]
            return partial(self._drag_edges, self.edges, moving) if inside or corner is not None else None
        if corner is not None:
            return partial(self._drag_corners, shape, [corner])
        middles = (shape + np.roll(shape, -1, axis=0)) / 2
        if (side := self.nearest(middles, place)) is not None:
            return partial(self._drag_corners, np.insert(shape, side + 1, middles[side], axis=0), [side + 1])
        return partial(self._drag_corners, shape, [*range(len(shape))]) if inside else None

    def _drag_corners(self, before: Floats, moving: list[int], xy: Floats) -> None:
        corners = before.copy()
        corners[moving] += xy - self._began
        self.show_zone(corners)
        self.zone_moved.emit(corners)

    def _drag_edges(self, before: Floats, moving: list[int], xy: Floats) -> None:
        edges = before.copy()
        edges[moving] += np.repeat(xy - self._began, 2)[moving]
        if (np.abs(np.ptp(self.on_screen(_corners(edges)), axis=0)) > REACH).all():
            self._place_picture(edges)

    def _place_picture(self, edges: Floats) -> None:
        self.edges, size = edges, self.picture.pixmap().size()
        if len(edges):
            left, right, bottom, top = edges
            scales = (right - left) / size.width(), (bottom - top) / size.height()
            self.picture.setTransform(QTransform(scales[0], 0, 0, scales[1], left, top))
        self._redraw()

    def _extend_sketch(self, xy: Floats) -> None:
        self._sketch.append(xy)
        self._redraw()

    def _end_sketch(self) -> None:
        """A line that was drawn by hand keeps only the corners that shape it."""
        drawn = self.on_screen(np.array(self._sketch).reshape(-1, 2)).astype(np.float32)
        kept = cv2.approxPolyDP(drawn, _SMOOTHING_PX, closed=True).reshape(-1, 2) if len(drawn) else drawn
        if len(kept) >= 3:
            self.zone_set.emit(np.array([self.in_plot(QPointF(*each)) for each in kept.tolist()]))

    def _redraw(self) -> None:
        frame = _corners(self.edges) if self._tool == ALIGN else NOTHING
        sketch = np.array(self._sketch).reshape(-1, 2)
        self._outline.setData(*(sketch if len(sketch) else np.vstack([self.zone, self.zone[:1]])).T)
        self._frame.setData(*np.vstack([frame, frame[:1]]).T)
        self._handles.setData(pos={DRAW: sketch[:1], ALIGN: frame}.get(self._tool, self.zone))
