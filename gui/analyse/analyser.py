"""Keeping the analysis of the chosen tracks up to date."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from analysis.errors import AntwalkError, Progress
from analysis.trajectory import Metadata, Trajectory
from analysis.walker.settings import AnalysisSettings
from gui.model.session import Session
from gui.results.catalogue import Catalogue, Entry
from gui.results.document.pages import Page, page_of
from gui.workers import LatestWorker, load_modules

if TYPE_CHECKING:
    from analysis.walker.results import Analysis

_QUIET_MS = 300
"""So that several changes in a row start one analysis."""


@dataclass(frozen=True)
class Request:
    entries: tuple[Entry, ...]
    settings: AnalysisSettings
    excluded: tuple[tuple[str, Metadata, str], ...] = ()

    def trajectories(self) -> list[Trajectory]:
        chosen = [replace(e.trajectory, name=e.name) for e in self.entries if e.trajectory is not None]
        return [*chosen, *(Trajectory.left_out(*ant) for ant in self.excluded)]


@dataclass(frozen=True, eq=False)
class Outcome:
    request: Request
    analysis: Analysis
    pages: Sequence[Page]


def _work(request: Request, hand_over: Callable[[int, Page], None], progress: Progress) -> Outcome:
    load_modules("analysis.inference.sections", "analysis.paper.sections", "analysis.publication.figures")
    from analysis.document import walker_sections
    from analysis.walker.results import analyse

    analysis = analyse(request.trajectories(), request.settings, lambda share: progress(share / 2))
    pages: list[Page] = []
    for section in walker_sections(analysis, lambda share: progress(0.5 + share / 2)):
        pages.append(page_of(section))
        hand_over(len(pages) - 1, pages[-1])
    return Outcome(request, analysis, pages)


class Analyser(QObject):
    """It starts work only while `watched`. The newest request wins."""

    changed = Signal()
    outdated = Signal()
    """The pages so far are no longer what is asked for."""
    page_ready = Signal(int, object)
    ended = Signal(int)
    """There are this many pages in all."""
    _handed_over = Signal(object, int, object)

    def __init__(self, session: Session, catalogue: Catalogue) -> None:
        super().__init__(catalogue)
        self.request: Request | None = None
        self.problem = ""
        self.cancelled = False
        self._session, self._catalogue = session, catalogue
        self._last: Outcome | None = None
        self._run = object()
        self._watched = False
        self._quiet = QTimer(self, singleShot=True)
        self._quiet.timeout.connect(self._start)
        self.worker = LatestWorker(self)
        self.worker.done.connect(self._finish)
        self.worker.failed.connect(self._fail)
        self._handed_over.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)
        catalogue.changed.connect(self._reconsider)
        session.settings_changed.connect(self._reconsider)

    @property
    def outcome(self) -> Outcome | None:
        """The finished analysis of just what is chosen and set now."""
        last = self._last
        return last if last and self._catalogue.settled and last.request == self.request else None

    @property
    def busy(self) -> bool:
        return self.worker.busy or self._quiet.isActive() or self._catalogue.worker.busy

    def watch(self, watched: bool) -> None:
        self._watched = watched
        self._catalogue.watch(watched)
        self._reconsider()

    def cancel(self) -> None:
        self._stop()
        self.cancelled = not self.outcome
        self.changed.emit()

    def resume(self) -> None:
        self.cancelled, self.problem = False, ""
        self._reconsider()

    def close(self) -> None:
        self._watched = False
        self._stop()
        self._catalogue.worker.close()
        self.worker.close()

    def _stop(self) -> None:
        self._run = object()
        self._quiet.stop()
        self.worker.cancel()

    def _reconsider(self) -> None:
        chosen, settings = self._catalogue.chosen, self._session.analysis_settings(self._catalogue.unit)
        request = Request(chosen, settings, self._catalogue.excluded) if chosen else None
        first = self.request is None
        if request != self.request:
            self._stop()
            self.request, self.cancelled, self.problem = request, False, ""
            self.outdated.emit()
            if not request:
                self.ended.emit(0)
            elif self._last and self._last.request == request:
                for place, page in enumerate(self._last.pages):
                    self.page_ready.emit(place, page)
                self.ended.emit(len(self._last.pages))
        wanted = self._watched and self._catalogue.settled and request and not self.outcome
        if wanted and not (self.busy or self.cancelled or self.problem):
            self._quiet.start(0 if first else _QUIET_MS)
        self.changed.emit()

    def _start(self) -> None:
        if self.request and self._watched:
            self.worker.submit(partial(_work, self.request, partial(self._handed_over.emit, self._run)))
        self.changed.emit()

    def _pass_on(self, run: object, place: int, page: Page) -> None:
        if run is self._run:
            self.page_ready.emit(place, page)

    def _finish(self, outcome: Outcome) -> None:
        self._last = outcome
        self.ended.emit(len(outcome.pages))
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.problem = str(error) or type(error).__name__
        self.changed.emit()
        if not isinstance(error, AntwalkError):
            self._session.failed.emit(error)
