"""Small widgets that the views share."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from analysis.errors import AntwalkError


def configured[Widget: QWidget](widget: Widget, **properties: object) -> Widget:
    """Set Qt properties by name. Constructors can too, but their type stubs lack the inherited ones."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label that shows any text as it is. The roles are those of the style sheet."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def plain_tip(text: str) -> str:
    """A tooltip that wraps, and shows any text as it is."""
    return "<p>" + escape(text).replace("\n", "<br>") + "</p>"


def button(action: QAction, text: bool = True) -> QToolButton:
    widget = QToolButton(autoRaise=not text)
    widget.setDefaultAction(action)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return widget


def switch(actions: Sequence[QAction]) -> QWidget:
    """Joined buttons, of which one is down."""
    frame = configured(QFrame(), objectName="switch")
    frame.setStyleSheet(
        "QFrame#switch { border: 1px solid palette(mid); border-radius: 5px; background: palette(base); }"
        "QToolButton { border: none; padding: 3px 14px; }"
        "QToolButton:hover:!checked, QToolButton:focus:!checked { background: palette(alternate-base); }"
    )
    row = QHBoxLayout(frame)
    row.setContentsMargins(1, 1, 1, 1)
    row.setSpacing(0)
    for action in actions:
        row.addWidget(button(action))
    frame.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return frame


def show_rows(view: QListWidget, rows: Sequence[str], current: int) -> None:
    """Change only what differs, so that the list keeps its place. -1 chooses no row."""
    while view.count() > len(rows):
        view.takeItem(view.count() - 1)
    view.addItems(rows[view.count() :])
    for number, text in enumerate(rows):
        view.item(number).setText(text)
    view.setCurrentRow(current)


def positive_number(text: str) -> float:
    from analysis.tables.metadata import parse_number

    if not text.strip():
        raise AntwalkError("a number is needed here")
    if (value := parse_number(text)) <= 0:
        raise AntwalkError("the number must be above 0")
    return value


class Field(QWidget):
    """A line of text that explains, right under it, why it cannot be read.

    Such text is kept for the thing it was typed for, until it is mended or Escape is pressed.
    """

    entered = Signal(object)

    def __init__(self, parse: Callable[[str], object], tip: str, example: str = "") -> None:
        super().__init__()
        self._parse = parse
        self._owner = self._stored = ""
        self._unread: dict[str, str] = {}
        self.line = configured(QLineEdit(placeholderText=example), toolTip=plain_tip(tip), acceptDrops=False)
        self.error = label(role="error", wrap=True)
        self.error.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        layout.addWidget(self.line)
        layout.addWidget(self.error)
        self.setFocusProxy(self.line)
        self.line.editingFinished.connect(self.confirm)
        self.line.installEventFilter(self)

    @property
    def unread_for(self) -> list[str]:
        return list(self._unread)

    def forget(self) -> None:
        """Drop all text that could not be read."""
        self._unread.clear()
        self.line.setText(self._stored)
        self.error.hide()

    def show_value(self, owner: str, text: str) -> None:
        """Show what is stored for `owner`. Typing goes on undisturbed while that stays the same."""
        if (owner, text) == (self._owner, self._stored):
            return
        if owner == self._owner:
            self._unread.pop(owner, None)
        self._owner, self._stored = owner, text
        self.line.setText(self._unread.get(owner, text))
        self.error.hide()
        if owner in self._unread:
            self.read()

    def read(self) -> list[object]:
        """The value alone in a list, or an empty list once the error is on show."""
        try:
            value = self._parse(self.line.text())
        except AntwalkError as error:
            self._unread[self._owner] = self.line.text()
            self.error.setText(str(error))
            self.error.show()
            return []
        self._unread.pop(self._owner, None)
        self.error.hide()
        return [value]

    def confirm(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)
            for value in self.read():
                self.entered.emit(value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        if event.key() == Qt.Key.Key_Escape:
            self._unread.pop(self._owner, None)
            self.line.setText(self._stored)
            self.error.hide()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # it confirms the text, and accepts no proposal
            return True
        if event.keyCombination() == QKeySequence("Ctrl+E")[0]:  # type: ignore[index]
            return True  # Export, which a line on Linux would take for "end of line"
        # Once text is confirmed, Undo and Redo belong to the study, not to the line.
        keys = QKeySequence.StandardKey
        return not self.line.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo))
