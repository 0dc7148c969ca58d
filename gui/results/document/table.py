"""A table that can be read, and copied into a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from analysis.publication.tables import Column
from analysis.tables.cells import to_cell

_ROWS_SHOWN = 12
_PADDING = 14
_Align = Qt.AlignmentFlag


class TableView(QTableWidget):
    def __init__(self, title: str, columns: Sequence[Column]) -> None:
        rows = len(columns[0].cells) if columns else 0
        super().__init__(rows, len(columns))
        self._columns = columns
        self.setAccessibleName(title)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        copy = QAction("Copy", self, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.triggered.connect(self._copy_selection)
        self.addAction(copy)
        self.addAction("Copy the whole table").triggered.connect(self.copy_all)

    def fill(self) -> Iterator[None]:
        """In small steps."""
        metrics = self.fontMetrics()
        for number, column in enumerate(self._columns):
            side = (_Align.AlignRight if column.numeric else _Align.AlignLeft) | _Align.AlignVCenter
            lines = _heading_lines(column)
            heading = QTableWidgetItem("\n".join(lines))
            heading.setTextAlignment(side)
            self.setHorizontalHeaderItem(number, heading)
            longest = sorted(set(column.cells), key=len)[-5:]
            self.setColumnWidth(number, max(map(metrics.horizontalAdvance, (*lines, *longest))) + _PADDING)
            for row, text in enumerate(column.cells):
                item = QTableWidgetItem(text)
                item.setTextAlignment(side)
                self.setItem(row, number, item)
                yield
        self.fit(self.width())

    def copy_all(self) -> None:
        self._copy(range(self.rowCount()), range(self.columnCount()))

    def _copy_selection(self) -> None:
        spans = self.selectedRanges()
        rows = {row for span in spans for row in range(span.topRow(), span.bottomRow() + 1)}
        columns = {i for span in spans for i in range(span.leftColumn(), span.rightColumn() + 1)}
        self._copy(sorted(rows) or range(self.rowCount()), sorted(columns) or range(self.columnCount()))

    def _copy(self, rows: Sequence[int], numbers: Sequence[int]) -> None:
        """With headings and units, unless it is one cell."""
        columns, text = [self._columns[number] for number in numbers], io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        if len(rows) * len(columns) > 1:
            writer.writerow(" ".join(_heading_lines(column)) for column in columns)
        writer.writerows([_plain(column, row) for column in columns] for row in rows)
        QGuiApplication.clipboard().setText(text.getvalue().removesuffix("\n"))

    def fit(self, width: int) -> None:
        """A long or wide table scrolls."""
        bar, long = self.horizontalScrollBar().sizeHint().height(), self.rowCount() > _ROWS_SHOWN + 4
        wide = self.horizontalHeader().length() + bar * long > width
        rows = (_ROWS_SHOWN + 0.5 if long else self.rowCount()) * self.verticalHeader().defaultSectionSize()
        self.resize(width, self.horizontalHeader().sizeHint().height() + round(rows) + bar * wide + 2)


def _heading_lines(column: Column) -> list[str]:
    """One or two, about equally long."""
    words = [*column.heading.split(), *[f"({column.unit})"] * bool(column.unit)]
    splits = [(" ".join(words[:i]), " ".join(words[i:])) for i in range(len(words) + 1)]
    room = max(map(len, column.cells))
    return [line for line in min(splits, key=lambda pair: max(room, *map(len, pair))) if line]


def _plain(column: Column, row: int) -> str:
    """As a spreadsheet reads it: numbers as numbers, and names never as formulas."""
    text = column.cells[row]
    return text.replace("−", "-").replace(",", "").replace("–", "") if column.numeric else to_cell(text)
