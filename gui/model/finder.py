"""Looking for the animals and the canvas with no click, and holding what is found until it is accepted."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from analysis.errors import AntwalkError, Progress
from gui.model.player import Player
from gui.model.session import Session
from gui.workers import LatestWorker
from tracking.calibration import Point
from tracking.colour.settings import Click
from tracking.study.model import Recording, Track

if TYPE_CHECKING:
    from tracking.propose.proposal import Proposal

UNASKED = True
"""Whether a recording with no click is searched as soon as it is shown."""


def _question(recording: Recording | None) -> tuple[object, ...]:
    """What a search depends on."""
    if not recording:
        return ()
    arenas = ((arena.id, arena.regions) for arena in recording.arenas)
    return recording.id, recording.files, recording.options, *arenas


def _clicks(recording: Recording) -> list[tuple[str, Click | None]]:
    return [(track.id, track.click) for track in recording.tracks]


class Finder(QObject):
    """Nothing here reaches the study before `accept_animals`. The user's own click ends a search."""

    changed = Signal()

    def __init__(self, session: Session, player: Player, in_batch: Callable[[Recording], bool]) -> None:
        super().__init__(session)
        self._in_batch = in_batch
        self.animals: Recording | None = None
        """The recording as it would be with the proposed animals."""
        self.corners: tuple[Point, ...] | None = None
        self.notes: tuple[str, ...] = ()
        self.found_none = False
        self.share = 0.0
        self._session, self._player = session, player
        self._searched: Recording | None = None
        self._index = 0
        self._worker, self._placer = LatestWorker(self), LatestWorker(self)
        self._worker.done.connect(self._take)
        self._worker.progressed.connect(self._take_share)
        self._worker.failed.connect(self._fail)
        self._placer.done.connect(self._take_animals)
        session.leaving.connect(self.dismiss)
        for signal in (session.changed, player.shown):
            signal.connect(self._follow_session)

    @property
    def searching(self) -> bool:
        return self._worker.busy

    @property
    def placing(self) -> bool:
        return self._placer.busy

    @property
    def tracks(self) -> list[Track]:
        """The proposed ones."""
        if not self.animals or not self._searched:
            return []
        return [t for t in self.animals.tracks if t.click and not any(t is o for o in self._searched.tracks)]

    @property
    def track(self) -> Track | None:
        """The one whose start and end are on show."""
        tracks, current = self.tracks, self._session.track
        return next((t for t in tracks if current and t.id == current.id), tracks[0] if tracks else None)

    def find(self, count: int | None = 1) -> None:
        """So many animals in each arena, or all for None."""
        footage, recording = self._player.footage, self._session.recording
        if not footage or not recording:
            return

        def search(progress: Progress) -> Proposal | None:
            from tracking.propose.proposal import NoAnimal, propose

            try:
                return propose(footage, recording, count, progress)
            except NoAnimal:
                return None

        self._clear()
        self._searched, self._index = recording, self._player.index
        self._worker.submit(search)
        self.changed.emit()

    def dismiss(self) -> None:
        self._clear()
        self.changed.emit()

    def give_way(self) -> None:
        """To a batch that has taken the recording on, and sets it up itself."""
        if self._searched and not self._searched.stop and self._in_batch(self._searched):
            self._searched = None
            self.dismiss()

    def accept_animals(self) -> None:
        """Details that were entered since the search began are kept."""
        self._session.confirming.emit()
        proposed, recording, new = self.animals, self._session.recording, self.tracks
        if not proposed or not recording or self.placing:
            return
        known: dict[str, Any] = {
            t.id: {"metadata": t.metadata, "excluded": t.excluded} for t in recording.tracks
        }
        for arena, found in zip(recording.arenas, proposed.arenas, strict=True):
            tracks = tuple(replace(t, **known.get(t.id, {})) for t in found.tracks)
            if any(track in new for track in found.tracks):
                recording = recording.with_arena(replace(arena, tracks=tracks))
        self.animals, self._searched = None, recording
        self._session.edit("Accept the ant" if len(new) == 1 else "Accept the animals", recording)
        self.changed.emit()

    def accept_copied_corners(self) -> bool:
        """Give the corners the size, lens and uphill side of a copied set-up, if there is one that fits."""
        from tracking.batch.canvas import with_corners

        session = self._session
        if not (self.corners and session.recording and session.arena and session.arena.template):
            return False
        arena, doubt = with_corners(session.arena, self.corners, session.recording.picture)
        if arena.calibration:
            session.edit_arena("Calibrate", calibration=arena.calibration, template=None)
        if doubt:
            session.said.emit(doubt)
        return bool(arena.calibration)

    def edit(self, track: Track, **changes: Any) -> None:
        if self.animals:
            self._take_animals(self.animals.with_track(replace(track, **changes)))

    def place(self, track: Track, point: Point) -> None:
        """Propose the animal that is at `point` instead. If none is there, `track` stays as it was."""
        footage, picture, animals = self._player.footage, self._player.picture, self.animals
        if not footage or not picture or not animals:
            return
        click, said = Click(picture.frame.index, round(point[0], 1), round(point[1], 1)), self._session.said

        def derive(_: Progress) -> Recording:
            from tracking.colour.setup import settings_from_click

            try:
                settings = settings_from_click(footage, click)
            except AntwalkError:
                said.emit("No animal stands out from the background there.")
                return animals.with_track(track)
            return animals.with_track(replace(track, click=click, settings=settings, release=None))

        self._placer.submit(derive)

    def move_corner(self, index: int, point: Point) -> None:
        if self.corners:
            self.corners = tuple(point if i == index else old for i, old in enumerate(self.corners))
            self.changed.emit()

    def close(self) -> None:
        self._worker.close()
        self._placer.close()

    def _clear(self) -> None:
        self._worker.cancel()
        self._placer.cancel()
        self.animals, self.corners, self.notes, self.found_none, self.share = None, None, (), False, 0.0

    def _follow_session(self) -> None:
        recording, searched = self._session.recording, self._searched
        if self._session.previewing:
            return
        if searched and _question(recording) != _question(searched):
            self._searched = None
            self.dismiss()
        elif searched and recording and _clicks(recording) != _clicks(searched):
            corners, self._searched = self.corners, recording
            self._clear()
            self.corners = corners
            self.changed.emit()
        if self.corners and self._session.calibration:
            self.corners = None
            self.changed.emit()
        unclicked = recording and not recording.stop and not self._in_batch(recording)
        if UNASKED and not self._searched and self._player.picture and unclicked:
            self.find()

    def _take(self, proposal: Proposal | None) -> None:
        recording, player = self._session.recording, self._player
        self.found_none = proposal is None
        if proposal and recording and self._searched:
            self.animals, self.notes = proposal.recording, proposal.notes
            self.corners = None if self._session.calibration else proposal.corners
            self._keep_span(self._searched, recording)
            if (track := self.track) and track.click and player.index == self._index and not player.playing:
                player.seek(track.click.frame)
        self.changed.emit()

    def _keep_span(self, before: Recording, now: Recording) -> None:
        """A start or end that the user gave an unclicked animal, or moved during the search, stands."""
        own = {
            new.id: {
                name: getattr(new, name)
                for name in ("start", "end")
                if getattr(new, name) != (getattr(old, name) if old.click else None)
            }
            for old, new in zip(before.tracks, now.tracks, strict=False)
        }
        for track in self.tracks:
            kept = replace(track, **own.get(track.id, {}))
            if kept.end is not None and kept.end < kept.first_frame:
                kept = replace(kept, **({"start": 0} if "end" in own.get(track.id, {}) else {"end": None}))
            self.edit(kept)

    def _take_animals(self, animals: Recording) -> None:
        self.animals = animals
        self.changed.emit()

    def _take_share(self, share: float) -> None:
        if int(20 * share) != int(20 * self.share):
            self.share = share
            self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._session.tell_of(error)
        self.changed.emit()
