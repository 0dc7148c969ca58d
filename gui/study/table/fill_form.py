"""The dialog that fills metadata in, with a live preview. Its two kinds say where the text comes from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from analysis.errors import AntwalkError
from analysis.tables.dates import ORDERS
from analysis.tables.inclinations import PAPER_DEGREES
from analysis.tables.metadata import FIELDS, all_fields, field_name
from analysis.words import counted
from gui.model.session import Session
from gui.shell.widgets import configured, label, plain_tip
from gui.study.table.columns import words_for
from gui.study.table.forms import Form
from gui.study.table.model import ROOT, Index
from gui.study.table.own_fields import OwnFields
from gui.workers import LatestWorker
from tracking.study.bulk.fields import INDEX
from tracking.study.bulk.filling import Filling, Reading, degrees_text, parse_degrees
from tracking.study.model import Recording

_Role = Qt.ItemDataRole
_ARROW = " → "


@dataclass
class Preview:
    """Of the rows that fail and those that do not, the fewer come first, so that both are soon seen."""

    filling: Filling = field(default_factory=lambda: Filling({}, {}))
    titles: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    failed: range = range(0)
    replaced: int = 0


def preview_of(recordings: Sequence[Recording], filling: Filling) -> Preview:
    """Its filling holds values for these recordings only."""
    given = {name for texts in filling.values.values() for name in texts}
    names = [*(name for name in FIELDS if name in given), *sorted(given - set(FIELDS))]
    replacing: list[list[str]] = []
    plain: list[list[str]] = []
    failed, replaced = [], 0
    values: dict[str, Mapping[str, str]] = {}
    for recording in recordings:
        for track in recording.tracks:
            if track.id not in filling.values:
                failed.append([recording.name_of(track), *[""] * len(names), filling.failures[track.id]])
                continue
            old, new = all_fields(track.metadata), values.setdefault(track.id, filling.values[track.id])
            lost = {name: old[name] + _ARROW for name in new if old.get(name, "") not in ("", new[name])}
            cells = [lost.get(name, "") + new.get(name, "") for name in names]
            outcome = f"replaces {counted(len(lost), 'value')}" if lost else ""
            (replacing if lost else plain).append([recording.name_of(track), *cells, outcome])
            replaced += len(lost)
    titles = ["Recording", *(words_for(name)[0] for name in names), ""]
    fitting = [*replacing, *plain]
    first = len(fitting) if len(fitting) < len(failed) else 0
    rows, place = [*fitting[:first], *failed, *fitting[first:]], range(first, first + len(failed))
    return Preview(Filling(values, filling.failures, filling.notes), titles, rows, place, replaced)


class PreviewModel(QAbstractTableModel):
    preview = Preview()

    def show(self, preview: Preview) -> None:
        self.beginResetModel()
        self.preview = preview
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.preview.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.preview.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        across = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.preview.titles[section] if across else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        row = self.preview.rows[index.row()]
        text, failed = row[index.column()], index.row() in self.preview.failed
        if failed and index.column():  # the cause spans the row
            text = row[-1]
        if role == _Role.ForegroundRole and (failed or _ARROW in text):
            return QApplication.palette().brush(QPalette.ColorRole.BrightText)
        if role == _Role.ToolTipRole:
            return text and plain_tip(text)
        return text if role == _Role.DisplayRole else None


class Labelling(QScrollArea):
    """Pieces of text side by side, each over a choice of the field that it is."""

    NONE = "(leave out)"

    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.boxes: list[QComboBox] = []
        self._changed = changed

    @property
    def labels(self) -> list[str]:
        return ["" if box.currentText() == self.NONE else field_name(box.currentText()) for box in self.boxes]

    def show_pieces(self, pieces: Sequence[str], labels: Sequence[str], offers: Sequence[str]) -> None:
        grid, self.boxes = QGridLayout(page := QWidget()), []
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (piece, chosen) in enumerate(zip(pieces, labels, strict=True)):
            box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
            box.setToolTip("Choose what this is, or type a name to make a field of your own")
            box.setAccessibleName(piece)
            box.setCompleter(None)  # type: ignore[arg-type]
            box.addItems([self.NONE, *offers])
            box.setMaxVisibleItems(20)
            box.setCurrentText(chosen or self.NONE)
            box.currentTextChanged.connect(lambda _: self._changed())
            grid.addWidget(configured(label(piece[:40]), styleSheet="font-weight: 600"), 0, place)
            grid.addWidget(box, 1, place)
            self.boxes.append(box)
        grid.setColumnStretch(len(pieces), 1)
        grid.setRowStretch(2, 1)
        self.setWidget(page)
        self.setFixedHeight(page.sizeHint().height() + self.horizontalScrollBar().sizeHint().height())


class FillForm(Form):
    def __init__(self, parent: QWidget, title: str, session: Session, selected: Sequence[Recording]) -> None:
        super().__init__(parent, title, "Fill in")
        self.resize(min(1120, parent.window().width() - 60), min(620, parent.window().height() - 40))
        self.recordings = list(session.recordings.values())
        self.offers = [FIELDS[0], INDEX, *FIELDS[1:], *OwnFields.of(session).names]
        self._session, self._selected = session, selected
        self.worker = LatestWorker(self)
        self.worker.done.connect(self._show)
        self.worker.failed.connect(self._fail)
        self.finished.connect(self.worker.close)
        self.top, self.labelling = QVBoxLayout(), Labelling(self.relabel)
        self.order = configured(
            QComboBox(), toolTip="Whether 03-04-2012 is the 3rd of April or the 4th of March"
        )
        self.order.addItems(["as the dates themselves show", *ORDERS])
        self.degrees = QLineEdit(degrees_text(PAPER_DEGREES))
        self.degrees.setToolTip(
            "The angle that each index stands for. These are the paper's, until you change them"
        )
        self._degrees_caption = label("Inclination indices")
        self.only_selected = QCheckBox(f"Only the {counted(len(selected), 'selected recording')}")
        self.only_selected.setToolTip("Leave the study's other recordings as they are")
        self.preview, self.table = PreviewModel(self), QTableView()
        self.table.setModel(self.preview)
        self.table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.table.setWordWrap(False)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.notes = QPlainTextEdit(readOnly=True)
        self.summary = label()
        options = QHBoxLayout()
        for widget in (label("Order of a date"), self.order, self._degrees_caption):
            options.addWidget(widget)
        options.addWidget(self.degrees, 3)
        options.addStretch(1)
        options.addWidget(self.only_selected)
        self.body.addLayout(self.top)
        self.body.addLayout(options)
        for part in (self.table, self.notes, self.summary):
            self.body.addWidget(part, part is self.table)
        self.only_selected.setVisible(0 < len(selected) < len(self.recordings))
        for signal in (self.order.currentIndexChanged, self.degrees.textChanged, self.only_selected.toggled):
            signal.connect(lambda _: self.refresh())
        self._show(Preview())

    def source(self) -> Callable[[Reading], Filling] | None:
        """How to read the text as things are chosen now. It is called on another thread."""
        return None

    def uses_index(self) -> bool:
        return INDEX in self.labelling.labels

    def relabel(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        read, indexed = self.source(), self.uses_index()
        self.degrees.setVisible(indexed)
        self._degrees_caption.setVisible(indexed)
        self.ok.setEnabled(False)
        if read is None:
            self.worker.cancel()
            self._show(Preview())
            return
        order = ORDERS[self.order.currentIndex() - 1] if self.order.currentIndex() else None
        degrees = self.degrees.text() if indexed else ""
        among = self._selected if self.only_selected.isChecked() else self.recordings
        self.worker.submit(lambda _: preview_of(among, read(Reading(order, parse_degrees(degrees)))))

    def carry_out(self) -> None:
        changed = self.preview.preview.filling.applied(self._session.recordings.values())
        self._session.edit_many(self.windowTitle(), changed)

    def _show(self, preview: Preview) -> None:
        self.preview.show(preview)
        self.table.clearSpans()
        metrics, columns = self.fontMetrics(), len(preview.titles)
        sample = [preview.titles, *preview.rows[:20], *preview.rows[preview.failed.stop :][:20]]
        for place in range(columns - 1):
            widest = max(metrics.horizontalAdvance(row[place]) for row in sample)
            self.table.setColumnWidth(place, min(widest + 20, 300))
        for row in preview.failed if columns > 2 else ():
            self.table.setSpan(row, 1, 1, columns - 1)
        fits = len(preview.rows) - len(preview.failed)
        words = [f"{fits} of {counted(len(preview.rows), 'animal')} will be filled in"]
        words += [f"{len(preview.failed)} will not"] * bool(preview.failed)
        words += [f"{counted(preview.replaced, 'value')} will be replaced"] * bool(preview.replaced)
        self.summary.setText(" · ".join(words) if preview.rows else "")
        self.notes.setPlainText("\n".join(preview.filling.notes))
        self.notes.setFixedHeight(min(len(preview.filling.notes), 4) * metrics.lineSpacing() + 14)
        self.notes.setVisible(bool(preview.filling.notes))
        self.complain("")
        self.ok.setEnabled(any(preview.filling.values.values()))

    def _fail(self, error: Exception) -> None:
        self._show(Preview())
        if isinstance(error, AntwalkError):
            self.complain(str(error))
        else:
            self._session.failed.emit(error)
