"""Keeping the counts, the fit and the report up to date, and redoing only what a change touches."""

from dataclasses import replace
from functools import partial
from typing import Any

from analysis.colony.scenery import Scenery
from gui.colony import steps
from gui.colony.notebook import Notebook
from gui.colony.steps import Counted, Fitted, Positions, Written
from gui.model.session import Session
from gui.results.catalogue import Catalogue
from gui.results.upkeep import Upkeep
from tracking.study.colony_work import TRACKS

_QUIET_MS = 200
_DOING = {
    steps.count: "Counting the positions…",
    steps.fit: "Finding the behaviours…",
    steps.write: "Writing the report…",
}


class Fitter(Upkeep):
    """`counted`, `fitted` and `written` are each None unless they are of just what is chosen and set now."""

    def __init__(self, session: Session, notebook: Notebook, catalogue: Catalogue) -> None:
        super().__init__(session, catalogue)
        self._notebook = notebook
        self._last: dict[type, Any] = {}
        self._step: tuple[Any, ...] = ()
        """The function that must run next, and its arguments."""
        self._reading = False
        self.worker.done.connect(self._take)
        notebook.changed.connect(self._reconsider)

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
    def doing(self) -> str:
        return _DOING[self._step[0]] if self._step else "Reading the tracks…"

    def catch_up(self) -> None:
        """Resume, with the files as they are now."""
        if (counted := self.counted) and not counted.is_current():
            self._last.clear()
        self.resume()

    def start_again(self) -> None:
        self._stop()
        self._last.clear()
        self.resume()

    @property
    def _unfinished(self) -> bool:
        return bool(self._step)

    def _next_step(self) -> tuple[Any, ...]:
        if self.written or not (positions := self.positions):
            return ()
        if fitted := self.fitted:
            return steps.write, fitted, self.scenery
        counted = self.counted
        return (steps.fit, counted, self._notebook.work.model) if counted else (steps.count, positions)

    def _reconsider(self, wait_ms: int = _QUIET_MS) -> None:
        if self._reading != (reading := self._watched and self._notebook.work.source == TRACKS):
            self._reading = reading
            self._catalogue.watch(reading)
        if (step := self._next_step()) != self._step:
            self._stop()
            self._step, self.cancelled, self.problem = step, False, ""
        self._start_after(wait_ms)
        self.changed.emit()

    def _start(self) -> None:
        function, *arguments = self._step
        self.worker.submit(partial(function, *arguments))
        self.worker.progressed.emit(0.0)

    def _take(self, result: Counted | Fitted | Written) -> None:
        self._last[type(result)] = result
        self._reconsider(0)
