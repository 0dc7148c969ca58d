"""A sheet of metadata as rows of text: read from csv, tsv, txt or xlsx, and written to them."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from analysis.errors import AntwalkError
from analysis.output import staged_file
from analysis.tables.cells import from_cell, to_cell
from analysis.tables.files import TEXT_SUFFIXES, File
from analysis.tables.metadata import NUMBER
from analysis.tables.text_table import Row, TextTable
from analysis.tables.workbook import read_sheets

SHEET_SUFFIXES = (".xlsx", *TEXT_SUFFIXES)
MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 20_000_000, 50_000, 200


def read_pages(path: Path) -> list[list[Row]]:
    """The rows that are not empty, for each worksheet. Text has one."""
    if path.suffix.lower() not in SHEET_SUFFIXES:
        raise AntwalkError(f"{path}: save the sheet as {', '.join(SHEET_SUFFIXES)} first")
    if path.is_file():
        _limit(path, path.stat().st_size, MOST_BYTES, "bytes")
    data = File(path).read()
    tables = read_sheets(path, data).values() if path.suffix.lower() == ".xlsx" else [TextTable(path, data)]
    if not (pages := [rows for table in tables if (rows := _rows(path, table))]):
        raise AntwalkError(f"{path}: the sheet is empty, or is not a table")
    return pages


def write_rows(path: Path, rows: Sequence[Sequence[str]], overwrite: bool = False) -> None:
    with staged_file(path, overwrite) as scratch:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(scratch, rows)
        else:
            separator = "," if path.suffix.lower() == ".csv" else "\t"
            scratch.write_bytes(to_text(rows, separator).encode("utf-8-sig"))


def to_text(rows: Sequence[Sequence[str]], separator: str = "\t") -> str:
    """No spreadsheet takes a cell of it for a formula."""
    writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n")
    writer.writerows([cell if NUMBER.fullmatch(cell) else to_cell(cell) for cell in row] for row in rows)
    return text.getvalue()


def from_text(text: str) -> list[list[str]]:
    """Cells as a spreadsheet puts them on the clipboard. An empty line is one empty cell."""
    try:
        rows = list(csv.reader(io.StringIO(text, newline=None), delimiter="\t", strict=True))
    except csv.Error:
        rows = [line.split("\t") for line in text.splitlines()]
    return [[" ".join(from_cell(cell).split()) for cell in row] or [""] for row in rows]


def _limit(path: Path, count: int, most: int, what: str) -> None:
    if count > most:
        raise AntwalkError(f"{path}: a sheet of metadata can have {most:,} {what} at most")


def _rows(path: Path, table: TextTable) -> list[Row]:
    if not table.head:
        return []
    _limit(path, width := max(len(row.cells) for row in table.head), MOST_COLUMNS, "columns")
    names = list(map(str, range(width)))
    read = table.columns(table.head[0].line, names, (), names)
    _limit(path, len(read.lines), MOST_ROWS, "rows")
    plain = str if path.suffix.lower() == ".xlsx" else from_cell
    columns = [[plain(values[code]) for code in codes.tolist()] for values, codes in read.labels.values()]
    rows = zip(read.lines.tolist(), zip(*columns, strict=True), strict=True)
    return [Row(line, list(cells)) for line, cells in rows if any(cells)]


def _write_workbook(path: Path, rows: Sequence[Sequence[str]]) -> None:
    import openpyxl

    book = openpyxl.Workbook()
    page = book.active
    for line, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            if re.fullmatch(r"(0|-?[1-9]\d{0,6})(\.\d{0,6}[1-9])?", text):
                page.cell(line, column, float(text))
            elif text:
                page.cell(line, column, re.sub(r"[\x00-\x1f]", " ", text)).data_type = "s"
    for top, texts in zip(page[1], zip(*rows, strict=True), strict=True):
        page.column_dimensions[top.column_letter].width = min(max(map(len, texts)) + 3, 60)
    page.freeze_panes = "B2"
    book.save(path)
