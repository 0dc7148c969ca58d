"""The current recording's video: opening it, and the frame that is shown."""

import time
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from analysis.errors import AntwalkError, Progress
from gui.model.picture import Picture, fine_picture, quick_picture
from gui.model.session import Session
from gui.workers import LatestWorker

if TYPE_CHECKING:
    from tracking.footage import Footage
    from tracking.video.frame import Frame

_TICK_MS = 15
_REST_MS = 150


class Player(QObject):
    """`index` is the frame asked for, and `picture` the one on show, which may lag behind."""

    opened = Signal()
    """`footage` or `problem` changed."""
    moved = Signal()
    shown = Signal()
    playing_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.footage: Footage | None = None
        self.picture: Picture | None = None
        self.problem = ""
        self.index = 0
        self._session = session
        self._source: tuple[object, ...] = ()
        self._places: dict[str, tuple[int, int]] = {}
        self._frames = 1
        self._lent: tuple[tuple[object, ...], Footage] | None = None
        self._shrink = 1
        self._time_zero = 0.0
        self._opener, self._decoder = LatestWorker(self), LatestWorker(self)
        self._opener.done.connect(self._take_footage)
        self._decoder.done.connect(self._take_picture)
        self._opener.failed.connect(self._take_problem)
        self._decoder.failed.connect(self._take_problem)
        self._clock = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        self._skimmer = LatestWorker(self)
        self._skimmer.done.connect(self._take_stand_in)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(lambda: self._go(self.index))
        session.changed.connect(self._follow_session)

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    @property
    def busy(self) -> bool:
        return self._opener.busy or self._decoder.busy or self._rest.isActive()

    @property
    def up_to_date(self) -> bool:
        """Whether `footage` is open, and is the current recording's as that is now."""
        return bool(self.footage) and self._source == self._wanted()

    def seek(self, index: int) -> None:
        self.pause()
        self._go(index)

    def scrub(self, index: int) -> None:
        """For a drag: where the frame is slow to decode, show a key frame near it until the drag rests."""
        if not self.footage:
            return
        video, shrink = self.footage.video, self._shrink
        index = min(max(index, 0), len(video) - 1)
        if (near := video.stand_in(index)) == index:
            self.seek(index)
            return
        self.pause()
        self.index = index
        self._skimmer.submit(
            lambda _: [quick_picture(f, shrink) for f in video.sample([near])], interrupt=False
        )
        self._rest.start()
        self.moved.emit()

    def end_scrub(self) -> None:
        if self._rest.isActive():
            self._go(self.index)

    def seek_when_open(self, index: int) -> None:
        self.index = index
        self.seek(index)

    def step(self, frames: int) -> None:
        self.seek(self.index + frames)

    def skip(self, seconds: int) -> None:
        if self.footage:
            self.step(seconds * max(round(self.footage.video.rate), 1))

    def toggle(self) -> None:
        if self.playing or not self.footage:
            self.pause()
            return
        times = self.footage.video.times
        if self.index == len(times) - 1:
            self._go(0)
        self._time_zero = time.monotonic() - times[self.index]
        self._clock.start()
        self.playing_changed.emit()

    def pause(self) -> None:
        if self.playing:
            self._clock.stop()
            self.playing_changed.emit()

    def glimpse(self, frame: Frame) -> None:
        """Show a frame that the tracker has decoded already."""
        shrink = self._shrink
        self.index = frame.index
        self._decoder.submit(lambda _: quick_picture(frame, shrink), interrupt=False)
        self.moved.emit()

    def lend(self) -> None:
        """Keep the footage, with the pixels that it holds, until `take_back`, whatever is shown meanwhile."""
        assert self.footage
        self._lent = self._source, self.footage

    def take_back(self) -> None:
        lent, self._lent = self._lent, None
        if lent and lent[1] is not self.footage:
            lent[1].close()

    def set_shrink(self, shrink: int) -> None:
        """Say how many of the video's pixels, each way, fall on one of the screen's."""
        if shrink != self._shrink:
            self._shrink = shrink
            if picture := self.picture:
                if self._decoder.busy:
                    self._go(self.index)
                else:
                    self._decoder.submit(lambda _: fine_picture(picture.frame, shrink))

    def close(self) -> None:
        self._clock.stop()
        self._rest.stop()
        self._skimmer.close()
        self._opener.close()
        self._decoder.close()
        if self.footage:
            self.footage.close()

    def _go(self, index: int) -> None:
        if not self.footage:
            return
        self._rest.stop()
        self._skimmer.cancel()
        video, shrink = self.footage.video, self._shrink
        self.index = index = min(max(index, 0), len(video) - 1)
        self._decoder.submit(lambda _: fine_picture(video.frame(index), shrink), interrupt=False)
        self.moved.emit()

    def _tick(self) -> None:
        if not self.footage or self._decoder.busy:
            return
        times = self.footage.video.times
        due = int(np.searchsorted(times, time.monotonic() - self._time_zero, "right")) - 1
        if due > self.index:
            self._go(due)
        if due >= len(times) - 1:
            self.pause()

    def _wanted(self) -> tuple[object, ...]:
        recording = self._session.recording
        return (recording.id, recording.files, recording.options) if recording else ()

    def _follow_session(self) -> None:
        recording, track = self._session.recording, self._session.track
        source = self._wanted()
        if source == self._source:
            return
        if self._source:
            self._places[str(self._source[0])] = self.index, self._frames
        self.pause()
        self._rest.stop()
        for worker in (self._skimmer, self._decoder, self._opener):
            worker.cancel()
        if self.footage and not (self._lent and self._lent[1] is self.footage):
            self.footage.close()
        self._source, self.footage, self.picture, self.problem = source, None, None, ""
        if recording and track and recording.files:
            index, frames = self._places.get(recording.id, (track.first_frame, recording.frames))
            self.index, self._frames = index * recording.frames // frames, recording.frames

            def open_video(_: Progress) -> Footage:
                from tracking.study.recordings import open_footage

                return open_footage(recording)

            if self._lent and self._lent[0] == source:
                self._take_footage(self._lent[1])
            else:
                self._opener.submit(open_video)
        self.opened.emit()
        self.shown.emit()

    def _take_footage(self, footage: Footage) -> None:
        self.footage = footage
        self.opened.emit()
        self._go(self.index)

    def _take_picture(self, picture: Picture) -> None:
        self.picture, self.problem = picture, ""
        self.shown.emit()

    def _take_stand_in(self, pictures: list[Picture]) -> None:
        """There is none if the key frame is unreadable."""
        for picture in pictures:
            self._take_picture(picture)

    def _take_problem(self, error: Exception) -> None:
        self.picture, self.problem = None, str(error)
        self.opened.emit()
        self.shown.emit()
        if not isinstance(error, AntwalkError):
            self.pause()
            self._session.failed.emit(error)
