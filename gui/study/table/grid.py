"""The table itself: what is selected in it, and its keys and clicks."""

from itertools import groupby

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QFrame, QLineEdit, QTableView, QWidget

from gui.study.table.cells import CellDelegate
from gui.study.table.columns import NAME
from gui.study.table.model import Animal, Key, StudyModel
from tracking.study.model import Recording

_Select, _Hint = QItemSelectionModel.SelectionFlag, QAbstractItemDelegate.EndEditHint


class Grid(QTableView):
    """The selection, the cursor and the columns' widths outlast sorting and filtering."""

    opened = Signal()
    """The current row is wanted in the Track view."""

    def __init__(self, table: StudyModel) -> None:
        super().__init__()
        self.table = table
        self.cells = CellDelegate(table, self)
        self._due = False
        self._widths: dict[str, int] = {}
        self._selected: dict[Key, list[int]] = {}
        self._cursor: tuple[Key, int] | None = None
        self.setModel(table)
        self.setItemDelegate(self.cells)
        self.setAccessibleName("The study's animals")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QTableView { gridline-color: palette(mid); }")
        self.setEditTriggers(QAbstractItemView.EditTrigger.AnyKeyPressed)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        # With the table's own selection, each repaint of the header would look at every selected cell.
        header.setSelectionModel(QItemSelectionModel(table, self))
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        table.due.connect(self._relist)
        table.modelAboutToBeReset.connect(self._remember)
        table.modelReset.connect(self._restore)

    @property
    def editor(self) -> QLineEdit | None:
        typing = self.state() == QAbstractItemView.State.EditingState
        widget = self.indexWidget(self.currentIndex()) if typing else None
        return widget if isinstance(widget, QLineEdit) else None

    def selected_cells(self) -> dict[int, list[int]]:
        """The columns of each row, both in order."""
        cells: dict[int, list[int]] = {}
        selection = self.selectionModel().selection()
        for block in map(selection.at, range(selection.count())):
            columns = list(range(block.left(), block.right() + 1))
            for row in range(block.top(), block.bottom() + 1):
                cells[row] = sorted({*cells[row], *columns}) if row in cells else columns
        return dict(sorted(cells.items()))

    def selected_animals(self) -> list[Animal]:
        return list(filter(None, map(self.table.animal, self.selected_cells())))

    def selected_recordings(self) -> list[Recording]:
        return list({recording.id: recording for recording, _ in self.selected_animals()}.values())

    def current_animal(self) -> Animal | None:
        return self.table.animal(index.row()) if (index := self.currentIndex()).isValid() else None

    def go_to(self, key: Key) -> None:
        if key in self.table.keys:
            index = self.table.index(self.table.keys.index(key), max(self.currentIndex().column(), NAME))
            self.selectionModel().setCurrentIndex(index, _Select.ClearAndSelect)

    def type_in(self, column: int | None = None) -> None:
        """Begin to edit the current cell, or this one of the current row."""
        index = self.currentIndex()
        if column is not None:
            self.setCurrentIndex(index := index.siblingAtColumn(column))
        if index.isValid() and self.editor is None and index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(index)

    def confirm(self) -> None:
        if (editor := self.editor) is not None and editor.isModified():
            self.commitData(editor)
            self.closeEditor(editor, _Hint.NoHint)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, _Hint.NoHint)
        if self._due:
            self._relist()
        steps = {_Hint.SubmitModelCache: (1, 0), _Hint.EditNextItem: (0, 1), _Hint.EditPreviousItem: (0, -1)}
        if hint in steps and (index := self.currentIndex()).isValid():
            following = index.sibling(index.row() + steps[hint][0], index.column() + steps[hint][1])
            if following.isValid() and len(self.selected_cells()) <= 1:
                self.selectionModel().setCurrentIndex(following, _Select.ClearAndSelect)
            elif following.isValid() and steps[hint][1]:
                self.selectionModel().setCurrentIndex(following, _Select.NoUpdate)

    def event(self, event: QEvent) -> bool:
        """A letter is for the cell, even if it is an action's key."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and _types(event):
            column = self.currentIndex().column()
            if column >= 0 and self.table.columns[column].field:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() != QAbstractItemView.State.EditingState:
                self.opened.emit()
        elif _types(event) and self.currentIndex().column() == NAME:
            self.keyboardSearch(event.text())  # a stray key must not rename a recording
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            self.setCurrentIndex(index)
            if self.table.columns[index.column()].field:
                self.type_in()
            else:
                self.opened.emit()

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self.confirm()
        self.table.sort_by(column, order == Qt.SortOrder.DescendingOrder)
        self.scrollToTop()

    def _relist(self) -> None:
        self._due = self.editor is not None
        if not self._due:
            self.table.relist()

    def _remember(self) -> None:
        keys, index = self.table.keys, self.currentIndex()
        self._selected = {keys[row]: columns for row, columns in self.selected_cells().items()}
        self._cursor = (keys[index.row()], index.column()) if index.isValid() else None
        if keys:
            self._widths |= {c.title: self.columnWidth(place) for place, c in enumerate(self.table.columns)}

    def _restore(self) -> None:
        table, metrics, selection = self.table, self.fontMetrics(), QItemSelection()
        for place, column in enumerate(table.columns):
            least = max(
                metrics.horizontalAdvance(column.title) + 26, metrics.horizontalAdvance("0" * column.width)
            )
            self.setColumnWidth(place, self._widths.get(column.title, least))
        last = len(table.columns) - 1
        rows = (
            ((row, self._selected.get(key)) for row, key in enumerate(table.keys)) if self._selected else ()
        )
        for columns, run in groupby(rows, key=lambda pair: pair[1]):
            if columns:
                block = [row for row, _ in run]
                for left, right in _spans([column for column in columns if column <= last] or [last]):
                    selection.select(table.index(block[0], left), table.index(block[-1], right))
        current = QModelIndex()
        if self._cursor and self._cursor[0] in table.keys:
            current = table.index(table.keys.index(self._cursor[0]), min(self._cursor[1], last))
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(current, _Select.NoUpdate)
        self.selectionModel().select(selection, _Select.ClearAndSelect)
        self.setAutoScroll(True)


def _types(event: QKeyEvent) -> bool:
    held = event.modifiers() & Qt.KeyboardModifier.ControlModifier
    return bool(event.text()) and event.text().isprintable() and not held


def _spans(numbers: list[int]) -> list[tuple[int, int]]:
    """The first and last of each unbroken run."""
    firsts = [number for number in numbers if number - 1 not in numbers]
    return list(zip(firsts, (number for number in numbers if number + 1 not in numbers), strict=True))
