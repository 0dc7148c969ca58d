"""Publishing the results that are on the screen."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl, Signal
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
from gui.analyse.analyser import Analyser, Outcome
from gui.analyse.catalogue import Catalogue
from gui.model.session import Session
from gui.shell.dialogs import FolderChoice, ask, present
from gui.shell.preferences import Preferences
from gui.shell.progress import ProgressStrip
from gui.shell.widgets import configured, label
from gui.workers import LatestWorker

if TYPE_CHECKING:
    from analysis.publication.publish import Published

_WHAT = (
    "Writes the results as they are on the screen: a report, every figure as PDF, SVG and PNG, the tables, "
    "the tracks in the paper's format, and a record from which it can all be repeated."
)


def _publish(
    outcome: Outcome, study: Path, notes: Sequence[str], destination: Destination, progress: Progress
) -> "Published":
    from analysis.document import publish_sections
    from analysis.publication.tracks import Origin

    return publish_sections(
        lambda _: [page.section for page in outcome.pages],
        outcome.request.trajectories(),
        outcome.request.settings,
        destination,
        Origin(notes=notes, studies=[study]),
        lambda share: progress(max(share - 0.6, 0) / 0.4),  # the part before is for computing the sections
    )


class PublishDialog(QDialog):
    """`worker` outlives it, so that cancelling does not wait for a figure to be finished."""

    published = Signal(object)

    def __init__(
        self,
        session: Session,
        catalogue: Catalogue,
        analyser: Analyser,
        worker: LatestWorker,
        preferences: Preferences,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Publish")
        self._session, self._catalogue, self._analyser = session, catalogue, analyser
        self._worker, self._preferences = worker, preferences
        self._build()
        self.folder.line.setText(preferences.text("publish/folder", str(Path.home() / "Antwalk results")))
        self.widths[1 if preferences.text("publish/columns") == "1" else 2].setChecked(True)
        worker.done.connect(self._succeed)
        worker.failed.connect(self._fail)
        worker.progressed.connect(self._progress.show_share)
        analyser.changed.connect(self._refresh)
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
        form.addRow(label(_WHAT, "quiet", wrap=True))
        form.addRow("Into", self.folder)
        form.addRow("Figures", widths)
        for part in (self.message, self._progress, buttons):
            form.addRow(part)

    def done(self, result: int) -> None:
        self._worker.cancel()
        super().done(result)

    def _obstacle(self) -> str:
        analyser = self._analyser
        if not analyser.outcome:
            waiting = "The analysis is still running." if analyser.busy else "No track is ready and ticked."
            return analyser.problem or waiting
        if not analyser.outcome.analysis.groups:
            return "None of the ticked tracks can be analysed."
        return "" if self.folder.path.is_absolute() else "Choose a folder, or type its whole path."

    def _refresh(self) -> None:
        busy, obstacle = self._worker.busy, self._obstacle()
        count = sum(map(len, self._catalogue.left_out.values()))
        note = f"Left out: {count} of the study's tracks. The report names them, with the reasons."
        self._say("" if busy else obstacle or note * bool(count))
        self.go.setEnabled(not busy and not obstacle)
        self._progress.setVisible(busy)
        for choice in (self.folder, *self.widths.values()):
            choice.setEnabled(not busy)

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def _start(self, overwrite: bool) -> None:
        if not (outcome := self._analyser.outcome):
            return
        destination = Destination(
            self.folder.path, 1 if self.widths[1].isChecked() else 2, overwrite=overwrite
        )
        self._preferences.setValue("publish/folder", str(destination.folder))
        self._preferences.setValue("publish/columns", str(destination.columns))
        left_out = self._catalogue.left_out.items()
        notes = [f"{entry.name}: left out, {reason}" for reason, entries in left_out for entry in entries]
        self._worker.submit(partial(_publish, outcome, self._session.study.path, notes, destination))
        self._progress.show_share(0)
        self._refresh()

    def _succeed(self, published: "Published") -> None:
        self.accept()
        self.published.emit(published)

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


def offer_report(parent: QWidget, published: "Published") -> None:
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
