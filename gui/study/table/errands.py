"""Work on many recordings that needs their files, and so is done beside the window."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QObject

from analysis.errors import AntwalkError
from gui.model.session import Session
from gui.shell.progress import TaskProgress
from gui.workers import Job, LatestWorker
from tracking.study.merge import Conflict, merged
from tracking.study.model import Recording


class Errands(QObject):
    """One at a time. `progress` is for the status bar."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._then: Callable[[Any], None]
        self._before: dict[str, Recording] = {}
        self.progress, self.worker = TaskProgress(), LatestWorker(self)
        self.worker.done.connect(self._end)
        self.worker.failed.connect(self._fail)
        self.worker.progressed.connect(self.progress.show_share)
        self.progress.cancel.clicked.connect(self.cancel)
        session.leaving.connect(self.cancel)

    def run(self, text: str, job: Job, then: Callable[[Any], None]) -> None:
        if self.worker.busy:
            self._session.failed.emit(
                AntwalkError(f"Wait for this to end first: {self.progress.text.text()}")
            )
            return
        self._then, self._before = then, dict(self._session.recordings)
        self.progress.show_task(text)
        self.worker.submit(job)

    def save(
        self,
        step: str,
        changed: Sequence[Recording],
        added: Sequence[Recording] = (),
        removed: Sequence[Recording] = (),
    ) -> bool:
        """Keeps what the user or a batch has changed since the errand began. Tells whether it was saved."""
        session = self._session
        session.confirming.emit()
        try:
            changed = [merged(self._before[each.id], each, session.recordings[each.id]) for each in changed]
        except Conflict, KeyError:
            session.failed.emit(
                AntwalkError(f"{step}: not done, as the recordings changed meanwhile. Try again.")
            )
            return False
        was = [session.recordings[each.id] for each in changed]
        session.edit_many(step, changed, added, removed)
        return changed == was or [session.recordings.get(each.id) for each in changed] != was

    def cancel(self) -> None:
        self.worker.cancel()
        self.progress.show_task("")

    def _end(self, answer: object) -> None:
        self.progress.show_task("")
        self._then(answer)

    def _fail(self, error: Exception) -> None:
        self.progress.show_task("")
        self._session.failed.emit(error)
