"""Keeping the counts, the fit and the report up to date, and redoing only what a change touches."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from analysis.colony.scenery import Scenery
from analysis.errors import AntwalkError
from gui.colony import steps
from gui.colony.notebook import Notebook
from gui.colony.steps import Counted, Fitted, Positions, Written
from gui.model.session import Session
from gui.results.catalogue import Catalogue
from gui.workers import LatestWorker
from tracking.study.colony_work import TRACKS

_QUIET_MS = 200
"""So that several changes in a row start one job."""
_DOING = {
    steps.count: "Counting the positions…",
    steps.fit: "Finding the behaviours…",
    steps.write: "Writing the report…",
}


class Fitter(QObject):
    """It starts work only while `watched`. The newest request wins.

    `counted`, `fitted` and `written` are each None unless they are of just what is chosen and set now.
    """

    changed = Signal()

    def __init__(self, session: Session, notebook: Notebook, catalogue: Catalogue) -> None:
        super().__init__(notebook)
        self.problem, self.cancelled = "", False
        self._session, self._notebook, self._catalogue = session, notebook, catalogue
        self._last: dict[type, Any] = {}
        self._step: tuple[Any, ...] = ()
        """The function that must run next, and its arguments."""
        self._watched = self._reading = False
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._start)
        self.worker = LatestWorker(self)
        self.worker.done.connect(self._take)
        self.worker.failed.connect(self._fail)
        notebook.changed.connect(self._reconsider)
        catalogue.changed.connect(self._reconsider)

    @property
    def positions(self) -> Positions | None:
        work, catalogue = self._notebook.work, self._catalogue
        entries = catalogue.chosen if work.source == TRACKS and catalogue.settled else ()
        ready = entries if work.source == TRACKS else work.source
        return Positions(work.source, work.paths, entries, work.counting) if ready else None

    @property
    def scenery(self) -> Scenery:
        work = self._notebook.work
        return replace(work.scenery, unit=self._catalogue.unit) if work.source == TRACKS else work.scenery

    @property
    def counted(self) -> Counted | None:
        last = self._last.get(Counted)
        return last if last and last.positions == self.positions else None

    @property
    def fitted(self) -> Fitted | None:
        last, model = self._last.get(Fitted), self._notebook.work.model
        return last if last and last.counted is self.counted and last.settings == model else None

    @property
    def written(self) -> Written | None:
        last = self._last.get(Written)
        return last if last and last.fitted is self.fitted and last.scenery == self.scenery else None

    @property
    def busy(self) -> bool:
        return self.worker.busy or self._quiet.isActive() or self._catalogue.worker.busy

    @property
    def doing(self) -> str:
        return _DOING[self._step[0]] if self._step else "Reading the tracks…"

    def watch(self, watched: bool) -> None:
        self._watched = watched
        self._reconsider()

    def cancel(self) -> None:
        self._stop()
        self.cancelled = bool(self._step)
        self.changed.emit()

    def resume(self) -> None:
        self.cancelled, self.problem = False, ""
        self._reconsider()

    def start_again(self) -> None:
        self._stop()
        self._last.clear()
        self.resume()

    def close(self) -> None:
        self._watched = False
        self._stop()
        self._catalogue.worker.close()
        self.worker.close()

    def _next_step(self) -> tuple[Any, ...]:
        if self.written or not (positions := self.positions):
            return ()
        if fitted := self.fitted:
            return steps.write, fitted, self.scenery
        counted = self.counted
        return (steps.fit, counted, self._notebook.work.model) if counted else (steps.count, positions)

    def _stop(self) -> None:
        self._quiet.stop()
        self.worker.cancel()

    def _reconsider(self, wait_ms: int = _QUIET_MS) -> None:
        if self._reading != (reading := self._watched and self._notebook.work.source == TRACKS):
            self._reading = reading
            self._catalogue.watch(reading)
        if (step := self._next_step()) != self._step:
            self._stop()
            self._step, self.cancelled, self.problem = step, False, ""
        if self._watched and step and not (self.busy or self.cancelled or self.problem):
            self._quiet.start(wait_ms)
        self.changed.emit()

    def _start(self) -> None:
        function, *arguments = self._step
        self.worker.submit(partial(function, *arguments))
        self.worker.progressed.emit(0.0)

    def _take(self, result: Counted | Fitted | Written) -> None:
        self._last[type(result)] = result
        self._reconsider(0)

    def _fail(self, error: Exception) -> None:
        self.problem = str(error) or type(error).__name__
        self.changed.emit()
        if not isinstance(error, AntwalkError):
            self._session.failed.emit(error)
