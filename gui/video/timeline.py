"""The recording from left to right: found and lost frames, suspects, corrections, the start and the end."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from gui.model.review import CORRECTION_WORDS, frames_text
from gui.model.workspace import Workspace
from gui.shell import theme
from gui.shell.widgets import plain_tip
from gui.video import glyphs
from tracking.points import Points
from tracking.review.suspects import DESCRIPTIONS

UNTRACKED, FOUND, LOST, STALE = range(4)
ZOOM_STEP = 2.0
_MARGIN, _GRIP_WIDTH, _BAR_TOP, _BAR_HEIGHT, _HEIGHT = 12, 8, 15, 10, 40
_SUSPECTS_Y, _CORRECTIONS_Y = 7.5, 31.5
_FEWEST_FRAMES, _MOST_TIPS = 20, 6
_TIP = (
    "Drag to go through the video, or with Shift to select frames. Ctrl and the wheel zoom. "
    "The bar is blue where the ant was found, and thin and orange where it was lost. "
    "Drag the two grips to set the track's start and end."
)


def column_states(points: Points, frames: int, columns: int, first: int = 0) -> NDArray[np.uint8]:
    """One state to a column. A single lost frame marks its column, so that no gap is too short to see."""
    points = points[slice(*np.searchsorted(points["frame"], (first, first + frames)))]
    states = np.full(columns, UNTRACKED, np.uint8)
    column = np.minimum((points["frame"] - first) * columns // frames, columns - 1)
    states[column] = FOUND
    states[column[np.isnan(points["x"])]] = LOST
    return states


class Timeline(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("Timeline")
        self.setFixedHeight(_HEIGHT)
        self.setMinimumWidth(120)
        self._workspace = workspace
        self._zoomed: range | None = None
        self._dragged: str | None = None
        self._offset, self._anchor = 0.0, 0
        self._layer = QPixmap()
        self._layer_of: tuple[object, ...] = ()
        for signal in (workspace.changed, workspace.results.changed, workspace.review.changed):
            signal.connect(self.update)
        workspace.player.moved.connect(self._keep_up)
        workspace.player.opened.connect(lambda: self._look(0, self._frames()))

    @property
    def shown(self) -> range:
        """The frames that the bar spans."""
        return self._zoomed or range(self._frames())

    def x_of(self, frame: float) -> float:
        """The middle of the frame's share of the bar."""
        return _MARGIN + (frame - self.shown.start + 0.5) * (self.width() - 2 * _MARGIN) / len(self.shown)

    def zoom(self, factor: float, about: float | None = None) -> None:
        """About a frame, which is by default the one on show."""
        about, shown = self._workspace.player.index if about is None else about, self.shown
        count = max(round(len(shown) / factor), _FEWEST_FRAMES)
        self._look(round(about - (about - shown.start) * count / len(shown)), count)

    def grips(self) -> dict[str, QRectF]:
        """They stand outside the kept stretch, so that both can be taken however short that is."""
        if not (track := self._workspace.ant.spanned):
            return {}
        last = self._frames() - 1 if track.end is None else track.end
        lefts = {"start": self.x_of(track.first_frame - 0.5) - _GRIP_WIDTH, "end": self.x_of(last + 0.5)}
        return {name: QRectF(x, _BAR_TOP - 3, _GRIP_WIDTH, _BAR_HEIGHT + 6) for name, x in lefts.items()}

    def tip_at(self, place: QPointF) -> str:
        lines = [f"{frames_text(first, last)}: {words}" for first, last, _, words in self._marks_at(place)]
        return "\n".join(lines[:_MOST_TIPS] + ["… zoom in for more"] * (len(lines) > _MOST_TIPS)) or _TIP

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), plain_tip(self.tip_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, bar = self.palette(), self._bar()
        with QPainter(self) as painter:
            painter.fillRect(bar.adjusted(0, 4, 0, -4), palette.mid())
            if not (grips := self.grips()) or not self.isEnabled():
                return
            if selection := self._workspace.review.selection:
                tint = QColor(palette.highlight().color())
                tint.setAlpha(70)
                painter.fillRect(self._span(*selection, 0, _HEIGHT - 3, least=5), tint)
            kept = QRectF(
                QPointF(grips["start"].right(), bar.top()), QPointF(grips["end"].left(), bar.bottom())
            )
            proposed = bool(self._workspace.finder.track)
            painter.fillRect(kept & bar, palette.mid())
            if proposed:
                painter.fillRect(kept & bar, theme.hatching(theme.PURPLE))
            else:
                painter.drawPixmap(0, 0, self._track_layer())
            if self._zoomed:
                scale = bar.width() / self._frames()
                part = QRectF(
                    bar.left() + self.shown.start * scale, _HEIGHT - 3, max(len(self.shown) * scale, 4), 3
                )
                painter.fillRect(QRectF(bar.left(), _HEIGHT - 2, bar.width(), 1), palette.mid())
                painter.fillRect(part, palette.placeholderText())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for grip in grips.values():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.PURPLE if proposed else palette.placeholderText().color())
                painter.drawRoundedRect(grip, 2, 2)
                painter.setPen(palette.window().color())
                painter.drawLine(grip.center() - QPointF(0, 4), grip.center() + QPointF(0, 4))
            x = self.x_of(self._workspace.player.index)
            painter.setPen(QPen(palette.window(), 1))
            painter.setBrush(palette.text())
            painter.drawRoundedRect(QRectF(x - 2, _BAR_TOP - 5, 4, _BAR_HEIGHT + 10), 2, 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        place, review = event.position(), self._workspace.review
        self._dragged, self._offset = self._grip_at(place), 0.0
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._dragged, self._anchor = "selection", self._frame_at(place.x())
            self.mouseMoveEvent(event)
        elif self._dragged:
            grip = self.grips()[self._dragged]
            half_frame = self.x_of(0.5) - self.x_of(0)
            middle = grip.right() + half_frame if self._dragged == "start" else grip.left() - half_frame
            self._offset = middle - place.x()
        elif marks := self._marks_at(place):
            review.show(*marks[0][:2])
        else:
            self._dragged = "frame"
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._dragged:
            on_grip = self._grip_at(event.position())
            self.setCursor(Qt.CursorShape.SizeHorCursor if on_grip else Qt.CursorShape.ArrowCursor)
            return
        frame = self._frame_at(event.position().x() + self._offset)
        if self._dragged == "start":
            self._workspace.ant.set_start(frame, preview=True)
        elif self._dragged == "end":
            self._workspace.ant.set_end(frame, preview=True)
        elif self._dragged == "selection":
            self._workspace.review.select(self._anchor, frame)
        self._workspace.player.scrub(frame)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._dragged = self._dragged, None
        self._workspace.player.end_scrub()
        if dragged in ("start", "end"):
            self._workspace.session.commit(f"Move the {dragged}")
        self._keep_up()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(ZOOM_STEP ** (turn.y() / 120), self._frame_at(event.position().x()))
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            self._look(
                self.shown.start - round((turn.x() or turn.y()) / 600 * len(self.shown)), len(self.shown)
            )
        else:
            self._workspace.player.step(-int(np.sign(turn.y())))

    def _frames(self) -> int:
        recording = self._workspace.session.recording
        return max(recording.frames, 1) if recording else 1

    def _frame_at(self, x: float) -> int:
        frame = self.shown.start + (x - _MARGIN) / (self.width() - 2 * _MARGIN) * len(self.shown)
        return min(max(int(frame), 0), self._frames() - 1)

    def _look(self, first: int, count: int) -> None:
        first = min(max(first, 0), self._frames() - count)
        self._zoomed = range(first, first + count) if count < self._frames() else None
        self.update()

    def _keep_up(self) -> None:
        index, shown = self._workspace.player.index, self.shown
        if index not in shown and not self._dragged:
            self._look(index - len(shown) // 4, len(shown))
        self.update()

    def _bar(self) -> QRectF:
        return QRectF(_MARGIN, _BAR_TOP, self.width() - 2 * _MARGIN, _BAR_HEIGHT)

    def _span(self, first: int, last: int, top: float, height: float, least: float = 0) -> QRectF:
        left, right = max(self.x_of(first - 0.5), _MARGIN), min(self.x_of(last + 0.5), self.width() - _MARGIN)
        extra = max(least - (right - left), 0) if right >= left else 0
        return QRectF(left - extra / 2, top, max(right - left + extra, 0), height)

    def _grip_at(self, place: QPointF) -> str | None:
        return next((name for name, grip in self.grips().items() if grip.contains(place)), None)

    def _marks(self) -> Iterator[tuple[int, int, str, str]]:
        """First and last frame, kind and words of those in view."""
        track, shown = self._workspace.session.track, self.shown
        for first, last, kind in self._workspace.results.current.suspects:
            if first < shown.stop and last >= shown.start:
                yield first, last, kind, DESCRIPTIONS[kind]
        for each in track.corrections if track else ():
            if each.first < shown.stop and each.last >= shown.start:
                yield each.first, each.last, "correction", CORRECTION_WORDS[each.kind]

    def _sign_place(self, first: int, kind: str) -> QPointF:
        return QPointF(
            self.x_of(max(first, self.shown.start)), _CORRECTIONS_Y if kind == "correction" else _SUSPECTS_Y
        )

    def _marks_at(self, place: QPointF) -> list[tuple[int, int, str, str]]:
        """Those whose sign is under the cursor, nearest first."""
        offsets = ((self._sign_place(mark[0], mark[2]) - place, mark) for mark in self._marks())
        near = [
            (abs(by.x()), mark)
            for by, mark in offsets
            if max(abs(by.x()), abs(by.y())) <= glyphs.SIDE / 2 + 1
        ]
        return [mark for _, mark in sorted(near)]

    def _track_layer(self) -> QPixmap:
        """Drawn once, and kept while frames go by."""
        result, track, ratio = (
            self._workspace.results.current,
            self._workspace.session.track,
            self.devicePixelRatioF(),
        )
        grips, shown, bar = self.grips(), self.shown, self._bar()
        wanted = (
            result,
            track and track.corrections,
            grips,
            shown,
            self.size(),
            ratio,
            self.palette().cacheKey(),
        )
        if wanted == self._layer_of:
            return self._layer
        self._layer, self._layer_of = QPixmap(self.size() * ratio), wanted
        self._layer.setDevicePixelRatio(ratio)
        self._layer.fill(Qt.GlobalColor.transparent)
        columns = min(round(bar.width()), len(shown))
        states = column_states(result.points, len(shown), columns, shown.start)
        stale = shown.start + np.arange(columns) * len(shown) / columns >= result.stale_from
        states[stale & (states == FOUND)] = STALE
        rim = (QColor(0, 0, 0, 0), theme.BLUE, self.palette().window().color(), theme.GREY)
        core = (*rim[:LOST], theme.ORANGE, rim[STALE])
        colours = np.array([[c.rgba() for c in row] for row in (rim, core, core, rim)], np.uint32)
        rows = np.ascontiguousarray(colours[:, states])
        with QPainter(self._layer) as painter:
            painter.setClipRect(
                QRectF(QPointF(grips["start"].right(), 0), QPointF(grips["end"].left(), _HEIGHT))
            )
            painter.drawImage(bar, QImage(rows.data, columns, len(rows), QImage.Format.Format_ARGB32))
            painter.setClipping(False)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            free = {_SUSPECTS_Y: 0.0, _CORRECTIONS_Y: 0.0}
            for first, last, kind, _ in sorted(self._marks()):
                place = self._sign_place(first, kind)
                painter.fillRect(self._span(first, last, place.y() - 0.75, 1.5), theme.GREY)
                if place.x() >= free[place.y()]:
                    glyphs.draw(painter, kind, place)
                    free[place.y()] = place.x() + glyphs.SIDE - 1
        return self._layer
