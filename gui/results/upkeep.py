"""What the Analyse and Colony views share in keeping slow results up to date."""

from PySide6.QtCore import QObject, QTimer, Signal

from analysis.errors import AntwalkError
from gui.model.session import Session
from gui.results.catalogue import Catalogue
from gui.workers import LatestWorker


class Upkeep(QObject):
    """It starts work only while it is watched. The newest request wins.

    Work starts when the `_quiet` timer runs out, so that several changes in a row start one job.
    """

    changed = Signal()

    def __init__(self, session: Session, catalogue: Catalogue) -> None:
        super().__init__(catalogue)
        self.problem, self.cancelled = "", False
        self._session, self._catalogue = session, catalogue
        self._watched = False
        self._quiet = QTimer(self, singleShot=True)
        self._quiet.timeout.connect(self._start)
        self.worker = LatestWorker(self)
        self.worker.failed.connect(self._fail)
        catalogue.changed.connect(self._reconsider)

    @property
    def busy(self) -> bool:
        return self.worker.busy or self._quiet.isActive() or self._catalogue.worker.busy

    def watch(self, watched: bool) -> None:
        self._watched = watched
        self._reconsider()

    def cancel(self) -> None:
        self._stop()
        self.cancelled = self._unfinished
        self.changed.emit()

    def resume(self) -> None:
        self.cancelled, self.problem = False, ""
        self._reconsider()

    def close(self) -> None:
        self._watched = False
        self._stop()
        self._catalogue.worker.close()
        self.worker.close()

    @property
    def _unfinished(self) -> bool:
        raise NotImplementedError

    def _reconsider(self) -> None:
        """Drop what is no longer asked for, and call `_start_after` if there is work to do."""
        raise NotImplementedError

    def _start(self) -> None:
        raise NotImplementedError

    def _start_after(self, wait_ms: int) -> None:
        if self._watched and self._unfinished and not (self.busy or self.cancelled or self.problem):
            self._quiet.start(wait_ms)

    def _stop(self) -> None:
        self._quiet.stop()
        self.worker.cancel()

    def _fail(self, error: Exception) -> None:
        self.problem = str(error) or type(error).__name__
        self.changed.emit()
        if not isinstance(error, AntwalkError):
            self._session.failed.emit(error)
