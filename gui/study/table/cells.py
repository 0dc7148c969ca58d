"""Drawing a cell, and the line in which one is typed."""

from functools import cache

from PySide6.QtCore import QAbstractItemModel, QRect, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from gui.shell.theme import SKY
from gui.study.table.columns import NAME, STATUS
from gui.study.table.model import Index, StudyModel
from gui.study.table.states import State, mark, state_of

_PAD, _ICON = 6, 16
_LEFT = Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextSingleLine.value
_RIGHT = _LEFT | Qt.AlignmentFlag.AlignRight.value
_SELECTED, _FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus


class CellDelegate(QStyledItemDelegate):
    """It paints by itself: Qt's own way asks the model seven questions a cell, which makes scrolling slow."""

    entered = Signal(int, int, str)
    """A row, a column and the text that was typed there."""

    def __init__(self, model: StudyModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (animal := self._model.animal(index.row())):
            return
        place, palette, cell, state = index.column(), option.palette, option.rect, option.state
        column, selected = self._model.columns[place], _SELECTED in state
        ink = palette.text() if animal[1].excluded is None else palette.placeholderText()
        if selected:
            painter.fillRect(cell, palette.highlight())
            ink = palette.highlightedText()
        painter.setPen(ink.color())
        if _FOCUSED in state:
            painter.drawRect(cell.adjusted(1, 1, -2, -2))
        room = cell.adjusted(_PAD, 0, -_PAD, 0)
        if place == STATUS:
            _paint_state(painter, room, state_of(self._model.workspace, *animal), selected)
            room.setLeft(room.left() + _ICON + _PAD)
        if text := column.text(*animal):
            cut = Qt.TextElideMode.ElideMiddle if place == NAME else Qt.TextElideMode.ElideRight
            text = option.fontMetrics.elidedText(text, cut, room.width())
            painter.drawText(room, _RIGHT if column.numeric else _LEFT, text)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            self.entered.emit(index.row(), index.column(), editor.text())


@cache
def _pixmap(state: str, selected: bool) -> QPixmap:
    return mark(state).pixmap(_ICON, QIcon.Mode.Selected if selected else QIcon.Mode.Normal)


def _paint_state(painter: QPainter, room: QRect, state: State, selected: bool) -> None:
    place = QRect(room.left(), room.center().y() - _ICON // 2 + 1, _ICON, _ICON)
    painter.drawPixmap(place, _pixmap(state.name, selected))
    if state.share is not None:
        bar = QRect(room.left() + _ICON + _PAD, room.bottom() - 3, room.width() - _ICON - _PAD, 3)
        colour = painter.pen().color()
        colour.setAlpha(50)
        painter.fillRect(bar, colour)
        bar.setWidth(round(bar.width() * state.share))
        painter.fillRect(bar, painter.pen().color() if selected else SKY)
