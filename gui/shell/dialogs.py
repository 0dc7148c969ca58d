"""Asking and telling. No dialog blocks: the answer goes to a callback."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from traceback import format_exception
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QWidget,
)

from analysis.errors import AntwalkError
from analysis.folders import log_path
from gui.shell.widgets import Field, configured, label, positive_number

_LINES_SHOWN = 8


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Antwalk", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def tell(parent: QWidget, lines: Sequence[str]) -> None:
    more = len(lines) - _LINES_SHOWN
    shown = [*lines[:_LINES_SHOWN], f"… and {more} more."] if more > 0 else lines
    box = _box(parent, QMessageBox.Icon.Warning, "\n\n".join(shown))
    if more > 0:
        box.setDetailedText("\n".join(lines))
    present(box)


def show_error(parent: QWidget, error: BaseException) -> None:
    """An error that is not the user's to put right is also logged. None is shown twice at once."""
    text, details = str(error), ""
    if not isinstance(error, AntwalkError):
        logging.getLogger("antwalk").error("Unexpected error", exc_info=error)
        details = "".join(format_exception(error))
        text = (
            f"Something unexpected went wrong ({type(error).__name__}: {error}).\n\n"
            f"Your work up to now is saved. The details are in {log_path()}."
        )
    if not any(box.isVisible() and box.text() == text for box in parent.findChildren(QMessageBox)):
        box = _box(parent, QMessageBox.Icon.Warning, text)
        box.setDetailedText(details)
        present(box)


def ask(parent: QWidget, question: str, verb: str, then: Callable[[], object]) -> None:
    """Call `then` if the user presses the button called `verb`. Cancel is the default."""
    box = _box(parent, QMessageBox.Icon.Question, question)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    present(box)


class FolderChoice(QWidget):
    """A folder to write into, typed or chosen."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self.line = configured(
            QLineEdit(), toolTip="The folder to write into. It is made if it does not exist"
        )
        self.line.setMinimumWidth(320)
        browse = configured(QPushButton("Choose…", autoDefault=False), toolTip="Choose the folder")
        browse.clicked.connect(self._browse)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.line, 1)
        row.addWidget(browse)

    @property
    def path(self) -> Path:
        return Path(self.line.text().strip()).expanduser()

    def _browse(self) -> None:
        dialog = QFileDialog(self, self._title, self.line.text())
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(self.line.setText)
        present(dialog)


class NumbersDialog(QDialog):
    """Asks for numbers above 0. `fields` maps each one's caption to its tooltip."""

    def __init__(
        self, parent: QWidget, title: str, text: str, fields: Mapping[str, str], known: Sequence[float] = ()
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(360)
        self.values: tuple[float, ...] = ()
        self.fields = [Field(positive_number, tip) for tip in fields.values()]
        form = QFormLayout(self)
        form.setSizeConstraint(QFormLayout.SizeConstraint.SetMinimumSize)
        form.addRow(label(text, wrap=True))
        for caption, field in zip(fields, self.fields, strict=True):
            form.addRow(caption, field)
        for field, value in zip(self.fields, known, strict=False):
            field.show_value("", f"{value:.10g}")
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow(buttons)
        self.fields[0].setFocus()
        self.fields[0].line.selectAll()

    def accept(self) -> None:
        values = []
        for field in self.fields:
            if not field.line.text() and not field.line.hasFocus():
                field.setFocus()
                return
            if not (value := field.read()):
                field.setFocus()
                return
            values.append(cast(float, value[0]))
        self.values = tuple(values)
        super().accept()
