"""The window's views, of which one is on show, and the way from a point of a plot to the video."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from gui.colony.actions import ColonyActions
from gui.model.workspace import Workspace
from gui.shell.actions import Actions
from gui.shell.analysis_strip import AnalysisStrip
from gui.shell.preferences import Preferences
from gui.study.table.view import StudyView
from gui.workers import LatestWorker, load_modules
from tracking.study.colony_work import holds_work, is_positions
from tracking.study.standing import Stage

if TYPE_CHECKING:
    from gui.analyse.view import AnalyseView
    from gui.colony.view import ColonyView
    from gui.results.catalogue import Entry


class Views(QStackedWidget):
    """A view is a widget and an action in `Actions.views`, which `show_view` brings to the front together.

    The Analyse and Colony views are built when they are first wanted.
    """

    def __init__(
        self,
        study: StudyView,
        track: QWidget,
        strip: AnalysisStrip,
        workspace: Workspace,
        act: Actions,
        preferences: Preferences,
    ) -> None:
        super().__init__()
        self.analyse: AnalyseView | None = None
        self.colony: ColonyView | None = None
        self.colony_act = ColonyActions(self)
        self._strip, self._workspace, self._act, self._preferences = strip, workspace, act, preferences
        self._study, self._track = study, track
        self._known: set[str] | None = set()
        """The recordings' ids, or None while another study is being opened."""
        self.loader = LatestWorker(self)
        self.addWidget(track)
        self.addWidget(study)
        study.picked.connect(self.show_animal)
        workspace.session.leaving.connect(self._forget)
        workspace.session.listed.connect(self._notice_listing)

    def load(self) -> None:
        """Import the views that are not built yet, so that the window need not wait when one is wanted."""
        self.loader.submit(lambda _: load_modules("gui.analyse.view", "gui.colony.view"))

    def show_view(self, view: QWidget, action: QAction) -> None:
        self._workspace.session.confirming.emit()
        if view is not self._track:
            self._workspace.player.pause()
        if self.indexOf(view) < 0:
            self.addWidget(view)
        self.setCurrentWidget(view)
        self._strip.set_watched(view is self._track)
        self._act.show_view(action)

    def show_study(self) -> None:
        self.show_view(self._study, self._act.study_view)
        self._study.setFocus()

    def show_track(self) -> None:
        self.show_view(self._track, self._act.track_view)

    def show_analyse(self) -> AnalyseView:
        from gui.analyse.view import AnalyseView

        if self.analyse is None:
            self._workspace.session.confirming.emit()
            self.analyse = AnalyseView(self._workspace, self._preferences, self._act.publish)
            self.analyse.picked.connect(self._show_entry)
        self.show_view(self.analyse, self._act.analyse_view)
        self.analyse.document.setFocus()
        return self.analyse

    def show_colony(self) -> ColonyView:
        from gui.colony.view import ColonyView

        if self.colony is None:
            self.colony = ColonyView(self._workspace, self._preferences, self.colony_act, self._act.publish)
        if self.currentWidget() is not self.colony:
            self.show_view(self.colony, self._act.colony_view)
            self.colony.setFocus()
        return self.colony

    def colony_deed(self, action: QAction) -> None:
        self.show_colony().deed(action)

    def open_positions(self, paths: Sequence[Path]) -> list[Path]:
        """Give the Colony view those that are for it, and return the others."""
        if positions := [path for path in paths if is_positions(path, self._act.colony_view.isChecked())]:
            self.show_colony().open_paths(positions)
        return [path for path in paths if path not in positions]

    def show_unread(self) -> bool:
        """Go to any setting that was typed and cannot be read, and tell whether there is one."""
        if self.analyse is not None and self.analyse.settings.unread:
            self.show_analyse()
        elif self.colony is not None and self.colony.settings.unread:
            self.show_colony()
        else:
            return False
        return True

    def ask_publish(self) -> None:
        (self.show_colony() if self._act.colony_view.isChecked() else self.show_analyse()).ask_publish()

    def show_animal(self, recording: str, track: str) -> None:
        self.show_track()
        self._workspace.session.select(recording)
        self._workspace.session.select_animal(track)

    def close_workers(self) -> None:
        self.loader.close()
        self._study.rows.errands.worker.close()
        for view in (self.analyse, self.colony):
            if view is not None:
                view.close_workers()

    def _forget(self) -> None:
        self._known = None

    def _notice_listing(self) -> None:
        """Several new recordings need the Study view, and a single video the Track view.

        Tracks that are ready for the analysis leave a view of results on show.
        """
        recordings, known, shown = self._workspace.session.recordings, self._known, self.currentWidget()
        new = [each for key, each in recordings.items() if key not in (known or ())]
        self._known = set(recordings)
        if known is None and not recordings and holds_work(self._workspace.session.study):
            self.show_colony()
        if shown not in (self._study, self._track):
            stages = (self._workspace.stage(each) for each in new[:1])
            if next(stages, None) not in (Stage.NEW, Stage.READY):
                return
        if len(new) > 1:
            self.show_study()
        elif shown is not self._track and (shown is not self._study or not known):
            self.show_track()

    def _show_entry(self, entry: Entry, t: float) -> None:
        session, path = self._workspace.session, entry.trajectory
        if not (recording := session.recordings.get(entry.recording)):
            return
        self.show_animal(entry.recording, entry.track)
        self._act.back_to_analysis.setVisible(True)
        if not recording.files and not self._act.show_panes.isChecked():
            self._act.show_panes.trigger()
        if path is not None and len(path):
            whole = math.isnan(t)
            self._strip.show_moment(
                path, float(path.t[np.argmax(path.status > 0)]) if whole else t, not whole
            )
            session.said.emit(entry.name if whole else f"{entry.name} at {t:.1f} s")
