"""The sheets of an Excel workbook, each as a table of text."""

import csv
import datetime
import io
import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path

from analysis.errors import AntwalkError
from analysis.tables.text_table import TextTable

MAX_UNPACKED_BYTES = 300_000_000
MAX_CELLS = 20_000_000


def read_sheets(path: Path, data: bytes) -> dict[str, TextTable]:
    """By title. A formula gives its stored result, and a row keeps its number."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise _past_limit(path)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            texts = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs write them wrong
                texts[sheet.title] = _text(path, sheet.iter_rows(values_only=True))
    except AntwalkError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise AntwalkError(f"{path}: not an Excel workbook, or a damaged one") from error
    return {
        title: TextTable(path / title if len(texts) > 1 else path, text.encode(), "\t")
        for title, text in texts.items()
    }


def _past_limit(path: Path) -> AntwalkError:
    return AntwalkError(
        f"{path}: past the limit for a workbook ({MAX_UNPACKED_BYTES // 10**6} MB unpacked, "
        f"{MAX_CELLS:,} cells in a sheet): save it as CSV"
    )


def _text(path: Path, rows: Iterable[tuple[object, ...]]) -> str:
    text, cells = io.StringIO(), 0
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in rows:
        if (cells := cells + len(row) + 1) > MAX_CELLS:
            raise _past_limit(path)
        writer.writerow(map(_cell, row))
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return " ".join(value.splitlines())
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return value
