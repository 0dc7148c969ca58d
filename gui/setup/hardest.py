"""A strip of loupes with the mask on the frames that the tracker found hardest."""

from contextlib import closing
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from analysis.errors import AntwalkError, Progress
from gui.model.picture import to_image
from gui.model.workspace import Workspace
from gui.shell.widgets import plain_tip
from gui.workers import LatestWorker
from tracking.review.suspects import hardest_frames

COUNT = 6
_SIDE, _GAP = 46, 5


class Tile(NamedTuple):
    frame: int
    image: QImage


class HardestStrip(QWidget):
    """The frames are chosen from a finished pass, and stay the same while a slider is dragged."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Hardest frames")
        self.setToolTip(
            plain_tip(
                "The mask on the frames that the tracker was least sure of. They follow the sliders: "
                "each should show the ant as one white spot. Click one to go there."
            )
        )
        self.setFixedHeight(_SIDE + self.fontMetrics().height() + 2)
        self.hide()
        self.tiles: list[Tile] = []
        self._workspace = workspace
        self._places: list[tuple[int, float, float]] = []
        self._asked: tuple[object, ...] = ()
        self.worker = LatestWorker(self)
        self.worker.done.connect(self._take)
        self.worker.failed.connect(self._fail)
        workspace.results.changed.connect(self._choose)
        workspace.session.animal_selected.connect(self._choose)
        workspace.changed.connect(self.refresh)
        workspace.player.moved.connect(self.update)

    def box(self, place: int) -> QRectF:
        share = (self.width() + _GAP) / COUNT
        return QRectF(place * share, self.height() - _SIDE - 1, share - _GAP, _SIDE)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.palette().placeholderText().color())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignLeft, "The mask on the hardest frames")
            for place, (frame, image) in enumerate(self.tiles):
                box = self.box(place)
                scale = min(box.width() / image.width(), box.height() / image.height())
                inner = QRectF(0, 0, image.width() * scale, image.height() * scale)
                inner.moveCenter(box.center())
                painter.fillRect(box, Qt.GlobalColor.black)
                painter.drawImage(inner, image)
                if frame == self._workspace.player.index:
                    painter.setPen(QPen(self.palette().highlight(), 3))
                    painter.drawRect(box.adjusted(1, 1, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, tile in enumerate(self.tiles):
            if self.box(place).contains(event.position()):
                self._workspace.review.show(tile.frame, tile.frame)

    def _choose(self) -> None:
        result = self._workspace.results.current
        if not result.live and not result.outdated:
            self._places = hardest_frames(result.points, COUNT) if len(result.points) else []
        self.refresh()

    def refresh(self) -> None:
        session, player, places = self._workspace.session, self._workspace.player, self._places
        footage, recording, track = player.footage, session.recording, session.track
        targets = recording.targets() if recording else {}
        if not (footage and places and track and (own := targets.get(track.id))):
            self._drop()
            return
        if (asked := (footage, targets, track.id, places)) == self._asked:
            return
        if not ((page := self.parentWidget()) and page.isVisible()):  # each frame may take seconds to decode
            self._drop()
            return
        self._asked = asked

        def look(progress: Progress) -> list[Tile]:
            from tracking.colour.loupe import loupe

            tiles = []
            with closing(footage.playback()) as playback:
                for frame, x, y in places:
                    progress(0)
                    if view := playback.view(frame):
                        seen = loupe(footage, own.click, own.settings, view, x, y, list(targets.values()))
                        picture = np.where(seen.mask[..., None], 255, seen.raw // 3).astype(np.uint8)
                        tiles.append(Tile(frame, to_image(picture)))
            return tiles

        self.worker.submit(look, interrupt=False)

    def _drop(self) -> None:
        self.worker.cancel()
        self._asked = ()
        self._take([])

    def _take(self, tiles: list[Tile]) -> None:
        self.tiles = tiles
        self.setVisible(bool(tiles))
        self.update()

    def _fail(self, error: Exception) -> None:
        self._take([])
        if not isinstance(error, AntwalkError):  # the loupe above says those
            self._workspace.session.failed.emit(error)
