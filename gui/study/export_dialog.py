"""Choosing what to export and where, with whatever stands in the way said before it is tried."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QPushButton,
    QRadioButton,
    QWidget,
)

from analysis.errors import AntwalkError
from analysis.output import AlreadyExists
from analysis.trajectory import Unit
from gui.model.workspace import Workspace
from gui.shell.dialogs import FolderChoice, ask
from gui.shell.preferences import Preferences
from gui.shell.progress import TaskProgress
from gui.shell.widgets import configured, label
from gui.study.export import Obstacle, obstacles
from gui.workers import LatestWorker
from tracking.study.export import Export, write
from tracking.study.standing import Stage, doubts_left

_UNITS: tuple[Unit, ...] = ("m", "px")
_OBSTACLES_SHOWN = 3
_NAME_WIDTH = 240


class ExportDialog(QDialog):
    remedy_wanted = Signal(object)
    exported = Signal(object)

    def __init__(self, workspace: Workspace, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Export")
        self._workspace, self._preferences = workspace, preferences
        self._obstacle: Obstacle | None = None
        self._build()
        self._kept = {
            "paper": self.paper,
            "25hz": self.at_25_hz,
            "tracks": self.tracks,
            "tables": self.tables,
        }
        for key, box in self._kept.items():
            box.setChecked(preferences.text(f"export/{key}", "0" if key == "25hz" else "1") == "1")
        self.columns.setCurrentIndex(preferences.text("export/columns") == "9")
        self.folder.line.setText(preferences.text("export/folder", str(Path.home() / "Antwalk export")))
        self._worker = LatestWorker(self)
        self._worker.done.connect(self._succeed)
        self._worker.failed.connect(self._fail)
        self._worker.progressed.connect(self._progress.show_share)
        self._progress.cancel.hide()
        for choice in (self.all, *self._kept.values()):
            choice.toggled.connect(self._refresh)
        self.folder.line.textChanged.connect(self._refresh)
        workspace.session.saved.connect(self._refresh)
        self._refresh()

    def _build(self) -> None:
        count = len(self._workspace.session.recordings)
        name = recording.name if (recording := self._workspace.session.recording) else ""
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH)
        self.one = configured(QRadioButton(f"Only {name.replace('&', '&&')}"), checked=True)
        self.one.setToolTip("The recording on show, or the first that is selected in the Study view")
        self.all = configured(
            QRadioButton(f"All {count} recordings" if count > 1 else "All recordings"), enabled=count > 1
        )
        self.all.setToolTip("Every tracked recording of the study")
        self.paper = configured(
            QCheckBox("The paper's format"), toolTip="One file for each ant, in one zip for each inclination"
        )
        self.columns = configured(
            QComboBox(), toolTip="The published files have ten columns. Nine leaves out the frame"
        )
        self.columns.addItem("10 columns", 10)
        self.columns.addItem("9 columns", 9)
        self.at_25_hz = configured(
            QCheckBox("at 25 Hz"), toolTip="Resample to the paper's rate. Else each keeps its own"
        )
        self.tracks = configured(
            QCheckBox("Track tables (CSV)"), toolTip="Every frame's position and status, for each ant"
        )
        self.tables = configured(
            QCheckBox("Analysis tables (CSV)"),
            toolTip="λ, g and speed by group and heading, and every segment, as set in the Analyse view",
        )
        self.folder = FolderChoice("Export into")
        self.message = label(wrap=True)
        self.show_me = configured(QPushButton("Show me", autoDefault=False), toolTip="Go to what is missing")
        self.show_me.clicked.connect(self._lead)
        self._notice = configured(QFrame(), objectName="guide")
        notice = QHBoxLayout(self._notice)
        notice.addWidget(self.message, 1)
        notice.addWidget(self.show_me)
        self._progress = TaskProgress()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)
        buttons.accepted.connect(lambda: self._start(overwrite=False))
        buttons.rejected.connect(self.reject)
        self._choices = QWidget()
        choices = QFormLayout(self._choices)
        choices.setContentsMargins(0, 0, 0, 0)
        choices.setHorizontalSpacing(16)
        for caption, widgets in (
            ("Export", (self.one, self.all)),
            ("As", (self.paper, self.columns, self.at_25_hz)),
            ("", (self.tracks,)),
            ("", (self.tables,)),
            ("Into", (self.folder,)),
        ):
            row = QHBoxLayout()
            row.setSpacing(10)
            for widget in widgets:
                row.addWidget(widget, int(widget is self.folder))
            row.addStretch()
            choices.addRow(caption, row)
        form = QFormLayout(self)
        form.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        form.setVerticalSpacing(12)
        for part in (self._choices, self._notice, self._progress, buttons):
            form.addRow(part)

    def done(self, result: int) -> None:
        self._worker.close()
        super().done(result)

    def _chosen(self) -> Export:
        workspace, session = self._workspace, self._workspace.session
        begun = (
            recording
            for recording in session.recordings.values()
            if all(track.excluded for track in recording.tracks)
            or workspace.stage(recording) not in (Stage.NEW, Stage.READY)
        )
        current = (session.recording,) if session.recording else ()
        return Export(
            self.folder.path,
            (tuple(begun) or current) if self.all.isChecked() else current,
            self.paper.isChecked(),
            self.columns.currentData(),
            self.at_25_hz.isChecked(),
            self.tracks.isChecked(),
            self.tables.isChecked(),
            whole=self.all.isChecked(),
        )

    def _refresh(self) -> None:
        if self._worker.busy:
            return
        export = self._chosen()
        found = list(obstacles(self._workspace, export))
        lines = [obstacle.text for obstacle in found[:_OBSTACLES_SHOWN]]
        if len(found) > _OBSTACLES_SHOWN:
            lines.append(f"… and {len(found) - _OBSTACLES_SHOWN} more.")
        if not export.folder.is_absolute():
            lines.append("Choose a folder, or type its whole path.")
        self.go.setEnabled(not lines and (export.paper or export.tracks or export.tables))
        left_out = len(self._workspace.session.recordings) - len(export.recordings)
        if self.all.isChecked() and left_out and not found:
            lines.append(f"Not tracked yet, and so left out: {left_out} of the recordings.")
        if not found and (count := sum(bool(t.excluded) for each in export.recordings for t in each.tracks)):
            lines.append(
                f"Excluded, or not ticked in the Analyse view, and so left out: {count} of the ants."
            )
        standings = self._workspace.standings
        if not found and (count := sum(bool(doubts_left(r, standings.of(r))) for r in export.recordings)):
            lines.append(f"With doubts that are not reviewed yet: {count} of the recordings.")
        self._say("\n".join(lines), found[0] if found else None)
        self.columns.setEnabled(export.paper)
        self.at_25_hz.setEnabled(export.paper)
        self._choices.setEnabled(True)
        self._progress.show_task("")

    def _say(self, text: str, obstacle: Obstacle | None) -> None:
        self._obstacle = obstacle
        self.message.setText(text)
        self.show_me.setVisible(bool(obstacle))
        self._notice.setVisible(bool(text))

    def _lead(self) -> None:
        self.reject()
        self.remedy_wanted.emit(self._obstacle)

    def _start(self, overwrite: bool) -> None:
        export, session = self._chosen(), self._workspace.session
        for key, box in self._kept.items():
            self._preferences.setValue(f"export/{key}", str(int(box.isChecked())))
        self._preferences.setValue("export/columns", str(export.columns))
        self._preferences.setValue("export/folder", str(export.folder))
        study, settings = session.study, {unit: session.analysis_settings(unit) for unit in _UNITS}
        self._worker.submit(lambda progress: write(study, export, settings, overwrite, progress))
        self._choices.setEnabled(False)
        self.go.setEnabled(False)
        self._progress.show_task("Exporting…")

    def _succeed(self) -> None:
        self.accept()
        self.exported.emit(self._chosen())

    def _fail(self, error: Exception) -> None:
        self._refresh()
        if isinstance(error, AlreadyExists):
            question = (
                f"{self.folder.path} holds an earlier export. Replace {error.path.name}, "
                "and any other file of the same name as a new one?\n\n"
                "Ants that are only in the replaced files will no longer be in them. "
                "Earlier files that would pass for part of this export get the ending .old."
            )
            ask(self, question, "Replace", lambda: self._start(overwrite=True))
        elif isinstance(error, AntwalkError):
            self._say(str(error), self._obstacle_behind(error))
        else:
            self._workspace.session.failed.emit(error)

    def _obstacle_behind(self, error: AntwalkError) -> Obstacle | None:
        from analysis.tables.paper_export import MissingMetadata

        lacks = error.fields if isinstance(error, MissingMetadata) else {}
        named = (recording for recording in self._chosen().recordings if recording.name in lacks)
        return next((Obstacle(each, str(error), lacks[each.name][0]) for each in named), None)
