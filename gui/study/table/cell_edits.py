"""Editing cells as in a spreadsheet. Each edit is one undo step, and a bad value changes nothing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtGui import QGuiApplication

from analysis.errors import AntwalkError
from gui.study.table.columns import NAME
from gui.study.table.grid import Grid
from tracking.study.bulk.fields import with_values


class CellEdits:
    def __init__(self, grid: Grid) -> None:
        self._grid, self._table = grid, grid.table
        self._session = grid.table.workspace.session
        grid.cells.entered.connect(self._enter)

    def clear(self) -> None:
        self._write("Clear", ((r, c, "") for r, columns in self._selected_fields().items() for c in columns))

    def fill_down(self) -> None:
        """From the top selected cell of each column. A single row takes from the row above it."""
        cells = self._selected_fields()
        tops = {column: row for row, columns in reversed(cells.items()) for column in columns}
        texts = {column: self._text(max(row - (len(cells) == 1), 0), column) for column, row in tops.items()}
        self._write("Fill down", ((r, c, texts[c]) for r, columns in cells.items() for c in columns))

    def copy(self) -> None:
        from tracking.study.bulk.sheet_files import to_text

        cells = self._grid.selected_cells()
        columns = sorted({column for each in cells.values() for column in each})
        rows = [[self._text(row, c) if c in each else "" for c in columns] for row, each in cells.items()]
        QGuiApplication.clipboard().setText(to_text(rows))

    def paste(self) -> None:
        """One row goes into every selected row. More go down the table, or into as many selected rows."""
        from tracking.study.bulk.sheet_files import from_text

        block, cells = from_text(QGuiApplication.clipboard().text()), self._grid.selected_cells()
        if not block or not cells:
            return
        top, left, width = min(cells), min(map(min, cells.values())), max(map(len, block))
        if len(block) == width == 1:
            self._write(
                "Paste", ((r, c, block[0][0]) for r, cs in self._selected_fields().items() for c in cs)
            )
            return
        block = block * len(cells) if len(block) == 1 else block
        rows = list(cells) if len(cells) > 1 else list(range(top, len(self._table.keys))[: len(block)])
        if len(rows) != len(block):
            place = "are selected" if len(cells) > 1 else "are left from here"
            self._refuse(f"Nothing was pasted: the clipboard has {len(block)} rows, and {len(rows)} {place}.")
        elif left + width > len(self._table.columns):
            self._refuse(f"Nothing was pasted: {width} columns do not fit from here. Add a field first.")
        elif fixed := [each.title for each in self._table.columns[left : left + width] if not each.field]:
            self._refuse(f"Nothing was pasted: the column {fixed[0]} is not a field. Select a field's cell.")
        else:
            lines = zip(rows, block, strict=True)
            self._write("Paste", ((r, c, text) for r, line in lines for c, text in enumerate(line, left)))

    def _enter(self, row: int, column: int, text: str) -> None:
        if column != NAME:
            selected = self._grid.selected_cells()
            rows = selected if row in selected else [row]
            self._write(f"Change the {self._table.columns[column].field}", ((r, column, text) for r in rows))
        elif not text.strip():
            self._refuse("A recording needs a name.")
        elif animal := self._table.animal(row):
            name, others = " ".join(text.split()), self._session.recordings.values()
            if any(other.name == name and other.id != animal[0].id for other in others):
                self._refuse(f"Another recording is called {name} already.")
            else:
                self._session.edit_many("Rename a recording", [replace(animal[0], name=name)])

    def _selected_fields(self) -> dict[int, list[int]]:
        fields = {place for place, column in enumerate(self._table.columns) if column.field}
        cells = {row: [c for c in each if c in fields] for row, each in self._grid.selected_cells().items()}
        if not any(cells.values()):
            self._session.said.emit("Select cells of a field first, such as Colony.")
        return cells

    def _text(self, row: int, column: int) -> str:
        return self._table.columns[column].text(*animal) if (animal := self._table.animal(row)) else ""

    def _write(self, step: str, cells: Iterable[tuple[int, int, str]]) -> None:
        values: dict[str, dict[str, str]] = defaultdict(dict)
        recordings = {}
        for row, column, text in cells:
            if animal := self._table.animal(row):
                recordings[animal[0].id] = animal[0]
                values[animal[1].id][self._table.columns[column].field] = text
        for name in {name for texts in values.values() for name in texts}:
            self._table.own.keep(name)
        try:
            changed = with_values(recordings.values(), values)
        except AntwalkError as error:
            self._refuse(f"{error}. Nothing was changed.")
        else:
            self._session.edit_many(step, changed)

    def _refuse(self, text: str) -> None:
        self._session.failed.emit(AntwalkError(text))
