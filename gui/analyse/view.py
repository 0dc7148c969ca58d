"""The Analyse view: contents and tracks on the left, the results in the middle, settings on the right."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QSplitter,
    QStackedWidget,
)

from analysis.words import counted
from gui.analyse.analyser import Analyser
from gui.analyse.publishing import walker_subject
from gui.analyse.settings_panel import SettingsPanel
from gui.analyse.tracks_panel import TracksPanel
from gui.model.workspace import Workspace
from gui.results.catalogue import Catalogue
from gui.results.document.view import DocumentView
from gui.results.publishing import PublishDialog
from gui.results.status import FAINT, STYLE, StatusLine, stack
from gui.shell import dialogs
from gui.shell.preferences import Preferences
from gui.shell.widgets import label
from gui.workers import LatestWorker

_STYLE = """
QTreeView::item { padding: 2px 0; }
QTreeView::indicator:unchecked {
    width: 12px; height: 12px; border: 1px solid palette(placeholder-text); background: palette(base);
}
"""
_FIRST_WAIT = (
    "The paths are being cut into segments, and compared with simulated walkers.\n"
    "That takes a few seconds for each group. The results appear here one by one."
)


class AnalyseView(QSplitter):
    picked = Signal(object, float)
    """An entry to show, and a time on its clock or NaN."""

    def __init__(self, workspace: Workspace, preferences: Preferences, publish: QAction) -> None:
        super().__init__()
        self.setStyleSheet(STYLE + _STYLE)
        self._session, self._preferences = workspace.session, preferences
        self.catalogue = Catalogue(workspace, self)
        self.analyser = analyser = Analyser(workspace.session, self.catalogue)
        self.document = document = DocumentView(preferences)
        self.tracks = TracksPanel(workspace.session, self.catalogue)
        self.settings = SettingsPanel(workspace.session)
        self.publisher = LatestWorker(self)
        self._lay_out(publish)
        analyser.outdated.connect(document.outdate)
        analyser.outdated.connect(lambda: self.status.progress.show_share(0))
        analyser.page_ready.connect(document.put)
        analyser.page_ready.connect(lambda: self._middle.setCurrentWidget(document))
        analyser.ended.connect(document.end_at)
        analyser.changed.connect(self._refresh)
        analyser.worker.progressed.connect(self.status.progress.show_share)
        self.status.cancel.clicked.connect(analyser.cancel)
        self.status.resume.clicked.connect(analyser.resume)
        document.picked.connect(self._pick)
        document.said.connect(workspace.session.said)
        document.failed.connect(workspace.session.failed)
        self.tracks.picked.connect(lambda entry: self.picked.emit(entry, math.nan))

    def showEvent(self, event: QShowEvent) -> None:
        self.analyser.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.analyser.watch(False)

    def ask_publish(self) -> None:
        self.analyser.resume()
        subject = walker_subject(self._session, self.catalogue, self.analyser)
        dialogs.present(PublishDialog(subject, self._session, self.publisher, self._preferences, self))

    def close_workers(self) -> None:
        for dialog in self.findChildren(PublishDialog):
            dialog.reject()
        self.analyser.close()
        self.publisher.close()
        self.document.close_workers()

    def _lay_out(self, publish: QAction) -> None:
        self.status = StatusLine(publish)
        self.notice = label(role="quiet", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._middle = QStackedWidget(minimumWidth=420)  # type: ignore[call-arg]
        self._middle.addWidget(self.document)
        self._middle.addWidget(self.notice)
        left = QSplitter(Qt.Orientation.Vertical)
        left.addWidget(stack(label("Contents", "heading"), self.document.contents))
        left.addWidget(self.tracks)
        left.setMinimumWidth(200)
        for part in (left, stack(self.status, self._middle), self.settings):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        for splitter, sizes in ((self, [240, 860, 250]), (left, [330, 320])):
            splitter.setChildrenCollapsible(False)
            splitter.setHandleWidth(1)
            splitter.setSizes(sizes)

    def _refresh(self) -> None:
        analyser, catalogue = self.analyser, self.catalogue
        outcome, working = analyser.outcome, bool(analyser.request) and analyser.busy
        self.settings.show_for(catalogue.unit, outcome.analysis.epsilon if outcome else None)
        stopped = analyser.cancelled or bool(analyser.problem)
        self.status.show_state(self._status(), working and not outcome, stopped)
        filled = analyser.request and (self.document.sections or outcome)
        self._middle.setCurrentWidget(self.document if filled else self.notice)
        if not catalogue.settled:
            self.notice.setText("Reading the tracks…")
        elif analyser.request:
            self.notice.setText("Press Analyse to go on." if stopped else _FIRST_WAIT)
        elif catalogue.on_offer:
            self.notice.setText("Tick the tracks to analyse, in the list on the left.")
        else:
            self.notice.setText("Track a video, or open tables of tracks, and their analysis appears here.")

    def _status(self) -> str:
        analyser, left_out = self.analyser, self.catalogue.left_out
        reasons = ", ".join(f"{reason} ({len(entries)})" for reason, entries in left_out.items())
        others = f" Left out: {reasons}." * bool(reasons)
        if not analyser.request:
            return others.strip()
        count = counted(len(analyser.request.entries), "track")
        faint = FAINT * bool(self.document.sections)
        if analyser.outcome:
            return f"Up to date, with {count}.{others}"
        if analyser.problem:
            return f"The analysis failed: {analyser.problem}"
        return f"Cancelled.{faint}" if analyser.cancelled else f"Analysing {count}…{faint}"

    def _pick(self, ant: str, t: float) -> None:
        entries = self.analyser.request.entries if self.analyser.request else ()
        if entry := next((entry for entry in entries if entry.name == ant), None):
            self.picked.emit(entry, t)
