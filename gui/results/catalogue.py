"""The study's tracks, and which of them are chosen for the analysis."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from analysis.errors import AntwalkError, Progress
from analysis.trajectory import Metadata, Trajectory, Unit
from analysis.walker.groups import distinct_names
from gui.model.workspace import Workspace
from gui.workers import LatestWorker
from tracking.study.model import Recording
from tracking.study.standing import doubts_left
from tracking.study.store import Run, Study

UNTICKED = "not ticked"
"""The reason for an exclusion that the Analyse view makes, and can take back."""
_OTHER_UNIT: dict[Unit, str] = {"m": "has a scale", "px": "has no scale"}


@dataclass(frozen=True)
class Entry:
    """One animal of one recording. It has a trajectory, or else the reason why not."""

    recording: str
    track: str
    name: str
    """No two with a trajectory have the same."""
    trajectory: Trajectory | None = None
    reason: str = ""

    @property
    def key(self) -> str:
        return f"{self.recording}-{self.track}"


_Known = dict[str, tuple[tuple[Recording, Run | None, bool], list[Entry]]]
"""By recording: what its entries were made from, and those."""


def _entries(study: Study, recording: Recording, run: Run | None, tracking: bool) -> list[Entry]:
    from tracking.study.recordings import trajectory

    reason = "being tracked" if tracking else ""
    if run and not tracking:
        reason = "tracking outdated" if run.outdated else "" if run.finished else "only partly tracked"
    try:
        if not recording.files:
            return [Entry(recording.id, recording.tracks[0].id, recording.name, study.imported(recording))]
        points = study.points(run) if run and not reason else {}
    except AntwalkError as error:
        points, reason = {}, str(error)
    entries = []
    for track in recording.tracks:
        name = recording.name_of(track)
        path = trajectory(recording, track, points[track.id]) if track.id in points else None
        why = (reason or "not tracked yet") if path is None else ""
        entries.append(Entry(recording.id, track.id, name, path, why))
    return entries


def _with_reasons(recording: Recording, reasons: Mapping[str, str | None]) -> Recording:
    """With these exclusions, by track id."""
    for track in recording.tracks:
        if (reason := reasons.get(track.id, track.excluded)) != track.excluded:
            recording = recording.with_track(replace(track, excluded=reason))
    return recording


def _read(
    study: Study, recordings: Sequence[Recording], tracking: str, known: _Known, progress: Progress
) -> tuple[_Known, list[Entry]]:
    """A track that has not changed keeps its very trajectory, and so starts no new analysis."""
    now: _Known = {}
    for done, recording in enumerate(recordings):
        if not done % 20:
            progress(done / len(recordings))
        run = study.run_for(recording) if recording.files else None
        source = (
            _with_reasons(recording, dict.fromkeys(t.id for t in recording.tracks)),
            run,
            recording.id == tracking,
        )
        before = known.get(recording.id)
        now[recording.id] = before if before and before[0] == source else (source, _entries(study, *source))
    entries = [entry for _, some in now.values() for entry in some]
    names = iter(distinct_names([entry.trajectory for entry in entries if entry.trajectory is not None]))
    return now, [entry if entry.trajectory is None else replace(entry, name=next(names)) for entry in entries]


class Catalogue(QObject):
    """It reads the study only while `watched`."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self.units: list[Unit] = []
        """Those that the tracks are in."""
        self._session, self._tracker = workspace.session, workspace.tracker
        self._standings = workspace.standings
        self._preferred: Unit = "m"
        self._known: _Known = {}
        self._excluded: dict[str, str] = {}
        self._tracking = ""
        self._watched, self._unread = False, True
        self.worker = LatestWorker(self)
        self.worker.done.connect(self._take)
        self.worker.failed.connect(self._session.failed)
        self._session.leaving.connect(self._forget)
        self._session.listed.connect(self._reread)
        self._session.revised.connect(lambda _: self._reread())
        self._session.saved.connect(self._notice_save)
        self._tracker.changed.connect(self._notice_tracker)

    @property
    def settled(self) -> bool:
        return not self._unread

    @property
    def unit(self) -> Unit:
        return self.units[0] if len(self.units) == 1 else self._preferred

    @property
    def on_offer(self) -> list[Entry]:
        return [entry for entry in self.entries if self.reason(entry) in ("", UNTICKED)]

    @property
    def chosen(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if not self.reason(entry))

    @property
    def excluded(self) -> tuple[tuple[str, Metadata, str], ...]:
        """The name, metadata and reason of each ant that the study excludes."""
        recordings = self._session.recordings.values()
        return tuple(
            (r.name_of(t), t.metadata, t.excluded) for r in recordings for t in r.tracks if t.excluded
        )

    @property
    def left_out(self) -> dict[str, list[Entry]]:
        """By reason."""
        found: dict[str, list[Entry]] = {}
        for entry in self.entries:
            if reason := self.reason(entry):
                found.setdefault(reason, []).append(entry)
        return found

    @property
    def notes(self) -> list[str]:
        """For a report: a line on each track that is left out."""
        return [f"{each.name}: left out, {why}" for why, some in self.left_out.items() for each in some]

    @property
    def doubts(self) -> list[str]:
        """For a report: a line on each doubt about the chosen tracks that nobody has reviewed."""
        used = {entry.recording for entry in self.chosen}
        recordings = (each for key, each in self._session.recordings.items() if key in used)
        return [line for each in recordings for line in doubts_left(each, self._standings.of(each))]

    def reason(self, entry: Entry) -> str:
        excluded = self._excluded.get(entry.track, "")
        if excluded and excluded != UNTICKED:
            return f"excluded, {excluded}"
        if entry.trajectory is None:
            return entry.reason
        return excluded if entry.trajectory.unit == self.unit else _OTHER_UNIT[entry.trajectory.unit]

    def watch(self, watched: bool) -> None:
        self._watched = watched
        if self._unread:
            self._reread()

    def prefer(self, unit: Unit) -> None:
        self._preferred = unit
        self.changed.emit()

    def tick_only(self, keys: Collection[str]) -> None:
        """Among those on offer."""
        ticked = set(keys)
        reasons = {entry.track: None if entry.key in ticked else UNTICKED for entry in self.on_offer}
        recordings = [_with_reasons(each, reasons) for each in self._session.recordings.values()]
        self._session.edit_many("Choose tracks", recordings)
        self.changed.emit()

    def _notice_save(self, key: str) -> None:
        if key != self._tracking:
            self._reread()

    def _notice_tracker(self) -> None:
        if self._tracking != self._being_tracked():
            self._reread()

    def _being_tracked(self) -> str:
        return self._tracker.recording.id if self._tracker.recording else ""

    def _reread(self) -> None:
        self._unread, self._tracking = True, self._being_tracked()
        self.worker.cancel()
        if self._watched:
            study, recordings = self._session.study, list(self._session.recordings.values())
            self._excluded = {t.id: t.excluded for each in recordings for t in each.tracks if t.excluded}
            self.worker.submit(partial(_read, study, recordings, self._tracking, self._known))

    def _forget(self) -> None:
        self.worker.cancel()
        self._known, self.entries, self.units, self._preferred, self._unread = {}, [], [], "m", True
        self.changed.emit()

    def _take(self, answer: tuple[_Known, list[Entry]]) -> None:
        (self._known, self.entries), self._unread = answer, False
        self.units = sorted({entry.trajectory.unit for entry in self.entries if entry.trajectory is not None})
        self.changed.emit()
