"""Parquet and text files of any size, read a stretch at a time."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from analysis.colony.counting.columns import numbered
from analysis.colony.counting.settings import PARQUET_ENDINGS, TEXT_ENDINGS
from analysis.errors import AntwalkError
from analysis.side_by_side import CORES, ahead
from analysis.tables.metadata import NUMBER
from analysis.tables.text_table import decoded, separator_of
from analysis.words import natural

BATCH_ROWS = 1 << 18
LARGEST_GROUP, _MOST_READERS = 1 << 20, 3
"""Row groups of up to this size, which is what pyarrow writes, are read whole and side by side."""
HEAD_BYTES, BLOCK_BYTES = 1 << 16, 1 << 22

Stretches = Iterator[tuple[pa.RecordBatch, float]]
"""Rows, each time with the share of the file that has been read."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn what goes wrong in reading a file into one line that names it."""
    try:
        yield
    except UnicodeError as error:
        raise AntwalkError(f"{path}: some text cannot be read: save the file as UTF-8") from error
    except (AntwalkError, OSError, csv.Error, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())[:300]
        raise AntwalkError(f"{path}: {cause}") from error


def table_paths(paths: Sequence[Path]) -> list[Path]:
    """The files named and the tables within the folders named, each once."""
    found: list[Path] = []
    for path in paths:
        within = [
            file
            for file in path.rglob("*")
            if file.suffix.lower() in PARQUET_ENDINGS + TEXT_ENDINGS
            and not file.stem.lower().startswith((".", "readme"))
            and file.is_file()
        ]
        if path.is_dir() and not within:
            raise AntwalkError(f"{path}: the folder holds no CSV or Parquet files")
        found += within or [path]
    return sorted({path.resolve(): path for path in found}.values(), key=lambda path: natural(str(path)))


class ParquetTable:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.names: list[str] = pq.read_schema(path).names

    def read(self, names: list[str], labels: Sequence[str] = (), rows: int = BATCH_ROWS) -> Stretches:
        """`labels` are columns with few different values."""
        about, done = pq.read_metadata(self.path), 0
        sizes = [about.row_group(group).num_rows for group in range(about.num_row_groups)]

        def batches(groups: Sequence[int] | None) -> Iterator[pa.RecordBatch]:
            with pq.ParquetFile(
                self.path, metadata=about, read_dictionary=labels, buffer_size=1 << 16, pre_buffer=False
            ) as file:
                yield from file.iter_batches(rows, groups, names, use_threads=groups is None)

        parts: Generator[list[pa.RecordBatch]]
        if rows == BATCH_ROWS and max(sizes, default=0) <= LARGEST_GROUP:  # quicker than a thread to a column
            runs = np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(np.cumsum(sizes) // rows)) + 1)
            threads = min(CORES, _MOST_READERS)
            parts = ahead((partial(list, batches(run.tolist())) for run in runs), threads, threads + 1)
        else:
            parts = ([batch] for batch in batches(None))
        with closing(parts):
            for batch in chain.from_iterable(parts):
                done += batch.num_rows
                yield batch, done / about.num_rows


class DelimitedTable:
    """Text whose encoding, separator and header are told from its start. Every cell is read as text."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        if len(head) == HEAD_BYTES:  # end on a whole character
            head = head[: head.rfind(b"\n") // 2 * 2] if b"\0" in head else head.rpartition(b"\n")[0] or head
        text, encoding = decoded(head)
        if not encoding or "\0" in text:
            raise AntwalkError("this is neither a text table nor a Parquet file")
        self._encoding = codecs.lookup(encoding).name
        lines = re.split(r"\r\n|\r|\n", text)[:200]
        self._separator = separator_of([line for line in lines if line.strip(' \t,;"')])
        rows = [self._cells(line) for line in lines]
        positions = [row for row in rows if len(row) >= 3 and sum(map(_is_number, row)) >= 2]
        if not positions:
            raise AntwalkError("no rows with a time, x and y were found at the start of the file")
        width = Counter(map(len, positions)).most_common(1)[0][0]
        first = next(i for i, row in enumerate(rows) if len(row) == width and row in positions)
        headers = [i for i in range(first) if _is_header(rows[i])]
        self._skipped = headers[-1] + 1 if headers else first
        header = rows[headers[-1]] if headers else []
        if header and (any(header[width:]) or any(any(row[len(header) : width]) for row in positions)):
            raise AntwalkError(f"the header has {len(header)} fields, but the rows have {width}")
        self.names = [name or n for name, n in zip(header + [""] * width, numbered(width), strict=False)]

    def read(self, names: list[str], labels: Sequence[str] = (), rows: int = BATCH_ROWS) -> Stretches:
        aligned, size = self._separator == " ", self.path.stat().st_size
        fields = ["line"] if aligned else numbered(len(self.names))
        wanted = fields if aligned else [fields[self.names.index(name)] for name in names]
        block = BLOCK_BYTES if rows == BATCH_ROWS else HEAD_BYTES
        reading = pyarrow.csv.ReadOptions(
            use_threads=False,
            block_size=block,
            skip_rows=self._skipped,
            column_names=fields,
            encoding=self._encoding,
        )
        parsing = pyarrow.csv.ParseOptions(
            delimiter="\x1f" if aligned else self._separator,
            quote_char=False if aligned else '"',
            invalid_row_handler=lambda row: "error" if row.text.strip(" \t;,|") else "skip",
        )
        as_text = pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted
        )
        with pa.OSFile(str(self.path)) as file, pyarrow.csv.open_csv(file, reading, parsing, as_text) as text:
            for i, batch in enumerate(text, 1):
                cells = self._split(batch[0], names) if aligned else batch.columns
                yield pa.record_batch(cells, names), min(1.0, i * block / size)

    def _cells(self, line: str) -> list[str]:
        if self._separator == " ":
            return [cell.strip('"') for cell in line.split()]
        return [cell.strip() for cell in next(csv.reader([line], delimiter=self._separator), [])]

    def _split(self, lines: pa.Array, names: list[str]) -> list[pa.Array]:
        """The named columns of lines whose cells are set apart by any number of spaces."""
        lines = pc.utf8_trim_whitespace(lines)
        lines = lines.filter(pc.not_equal(lines, ""))
        cells = pc.utf8_split_whitespace(lines)
        odd = lines.filter(pc.not_equal(pc.list_value_length(cells), len(self.names)))
        if len(odd):
            raise AntwalkError(f"a row does not have {len(self.names)} fields: {odd[0].as_py()[:80]}")
        return [pc.utf8_trim(pc.list_element(cells, self.names.index(name)), '"') for name in names]


class Table(Protocol):
    @property
    def path(self) -> Path: ...

    @property
    def names(self) -> list[str]: ...

    def read(self, names: list[str], labels: Sequence[str] = (), rows: int = BATCH_ROWS) -> Stretches: ...


def open_table(path: Path) -> Table:
    with naming(path):
        with path.open("rb") as file:
            is_parquet = file.read(4) == b"PAR1"
        return ParquetTable(path) if is_parquet else DelimitedTable(path)


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell))


def _is_header(row: list[str]) -> bool:
    return sum(map(bool, row)) >= 3 and not any(_is_number(cell[:4]) or _is_number(cell) for cell in row)
