"""A table's first rows, with a choice of role over each column."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette, QWheelEvent
from PySide6.QtWidgets import QComboBox, QTableWidget, QTableWidgetItem

from analysis.tables.foreign.layout import Layout
from gui.shell.widgets import plain_tip

ROLES = ("ignore", "time", "frame", "x", "y", "animal", "likelihood")
_ROWS = 6
_COLUMNS = 300
_IN_SIGHT = 7
_WIDEST = 280
_TIP = "What this column holds. Several pairs of x and y are several animals"


class _RoleBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling through the table must change nothing


def _roles_in(layout: Layout) -> dict[int, str]:
    roles = [(layout.time, "time"), (layout.frame, "frame"), *((c, "animal") for c in layout.animal)]
    for point in layout.points:
        roles += [(point.x, "x"), (point.y, "y"), (point.likelihood, "likelihood")]
    return {column: role for column, role in roles if column is not None}


class Preview(QTableWidget):
    corrected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[int, QComboBox] = {}
        """By the file's column, from 0."""
        self._places: dict[int, int] = {}
        self._roles: dict[int, str] = {}
        self._touched: set[str] = set()
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        line = self.fontMetrics().height() + 6
        self.verticalHeader().setDefaultSectionSize(line)
        self.setFixedHeight((_ROWS + 3) * line + 16)

    def choices(self) -> dict[str, Any]:
        """Fields of `ReadOptions`, for the roles that the user has given or taken away."""
        columns = sorted(self._roles.items())
        return {
            f"{role}_column": tuple(str(c + 1) for c, r in columns if r == role) for role in self._touched
        }

    def forget(self, *roles: str) -> None:
        """Guess these roles again, and lay the columns out anew."""
        self._touched -= set(roles)
        self.boxes = {}

    def show_layout(self, layout: Layout) -> None:
        kept = {column: role for column, role in self._roles.items() if role in self._touched}
        self._roles = _roles_in(layout) | kept
        if not self.boxes:
            self._fill(layout)
        self._show_roles({column: field for field, column in layout.details.items()})

    def _fill(self, layout: Layout) -> None:
        """In a wide table, the columns in use come first."""
        header = layout.header
        columns = list(range(len(header.headings)))
        if len(columns) > _IN_SIGHT:
            columns = sorted(columns, key=lambda column: column not in self._roles)[:_COLUMNS]
        self.clear()
        self.setColumnCount(len(columns))
        self.setRowCount(1 + min(len(header.rows), _ROWS))
        self._places = {column: place for place, column in enumerate(columns)}
        for column, place in self._places.items():
            title = QTableWidgetItem(layout.title(column))
            title.setToolTip(plain_tip(f"Column {column + 1}: {header.headings[column].text}"))
            self.setHorizontalHeaderItem(place, title)
            self.boxes[column] = box = _RoleBox()
            box.addItems(ROLES)
            box.setToolTip(_TIP)
            box.setAccessibleName(f"Role of {layout.title(column)}")
            box.activated.connect(partial(self._choose, column))
            self.setCellWidget(0, place, box)
            for row, cell in enumerate(header.cells(column)[:_ROWS], 1):
                self.setItem(row, place, QTableWidgetItem(cell))
            self.resizeColumnToContents(place)
            self.setColumnWidth(
                place, min(max(self.columnWidth(place), box.sizeHint().width() + 10), _WIDEST)
            )
            self.setRowHeight(0, box.sizeHint().height() + 2)

    def _show_roles(self, details: dict[int, str]) -> None:
        for column, box in self.boxes.items():
            box.setItemText(0, details.get(column, ROLES[0]))
            box.setCurrentIndex(ROLES.index(self._roles.get(column, ROLES[0])))
            used = column in self._roles or column in details
            font = box.font()
            font.setBold(used)
            box.setFont(font)
            ink = self.palette().brush(
                QPalette.ColorRole.Text if used else QPalette.ColorRole.PlaceholderText
            )
            for row in range(1, self.rowCount()):
                if item := self.item(row, self._places[column]):
                    item.setForeground(ink)

    def _choose(self, column: int, index: int) -> None:
        role, before = ROLES[index], self._roles.pop(column, ROLES[0])
        if role in ("time", "frame"):
            self._roles = {other: its for other, its in self._roles.items() if its != role}
        if index:
            self._roles[column] = role
        if role != before:
            self._touched |= {role, before} - {ROLES[0]}
            if self._touched & {"x", "y"}:
                self._touched |= {"x", "y"}
            self.corrected.emit()
