"""What is known of the current recording's tracks: their points, their suspects, and what went wrong."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QObject, Signal

from analysis.errors import Progress
from analysis.trajectory import Trajectory
from gui.model.news import News
from gui.model.session import Session
from gui.model.tracker import Tracker
from gui.model.tuner import Tuner
from gui.workers import LatestWorker
from tracking.calibration import Point
from tracking.points import Points, no_points
from tracking.review.suspects import Suspect
from tracking.study.model import Recording, Track
from tracking.study.store import Study


@dataclass(frozen=True, eq=False)
class Result:
    points: Points = field(default_factory=no_points)
    """From the track's start to its end, with its corrections."""
    trajectory: Trajectory | None = None
    """Only the current animal has one."""
    notes: tuple[str, ...] = ()
    live: bool = False
    outdated: bool = False
    suspects: Sequence[Suspect] = ()
    stale_from: float = math.inf
    """From this frame on the points are from earlier settings."""

    def row(self, frame: int) -> np.void | None:
        rows = self._rows_until(frame)
        return rows[-1] if len(rows) and rows["frame"][-1] == frame else None

    def position(self, frame: int) -> Point | None:
        """Where the ant was found in this frame."""
        row = self.row(frame)
        return (float(row["x"]), float(row["y"])) if row is not None and np.isfinite(row["x"]) else None

    def last_seen(self, frame: int) -> Point | None:
        """Where the tracker looked in this frame, if it came to it."""
        if not len(self.points) or frame > self.points["frame"][-1]:
            return None
        rows = self._rows_until(frame)
        found = np.flatnonzero(np.isfinite(rows["x"]))
        return (float(rows["x"][found[-1]]), float(rows["y"][found[-1]])) if len(found) else None

    def _rows_until(self, frame: int) -> Points:
        return self.points[: np.searchsorted(self.points["frame"], frame, "right")]


@dataclass(frozen=True, eq=False)
class _Pass:
    """The tracker's own points for every animal, and what is made of them."""

    points: dict[str, Points] = field(default_factory=dict)
    whole_for: str = ""
    """The tracking key, if they all come from one finished pass."""
    stale_from: float = math.inf
    live: bool = False
    problems: tuple[str, ...] = ()


def _stored(study: Study, recording: Recording) -> _Pass:
    if not (run := study.run_for(recording)):
        return _Pass()
    key = recording.tracking_key() if run.finished and not run.outdated else ""
    return _Pass(study.points(run), key, -1 if run.outdated else math.inf, problems=run.problems)


def _under_way(before: _Pass, news: News | None, recording: Recording) -> _Pass:
    """The new points, and after them the earlier ones, so that the path never blinks out."""
    if before.whole_for == recording.tracking_key() and not news:
        return _Pass(before.points, before.whole_for, live=True)
    if not news:
        return _Pass(before.points, stale_from=before.stale_from if not before.whole_for else -1, live=True)
    if news.share >= 1:
        return _Pass(news.points, news.key, live=True)
    if news.key == before.whole_for:
        reached = max(points["frame"][-1] for points in news.points.values())
        if all(len(old) and old["frame"][-1] >= reached for old in before.points.values()):
            return _Pass(before.points, before.whole_for, live=True)
    points = {}
    for key, new in news.points.items():
        old = before.points.get(key, no_points())
        old = old[np.searchsorted(old["frame"], new["frame"][-1]) :]
        same_clock = len(old) > 1 and old["t"][0] == new["t"][-1]
        points[key] = np.concatenate([new, old[1:]]) if same_clock else new
    return _Pass(points, stale_from=int(new["frame"][-1]) + 1, live=True)


def _result(recording: Recording, track: Track, found: _Pass, current: bool) -> Result:
    from tracking.follow.report import track_notes
    from tracking.study.recordings import suspects_of, track_points, trajectory

    whole = found.points.get(track.id, no_points())
    if not track.ready or not len(points := track_points(track, whole)):
        return Result(notes=found.problems)
    wanted = current or not found.live
    return Result(
        points,
        trajectory(recording, track, whole) if current else None,
        (*track_notes(points), *found.problems) if current else (),
        found.live,
        found.stale_from < 0 and not found.live,
        suspects_of(track, points) if wanted else (),
        found.stale_from,
    )


class Results(QObject):
    changed = Signal()

    def __init__(self, session: Session, tracker: Tracker, tuner: Tuner) -> None:
        super().__init__(session)
        self._session, self._tracker, self._tuner = session, tracker, tuner
        self._nothing, self._pass = Result(), _Pass()
        self.all: dict[str, Result] = {}
        """By track id."""
        self._worker = LatestWorker(self)
        self._worker.done.connect(self._take)
        self._worker.failed.connect(session.failed)
        session.leaving.connect(self._worker.cancel)
        session.selected.connect(self.reload)
        session.animal_selected.connect(self._refresh)
        session.saved.connect(self._notice_save)
        tracker.changed.connect(self._notice_news)
        tuner.changed.connect(self._refresh)

    @property
    def current(self) -> Result:
        return self.of(self._session.track) if self._session.track else self._nothing

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def of(self, track: Track) -> Result:
        return self.all.get(track.id, self._nothing)

    def reload(self) -> None:
        self._worker.cancel()
        self._take((_Pass(), {}))
        self._refresh()

    def close(self) -> None:
        self._worker.close()

    def _notice_save(self, key: str) -> None:
        if self._session.recording and self._session.recording.id == key:
            self._refresh()

    def _notice_news(self) -> None:
        if self._tracker.is_on(self._session.recording):
            self._refresh()

    def _refresh(self) -> None:
        study, recording, current = self._session.study, self._session.recording, self._session.track
        if not recording or not current:
            return
        before, tracking, news = self._pass, self._tracker.is_on(recording), self._tuner.news
        live = tracking or bool(self._tuner.recording)
        if not self._tuner.recording and tracking and (told := self._tracker.news):
            news = told if told.key == recording.tracking_key() else None

        def work(_: Progress) -> tuple[_Pass, dict[str, Result]]:
            from tracking.study.recordings import recording_trajectories

            if not recording.files:
                return _Pass(), {current.id: Result(trajectory=recording_trajectories(study, recording)[0])}
            found = _under_way(before, news, recording) if live else _stored(study, recording)
            return found, {t.id: _result(recording, t, found, t.id == current.id) for t in recording.tracks}

        if live or self.all or not recording.files or self._session.run_for(recording):
            self._worker.submit(work, interrupt=not news)

    def _take(self, answer: tuple[_Pass, dict[str, Result]]) -> None:
        self._pass, self.all = answer
        self.changed.emit()
