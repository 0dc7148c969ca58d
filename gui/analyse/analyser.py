"""Keeping the analysis of the chosen tracks up to date."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal

from analysis.errors import Progress
from analysis.trajectory import Metadata, Trajectory
from analysis.walker.settings import AnalysisSettings
from gui.model.session import Session
from gui.results.catalogue import Catalogue, Entry
from gui.results.document.pages import Page, page_of
from gui.results.upkeep import Upkeep
from gui.workers import load_modules

if TYPE_CHECKING:
    from analysis.walker.results import Analysis

_QUIET_MS = 300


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


class Analyser(Upkeep):
    outdated = Signal()
    """The pages so far are no longer what is asked for."""
    page_ready = Signal(int, object)
    ended = Signal(int)
    """There are this many pages in all."""
    _handed_over = Signal(object, int, object)

    def __init__(self, session: Session, catalogue: Catalogue) -> None:
        super().__init__(session, catalogue)
        self.request: Request | None = None
        self._last: Outcome | None = None
        self._run = object()
        self.worker.done.connect(self._finish)
        self._handed_over.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)
        session.settings_changed.connect(self._reconsider)

    @property
    def outcome(self) -> Outcome | None:
        """The finished analysis of just what is chosen and set now."""
        last = self._last
        return last if last and self._catalogue.settled and last.request == self.request else None

    def watch(self, watched: bool) -> None:
        self._watched = watched
        self._catalogue.watch(watched)
        self._reconsider()

    @property
    def _unfinished(self) -> bool:
        return not self.outcome

    def _stop(self) -> None:
        self._run = object()
        super()._stop()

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
        if self._catalogue.settled and request:
            self._start_after(0 if first else _QUIET_MS)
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
