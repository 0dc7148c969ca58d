"""Arrow's reader, for the tables that are regular enough for it: several times as fast as any other."""

from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from analysis.trajectory import Floats

Coded = tuple[list[str], NDArray[np.intp]]
_BLOCK_BYTES = 1 << 20


def read_regular(
    body: memoryview, separator: str, kinds: Sequence[type | None], blanks: Collection[str]
) -> list[Floats | Coded] | None:
    """The columns whose kind is `float` or `str`. None unless all rows are full, with one decimal mark."""
    types = {float: pa.float64(), str: pa.dictionary(pa.int32(), pa.string())}
    names = [str(number) for number in range(len(kinds))]
    wanted = {name: types[kind] for name, kind in zip(names, kinds, strict=True) if kind}
    reading = csv.ReadOptions(
        use_threads=len(body) > _BLOCK_BYTES, block_size=_BLOCK_BYTES, column_names=names
    )
    parsing = csv.ParseOptions(delimiter=separator, ignore_empty_lines=False)
    for mark in ".,":
        converting = csv.ConvertOptions(
            column_types=wanted, include_columns=list(wanted), null_values=list(blanks), decimal_point=mark
        )
        with suppress(pa.ArrowInvalid):
            table = csv.read_csv(pa.BufferReader(body), reading, parsing, converting)
            return [_numbers(c) if c.type == types[float] else _coded(c) for c in table.columns]
    return None


def _values(chunk: pa.Array, kind: type) -> NDArray:
    """Straight from the buffer, since `to_numpy` imports pandas, which takes longer than most tables."""
    return np.frombuffer(chunk.buffers()[1], kind, len(chunk))


def _numbers(column: pa.ChunkedArray) -> Floats:
    numbers, start = np.empty(len(column)), 0
    for chunk in filter(len, column.chunks):
        part = numbers[start : (start := start + len(chunk))]
        part[:] = _values(chunk, np.float64)
        if chunk.null_count:
            present = np.unpackbits(np.frombuffer(chunk.buffers()[0], np.uint8), bitorder="little")
            part[present[: len(chunk)] == 0] = np.nan
    return numbers


def _coded(column: pa.ChunkedArray) -> Coded:
    chunks = column.unify_dictionaries().chunks
    codes = [_values(chunk.indices, np.int32) for chunk in chunks if len(chunk)]
    return [text.strip() for text in chunks[0].dictionary.to_pylist()], np.concatenate(codes, dtype=np.intp)
