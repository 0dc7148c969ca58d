"""The window's toolbar and status bar."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QStatusBar, QToolBar, QToolButton

from gui.setup.review_page import confidence_text
from gui.shell.menus import find_menu
from gui.shell.progress import TaskProgress, TrackingProgress
from gui.shell.widgets import label, plain_tip, switch

if TYPE_CHECKING:
    from gui.window import Window

_MESSAGE_MS = 15_000


class ToolBar(QToolBar):
    def __init__(self, window: Window) -> None:
        super().__init__("Main", window, movable=False, iconSize=QSize(20, 20))
        act = window.act
        self.toggleViewAction().setVisible(False)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for group in ((act.open, act.export), (act.undo, act.redo), (act.find,)):
            self.addActions(group)
            self.addSeparator()
        self.addActions((act.track, act.stop))
        if isinstance(find_button := self.widgetForAction(act.find), QToolButton):
            find_button.setMenu(find_menu(window.menuBar(), act))
            find_button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
            find_button.setStyleSheet("QToolButton { padding-right: 10px; }")
        if track_button := self.widgetForAction(act.track):
            track_button.setMinimumWidth(window.fontMetrics().horizontalAdvance("Resume") + 46)
        self.progress = TrackingProgress(window.workspace.tracker, window.workspace.tuner)
        self.progress.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(self.progress)
        self.addAction(act.back_to_analysis)
        self.switch = switch(act.views.actions())
        self.addWidget(self.switch)


class StatusBar(QStatusBar):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, workspace = window, window.workspace
        opening, pointer = TaskProgress(), label(role="quiet")
        self.export_progress, self.confidence = TaskProgress(), label()
        self.confidence.setToolTip("How sure the tracker is of the animal's position in this frame")
        self._saved = label("Your work saves itself", role="quiet")
        for spaced in (self.confidence, self._saved):
            spaced.setContentsMargins(16, 0, 0, 0)
        for task, progress in ((window.video_export, self.export_progress), (window.opener, opening)):
            task.task_changed.connect(progress.show_task)
            task.worker.progressed.connect(progress.show_share)
            progress.cancel.clicked.connect(task.cancel)
        tasks = window.batch.progress, window.study.rows.errands.progress, self.export_progress, opening
        for widget in (*tasks, pointer, self.confidence, self._saved):
            self.addPermanentWidget(widget)
        for signal in (workspace.player.moved, workspace.results.changed, workspace.session.changed):
            signal.connect(self._show_confidence)
        window.act.track_view.toggled.connect(self._show_confidence)
        window.video.view.pointed.connect(pointer.setText)
        window.files.changed.connect(self._show_study)
        workspace.session.said.connect(self._say)
        self._show_study()

    def _say(self, text: str) -> None:
        if not self._window.video.view.isVisible():  # where it is, it shows the text itself
            self.showMessage(text, _MESSAGE_MS)

    def _show_study(self) -> None:
        self._saved.setToolTip(
            plain_tip(f"Every change is saved at once, in {self._window.session.study.path}")
        )

    def _show_confidence(self) -> None:
        workspace = self._window.workspace
        self.confidence.setVisible(self._window.act.track_view.isChecked())
        self.confidence.setText(confidence_text(workspace.results.current, workspace.player.index))
