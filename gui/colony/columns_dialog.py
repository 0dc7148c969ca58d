"""Checking what each column of the positions holds, against the first rows and a trial count."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from analysis.colony.counting.settings import FILE_NAME
from analysis.errors import AntwalkError, Progress
from gui.colony import steps
from gui.colony.advice import advise
from gui.colony.settings_panel import TIPS
from gui.colony.widgets import AdviceBar, describe_counts, notes_box
from gui.shell.widgets import configured, label, plain_tip
from gui.workers import LatestWorker
from tracking.study.colony_work import FILES, ColonyWork

if TYPE_CHECKING:
    from analysis.colony.counting.sources import Description

_TRIAL_BYTES = 30 << 20
_MOST_COLUMNS = 100
_ROLES = {
    "ant": ("Ant", "The ant's name or mark. If each ant has its own file, choose the file name."),
    "time": ("Time", "Seconds, or a date and time. Beside a day, the time of day."),
    "day": ("Day", "A day's number or a date, if the time does not include it."),
    "x": ("x", "The ant's position across the floor."),
    "y": ("y", "The ant's position along the floor, in the same unit as x."),
    "area": ("Area", "A column that says “nest” or “foraging”, if the two were filmed apart."),
    "colony": ("Colony", "Each colony gets behaviours of its own. Without this, all ants are one colony."),
    "part": ("and", "Splits the colonies further, as when each was kept in several nests."),
}
_UNREAD_TIP = (
    "Rows are left out if the ant's name contains this text. Use it where a mark that could not be read is "
    "written as X or ?, or else many ants would be taken for one."
)


def _describe(work: ColonyWork, progress: Progress) -> Description:
    steps.load_libraries()
    from analysis.colony.counting.sources import describe

    return describe([Path(path) for path in work.paths], work.counting.columns)


class ColumnsDialog(QDialog):
    """`worker` outlives it, so that closing it never waits for a file."""

    chosen = Signal(object)
    failed = Signal(Exception)

    def __init__(self, work: ColonyWork, worker: LatestWorker, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check the columns")
        self.work, self._worker = work, worker
        self._description: Description | None = None
        self._build()
        worker.done.connect(self._take)
        worker.failed.connect(self._fail)
        self._try(work)

    def done(self, result: int) -> None:
        self._worker.cancel()
        self._worker.done.disconnect(self._take)
        self._worker.failed.disconnect(self._fail)
        super().done(result)
        if result:
            self.chosen.emit(self.work)

    def _build(self) -> None:
        self.title, self.verdict = label("Reading…", "caption", wrap=True), label(role="caption", wrap=True)
        self.problem, self.notes, self.advice = label(role="error", wrap=True), notes_box(), AdviceBar()
        self.advice.taken.connect(self._try)
        self.notes.setFixedHeight(7 * self.fontMetrics().height())
        self.preview = configured(QTableWidget(), accessibleName="The first rows", wordWrap=False)
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.preview.horizontalHeader().setMinimumSectionSize(90)
        self.preview.verticalHeader().hide()
        self.preview.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        grid, self.boxes = QGridLayout(), dict[str, QComboBox]()
        for place, (role, (caption, tip)) in enumerate(_ROLES.items()):
            self.boxes[role] = box = configured(QComboBox(), toolTip=plain_tip(tip), accessibleName=caption)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.activated.connect(partial(self._choose, role))
            grid.addWidget(label(caption), place // 3, place % 3 * 2, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(box, place // 3, place % 3 * 2 + 1)
            grid.setColumnStretch(place % 3 * 2 + 1, 1)
        self.unread = configured(QComboBox(editable=True), toolTip=plain_tip(_UNREAD_TIP))
        self.unread.addItems(["", "X", "?", "unknown"])
        self.unread.setCompleter(None)  # type: ignore[arg-type]
        self.unread.setCurrentText(self.work.counting.unread)
        self.unread.currentTextChanged.connect(lambda text: self._edit(unread=text.strip()))
        grid.addWidget(label("Unread mark"), 2, 4, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(self.unread, 2, 5)
        ticks, self.ticks = QHBoxLayout(), dict[str, QCheckBox]()
        ticks.setSpacing(16)
        for name, text in (("hold", "Hold the last position"), ("location_only", "Location alone")):
            self.ticks[name] = tick = configured(QCheckBox(text), toolTip=plain_tip(TIPS[name]))
            tick.clicked.connect(lambda ticked, name=name: self._edit(**{name: ticked}))
            ticks.addWidget(tick)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("Analyse", QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        ticks.addWidget(buttons, 1)
        column = QVBoxLayout(self)
        column.addWidget(self.title)
        column.addWidget(self.preview, 1)
        column.addLayout(grid)
        for widget in (self.verdict, self.problem, self.notes, self.advice):
            column.addWidget(widget)
        column.addLayout(ticks)
        self.resize(820, 600)

    def _choose(self, role: str, _index: int) -> None:
        name = self.boxes[role].currentData()
        for other, box in self.boxes.items():
            if other != role and name != FILE_NAME and box.currentData() == name:
                box.setCurrentIndex(0)
        names = {role: box.currentData() for role, box in self.boxes.items()}
        colony = tuple(filter(None, (names.pop("colony"), names.pop("part"))))
        self._edit(columns=replace(self.work.counting.columns, colony=colony, **names))

    def _edit(self, **changes: Any) -> None:
        self._try(replace(self.work, counting=replace(self.work.counting, **changes)))

    def _try(self, work: ColonyWork) -> None:
        self.work = work
        for name, tick in self.ticks.items():
            tick.setChecked(getattr(work.counting, name))
        self._say("Trying these columns…")
        self.go.setEnabled(False)
        self._worker.submit(partial(_describe, work))

    def _say(self, verdict: str, problem: str = "", counted: steps.Counted | None = None) -> None:
        colonies = counted.counts if counted else []
        for line, text in ((self.verdict, verdict), (self.problem, problem)):
            line.setText(text)
            line.setVisible(bool(text))
        first = [f"In {colonies[0].colony}:"] if len(colonies) > 1 else []
        self.notes.setPlainText("\n".join([*first, *colonies[0].notes]) if colonies else "")
        self.advice.offer(advise(counted, self.work) if counted else None)

    def _take(self, answer: Description | steps.Counted) -> None:
        if isinstance(answer, steps.Counted):
            self._say(f"This gives {describe_counts(answer.counts)}.", counted=answer)
            return
        self._show(answer)
        self.go.setEnabled(not answer.problem)
        if answer.problem:
            self._say("", answer.problem)
        elif answer.size_bytes > _TRIAL_BYTES:
            self._say("The files are large, so they are counted once you choose Analyse.")
        else:
            positions = steps.Positions(FILES, self.work.paths, (), self.work.counting)
            self._worker.submit(partial(steps.count, positions))

    def _fail(self, error: Exception) -> None:
        self._say("", str(error))
        self.title.setVisible(bool(self._description))
        if not isinstance(error, AntwalkError):
            self.failed.emit(error)

    def _show(self, description: Description) -> None:
        if not self._description:
            self._fill(description)
        self._description, columns = description, description.columns
        chosen = vars(columns) | dict(
            zip(("colony", "part"), (*(columns.colony or ()), "", ""), strict=False)
        )
        for role, box in self.boxes.items():
            box.setCurrentIndex(max(box.findData(chosen[role] or ""), 0))
        roles = {chosen[role]: _ROLES["colony" if role == "part" else role][0] for role in _ROLES}
        names = description.names[:_MOST_COLUMNS]
        self.preview.setHorizontalHeaderLabels([f"{name}\n{roles.get(name, '–')}" for name in names])
        self.preview.resizeColumnsToContents()
        for place, name in enumerate(names):
            flag = QItemSelectionModel.SelectionFlag
            command = (flag.Select if name in roles else flag.Deselect) | flag.Columns
            self.preview.selectionModel().select(self.preview.model().index(0, place), command)

    def _fill(self, description: Description) -> None:
        files, names = description.files, description.names
        others = f", the first of {len(files):,} files" * (len(files) > 1)
        self.title.setText(f"The first rows of {files[0].name}{others}. Is each column's meaning right?")
        self.preview.setColumnCount(min(len(names), _MOST_COLUMNS))
        self.preview.setRowCount(len(description.rows))
        self.preview.setStyleSheet(
            "selection-background-color: palette(alternate-base); selection-color: palette(text);"
        )
        for row, cells in enumerate(description.rows):
            for place, text in enumerate(cells[:_MOST_COLUMNS]):
                self.preview.setItem(row, place, QTableWidgetItem(text[:40]))
        for role, box in self.boxes.items():
            box.addItem("(none)", "")
            for name in (*names, *[FILE_NAME] * (role not in ("x", "y", "time"))):
                box.addItem(name, name)
