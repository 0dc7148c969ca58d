"""Which study is open: the last one at launch, a new one, a recent one, or this one under a name."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from analysis.errors import AntwalkError
from analysis.folders import cache_folder
from analysis.output import AlreadyExists
from gui.model.session import Session
from gui.shell.dialogs import ask, present
from gui.shell.preferences import Preferences
from tracking.study.colony_work import holds_work, read_work, save_work
from tracking.study.store import SUFFIX, Study, is_study, unnamed_folder


def title_of(path: Path) -> str:
    """An unnamed study goes by the day and time with which its file's name begins."""
    unnamed = path.parent == unnamed_folder()
    return f"Unnamed study of {path.stem.rpartition(' ')[0]}" if unnamed else path.stem


class StudyFiles(QObject):
    changed = Signal()

    def __init__(self, session: Session, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._preferences, self._window = session, preferences, window
        self._lock: QLockFile | None = None
        _sweep()
        self._remember()
        session.listed.connect(self._remember)
        session.settings_changed.connect(self._notice_settings)

    def reopen_last(self) -> None:
        if (last := self._preferences.text("last")) and Path(last).exists():
            self.open(Path(last))

    def new(self) -> None:
        if self._worth_keeping():
            self._switch(Study.unnamed())

    def open(self, path: Path) -> bool:
        """Whether the study at `path` is now the open one."""
        try:
            if path.resolve() != self._session.study.path:
                self._switch(Study(path))
        except AntwalkError as error:
            self._session.failed.emit(error)
            return False
        return True

    def ask_name(self) -> None:
        session = self._session
        beside = session.recording.paths[0].parent if session.recording and session.recording.files else None
        if beside is None or beside.is_relative_to(cache_folder()):
            beside = Path.home()
        proposal = session.study.path if session.study.is_named else beside / f"Study{SUFFIX}"
        dialog = QFileDialog(self._window, "Save the study as", str(proposal), f"Studies (*{SUFFIX})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.fileSelected.connect(lambda name: self.save_as(Path(name)))
        present(dialog)

    def save_as(self, path: Path, overwrite: bool = False) -> None:
        path = path if is_study(path) else path.with_name(path.name + SUFFIX)
        self._session.confirming.emit()
        try:
            work = read_work(study := self._session.study)
            study.save_as(path, overwrite)
            save_work(study, read_work(study), work)  # its paths are relative to the study
        except AlreadyExists:
            question = f"{path} exists already. Replace that study, and all its tracks, with this one?"
            ask(self._window, question, "Replace", lambda: self.save_as(path, overwrite=True))
        except AntwalkError as error:
            self._session.failed.emit(error)
        self._remember()

    def fill_recent(self, menu: QMenu, choose: Callable[[Path], object]) -> None:
        """Every unnamed study is listed, however old, as there is no other way to it."""
        menu.clear()
        unnamed = sorted(unnamed_folder().glob(f"*{SUFFIX}"), reverse=True)
        for path in dict.fromkeys([*self._preferences.recent_studies(), *unnamed]):
            if path != self._session.study.path and path.exists():
                place = "" if path in unnamed else f"  ({path.parent})"
                action = menu.addAction((title_of(path) + place).replace("&", "&&"))
                action.triggered.connect(lambda _=False, path=path: choose(path))
        if menu.isEmpty():
            menu.addAction("No other study yet").setEnabled(False)

    def close(self) -> None:
        _put_away(self._session.study)
        self._mark_in_use(None)
        self._preferences.sync()

    def _switch(self, study: Study) -> None:
        old = self._session.study
        try:
            self._session.load(study)
        except AntwalkError:
            study.close()
            raise
        _put_away(old)

    def _mark_in_use(self, unnamed: Path | None) -> None:
        if self._lock:
            self._lock.unlock()
        self._lock = _lock_for(unnamed) if unnamed else None

    def _worth_keeping(self) -> bool:
        study = self._session.study
        return study.is_named or bool(self._session.recordings) or holds_work(study)

    def _notice_settings(self) -> None:
        if self._preferences.text("last") != str(self._session.study.path):
            self._remember()

    def _remember(self) -> None:
        study = self._session.study
        self._mark_in_use(None if study.is_named else study.path)
        if self._worth_keeping():
            self._preferences.add_recent(study.path)
            self._preferences.setValue("last", str(study.path))
            self._preferences.sync()
        self.changed.emit()


def _lock_for(study: Path) -> QLockFile | None:
    """None if a running Antwalk holds it."""
    lock = QLockFile(str(study.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


def _sweep() -> None:
    """Put away the unnamed studies that a crash left open."""
    for path in [left.with_suffix(SUFFIX) for left in unnamed_folder().glob("*.lock")]:
        if lock := _lock_for(path):
            with suppress(AntwalkError):
                _put_away(Study(path))
            lock.unlock()


def _put_away(study: Study) -> None:
    """Close the study, and delete it if it has no name, no recording, no points and no colony work."""
    with suppress(AntwalkError, OSError):
        with study:
            worthless = not (study.is_named or study.recordings() or study.has_points() or holds_work(study))
        if worthless:
            study.path.unlink()
