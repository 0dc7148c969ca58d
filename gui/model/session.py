"""The open study, what is selected in it, and the one route by which it is edited."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from analysis.errors import AntwalkError
from analysis.trajectory import Unit
from analysis.walker.settings import LENGTHS, AnalysisSettings
from analysis.words import counted
from gui.model.commands import Command
from tracking.calibration import Calibration
from tracking.study.model import Arena, Recording, Track
from tracking.study.store import Overtaken, Run, Study


def _with_lengths(settings: AnalysisSettings, source: AnalysisSettings) -> AnalysisSettings:
    return replace(settings, **{name: getattr(source, name) for name in LENGTHS})


class Session(QObject):
    """Every edit is saved at once and can be undone. A drag is a series of previews and then one edit."""

    leaving = Signal()
    """The study is about to be closed: work on it must end."""
    listed = Signal()
    """Recordings came or went."""
    selected = Signal()
    animal_selected = Signal()
    edited = Signal(object, object)
    """The current recording before and after an edit, an undo or a redo."""
    revised = Signal(list)
    """Pairs of recordings before and after: all that one step changed, be it one recording or thousands."""
    changed = Signal()
    """The current recording looks different: it was selected, previewed, edited or tracked."""
    saved = Signal(str)
    """The run of the recording with this id changed in the study, or it is current and was edited."""
    settings_changed = Signal()
    confirming = Signal()
    """Text that is typed but not confirmed must be entered now."""
    said = Signal(str)
    failed = Signal(Exception)

    def __init__(self, study: Study, parent: QObject) -> None:
        super().__init__(parent)
        self.undo_stack = QUndoStack(self)
        self._runs: dict[str, Run | None] = {}
        self._current: str | None = None
        self._preview: Recording | None = None
        self._animals: dict[str, str] = {}
        self.load(study)

    def load(self, study: Study) -> None:
        """Carry on in `study`. If it cannot be read, this raises and nothing changes."""
        recordings, settings = study.recordings(), study.settings(AnalysisSettings)
        self.confirming.emit()
        self.leaving.emit()
        self.study = study
        self._settings: dict[Unit, AnalysisSettings] = {"m": settings, "px": AnalysisSettings()}
        self.undo_stack.clear()
        self._runs.clear()
        self._list(recordings, None)
        self.settings_changed.emit()

    @property
    def recording(self) -> Recording | None:
        return self._preview or self.recordings.get(self._current or "")

    @property
    def track(self) -> Track | None:
        """The current animal."""
        if not (recording := self.recording):
            return None
        tracks, wanted = recording.tracks, self._animals.get(recording.id)
        return next((track for track in tracks if track.id == wanted), tracks[0])

    @property
    def arena(self) -> Arena | None:
        recording, track = self.recording, self.track
        return recording.arena_of(track) if recording and track else None

    @property
    def calibration(self) -> Calibration | None:
        return arena.calibration if (arena := self.arena) else None

    @property
    def owner(self) -> str:
        """Names the current recording and animal, for text that is typed about them."""
        return f"{self.recording.id}/{self.track.id}" if self.recording and self.track else ""

    @property
    def previewing(self) -> bool:
        return self._preview is not None

    def run_for(self, recording: Recording) -> Run | None:
        """The run that applies to the recording as it is saved."""
        if recording.id not in self._runs:
            self._runs[recording.id] = self.study.run_for(self.recordings.get(recording.id, recording))
        return self._runs[recording.id]

    def reread_run(self, key: str) -> None:
        self._runs.pop(key, None)
        self.saved.emit(key)
        if key == self._current:
            self.changed.emit()

    def tell_of(self, error: Exception) -> None:
        """Of work that nobody asked for: only an unexpected error is worth a dialog."""
        if isinstance(error, AntwalkError):
            self.said.emit(str(error))
        else:
            self.failed.emit(error)

    def select(self, key: str | None) -> None:
        if key != self._current:
            self.confirming.emit()
            self._select(key)

    def select_animal(self, key: str) -> None:
        if self._current and self.track and key != self.track.id:
            self.confirming.emit()
            self._animals[self._current] = key
            self.animal_selected.emit()
            self.changed.emit()

    def add(self, recordings: Sequence[Recording]) -> None:
        self.edit_many(f"Open {counted(len(recordings), 'recording')}", added=recordings)

    def remove(self, recordings: Sequence[Recording]) -> None:
        self.edit_many(f"Remove {counted(len(recordings), 'recording')}", removed=recordings)

    def edit(self, text: str, recording: Recording, animal: str = "") -> None:
        """Put `recording` in place of the one with its id, as an undo step called `text`.

        `animal` becomes the current one. Undo and redo return to the animal that was being worked on.
        """
        before, self._preview = self.recordings[recording.id], None
        if recording == before:
            self.changed.emit()
        else:
            was = self._animals.get(recording.id, "")
            forward = partial(self._put, before, recording, animal or was)
            self.undo_stack.push(Command(text, forward, partial(self._put, recording, before, was)))

    def edit_many(
        self,
        text: str,
        recordings: Sequence[Recording] = (),
        added: Sequence[Recording] = (),
        removed: Sequence[Recording] = (),
    ) -> None:
        """One undo step, saved whole or not at all. Each of `recordings` replaces the one with its id."""
        self.confirming.emit()
        edits = [(self.recordings[new.id], new) for new in recordings if new != self.recordings[new.id]]
        if edits or added or removed:
            back = partial(self._apply, [(after, before) for before, after in edits], removed, added)
            self.undo_stack.push(Command(text, partial(self._apply, edits, added, removed), back))

    def take_saved(self, recordings: Sequence[Recording]) -> None:
        """Show recordings as a batch or another program has saved them. This is no undo step."""
        known = self.recordings
        if not (pairs := [(known[new.id], new) for new in recordings if known.get(new.id, new) != new]):
            return
        shown = self.track
        for _, new in pairs:
            known[new.id] = new
            self._runs.pop(new.id, None)
        current = next((pair for pair in pairs if pair[0].id == self._current), None)
        if current:
            self._preview = None
            self.edited.emit(*current)
        self.revised.emit(pairs)
        if current:
            if shown and self.track and shown.id != self.track.id:
                self.animal_selected.emit()
            self.reread_run(current[0].id)

    def reread(self) -> None:
        """Take in whatever another program has saved."""
        try:
            recordings, settings = self.study.recordings(), self.study.settings(AnalysisSettings)
        except AntwalkError as error:
            self.failed.emit(error)
            return
        self.take_saved(recordings)
        if [recording.id for recording in recordings] != list(self.recordings):
            self._list(recordings, self._current)
        if settings != self._settings["m"]:
            self._settings["m"] = settings
            self.settings_changed.emit()

    def edit_track(self, text: str | None, **changes: Any) -> None:
        """Change the current track. Without `text` this is a preview, for `commit` to end."""
        if self.recording and self.track:
            self._edit_or_preview(text, self.recording.with_track(replace(self.track, **changes)))

    def edit_arena(self, text: str | None, **changes: Any) -> None:
        """Change the current track's arena, as `edit_track` does."""
        if self.recording and self.track:
            arena = replace(self.recording.arena_of(self.track), **changes)
            self._edit_or_preview(text, self.recording.with_arena(arena))

    def commit(self, text: str) -> None:
        if self._preview:
            self.edit(text, self._preview)

    def analysis_settings(self, unit: Unit) -> AnalysisSettings:
        """The study's lengths are metres. Tracks without a scale have their own, until the study closes."""
        return _with_lengths(self._settings["m"], self._settings[unit])

    def edit_analysis(self, settings: AnalysisSettings, unit: Unit) -> None:
        """Its lengths hold for tracks in `unit`, and all else for every track."""
        if settings != (before := self.analysis_settings(unit)):
            changes = (partial(self._put_settings, each, unit) for each in (settings, before))
            self.undo_stack.push(Command("Change the analysis", *changes))

    def _edit_or_preview(self, text: str | None, recording: Recording) -> None:
        if text:
            self.edit(text, recording)
        else:
            self._preview = recording
            self.changed.emit()

    def _put(self, before: Recording, after: Recording, animal: str) -> bool:
        shown = self.track
        if not self._apply([(before, after)]):
            return False
        self._animals[after.id] = animal
        if after.id != self._current:
            self._select(after.id)
        elif shown and self.track and shown.id != self.track.id:
            self.animal_selected.emit()
            self.changed.emit()
        return True

    def _apply(
        self,
        edits: Sequence[tuple[Recording, Recording]],
        added: Sequence[Recording] = (),
        removed: Sequence[Recording] = (),
    ) -> bool:
        try:
            saved = self.study.apply(edits, added, removed)
            listed = self.study.recordings() if added or removed else None
        except AntwalkError as error:
            self._refuse(error)
            return False
        self.take_saved(saved)
        if listed is not None:
            place = list(self.recordings).index(self._current) if self._current else 0
            self.take_saved(listed)
            self._list(listed, added[0].id if added else self._current, place)
        return True

    def _put_settings(self, settings: AnalysisSettings, unit: Unit) -> bool:
        stored = settings if unit == "m" else _with_lengths(settings, self._settings["m"])
        try:
            stored = self.study.edit_settings(self._settings["m"], stored)
            self._settings |= {unit: settings, "m": stored}
        except AntwalkError as error:
            self._refuse(error)
            return False
        finally:
            self.settings_changed.emit()
        return True

    def _refuse(self, error: AntwalkError) -> None:
        self.failed.emit(error)
        if isinstance(error, Overtaken):
            self.reread()
        self.changed.emit()

    def _list(self, recordings: Sequence[Recording], wanted: str | None, place: int = 0) -> None:
        self.recordings = {recording.id: recording for recording in recordings}
        if wanted not in self.recordings:
            wanted = recordings[min(place, len(recordings) - 1)].id if recordings else None
        self._current, self._preview = wanted, None
        self.listed.emit()
        self._select(wanted)

    def _select(self, key: str | None) -> None:
        self._current, self._preview = key, None
        self.selected.emit()
        self.changed.emit()
