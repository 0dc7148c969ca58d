"""Leading through the recordings that need a look, the worst first."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from gui.model.player import Player
from gui.model.results import Results
from gui.model.review import Review
from gui.model.session import Session
from gui.model.standings import Standings
from tracking.study.model import Recording
from tracking.study.standing import concern


class ReviewQueue(QObject):
    """The order is fixed when it begins. Recordings that are tracked meanwhile come at its end."""

    changed = Signal()
    moved = Signal()
    """It went to a recording, which should now be on show."""
    finished = Signal()

    def __init__(
        self, session: Session, standings: Standings, player: Player, results: Results, review: Review
    ) -> None:
        super().__init__(session)
        self.keys: list[str] = []
        """Empty while the queue is not in use."""
        self.place = 0
        self._session, self._standings, self._review = session, standings, review
        self._player, self._results = player, results
        self._arriving = False
        session.leaving.connect(self.leave)
        session.selected.connect(self._follow_selection)
        for signal in (results.changed, player.opened):
            signal.connect(self._arrive)

    @property
    def on_show(self) -> bool:
        """Whether the current recording is the queue's."""
        recording = self._session.recording
        return bool(self.keys and recording and recording.id == self.keys[self.place])

    def worst_first(self) -> list[Recording]:
        ranked = [(rank, each) for each in self._session.recordings.values() if (rank := self._concern(each))]
        return [recording for _, recording in sorted(ranked, key=lambda pair: pair[0], reverse=True)]

    def step(self, direction: int) -> None:
        """To the next recording that still needs a look for 1, and back to the one before for -1."""
        recordings = self._session.recordings
        start = self.place + direction if self.on_show else self.place
        if direction > 0:
            listed = set(self.keys)
            self.keys += [recording.id for recording in self.worst_first() if recording.id not in listed]
        for place in range(start, len(self.keys) if direction > 0 else -1, direction) if self.keys else ():
            if (recording := recordings.get(self.keys[place])) and (
                direction < 0 or self._concern(recording)
            ):
                self._go(place)
                return
        if direction > 0:
            self._finish()

    def approve(self) -> None:
        """Leave this suspect as it is, and go to the next. After the last, go to the next recording."""
        if self._arriving or not self._session.recording:
            return
        self._review.approve()
        if self._review.suspects:
            self._review.go_to_suspect(1)
        else:
            self.approve_all()

    def approve_all(self) -> None:
        """Also take the batch's notes as read."""
        if self._arriving or not (recording := self._session.recording):
            return
        for track in recording.tracks:
            approved = tuple(dict.fromkeys((*track.approved, *self._results.of(track).suspects)))
            recording = recording.with_track(replace(track, approved=approved))
        self._session.edit("Approve the recording", replace(recording, notes=()))
        if self.on_show:
            self.step(1)
        else:
            self._session.said.emit("Nothing more is suspect in this recording.")

    def leave(self) -> None:
        self.keys, self.place, self._arriving = [], 0, False
        self.changed.emit()

    def _concern(self, recording: Recording) -> tuple[float, ...] | None:
        standing = self._standings.of(recording)
        return concern(recording, standing) if standing else None

    def _finish(self) -> None:
        current = self._session.recording
        settled = current and not current.open_notes and self._results.all and not self._review.suspects
        passed = [each for each in self.worst_first() if not (settled and current and each.id == current.id)]
        begun = bool(self.keys)
        self.leave()
        if begun:
            self.finished.emit()
        if passed:
            count = (
                "One recording still needs" if len(passed) == 1 else f"{len(passed)} recordings still need"
            )
            self._session.said.emit(f"That was the end of the queue. {count} a look.")
        else:
            self._session.said.emit("Everything is reviewed." if begun else "No recording needs a look.")

    def _go(self, place: int) -> None:
        self.place = place
        self._session.select(self.keys[place])
        self._arriving = True
        self.moved.emit()
        self.changed.emit()
        self._arrive()

    def _arrive(self) -> None:
        if self._arriving and not self._results.busy and (self._player.footage or self._player.problem):
            self._arriving = False
            if self._review.suspects:
                self._review.go_to_suspect(0)

    def _follow_selection(self) -> None:
        recording = self._session.recording
        self._arriving = False
        if recording and recording.id in self.keys:
            self.place = self.keys.index(recording.id)
        self.changed.emit()
