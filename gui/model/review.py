"""Going through a track's suspects, and correcting it."""

from dataclasses import replace
from typing import Literal

import numpy as np
from PySide6.QtCore import QObject, Signal

from analysis.errors import AntwalkError
from gui.model.animals import admits, label_of
from gui.model.player import Player
from gui.model.results import Results
from gui.model.session import Session
from tracking.calibration import Point
from tracking.colour.settings import Click
from tracking.points import Points
from tracking.review.corrections import Correction, interpolation
from tracking.review.suspects import DESCRIPTIONS, Suspect
from tracking.study.model import Track

CORRECTION_WORDS = {
    "move": "point moved",
    "retrack": "re-tracked from here",
    "interpolate": "interpolated",
    "cut": "cut",
}


def frames_text(first: int, last: int) -> str:
    return f"Frame {first}" if first == last else f"Frames {first}–{last}"


def with_point(track: Track, kind: Literal["move", "retrack"], frame: int, point: Point) -> Track:
    """It replaces an earlier point, and goes before the interpolations that may end on it."""
    earlier = [c for c in track.corrections if c.first == frame and c.kind in ("move", "retrack")]
    kind = "retrack" if any(c.kind == "retrack" for c in earlier) else kind
    kept = [c for c in track.corrections if c not in earlier]
    place = max((i + 1 for i, c in enumerate(kept) if c.first <= frame <= c.last), default=0)
    kept.insert(place, Correction(kind, frame, frame, round(point[0], 2), round(point[1], 2)))
    return replace(track, corrections=tuple(kept))


def _going_on_as(track: Track, points: Points, other: Track, frame: int) -> Track:
    """With what was marked on the other after this frame, since that is about the animal and not its name."""
    if track.click and track.click.frame > frame:  # it would put the tracker back on the former animal
        first = points[np.isfinite(points["x"])][0]
        track = replace(track, click=Click(int(first["frame"]), float(first["x"]), float(first["y"])))
    return replace(
        track,
        end=other.end,
        corrections=(
            *(each for each in track.corrections if each.first <= frame),
            *(each for each in other.corrections if each.first > frame),
        ),
        approved=(
            *(each for each in track.approved if each.first <= frame),
            *(each for each in other.approved if each.first > frame),
        ),
    )


class Review(QObject):
    changed = Signal()
    """`selection` changed."""
    wanted_in_view = Signal(object)
    """A point of the picture."""

    def __init__(self, session: Session, player: Player, results: Results) -> None:
        super().__init__(session)
        self.selection: tuple[int, int] | None = None
        """First and last frame."""
        self.begun: set[str] = set()
        """The recordings in which the user has gone to a suspect."""
        self._session, self._player, self._results = session, player, results
        self._passing = False
        session.selected.connect(self.deselect)
        session.animal_selected.connect(self.deselect)
        session.edited.connect(self.deselect)
        player.moved.connect(self._notice_seek)

    @property
    def correction(self) -> Correction | None:
        """The one that is selected, or else the uppermost at this frame."""
        track, index = self._session.track, self._player.index
        here = [c for c in reversed(track.corrections) if c.first <= index <= c.last] if track else []
        return min(here, key=lambda c: (c.first, c.last) != self.selection, default=None)

    @property
    def suspects(self) -> int:
        """How many all the animals have."""
        return len(self._open())

    def select(self, one: int, other: int, passing: bool = False) -> None:
        """A `passing` selection lasts only while the frame on show is in it."""
        self.selection, self._passing = (min(one, other), max(one, other)), passing
        self.changed.emit()

    def deselect(self) -> None:
        self.selection = None
        self.changed.emit()

    def select_from_here(self) -> None:
        index = self._player.index
        self.select(index, max(index, self.selection[1]) if self.selection else index)

    def select_to_here(self) -> None:
        index = self._player.index
        self.select(min(index, self.selection[0]) if self.selection else index, index)

    def show(self, first: int, last: int) -> None:
        """Go to these frames, with the animal in view."""
        self._player.seek(first)
        self.select(first, last, passing=True)
        result = self._results.current
        if point := result.last_seen(first) or result.position(last + 1):
            self.wanted_in_view.emit(point)

    def go_to_suspect(self, direction: int) -> None:
        """The next one for 1, the one before for -1 and the first for 0, through every animal in turn."""
        recording, current = self._session.recording, self._session.track
        if not recording or not current:
            return
        tracks, found = recording.tracks, self._open()
        if not found:
            self._session.said.emit("Nothing is suspect.")
            return
        here = (tracks.index(current), self._player.index - (0 if self.selection else direction / 2))
        if direction >= 0:
            place = next((i for i, (n, s) in enumerate(found) if (n, s.first) > here or not direction), 0)
        else:
            place = max((i for i, (n, s) in enumerate(found) if (n, s.first) < here), default=len(found) - 1)
        self.begun.add(recording.id)
        number, (first, last, kind) = found[place]
        self._session.select_animal(tracks[number].id)
        self.show(first, last)
        whose = f" of animal {label_of(recording, tracks[number])}" if len(tracks) > 1 else ""
        self._session.said.emit(
            f"Suspect {place + 1} of {len(found)}. {frames_text(first, last)}{whose}: {DESCRIPTIONS[kind]}."
        )

    def approve(self) -> None:
        """Leave the suspect that is selected, or else at this frame, as it is."""
        if not (track := self._session.track):
            return
        here = [s for s in self._results.current.suspects if s.first <= self._player.index <= s.last]
        here = [suspect for suspect in here if suspect not in track.approved]
        if suspect := min(here, key=lambda s: (s.first, s.last) != self.selection, default=None):
            self._session.edit_track("Approve a suspect", approved=(*track.approved, suspect))

    def put_point(self, kind: Literal["move", "retrack"], point: Point) -> None:
        session, picture = self._session, self._player.picture
        if not (picture and (recording := session.recording) and (track := session.track)):
            return
        if self._results.current.row(picture.frame.index) is None:
            session.said.emit("This frame is not part of the track. Move its start or end, or track further.")
        elif kind == "retrack" and not admits(recording, recording.arena_of(track), point):
            session.said.emit("The regions keep the tracker away from there.")
        else:
            text = "Move a point" if kind == "move" else "Re-track from here"
            session.edit(text, recording.with_track(with_point(track, kind, picture.frame.index, point)))

    def interpolate(self) -> None:
        """The selection, or else the gap at this frame."""
        if not (frames := self.selection or self._gap()):
            self._session.said.emit("There is no gap at this frame. Go to one, or select frames.")
            return
        try:
            self._add("Interpolate", interpolation(self._results.current.points, *frames))
        except AntwalkError as error:
            self._session.said.emit(str(error))

    def cut(self) -> None:
        if self.selection:
            self._add("Cut frames", Correction("cut", *self.selection))
        else:
            self._session.said.emit("First select frames: hold Shift and drag along the timeline.")

    def remove_correction(self) -> None:
        if (track := self._session.track) and (unwanted := self.correction):
            kept = tuple(each for each in track.corrections if each is not unwanted)
            self._session.edit_track("Remove a correction", corrections=kept)

    def swap(self, other: Track) -> None:
        """From the frame on show, the current animal goes on as `other` did, and the other way round."""
        session, frame = self._session, self._player.index
        if not (recording := session.recording) or not (track := session.track):
            return
        mine, theirs = (self._results.of(each).position(frame) for each in (track, other))
        if frame >= self._results.current.stale_from:
            session.said.emit("This frame is not yet tracked with the present settings.")
        elif not mine or not theirs:
            session.said.emit("Both animals need a position in this frame. Go to one where they are apart.")
        elif any(
            c.first < c.last and c.first <= frame <= c.last for c in (*track.corrections, *other.corrections)
        ):
            session.said.emit("This frame is interpolated. Go to one where both animals are seen.")
        elif recording.arena_of(track).id != recording.arena_of(other).id:
            session.said.emit("Animals in different arenas cannot be swapped.")
        else:
            pairs = (track, other), (other, track)
            goes_on = [_going_on_as(a, self._results.of(a).points, b, frame) for a, b in pairs]
            for each, point in zip(goes_on, (theirs, mine), strict=True):
                recording = recording.with_track(with_point(each, "retrack", frame, point))
            session.edit("Swap two animals", recording)

    def _open(self) -> list[tuple[int, Suspect]]:
        """Each with its animal's place. An approval counts at once, before the results have caught up."""
        recording, current = self._session.recording, self._session.track
        found = []
        for place, track in enumerate(recording.tracks if recording else ()):
            if not track.excluded or track == current:
                approved = set(track.approved)
                found += [(place, s) for s in self._results.of(track).suspects if s not in approved]
        return found

    def _gap(self) -> tuple[int, int] | None:
        result, index = self._results.current, self._player.index
        if result.row(index) is None or result.position(index):
            return None
        frames = result.points["frame"]
        known = np.r_[frames[0] - 1, frames[np.isfinite(result.points["x"])], frames[-1] + 1]
        after = np.searchsorted(known, index)
        return int(known[after - 1]) + 1, int(known[after]) - 1

    def _add(self, text: str, correction: Correction) -> None:
        if track := self._session.track:
            self._session.edit_track(text, corrections=(*track.corrections, correction))

    def _notice_seek(self) -> None:
        if (
            self._passing
            and self.selection
            and not self.selection[0] <= self._player.index <= self.selection[1]
        ):
            self.deselect()
