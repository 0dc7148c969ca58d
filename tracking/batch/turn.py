"""One recording's turn in a batch: what its worker is told, and what is saved of the answers."""

import logging
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from analysis.trajectory import Metadata
from tracking.batch.messages import Advanced, Failed, Follow, Proposed, SetUp
from tracking.study.model import Recording
from tracking.study.runs import Piece, Saver
from tracking.study.standing import failure_of, mark_failed
from tracking.study.store import Overtaken, Study

Kind = Literal["started", "advanced", "set up", "finished", "failed", "dropped"]

_SET_UP_SHARE = 0.15


class News(NamedTuple):
    recording: str
    """Its id."""
    kind: Kind
    share: float
    """Of this recording."""
    text: str = ""
    """The cause of a failure."""

    @property
    def is_last(self) -> bool:
        """Whether the batch is done with this recording."""
        return self.kind in ("finished", "failed", "dropped")


class Stale(Exception):
    """The recording is no longer the one that the worker was given."""


class Turn:
    def __init__(self, study: Study, recording: Recording) -> None:
        self._study = study
        self._floor = 0.0
        self._begin(recording, not recording.stop or recording.awaits_corners)

    def _begin(self, recording: Recording, set_up: bool) -> None:
        self.recording = recording
        self._saver = Saver(self._study, recording)
        run = self._saver.run
        self.job = SetUp(recording) if set_up else Follow(recording, run.checkpoint if run else None)
        self.finished = bool(run and run.finished and not set_up)
        self.share = self._share_at(run.next_frame) if run and not set_up else self._floor

    def news(self, kind: Kind, text: str = "") -> News:
        return News(self.recording.id, kind, self.share, text)

    def take(self, answer: object) -> News | None:
        """Raises `Stale`. After "set up" there is a new `job`, unless the recording is `finished`."""
        match answer:
            case Advanced(share):
                self.share = share * _SET_UP_SHARE
                return self.news("advanced")
            case Proposed(recording):
                return self._set_up(recording)
            case Piece():
                return self._extend(answer)
            case Failed(cause, traceback):
                if traceback:
                    logging.getLogger("antwalk").error("%s\n%s", cause, traceback)
                return self._fail(" ".join(cause.split()))
        return None

    def check(self) -> None:
        """Raises `Stale`."""
        now = self._study.recording(self.recording.id)
        if now is None or not is_wanted(now) or self._basis(now) != self._basis(self.recording):
            raise Stale

    def save(self) -> None:
        with suppress(Overtaken):
            self._saver.save()

    def _set_up(self, proposed: Recording) -> News:
        self.check()
        try:
            self._study.edit(self.recording, proposed)
        except Overtaken:
            raise Stale from None
        saved = self._study.recording(proposed.id)  # with the very numbers that a resumed run will read
        if not saved or not saved.stop:
            raise Stale
        self._floor = _SET_UP_SHARE
        self._begin(saved, set_up=False)
        return self.news("set up")

    def _extend(self, piece: Piece) -> News:
        try:
            self._saver.add(piece)
        except Overtaken:
            return self.news("dropped")
        self.share = self._share_at(piece.frames.stop)
        if piece.frames.stop < self.recording.stop:
            return self.news("advanced")
        self.check()
        return self.news("finished")

    def _fail(self, cause: str) -> News:
        self.save()
        self.check()
        if failure_of(self._study, self.recording):  # by another batch
            return self.news("dropped")
        mark_failed(self._study, self.recording, cause)
        return self.news("failed", cause)

    def _share_at(self, frame: int) -> float:
        frames = frames_of(self.recording)
        return 1 - (1 - self._floor) * max(self.recording.stop - frame, 0) / max(len(frames), 1)

    def _basis(self, recording: Recording) -> object:
        """All that the job's result depends on."""
        if isinstance(self.job, Follow):
            return recording.files, recording.options, recording.targets(), recording.stop
        arenas = [
            replace(arena, tracks=tuple(replace(t, metadata=Metadata(), excluded=None) for t in arena.tracks))
            for arena in recording.arenas
        ]
        return recording.files, recording.options, arenas


def is_wanted(recording: Recording) -> bool:
    return bool(recording.files) and recording.included


def frames_of(recording: Recording) -> range:
    """Those that are to be tracked. Before it is set up, that may be all."""
    starts = (target.start for target in recording.targets().values())
    return range(min(starts, default=0), recording.stop or recording.frames)
