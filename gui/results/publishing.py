"""Publishing the results that are on the screen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl, SignalInstance
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QMessageBox,
    QRadioButton,
    QWidget,
)

from analysis.errors import AntwalkError, Progress
from analysis.output import AlreadyExists
from analysis.publication.content import WIDTHS_MM, Destination
from gui.model.session import Session
from gui.shell.dialogs import FolderChoice, ask, present
from gui.shell.preferences import Preferences
from gui.shell.progress import ProgressStrip
from gui.shell.widgets import configured, label
from gui.workers import LatestWorker

if TYPE_CHECKING:
    from analysis.publication.publish import Published


@dataclass(frozen=True)
class Offer:
    """What can be published at this moment."""

    write: Callable[[Destination, Progress], Published] | None
    words: str
    """What the user should know first or, without `write`, what stands in the way."""


@dataclass(frozen=True)
class Subject:
    """What a view publishes. Each has a folder of its own, so that none replaces another's results."""

    description: str
    folder_key: str
    folder_name: str
    offer: Callable[[], Offer]
    changed: SignalInstance


class PublishDialog(QDialog):
    """`worker` outlives it, so that cancelling does not wait for a figure to be finished."""

    def __init__(
        self,
        subject: Subject,
        session: Session,
        worker: LatestWorker,
        preferences: Preferences,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Publish")
        self._subject, self._session, self._view = subject, session, parent
        self._worker, self._preferences = worker, preferences
        self._build()
        self.folder.line.setText(preferences.text(subject.folder_key, str(Path.home() / subject.folder_name)))
        self.widths[1 if preferences.text("publish/columns") == "1" else 2].setChecked(True)
        worker.done.connect(self._succeed)
        worker.failed.connect(self._fail)
        worker.progressed.connect(self._progress.show_share)
        subject.changed.connect(self._refresh)
        self.folder.line.textChanged.connect(self._refresh)
        self._refresh()

    def _build(self) -> None:
        self.folder, self.message, self._progress = (
            FolderChoice("Publish into"),
            label(wrap=True),
            ProgressStrip(),
        )
        self._progress.text.setText("Drawing the figures…")
        self.widths = {
            columns: configured(
                QRadioButton(f"{words} ({WIDTHS_MM[columns]} mm)"), toolTip="Their width on a journal's page"
            )
            for columns, words in ((2, "Two columns"), (1, "One column"))
        }
        widths = QHBoxLayout()
        for choice in self.widths.values():
            widths.addWidget(choice)
        widths.addStretch()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("Publish", QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)
        buttons.accepted.connect(partial(self._start, overwrite=False))
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        form.setSpacing(12)
        form.addRow(label(self._subject.description, "quiet", wrap=True))
        form.addRow("Into", self.folder)
        form.addRow("Figures", widths)
        for part in (self.message, self._progress, buttons):
            form.addRow(part)

    def done(self, result: int) -> None:
        self._worker.cancel()
        super().done(result)

    def _refresh(self) -> None:
        busy, offer, placed = self._worker.busy, self._subject.offer(), self.folder.path.is_absolute()
        words = "Choose a folder, or type its whole path." if offer.write and not placed else offer.words
        self._say("" if busy else words)
        self.go.setEnabled(not busy and placed and bool(offer.write))
        self._progress.setVisible(busy)
        for choice in (self.folder, *self.widths.values()):
            choice.setEnabled(not busy)

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def _start(self, overwrite: bool) -> None:
        if not (write := self._subject.offer().write):
            return
        destination = Destination(
            self.folder.path, 1 if self.widths[1].isChecked() else 2, overwrite=overwrite
        )
        self._preferences.setValue(self._subject.folder_key, str(destination.folder))
        self._preferences.setValue("publish/columns", str(destination.columns))
        self._worker.submit(partial(write, destination))
        self._progress.show_share(0)
        self._refresh()

    def _succeed(self, published: Published) -> None:
        self.accept()
        _offer_report(self._view, published)

    def _fail(self, error: Exception) -> None:
        self._refresh()
        if isinstance(error, AlreadyExists):
            question = (
                f"{self.folder.path} holds earlier results, such as {error.path.name}. "
                "Replace its report, figures, tables and data set?"
            )
            ask(self, question, "Replace", partial(self._start, overwrite=True))
        elif isinstance(error, AntwalkError):
            self._say(str(error))
        else:
            self._session.failed.emit(error)


def _offer_report(parent: QWidget, published: Published) -> None:
    assert published.report
    text = "\n\n".join([f"The results are in {published.report.parent}", *published.notes])
    box = QMessageBox(
        QMessageBox.Icon.Information, "Published", text, QMessageBox.StandardButton.Close, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    for words, path in (("Open the folder", published.report.parent), ("Open the report", published.report)):
        choice = box.addButton(words, QMessageBox.ButtonRole.AcceptRole)
        choice.clicked.connect(lambda _=False, path=path: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))
        box.setDefaultButton(choice)
    present(box)
