"""The window's views, of which one is on show, and the way from a point of a plot to the video."""

import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from gui.model.workspace import Workspace
from gui.shell.actions import Actions
from gui.shell.analysis_strip import AnalysisStrip
from gui.shell.preferences import Preferences
from tracking.study.standing import Stage

if TYPE_CHECKING:
    from gui.analyse.catalogue import Entry
    from gui.analyse.view import AnalyseView


class Views(QStackedWidget):
    """The Analyse view is built when it is first wanted."""

    def __init__(
        self,
        track: QWidget,
        strip: AnalysisStrip,
        workspace: Workspace,
        act: Actions,
        preferences: Preferences,
    ) -> None:
        super().__init__()
        self.analyse: AnalyseView | None = None
        self._strip, self._workspace, self._act, self._preferences = strip, workspace, act, preferences
        self.addWidget(track)
        workspace.session.selected.connect(self._notice_selection)

    def show_track(self) -> None:
        self._workspace.session.confirming.emit()
        self.setCurrentIndex(0)
        self._act.show_view(self._act.track_view)

    def show_analyse(self) -> "AnalyseView":
        from gui.analyse.view import AnalyseView

        self._workspace.session.confirming.emit()
        self._workspace.player.pause()
        if self.analyse is None:
            self.analyse = AnalyseView(self._workspace, self._preferences, self._act.publish)
            self.analyse.picked.connect(self._show_entry)
            self.addWidget(self.analyse)
        self.setCurrentWidget(self.analyse)
        self.analyse.document.setFocus()
        self._act.show_view(self._act.analyse_view)
        return self.analyse

    def close_workers(self) -> None:
        if self.analyse is not None:
            self.analyse.close_workers()

    def _notice_selection(self) -> None:
        """A video that has just been opened needs the Track view."""
        recording = self._workspace.session.recording
        if self.currentIndex() and recording and self._workspace.stage(recording) in (Stage.NEW, Stage.READY):
            self.show_track()

    def _show_entry(self, entry: "Entry", t: float) -> None:
        session, path = self._workspace.session, entry.trajectory
        if not (recording := session.recordings.get(entry.recording)):
            return
        self.show_track()
        self._act.back_to_analysis.setVisible(True)
        session.select(entry.recording)
        session.select_animal(entry.track)
        if not recording.files and not self._act.show_panes.isChecked():
            self._act.show_panes.trigger()
        if path is not None and len(path):
            whole = math.isnan(t)
            self._strip.show_moment(
                path, float(path.t[np.argmax(path.status > 0)]) if whole else t, not whole
            )
            session.said.emit(entry.name if whole else f"{entry.name} at {t:.1f} s")
