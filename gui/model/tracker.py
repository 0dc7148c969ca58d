"""Running the tracker on one recording, beside the window."""

import time
from collections.abc import Callable
from contextlib import closing
from threading import Event
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from gui.model.news import News, Tally
from gui.model.player import Player
from gui.model.session import Session
from gui.model.tuner import Tuner
from gui.workers import LatestWorker
from tracking.study.model import Recording
from tracking.study.store import Study

if TYPE_CHECKING:
    from tracking.footage import Footage

NEWS_EVERY_S = 0.4


def _drain(
    study: Study, recording: Recording, footage: Footage, halt: Event, tell: Callable[[News], None]
) -> None:
    from tracking.study.runs import track_recording

    run = study.run_for(recording)
    tally = Tally(recording, study.points(run) if run and not run.outdated else {})
    told = 0.0
    with closing(track_recording(study, recording, footage)) as batches:
        for batch in batches:
            news, now = tally.add(batch), time.monotonic()
            if now - told >= NEWS_EVERY_S or halt.is_set():
                told = now
                tell(news)
            if halt.is_set():
                return


class Tracker(QObject):
    """Tracking goes on while other recordings are looked at. The study keeps its place when it halts.

    Once a recording has been tracked, an edit that outdates its track has it tracked again.
    """

    changed = Signal()
    """It started, came further or halted."""
    _told = Signal(object)

    def __init__(self, session: Session, player: Player, tuner: Tuner) -> None:
        super().__init__(session)
        self.recording: Recording | None = None
        """The one that is being tracked, or is paused."""
        self.news: News | None = None
        self.running = False
        self.following = False
        """The video shows the tracker's frames, until the user goes to another."""
        self.taken: set[str] = set()
        """The recordings that a batch is tracking."""
        self._session, self._player, self._tuner = session, player, tuner
        self._halt = Event()
        self._stopping = False
        self._glimpsed = -1
        self._due: dict[str, bool] = {}
        """Recordings to track as soon as can be, and whether the video is to follow."""
        self._worker = LatestWorker(self)
        self._worker.done.connect(self._end)
        self._worker.failed.connect(self._fail)
        self._told.connect(self._take_news, Qt.ConnectionType.QueuedConnection)
        for signal in (player.opened, session.saved, session.changed):
            signal.connect(self._start_if_due)
        tuner.changed.connect(self._give_way)
        player.moved.connect(self._notice_seek)
        session.edited.connect(self._notice_edit)
        session.revised.connect(self._notice_others)
        session.listed.connect(self._notice_removal)
        session.leaving.connect(self._abandon)

    @property
    def can_start(self) -> bool:
        recording = self._session.recording
        if self.running or not recording or not self._player.up_to_date or not recording.stop:
            return False
        if recording.id in self.taken:
            return False
        run = self._session.run_for(recording)
        return not run or run.outdated or not run.finished

    def is_on(self, recording: Recording | None) -> bool:
        return bool(self.running and recording and self.recording and recording.id == self.recording.id)

    def start(self) -> None:
        """Track the current recording, from where it was left if its settings are the same."""
        self._session.confirming.emit()
        if recording := self._session.recording:
            self.following = self.following or self.is_on(recording)
            self._due[recording.id] = True
            self._start_if_due()

    def pause(self) -> None:
        if self.recording:
            self._due.pop(self.recording.id, None)
        self._halt.set()

    def stop(self) -> None:
        self.pause()
        self._break_off()

    def close(self) -> None:
        self._abandon()
        self._worker.close()

    def _break_off(self) -> None:
        self._stopping = True
        self._halt.set()
        if not self.running:
            self.recording = self.news = None
            self.changed.emit()

    def _start_if_due(self) -> None:
        session, footage = self._session, self._player.footage
        study, recording = session.study, session.recording
        if not recording or recording.id not in self._due or session.previewing:
            return
        if self.running or not footage or not self._player.up_to_date:
            return
        following = self._due.pop(recording.id)
        if not self.can_start:
            return
        if following:
            self._player.pause()
        self._player.lend()
        self.recording, self.news, self.running, self.following = recording, None, True, following
        self._stopping = False
        self._halt = halt = Event()
        self._worker.submit(lambda _: _drain(study, recording, footage, halt, self._told.emit))
        self.changed.emit()

    def _abandon(self) -> None:
        self._due.clear()
        self._halt.set()
        self._worker.cancel()
        self._worker.wait()
        self._player.take_back()
        self.running = self.following = False
        self.stop()

    def _take_news(self, news: News) -> None:
        if not self.running:
            return
        self.news = news
        if news.frame and self.following and self.is_on(self._session.recording) and self._player.footage:
            self._glimpsed = news.frame.index
            self._player.glimpse(news.frame)
        self.changed.emit()

    def _notice_seek(self) -> None:
        if self.is_on(self._session.recording) and self._player.picture:
            self.following &= self._player.index == self._glimpsed

    def _give_way(self) -> None:
        """While a drag is previewed, the run with the settings from before it waits."""
        if (tuned := self._tuner.recording) and self.is_on(tuned) and not self._halt.is_set():
            self._due[tuned.id] = False
            self._break_off()

    def _notice_edit(self, before: Recording, after: Recording) -> None:
        """Other settings need a new run, and another end needs the run to be taken up afresh."""
        outdated = before.tracking_key() != after.tracking_key()
        if not outdated and before.stop == after.stop:
            return
        run, going = self._session.run_for(after), self.is_on(after) and not self._halt.is_set()
        if going or (run and (outdated or (not run.outdated and run.next_frame >= before.stop))):
            self._due[after.id] = going and self.following and not outdated
        if self.recording and self.recording.id == after.id:
            self.following = False
            self._break_off()

    def _notice_others(self, pairs: list[tuple[Recording, Recording]]) -> None:
        shown = self._session.recording
        for before, after in pairs:
            if self.recording and self.recording.id == after.id and not (shown and shown.id == after.id):
                self._notice_edit(before, after)

    def _notice_removal(self) -> None:
        if self.recording and self.recording.id not in self._session.recordings:
            self.stop()

    def _fail(self, error: Exception) -> None:
        self.stop()
        self._end()
        self._session.failed.emit(error)

    def _end(self) -> None:
        assert self.recording
        session, key = self._session, self.recording.id
        watched = self.following and self.is_on(session.recording)
        run = session.study.run_for(self.recording)
        finished = bool(run and run.finished and not run.outdated)
        last = min(run.next_frame, self.recording.stop) - 1 if run and not run.outdated else None
        self.running = self.following = False
        if finished or self._stopping:
            self.recording = self.news = None
        self._player.take_back()
        session.reread_run(key)
        if watched and last is not None:
            self._player.seek(last)
        self.changed.emit()
