"""Adding what the user opens or drops to the study, one request after another."""

from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QWidget

from analysis.errors import Progress
from gui.model.session import Session
from gui.shell.dialogs import NumbersDialog, present, tell
from gui.workers import LatestWorker
from tracking.study.model import Recording
from tracking.study.store import Study
from tracking.study.unread import note_unread

if TYPE_CHECKING:
    from analysis.tables.options import ReadOptions
    from analysis.tables.sources import Stack
    from tracking.study.intake import Intake, Source

_Read = Callable[[ModuleType, Progress], "Intake"]
"""Gets `tracking.study.intake`, which is slow to import and so is imported by the worker."""


def _read_into(study: Study, read: _Read, progress: Progress) -> tuple[Intake, list[Recording]]:
    from tracking.study import intake as module

    intake = read(module, progress)
    module.reconcile(study, intake)
    progress(1.0)
    note_unread(study, intake.unread, intake.videos)
    if imported := intake.imported():
        study.put_imported(imported)
    return intake, list(imported)


class Opener(QObject):
    task_changed = Signal(str)
    """What is being done, or nothing."""
    opened = Signal()

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._waiting: deque[tuple[str, _Read]] = deque()
        self._stacks: deque[Stack] = deque()
        self._asking: QDialog | None = None
        self.worker = LatestWorker(self)
        self.worker.done.connect(self._add)
        self.worker.failed.connect(self._fail)
        session.leaving.connect(self._abandon)

    def open(self, paths: Sequence[Path]) -> None:
        self._request("Opening…", lambda intake, progress: intake.take_in(paths, progress, ask=True))

    def open_demo(self) -> None:
        self._request("Filming the demo…", lambda intake, progress: intake.take_in_demo(progress))

    def cancel(self) -> None:
        self._waiting.clear()
        self.worker.cancel()
        self._next()

    def _abandon(self) -> None:
        self._stacks.clear()
        if self._asking:
            self._asking.reject()
        self.cancel()
        self.worker.wait()

    def _request(self, text: str, read: _Read) -> None:
        self._waiting.append((text, read))
        self._next()

    def _next(self) -> None:
        if self.worker.busy:
            return
        text = ""
        if self._waiting:
            (text, read), study = self._waiting.popleft(), self._session.study
            self.worker.submit(lambda progress: _read_into(study, read, progress))
        self.task_changed.emit(text)

    def _add(self, answer: tuple[Intake, list[Recording]]) -> None:
        intake, imported = answer
        self._session.add([*imported, *self._unknown(intake.videos)])
        for note in intake.notes:
            self._session.said.emit(note)
        self.opened.emit()
        self._stacks += intake.stacks
        self._ask_layout()
        if intake.without_rate:
            self._ask_rate(intake.without_rate)
        if lines := [*intake.problems, *intake.skipped]:
            tell(self._asking or self._window, lines)
        self._next()

    def _unknown(self, videos: Sequence[Recording]) -> list[Recording]:
        """A video that the study has already is shown, and relinked if it has moved."""
        from tracking.study.intake import sort_arrivals

        session = self._session
        new, relinked, again = sort_arrivals(session.recordings.values(), videos)
        if relinked:
            session.edit_many("Relink the video" + "s" * (len(relinked) > 1), relinked)
        if again:
            video, twin = again[0]
            if twin.id in session.recordings:
                session.select(twin.id)
            more = f" So are {len(again) - 1} more." * (len(again) > 1)
            session.said.emit(f"{video.paths[0].name} is in the study already, as {twin.name}.{more}")
        return new

    def _ask_layout(self) -> None:
        """One dialog for each layout, one after another."""
        if self._asking or not self._stacks:
            return
        from gui.study.importing.dialog import ImportDialog

        stack = self._stacks.popleft()

        def read(options: ReadOptions) -> None:
            self._request("Importing…", lambda intake, done: intake.take_in_stack(stack, options, done))

        self._asking = dialog = ImportDialog(stack, self._window)
        dialog.chosen.connect(read)
        dialog.finished.connect(self._asked)
        present(dialog)

    def _asked(self) -> None:
        self._asking = None
        self._ask_layout()

    def _ask_rate(self, sources: Sequence[Source]) -> None:
        more = f" and {len(sources) - 1} more" if len(sources) > 1 else ""
        text = f"No times are stored in {sources[0][0].name}{more}. How many frames were filmed in a second?"
        dialog = NumbersDialog(
            self._window,
            "Frame rate",
            text,
            {"Frames per second": "For one frame every 4 seconds, write 0.25"},
        )

        def read(intake: ModuleType, progress: Progress) -> Intake:
            return intake.take_in_videos(sources, rate[0], progress, intake.Intake())

        rate: list[float] = []
        dialog.accepted.connect(lambda: rate.extend(dialog.values))
        dialog.accepted.connect(lambda: self._request("Opening…", read))
        present(dialog)

    def _fail(self, error: Exception) -> None:
        self._session.failed.emit(error)
        self._next()
