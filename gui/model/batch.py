"""Tracking many recordings beside the window."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from analysis.errors import Progress
from gui.model.session import Session
from gui.model.standings import Standings
from gui.model.tracker import Tracker
from gui.workers import LatestWorker
from tracking.study.model import Recording
from tracking.study.standing import Stage
from tracking.study.store import Study

if TYPE_CHECKING:
    from tracking.batch.engine import Batch, News

_TELL_MS = 250
_PATH_EVERY_S = 2.0
_SETTLED_S = 5.0


def _pending(study: Study, wanted: dict[str, bool], _: Progress) -> list[str]:
    from tracking.batch.engine import pending

    recordings = [recording for recording in study.recordings() if recording.id in wanted]
    due = {
        recording.id
        for retry in (False, True)
        for recording in pending(study, [each for each in recordings if wanted[each.id] == retry], retry)
    }
    return [key for key in wanted if key in due]


def _drain(engine: Batch, tell: Callable[[Batch, News], None], _: Progress) -> None:
    with closing(engine.run()) as events:
        for news in events:
            tell(engine, news)


class BatchRun(QObject):
    """A recording that was tracked joins it unasked when an edit outdates it, unless it is on show."""

    changed = Signal()
    ended = Signal(bool)
    """Whether it came to its end, and was not stopped."""
    _told = Signal(object, object)

    def __init__(self, session: Session, tracker: Tracker, standings: Standings) -> None:
        super().__init__(session)
        self.tracked = self.failed = 0
        """Since it was last started."""
        self.stopping = False
        self._session, self._tracker, self._standings = session, tracker, standings
        self._engine: Batch | None = None
        self._wanted: dict[str, bool] = {}
        """Recordings of which it is not yet known whether they need tracking, and whether to retry them."""
        self._asked = False
        self._waiting: dict[str, None] = {}
        self._shares: dict[str, float] = {}
        self._begun = self._path_shown = 0.0
        self._sorter, self._worker = LatestWorker(self), LatestWorker(self)
        self._sorter.done.connect(self._queue)
        self._sorter.failed.connect(session.failed)
        self._worker.done.connect(self._end)
        self._worker.failed.connect(self._fail)
        self._told.connect(self._take_news, Qt.ConnectionType.QueuedConnection)
        self._soon = QTimer(self, singleShot=True, interval=_TELL_MS)
        self._soon.timeout.connect(self.changed)
        session.revised.connect(self._notice_edits)
        session.leaving.connect(self._abandon)
        tracker.changed.connect(self._give_way)

    @property
    def running(self) -> bool:
        return self._engine is not None or (self._asked and self._sorter.busy)

    @property
    def busy(self) -> bool:
        return self.running or self._sorter.busy

    @property
    def share(self) -> float:
        return self._engine.share if self._engine else 0.0

    @property
    def left(self) -> int:
        return len(self._waiting) + len(self._shares)

    @property
    def seconds_left(self) -> float | None:
        spent = time.monotonic() - self._begun
        return spent * (1 - self.share) / self.share if self.share > 0 and spent > _SETTLED_S else None

    def share_of(self, recording: Recording) -> float | None:
        return self._shares.get(recording.id)

    def is_waiting(self, recording: Recording) -> bool:
        return recording.id in self._waiting

    def has(self, recording: Recording) -> bool:
        return recording.id in self._waiting or recording.id in self._shares

    def start(self, recordings: Sequence[Recording] | None = None) -> None:
        """Track all that is pending, or these, even if they failed before."""
        self._session.confirming.emit()
        self._asked = True
        if recordings is None:
            self._consider(dict.fromkeys(self._session.recordings, False))
        else:
            self._consider({recording.id: True for recording in recordings})
        self.changed.emit()

    def stop(self) -> None:
        """Each recording keeps its place."""
        self._sorter.cancel()
        self._wanted, self._waiting, self._asked = {}, {}, False
        if self._engine:
            self.stopping = True
            self._engine.stop()
        self.changed.emit()

    def close(self) -> None:
        self._abandon()
        self._soon.stop()
        self._sorter.close()
        self._worker.close()

    def _abandon(self) -> None:
        self.stop()
        self._worker.cancel()
        for worker in (self._sorter, self._worker):
            worker.wait()
        self._clear()

    def _clear(self) -> None:
        self._engine, self._shares, self.stopping = None, {}, False
        self._tracker.taken.clear()
        self.changed.emit()

    def _consider(self, wanted: dict[str, bool]) -> None:
        self._wanted |= {key: retry or self._wanted.get(key, False) for key, retry in wanted.items()}
        self._sorter.submit(partial(_pending, self._session.study, dict(self._wanted)))

    def _queue(self, keys: list[str]) -> None:
        in_hand = self._tracker.recording.id if self._tracker.running and self._tracker.recording else ""
        keys = [key for key in keys if key != in_hand and (self.stopping or key not in self._shares)]
        asked, self._wanted, self._asked = self._asked, {}, False
        self._waiting |= dict.fromkeys(keys)
        if self._engine and not self.stopping:
            self._engine.add(keys)
        elif keys and not self._engine:
            self.tracked = self.failed = 0
            self._begin()
        elif asked and not self._engine:
            self._session.said.emit("No recording is waiting to be tracked.")
        if asked or keys:
            self.changed.emit()

    def _begin(self) -> None:
        from tracking.batch.engine import Batch

        self._engine, self._begun = Batch(self._session.study), time.monotonic()
        self._engine.add(self._waiting)
        self._worker.submit(partial(_drain, self._engine, self._told.emit))

    def _take_news(self, engine: Batch, news: News) -> None:
        session, key = self._session, news.recording
        if engine is not self._engine:
            return
        if (paused := self._tracker.recording) and paused.id == key and not self._tracker.running:
            self._tracker.stop()
        if not self.stopping:  # or else it is waiting for the next batch
            self._waiting.pop(key, None)
        if news.is_last:
            self._shares.pop(key, None)
            self._tracker.taken.discard(key)
            self.tracked += news.kind == "finished"
            self.failed += news.kind == "failed"
        else:
            self._shares[key] = news.share
            self._tracker.taken.add(key)
        if news.kind == "set up" and (recording := session.study.recording(key)):
            session.take_saved([recording])
        on_show = session.recording and session.recording.id == key and not session.previewing
        if news.is_last or (on_show and time.monotonic() > self._path_shown + _PATH_EVERY_S):
            self._path_shown = time.monotonic()
            session.reread_run(key)
        if not self._soon.isActive():
            self._soon.start()

    def _end(self) -> None:
        """What was added just as it ended starts it again."""
        whole, unfinished = not self.stopping, list(self._shares)
        self._clear()
        for key in unfinished:
            self._session.reread_run(key)
        if self._waiting:
            again, self._waiting, self._asked = self._waiting, {}, True
            self._consider(dict.fromkeys(again, False))
        self.ended.emit(whole)

    def _fail(self, error: Exception) -> None:
        self.stop()
        self._end()
        self._session.failed.emit(error)

    def _give_way(self) -> None:
        recording = self._tracker.recording
        if self._engine and self._tracker.running and recording and recording.id in self._waiting:
            del self._waiting[recording.id]
            self._engine.drop(recording.id)

    def _notice_edits(self, pairs: list[tuple[Recording, Recording]]) -> None:
        shown = self._session.recording
        tracked = [
            after.id
            for _, after in pairs
            if (standing := self._standings.of(after))
            and standing.stage is Stage.TRACKED
            and (after.awaits_corners or not (shown and shown.id == after.id))
        ]
        if tracked:
            self._consider(dict.fromkeys(tracked, False))
