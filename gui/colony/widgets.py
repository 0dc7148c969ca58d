"""Small parts of the Colony view."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPlainTextEdit, QPushButton, QVBoxLayout, QWidget

from analysis.colony.counts import Counts
from analysis.words import counted
from gui.colony.advice import Advice, period_text
from gui.shell.widgets import button, configured, label


def describe_counts(colonies: Sequence[Counts]) -> str:
    ants, periods = sum(len(each.ants) for each in colonies), max(int(each.day.max()) for each in colonies)
    where = f" in {len(colonies)} colonies" * (len(colonies) > 1)
    length = period_text(colonies[0].period_s)
    span = f"day{'s' * (periods != 1)}" if length == "1 day" else f"period{'s' * (periods != 1)} of {length}"
    return f"{counted(ants, 'ant')}{where}, over {periods:,} {span}"


def notes_box() -> QPlainTextEdit:
    return configured(QPlainTextEdit(readOnly=True), objectName="notes", accessibleName="Notes")


class AdviceBar(QFrame):
    taken = Signal(object)
    """The work, with the advice taken."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("guide")
        self.advice: Advice | None = None
        self._reason, self.take = label(wrap=True), QPushButton(autoDefault=False)
        self.take.clicked.connect(lambda: self.advice and self.taken.emit(self.advice.work))
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 3, 8, 3)
        row.addWidget(self._reason, 1)
        row.addWidget(self.take)
        self.hide()

    def offer(self, advice: Advice | None) -> None:
        self.advice = advice
        self.setVisible(bool(advice))
        if advice:
            self._reason.setText(advice.reason)
            self.take.setText(advice.deed)
            self.take.setVisible(bool(advice.work))


class Notice(QWidget):
    """Words in the middle of an empty page, above buttons for what can be done."""

    def __init__(self, title: str, text: str, actions: Sequence[QAction]) -> None:
        super().__init__()
        self.title, self.text = label(title, "title"), label(text, wrap=True)
        self.buttons = {action: button(action) for action in actions}
        column = QVBoxLayout(middle := configured(QWidget(), minimumWidth=400, maximumWidth=620))
        column.addStretch(2)
        for words in (self.title, self.text):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(words)
            column.addSpacing(10)
        for action, each in self.buttons.items():
            action.setIconText(action.text().replace("&", ""))
            each.setFixedSize(280, 2 * self.fontMetrics().height())
            column.addWidget(each, alignment=Qt.AlignmentFlag.AlignCenter)
        column.addStretch(3)
        QHBoxLayout(self).addWidget(middle)
