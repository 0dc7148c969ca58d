"""What the track formats share: the clock, positions, status and metadata of their rows."""

from collections.abc import Iterable, Mapping

import msgspec
import numpy as np
from numpy.typing import NDArray

from analysis.errors import AntwalkError
from analysis.tables.cells import from_cell, to_cell
from analysis.tables.metadata import FIELDS, metadata_text, with_fields
from analysis.tables.text_table import NO_NUMBER, Columns
from analysis.trajectory import Floats, Metadata, Status

STATUS_CODES = {status.name.lower(): int(status) for status in Status}
REPEAT_CODES = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "false": 0, "true": 1, "": 0}
FREE_TEXT = ("colony", "individual")


def read_frames(columns: Columns) -> NDArray[np.int64]:
    frame = columns.numbers["frame"]
    columns.require((frame == np.rint(frame)) & (np.abs(frame) < 2**53), "the frame is not a whole number")
    columns.require(np.diff(frame, prepend=-np.inf) > 0, "the frame is not after the one before")
    return frame.astype(np.int64)


def read_times(columns: Columns) -> Floats:
    t = columns.numbers["t"]
    columns.require(~np.isnan(t), "the time is missing")
    columns.require(np.diff(t, prepend=-np.inf) > 0, "the time is not after the one before")
    return t


def frames_at(t: Floats) -> NDArray[np.int64]:
    """Count frames by the usual time step, so that rows left out still show as a gap."""
    steps = np.diff(t)
    frames = np.rint(steps / np.quantile(steps, 0.5, method="lower")).clip(1, 2**31) if len(steps) else steps
    return np.concatenate([[0], np.cumsum(frames)]).astype(np.int64)


def read_positions(columns: Columns, x: str, y: str) -> Floats:
    xy = np.column_stack([columns.numbers[x], columns.numbers[y]])
    columns.require(np.isnan(xy[:, 0]) == np.isnan(xy[:, 1]), f"one of {x} and {y} is missing")
    return xy


def read_status(columns: Columns) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Status and repeat flag: tracked and not repeated, where the table has no such column."""
    ones = np.ones(len(columns.lines), np.uint8)
    status = (
        columns.coded("status", STATUS_CODES) if "status" in columns.labels else ones * Status.TRACKED.value
    )
    repeat = columns.coded("repeat", REPEAT_CODES) if "repeat" in columns.labels else ones * 0
    return status, repeat.astype(bool)


def agree_on_lost(xy: Floats, status: NDArray[np.uint8]) -> tuple[Floats, NDArray[np.uint8]]:
    """A row that is marked lost has no position, and a row without a position is lost."""
    lost = ~np.isfinite(xy).all(axis=1) | (status == Status.LOST)
    return np.where(lost[:, None], np.nan, xy), np.where(lost, Status.LOST, status).astype(np.uint8)


def read_metadata(columns: Columns, names: Mapping[str, str]) -> Metadata:
    """One ant's metadata, from the columns that `names` gives for its fields. Each holds one value."""
    typed = {}
    for field, name in names.items():
        if name not in columns.labels:
            continue
        values, codes = columns.labels[name]
        blanks = NO_NUMBER if field in FIELDS and field not in FREE_TEXT else {""}
        cells = {values[code] for code in (np.unique(codes) if len(values) > 1 else [0])} - blanks
        typed[field] = sorted(map(from_cell, cells))
    try:
        for field, texts in typed.items():
            if len(texts) > 1 and any(
                with_fields(Metadata(), {field: t}) != with_fields(Metadata(), {field: texts[0]})
                for t in texts
            ):
                raise AntwalkError(f"one track has more than one {field}: {texts[0]!r} and {texts[-1]!r}")
        return with_fields(Metadata(), {field: texts[0] for field, texts in typed.items() if texts})
    except AntwalkError as error:
        raise AntwalkError(f"{columns.path}: {error}") from None


def metadata_cells(metadata: Metadata) -> dict[str, str]:
    return {key: to_cell(text) if key in FREE_TEXT else text for key, text in metadata_text(metadata).items()}


def number_cells(values: NDArray) -> Iterable[str]:
    """The shortest texts that read back exactly. NaN is empty. A JSON encoder writes them fastest."""
    text = msgspec.json.encode((values + 0.0).tolist()).decode()[1:-1] + ","
    return text.replace("null", "").replace(".0,", ",").split(",")[: len(values)]


def status_cells(status: NDArray[np.uint8]) -> Iterable[str]:
    names = {code: name for name, code in STATUS_CODES.items()}
    return map(names.__getitem__, status.tolist())
