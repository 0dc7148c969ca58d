"""Tracking a recording again while a slider or a region is being dragged. Nothing is saved."""

import time
from contextlib import closing

from PySide6.QtCore import QObject, Qt, Signal

from analysis.errors import Progress
from gui.model.news import News, Tally
from gui.model.player import Player
from gui.model.session import Session
from gui.workers import LatestWorker
from tracking.study.model import Recording

_LEAST_TURN_S = 0.25  # a pass runs this long before a newer one replaces it, so that a steady drag shows


def _tuning(recording: Recording) -> list[object]:
    return [(target.settings, target.regions) for target in recording.targets().values()]


class Tuner(QObject):
    changed = Signal()
    _told = Signal(object, object)

    def __init__(self, session: Session, player: Player) -> None:
        super().__init__(session)
        self.recording: Recording | None = None
        """As the drag has it now."""
        self.news: News | None = None
        self._session, self._player = session, player
        self._worker = LatestWorker(self)
        self._worker.failed.connect(session.tell_of)
        self._told.connect(self._take_news, Qt.ConnectionType.QueuedConnection)
        session.changed.connect(self._follow_session)
        session.saved.connect(self._follow_session)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def close(self) -> None:
        self._worker.close()

    def _follow_session(self) -> None:
        session, footage = self._session, self._player.footage
        recording = session.recording
        if not (session.previewing and recording and footage and session.run_for(recording)):
            if self.recording:
                self.recording = self.news = None
                self._worker.cancel()
                self.changed.emit()
            return
        if _tuning(recording) == _tuning(self.recording or session.recordings[recording.id]):
            return

        def track(progress: Progress) -> None:
            from tracking.follow.tracker import Tracker
            from tracking.study.runs import batches

            tally, began = Tally(recording, {}), time.monotonic()
            with closing(batches(Tracker(footage, recording.targets()), recording.stop)) as source:
                for batch in source:
                    progress(batch.share)
                    self._told.emit(recording.id, tally.add(batch))
                    if self.recording is not recording and time.monotonic() - began > _LEAST_TURN_S:
                        return

        self.recording = recording
        self._worker.submit(track, interrupt=False)
        self.changed.emit()

    def _take_news(self, key: str, news: News) -> None:
        if self.recording and self.recording.id == key:
            self.news = news
            self.changed.emit()
