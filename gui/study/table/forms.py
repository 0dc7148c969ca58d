"""What the Study view's dialogs share, and the small ones."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from analysis.errors import AntwalkError
from gui.shell.widgets import configured, label, plain_tip
from tracking.study.model import Recording


class Form(QDialog):
    """`body`, over a line for what is wrong and the buttons. It stays open if `carry_out` raises."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.body, self.error = QVBoxLayout(), label(role="error", wrap=True)
        self.buttons = buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addLayout(self.body, 1)
        layout.addWidget(self.error)
        layout.addWidget(buttons)
        self.ok.setDefault(True)
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.complain("")

    def carry_out(self) -> None:
        """What the first button does."""

    def complain(self, text: str) -> None:
        self.error.setText(text)
        self.error.setVisible(bool(text))

    def accept(self) -> None:
        try:
            self.carry_out()
        except AntwalkError as error:
            self.complain(str(error))
        else:
            super().accept()


class TextForm(Form):
    """Asks for a line of text, typed or chosen."""

    def __init__(
        self,
        parent: QWidget,
        verb: str,
        question: str,
        then: Callable[[str], None],
        offers: Sequence[str] = (),
    ) -> None:
        super().__init__(parent, verb, verb.split()[0])
        self._then = then
        self.text = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.text.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.text.addItems(offers)
        self.text.setCompleter(None)  # type: ignore[arg-type]
        self.body.addWidget(label(question, wrap=True))
        self.body.addWidget(self.text)
        self.body.addStretch()
        self.text.setFocus()
        if line := self.text.lineEdit():
            line.selectAll()

    def carry_out(self) -> None:
        self._then(self.text.currentText())


class JoinForm(Form):
    def __init__(
        self, parent: QWidget, parts: Sequence[Recording], then: Callable[[list[str]], None]
    ) -> None:
        super().__init__(parent, "Join recordings", "Join")
        self._then = then
        self.list = configured(QListWidget(), toolTip="Drag a part to its place")
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        for part in parts:
            self.list.addItem(item := QListWidgetItem(f"{part.name}  ({part.frames:,} frames)"))
            item.setData(Qt.ItemDataRole.UserRole, part.id)
            item.setToolTip(plain_tip("\n".join(file.path for file in part.files)))
        self.list.setCurrentRow(0)
        self.up = configured(QPushButton("&Earlier", autoDefault=False), toolTip="Move this part up")
        self.down = configured(QPushButton("&Later", autoDefault=False), toolTip="Move this part down")
        self.up.clicked.connect(lambda: self._move(-1))
        self.down.clicked.connect(lambda: self._move(1))
        row, side = QHBoxLayout(), QVBoxLayout()
        side.addWidget(self.up)
        side.addWidget(self.down)
        side.addStretch()
        row.addWidget(self.list, 1)
        row.addLayout(side)
        kept = (
            "They play on with no pause between them. The first one's name, set-up and details are kept, and "
            "the whole is tracked afresh. The files are not touched."
        )
        self.body.addWidget(label("Is this the order in which the camera filmed them?", wrap=True))
        self.body.addLayout(row)
        self.body.addWidget(label(kept, "quiet", wrap=True))

    def carry_out(self) -> None:
        self._then([self.list.item(row).data(Qt.ItemDataRole.UserRole) for row in range(self.list.count())])

    def _move(self, rows: int) -> None:
        if 0 <= (row := self.list.currentRow() + rows) < self.list.count():
            self.list.insertItem(row, self.list.takeItem(row - rows))
            self.list.setCurrentRow(row)
