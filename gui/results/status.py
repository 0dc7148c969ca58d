"""The line above the results, which says whether they are up to date."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from gui.shell.progress import ProgressStrip
from gui.shell.widgets import button, configured, label

STYLE = """
QLabel[role="caption"] { font-weight: 600; }
QListView#recordings::item { padding: 2px 6px; }
QFrame#status { border-bottom: 1px solid palette(mid); }
"""
FAINT = " Faint results are out of date."


def stack(*widgets: QWidget) -> QWidget:
    """One above another. The last takes the spare height."""
    column = QVBoxLayout(whole := QWidget())
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    for widget in widgets:
        column.addWidget(widget, widget is widgets[-1])
    return whole


class StatusLine(QFrame):
    def __init__(self, publish: QAction) -> None:
        super().__init__()
        configured(self, objectName="status", minimumHeight=2 * self.fontMetrics().height() + 8)
        self.text, self.progress = label(wrap=True), ProgressStrip()
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress.text.hide()
        self.cancel = configured(QPushButton("Cancel"), toolTip="Stop this analysis")
        self.resume = configured(QPushButton("Analyse"), toolTip="Bring the results up to date")
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(22, 2, 8, 2)
        for widget in (self.text, self.progress, self.cancel, self.resume, button(publish)):
            self.row.addWidget(widget, widget is self.text)

    def show_state(self, text: str, working: bool, stopped: bool) -> None:
        self.text.setText(text)
        self.progress.setVisible(working)
        self.cancel.setVisible(working)
        self.resume.setVisible(stopped)
