"""The bottom of the window, which keeps the walker's panes in step with the current track."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from analysis.errors import Progress
from analysis.trajectory import Trajectory, Unit
from analysis.walker.settings import AnalysisSettings
from gui.model.workspace import Workspace
from gui.workers import LatestWorker, load_modules

if TYPE_CHECKING:
    from gui.panes.walker_panes import WalkerPanes


def _warm_up(progress: Progress) -> None:
    """Load the analysis and its compiled loops while the user sets up, so that the panes fill at once."""
    load_modules("analysis.walker.results", "gui.panes.drawing")
    from analysis.walker.results import analyse
    from gui.panes.drawing import drawing_of

    t = np.arange(200) / 25
    xy = np.column_stack([t, np.abs(t % 2 - 1)]) / 100 + np.random.default_rng(0).normal(0, 1e-5, (len(t), 2))
    drawing_of(analyse([Trajectory.from_positions(t, xy)], progress=progress, correct=False), live=True)


class AnalysisStrip(QWidget):
    """Empty until `load`, so that the window can show before pyqtgraph is imported."""

    segments_changed = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setMinimumHeight(200)
        self.panes: WalkerPanes | None = None
        self._workspace = workspace
        self._unit: Unit = "m"
        self._watched = True
        self._shown: Trajectory | None = None
        self._wanted_frame: int | None = None
        self._warmer = LatestWorker(self)
        self._warmer.failed.connect(workspace.session.failed)
        workspace.player.moved.connect(self._warm_up, Qt.ConnectionType.SingleShotConnection)

    def load(self) -> None:
        from gui.panes.walker_panes import WalkerPanes

        session = self._workspace.session
        self.panes = panes = WalkerPanes()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(panes)
        panes.settings_edited.connect(self._edit)
        panes.path.picked.connect(self._show_segment)
        session.selected.connect(self._unmark)
        session.animal_selected.connect(self._unmark)
        panes.failed.connect(session.failed)
        panes.segments_changed.connect(self.segments_changed)
        session.settings_changed.connect(self._show_settings)
        self._workspace.results.changed.connect(self._show_result)
        self._show_settings()
        self._show_result()

    def set_watched(self, watched: bool) -> None:
        """While another view is on show, no new track is analysed: that would slow a batch."""
        self._watched = watched
        if watched and self.panes:
            self._show_result()

    def close_workers(self) -> None:
        self._warmer.close()
        if self.panes:
            self.panes.close_workers()

    def show_moment(self, trajectory: Trajectory, t: float, mark: bool = True) -> None:
        """Go to this time of the current animal's track, in the video and on its path."""
        found = np.flatnonzero(np.isfinite(trajectory.xy[:, 0]))
        if self.panes and len(found):
            self.panes.path.mark(t if mark else None)
            self._wanted_frame = int(trajectory.frame[found[np.abs(trajectory.t[found] - t).argmin()]])
            self._workspace.player.seek_when_open(self._wanted_frame)
            self._bring_into_view()

    def _bring_into_view(self) -> None:
        workspace, frame = self._workspace, self._wanted_frame
        if frame == workspace.player.index and (point := workspace.results.current.position(frame)):
            self._wanted_frame = None
            workspace.review.wanted_in_view.emit(point)

    def _show_segment(self, t: float) -> None:
        if (trajectory := self._workspace.results.current.trajectory) is not None:
            self.show_moment(trajectory, t)

    def _unmark(self) -> None:
        assert self.panes
        self._wanted_frame = None
        self.panes.path.mark(None)

    def _warm_up(self) -> None:
        self._warmer.submit(_warm_up)

    def _edit(self, settings: AnalysisSettings) -> None:
        self._workspace.session.edit_analysis(settings, self._unit)

    def _show_settings(self) -> None:
        assert self.panes
        self.panes.set_settings(self._workspace.session.analysis_settings(self._unit))

    def _show_result(self) -> None:
        assert self.panes
        result = self._workspace.results.current
        if not self._watched and result.trajectory is not self._shown:
            self.panes.show_trajectory(None, live=False)
            self._shown = None
            return
        self._shown = result.trajectory
        if result.trajectory is not None and result.trajectory.unit != self._unit:
            self._unit = result.trajectory.unit
            self.panes.show_trajectory(None, live=False)
            self._show_settings()
        self.panes.show_trajectory(result.trajectory, result.live)
        self._bring_into_view()
