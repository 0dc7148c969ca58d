"""A plot's picture, whose linked points can be pointed at and clicked."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from analysis.publication.content import Plot
from gui.results.document.pages import Look, Picture

_REACH = 9
_FIRST_HEIGHT = 280
_MOST_MARKED = 400


class Figure(QWidget):
    """It may show the picture of an `earlier` figure, faintly, until it has its own."""

    picked = Signal(str, float)
    """An ant, and a time on its clock or NaN."""

    def __init__(self, plot: Plot, earlier: Figure | None) -> None:
        super().__init__()
        self.plot = plot
        self.picture: Picture | None = earlier.picture if earlier else None
        self.look: Look | None = None
        """That of its own picture."""
        self._problem = ""
        self._hovered: int | None = None
        self.setAccessibleName(plot.title)
        self.setMouseTracking(True)
        self.setFixedHeight(earlier.height() if earlier else _FIRST_HEIGHT)

    @property
    def hover_text(self) -> str:
        if not self.picture or self._hovered is None:
            return ""
        ant, t = self.picture.ants[self._hovered], self.picture.t[self._hovered]
        return str(ant) if math.isnan(t) else f"{ant} at {t:.1f} s"

    def show_picture(self, picture: Picture | None, look: Look, problem: str = "") -> None:
        self.picture, self.look, self._problem = picture, look, problem
        self._hover(None)
        if picture:
            self.setFixedHeight(math.ceil(picture.image.height() / look.pixel_ratio))
        self.update()

    def places(self) -> np.ndarray:
        """Of the linked points, in the widget."""
        return self.picture.xy * self._scale() if self.picture and self.look else np.empty((0, 2))

    def _scale(self) -> float:
        assert self.picture
        image = self.picture.image
        return min(self.width() / image.width(), self.height() / image.height(), 1 / self.devicePixelRatioF())

    def _nearest(self, place: QPointF) -> int | None:
        distances = np.hypot(*(self.places() - (place.x(), place.y())).T)
        return int(distances.argmin()) if len(distances) and distances.min() <= _REACH else None

    def _hover(self, point: int | None) -> None:
        if point != self._hovered:
            self._hovered = point
            self.setCursor(Qt.CursorShape.ArrowCursor if point is None else Qt.CursorShape.PointingHandCursor)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._nearest(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = self._nearest(event.position())
        if event.button() == Qt.MouseButton.LeftButton and self.picture and point is not None:
            self._hover(None)
            self.picked.emit(str(self.picture.ants[point]), float(self.picture.t[point]))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.picture:
                painter.fillRect(self.rect(), self.palette().window())
                painter.setPen(self.palette().placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, self._problem or "Drawing…")
                return
            image, scale, current = self.picture.image, self._scale(), self.isEnabled() and self.look
            painter.setOpacity(1 if current else 0.3)
            painter.setRenderHints(
                QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
            )
            painter.drawImage(QRectF(0, 0, image.width() * scale, image.height() * scale), image)
            if current and self._hovered is not None:
                self._draw_hover(painter, self.picture, self._hovered)

    def _draw_hover(self, painter: QPainter, picture: Picture, point: int) -> None:
        """The ant's name, and dots on its other points."""
        palette, places = self.palette(), self.places()
        own, at = places[picture.ants == picture.ants[point]], QPointF(*places[point])
        painter.setPen(QPen(palette.text(), 3, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(QPolygonF([QPointF(*xy) for xy in own[:: 1 + len(own) // _MOST_MARKED].tolist()]))
        painter.setPen(QPen(palette.text(), 1.5))
        painter.drawEllipse(at, 6, 6)
        text, metrics = f"{self.hover_text} · click to see it", painter.fontMetrics()
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 14, metrics.height() + 8)
        above = at.y() - box.height() - 12
        box.moveTo(
            max(min(at.x() - box.width() / 2, self.width() - box.width()), 0),
            above if above > 0 else at.y() + 20,
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(palette.text())
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(palette.base().color())
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
