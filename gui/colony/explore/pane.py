"""What the plots of the Explore page share: axes, the theme, hovering, clicking and zooming."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPalette, QPen
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from analysis.colony.results import Indices
from analysis.trajectory import Floats
from gui.panes.plots import Colours, small_font, translucent
from gui.shell.widgets import label

REACH = 9
"""Pixels within which the pointer is on a mark."""
NAME_PX = 66
_MANY = 1500
NOTHING = np.empty((0, 2))


class WholeAxis(pg.AxisItem):
    """Ticks at whole numbers from 1, at least `room` pixels apart, which `names` may stand for."""

    def __init__(self, side: str, room: int) -> None:
        super().__init__(side)
        self.names: Sequence[object] = ()
        self._room = room

    def tickValues(self, least: float, most: float, size: float) -> list[tuple[int, list[int]]]:
        least, most = sorted((least, most))
        step = max(math.ceil(self._room * (most - least) / max(size, 1)), 1)
        return [(step, [*range(max(math.ceil(least), 1), min(int(most), len(self.names)) + 1, step)])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        metrics = QFontMetrics(self.style["tickFont"])
        names = (str(self.names[int(value) - 1]) for value in values)
        return [metrics.elidedText(name, Qt.TextElideMode.ElideLeft, NAME_PX) for name in names]


class Pane(pg.GraphicsLayoutWidget):
    """The wheel zooms, a drag pans, and a double click shows the whole. It is faint while disabled."""

    def __init__(self, name: str, left: pg.AxisItem = None, bottom: pg.AxisItem = None) -> None:
        self._themed: list[pg.GraphicsObject] = []
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(150, 130)
        self.setAcceptDrops(False)
        self.ci.setContentsMargins(4, 7, 8, 2)
        self.ci.setSpacing(0)
        self.box = self.ci.addViewBox(0, 1, enableMenu=False)
        self.box.disableAutoRange()
        self.whole, self.hint = QRectF(0, 0, 1, 1), ""
        self._pressed: QPointF | None = None
        self._axes = [axis for axis in (left, bottom) if axis is not None]
        for axis in self._axes:
            self.ci.addItem(axis, *((0, 0) if axis is left else (1, 1)))
            axis.linkToView(self.box)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=small_font(self), tickLength=3, maxTickLevel=0)
            axis.label.setFont(small_font(self))
        if bottom is not None:
            bottom.setStyle(tickTextHeight=QFontMetrics(small_font(self)).height(), autoExpandTextSpace=False)

    def add(self, item: pg.GraphicsObject) -> pg.GraphicsObject:
        """Later items lie over earlier ones."""
        item.setZValue(len(self.box.childGroup.childItems()))
        self.box.addItem(item, ignoreBounds=True)
        return item

    def add_inked(self, item: pg.GraphicsObject) -> pg.GraphicsObject:
        """A line, ring or text in the theme's colour for text."""
        self._themed.append(self.add(item))
        return item

    def add_line(self, width: float = 1.0, dashed: bool = False) -> pg.PlotCurveItem:
        pen = pg.mkPen(width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        return self.add_inked(pg.PlotCurveItem(pen=pen, antialias=True))

    def add_rings(self, size: int) -> pg.ScatterPlotItem:
        return self.add_inked(pg.ScatterPlotItem(size=size, pen=pg.mkPen(width=1.5), brush=None))

    def frame(self, whole: QRectF) -> None:
        """Zooming is kept for as long as the whole stays the same."""
        if whole != self.whole:
            self.whole = whole
            self.fit()

    def fit(self) -> None:
        self.box.setRange(self.whole, padding=0)

    def on_screen(self, xy: Floats) -> Floats:
        origin, unit = (self.box.mapViewToScene(QPointF(at, at)) for at in (0, 1))
        return np.asarray(xy) * (unit.x() - origin.x(), unit.y() - origin.y()) + (origin.x(), origin.y())

    def in_plot(self, place: QPointF) -> Floats:
        point = self.box.mapSceneToView(place)
        return np.array([point.x(), point.y()])

    def nearest(self, xy: Floats, place: QPointF) -> int | None:
        """The row of the point that is under the pointer, if any is."""
        distances = np.hypot(*(self.on_screen(xy) - (place.x(), place.y())).T)
        return int(distances.argmin()) if len(xy) and distances.min() <= REACH else None

    def hover(self, place: QPointF | None) -> None:
        raise NotImplementedError

    def click(self, place: QPointF) -> None:
        pass

    def apply_theme(self) -> None:
        colours = Colours.of(self.palette())
        self.setBackground(colours.paper)
        for axis in self._axes:
            axis.setPen(translucent(colours.ink, 0.35))
            axis.setTextPen(colours.faint)
        for item in self._themed:
            if isinstance(item, pg.TextItem):
                item.setColor(colours.ink)
                item.fill = pg.mkBrush(translucent(colours.paper, 0.6))
            else:
                pen = pg.mkPen(item.opts["pen"])
                pen.setColor(colours.ink)
                item.setPen(pen)
                if isinstance(item, pg.PlotCurveItem) and pen.widthF() > 1:
                    item.setShadowPen(translucent(colours.paper, 0.6), width=pen.widthF() + 2)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._themed:
            self.apply_theme()
        super().changeEvent(event)

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        colours = Colours.of(self.palette())
        if self.hint:
            painter.fillRect(area, colours.paper)
            painter.setPen(colours.faint)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(14, 4, -14, -4), flags, self.hint)
        if not self.isEnabled():
            painter.fillRect(area, translucent(colours.paper, 0.7))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position() if event.button() == Qt.MouseButton.LeftButton else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            super().mouseMoveEvent(event)
        elif not self.hint:
            self.hover(event.position() if self.box.sceneBoundingRect().contains(event.position()) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, self._pressed = self._pressed, None
        if pressed is not None and (event.position() - pressed).manhattanLength() < 5 and not self.hint:
            self.click(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.hint:
            self.hover(None)


class Titled(QFrame):
    """A plot under its title and any controls, with words beneath it if there are some."""

    def __init__(self, pane: Pane, *controls: QWidget) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.title, self.words = label(role="caption"), label(wrap=True)
        self.title.setMinimumHeight(self.fontMetrics().height() + 9)
        self.words.setFont(small_font(self))
        self.words.setContentsMargins(8, 0, 4, 3)
        self.words.hide()
        for line in (self.title, self.words):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        pane.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        head, column = QHBoxLayout(), QVBoxLayout(self)
        head.setContentsMargins(8, 2, 4, 0)
        for widget in (self.title, *controls):
            head.addWidget(widget, widget is self.title)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(head)
        column.addWidget(pane, 1)
        column.addWidget(self.words)

    def say(self, text: str) -> None:
        self.words.setText(text)
        self.words.setVisible(bool(text))


class Dots(pg.GraphicsObject):
    """Points in their behaviours' colours. Unlike `ScatterPlotItem`, it does no work for each in Python."""

    def __init__(self, whole: QRectF) -> None:
        super().__init__()
        self._whole, self._groups = whole, list[tuple[QPen, Floats]]()

    def show_points(self, xy: Floats, behaviours: Indices, colours: Sequence[str]) -> None:
        few = len(xy) < _MANY
        size, opacity, cap = (6, 0.8, Qt.PenCapStyle.RoundCap) if few else (3, 0.5, Qt.PenCapStyle.SquareCap)
        pens = (QPen(translucent(QColor(colour), opacity), size, c=cap) for colour in colours)
        self._groups = [(pen, xy[behaviours == z]) for z, pen in enumerate(pens)]
        self.update()

    def boundingRect(self) -> QRectF:
        return self._whole

    def paint(self, painter: QPainter, *_: object) -> None:
        to_screen = painter.transform()
        painter.resetTransform()
        for pen, xy in self._groups:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, pen.capStyle() == Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            x, y = xy[:, 0] * to_screen.m11() + to_screen.dx(), xy[:, 1] * to_screen.m22() + to_screen.dy()
            if len(xy):
                painter.drawPointsNp(x, y)  # type: ignore[arg-type]
