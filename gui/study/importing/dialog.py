"""One dialog for all the tables of one layout. Each change is tried on the first of them."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QVBoxLayout, QWidget

from analysis.tables.foreign.formats import ANY_TABLE
from analysis.tables.foreign.reader import Y_UNSURE
from analysis.tables.options import NotATrack, Question, ReadOptions, Unread
from analysis.tables.sources import Stack
from analysis.words import counted
from gui.shell.dialogs import show_error
from gui.shell.widgets import label, plain_tip
from gui.study.importing.choices import Choices
from gui.study.importing.plot import PathsPlot
from gui.study.importing.preview import ROLES, Preview
from gui.study.importing.trial import Trial, try_reading
from gui.workers import LatestWorker

_TYPING_MS = 250
_LISTED = 20
_QUESTIONS = {
    "fps": "How many frames were filmed in a second?",
    "time_unit": "Which unit are the times in?",
    "x_column": "Choose x and y over their columns.",
    "y_column": "Choose x and y over their columns.",
    "animal_column": "If there are several animals, choose the column that names them.",
    "likelihood": "Try another body part, or a lower likelihood.",
    "details": "Mend the file, or untick Details.",
    "y_axis": "Does y point up or down? The file does not say, and it decides which way is uphill.",
    "hold": "After missing rows the animal is where it was. Did it stand still? That sets the time stopped.",
}


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


class ImportDialog(QDialog):
    chosen = Signal(object)
    """The `ReadOptions` to read the whole stack with."""

    def __init__(self, stack: Stack, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import tracks")
        self._stack, self._first = stack, next(iter(stack.files))
        self.trial: Trial | None = None
        self._accepting = False
        self._worker = LatestWorker(self)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._build()
        self._worker.done.connect(self._show)
        self._worker.failed.connect(lambda error: show_error(self, error))
        self._typing.timeout.connect(self._try)
        self.choices.sheet.activated.connect(self._change_sheet)
        self.choices.body_part.activated.connect(lambda: self.preview.forget("x", "y", "likelihood"))
        self.choices.changed.connect(self._change)
        self.preview.corrected.connect(self._change)
        self._try()

    @property
    def busy(self) -> bool:
        return self._worker.busy or self._typing.isActive()

    def _build(self) -> None:
        files = list(self._stack.files)
        self.preview, self.choices, self.plot = Preview(), Choices(list(self._stack.sheets)), PathsPlot()
        self.heading, self.account = label("Reading…", "title"), label(role="quiet", wrap=True)
        self.outcome, self.question = label(wrap=True), label(role="error", wrap=True)
        more = f" and {len(files) - 1} more with the same columns" * (len(files) > 1)
        names = label(f"{self._first.name}{more}. Correct what each column holds, if need be.", "quiet", True)
        names.setToolTip(plain_tip("\n".join(file.name for file in files[:_LISTED])))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        middle = QHBoxLayout()
        middle.setSpacing(16)
        middle.addWidget(self.choices)
        middle.addWidget(self.plot, 1)
        column = QVBoxLayout(self)
        for widget in (self.heading, names, self.preview):
            column.addWidget(widget)
        column.addSpacing(4)
        column.addLayout(middle, 1)
        for last in (self.outcome, self.account, self.question, buttons):
            column.addWidget(last)
        self.resize(900, 640)

    def _change_sheet(self) -> None:
        self.preview.forget(*ROLES)
        self.choices.body_part.picked = None

    def _change(self) -> None:
        self._accepting = False
        self._worker.cancel()
        self._typing.start()

    def _try(self) -> None:
        self._typing.stop()
        if (values := self.choices.values()) is None:
            self.trial, self._accepting = None, False
            return
        options = ReadOptions(**values | self.preview.choices())
        self._worker.submit(lambda progress: try_reading(self._stack, options))

    def _asked(self, trial: Trial) -> str:
        """The option that must be set before anything can be imported."""
        error, layout = trial.error, trial.layout
        if isinstance(error, Question) and not (error.option == "likelihood" and len(self._stack.files) > 1):
            return error.option
        if layout and layout.time is None and not trial.options.fps:
            return "fps"
        if layout and not (trial.options.y_axis or layout.y_axis):
            return "y_axis"
        return "hold" if trial.reading.waits and trial.options.hold is None else ""

    def _show(self, trial: Trial) -> None:
        first, self.trial, asked = not self.preview.rowCount(), trial, self._asked(trial)
        if layout := trial.layout:
            known = layout.header.format
            self.heading.setText("A table of tracks" if known == ANY_TABLE else f"Format: {known.name}")
            self.preview.show_layout(layout)
            self.choices.show_layout(layout, asked, trial.reading.waits)
        self.plot.show_paths(trial.paths)
        self._tell(trial, asked)
        if first or self._accepting:
            getattr(self.choices, asked or "-", self.go).setFocus()
        accepting, self._accepting = self._accepting, False
        others = len(self._stack.files) > 1 and trial.layout is not None
        if accepting and not asked and (trial.error is None or others):
            self.chosen.emit(trial.options)
            super().accept()

    def _tell(self, trial: Trial, asked: str) -> None:
        reading, error, several = trial.reading, trial.error, len(self._stack.files) > 1
        outcome = []
        if count := len(reading.tracks):
            sheets = len(self._stack.sheets) > 1 and not trial.options.sheet
            where = " in the first sheet" if sheets else " in the first file" * several
            longest = max(track.t[-1] - track.t[0] for track in reading.tracks)
            outcome = [f"{counted(count, 'track')}{where}, lasting {'up to ' * (count > 1)}{longest:,.1f} s"]
        taken = "; ".join(part for part in reading.taken if part != Y_UNSURE)
        cause = (
            error.cause if isinstance(error, Unread) else str(error or "").removeprefix(f"{self._first}: ")
        )
        problem = f"{self._first.name}: {cause}." if error else ""
        if isinstance(error, NotATrack) and several and not asked:
            problem += " It will be skipped."
        for widget, text in (
            (self.outcome, " ".join(map(_sentence, [*outcome, *reading.skipped]))),
            (self.account, taken and f"Read with {taken}."),
            (self.question, f"{problem} {_QUESTIONS.get(asked, '')}".strip()),
        ):
            widget.setText(text)
            widget.setVisible(bool(text))

    def accept(self) -> None:
        """Only once the choices, as they stand, have been tried and leave nothing open."""
        self._accepting = True
        if self.trial and not self.busy:
            self._show(self.trial)
        else:
            self._try()

    def done(self, result: int) -> None:
        self._typing.stop()
        self._worker.close()
        super().done(result)
