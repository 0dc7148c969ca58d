"""Tracking a recording, saving as it goes."""

import time
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tracking.points import POINT, Points
from tracking.study.model import Recording
from tracking.study.store import Study

if TYPE_CHECKING:  # the process that leads a batch saves points, and needs no decoder
    from tracking.follow.tracker import Row, Tracker
    from tracking.footage import Footage
    from tracking.video.frame import Frame

_BATCH_S, _SAVE_S = 0.1, 2.0


class Batch(NamedTuple):
    points: dict[str, Points]
    """The new points, by track id."""
    share: float
    frame: Frame | None
    """The latest frame, if it was decoded."""


class Piece(NamedTuple):
    """Some frames' points by track id, with all that is needed to go on after them."""

    frames: range
    points: dict[str, Points]
    checkpoint: str
    problems: tuple[str, ...]


class Saver:
    """Adds pieces to the run with the recording's settings: the first at once, then every two seconds."""

    def __init__(self, study: Study, recording: Recording) -> None:
        self._study, self._recording = study, recording
        run = study.run_for(recording)
        self.run = None if run is None or run.outdated else run
        """As it was before the first piece."""
        self._unsaved: list[Piece] = []
        self._due = 0.0

    def add(self, piece: Piece) -> None:
        self._unsaved.append(piece)
        if time.monotonic() > self._due or piece.frames.stop == self._recording.stop:
            self.save()

    def save(self) -> None:
        pieces, self._unsaved = self._unsaved, []
        if pieces:
            last = pieces[-1]
            frames = range(pieces[0].frames.start, last.frames.stop)
            points = {name: np.concatenate([piece.points[name] for piece in pieces]) for name in last.points}
            problems = tuple(dict.fromkeys([*(self.run.problems if self.run else ()), *last.problems]))
            self._study.extend_run(self._recording, frames, points, last.checkpoint, problems)
            self._due = time.monotonic() + _SAVE_S


def batches(tracker: Tracker, stop: int, period_s: float | None = None) -> Generator[Batch]:
    """The tracker's points, by default ten times a second. Between batches its checkpoint matches them."""
    period_s = _BATCH_S if period_s is None else period_s
    rows: list[list[Row]] = []
    due = time.monotonic() + period_s
    with closing(tracker.steps(stop)) as steps:
        for step in steps:
            rows.append(step.rows)
            if time.monotonic() > due or tracker.next_frame == stop:
                columns = (np.array(list(column), POINT) for column in zip(*rows, strict=True))
                share = (tracker.next_frame - tracker.first_frame) / (stop - tracker.first_frame)
                yield Batch(dict(zip(tracker.names, columns, strict=True)), share, step.frame)
                rows, due = [], time.monotonic() + period_s


def piece_of(batch: Batch, tracker: Tracker, footage: Footage) -> Piece:
    """Of the tracker's latest batch."""
    frames = range(tracker.next_frame - len(batch.points[tracker.names[0]]), tracker.next_frame)
    return Piece(frames, batch.points, tracker.checkpoint(), tuple(footage.video.problems))


def track_recording(study: Study, recording: Recording, footage: Footage) -> Generator[Batch]:
    """Go on from where the study's run with these settings ended. Closing the generator saves it too."""
    from tracking.follow.tracker import Tracker

    if not recording.stop:
        return
    saver = Saver(study, recording)
    tracker = Tracker(footage, recording.targets(), saver.run.checkpoint if saver.run else None)
    with closing(batches(tracker, recording.stop)) as source:
        for batch in source:
            saver.add(piece_of(batch, tracker, footage))
            try:
                yield batch
            except GeneratorExit:
                saver.save()
                raise
