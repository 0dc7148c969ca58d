"""The track CSV: one row per frame, in pixels and, given a calibration, in metres."""

import csv
from collections.abc import Mapping
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from analysis.errors import AntwalkError, Report
from analysis.tables import rows
from analysis.tables.cells import from_cell, to_cell
from analysis.tables.metadata import FIELDS, field_name
from analysis.tables.options import ReadOptions
from analysis.tables.order import in_order
from analysis.tables.text_table import TextTable
from analysis.trajectory import Floats, Trajectory, Unit

METADATA_COLUMNS = {
    "inclination": "inclination_deg",
    "colony": "colony",
    "temperature": "temperature_c",
    "humidity": "humidity_pct",
    "date": "date",
    "individual": "individual",
}
OWN_PREFIX = "field:"
"""Before the name of a user's own field, which may be that of any other column."""
_POSITIONS = {"frame", "t", "x_px", "y_px", "x_m", "y_m"}


def write_track_csv(
    path: Path, trajectory: Trajectory, xy_px: Floats, extra: Mapping[str, NDArray] = {}
) -> None:
    """Write every number so that it reads back exactly. `extra` holds further columns of numbers."""
    xy, status = rows.agree_on_lost(trajectory.xy, trajectory.status)
    xy_m = xy if trajectory.unit == "m" else np.full_like(xy, np.nan)
    metadata = {METADATA_COLUMNS[key]: cell for key, cell in rows.metadata_cells(trajectory.metadata).items()}
    metadata |= {OWN_PREFIX + to_cell(name): to_cell(text) for name, text in trajectory.metadata.own}
    columns = {
        "frame": rows.number_cells(trajectory.frame),
        "t": rows.number_cells(trajectory.t),
        "x_px": rows.number_cells(xy_px[:, 0]),
        "y_px": rows.number_cells(xy_px[:, 1]),
        "x_m": rows.number_cells(xy_m[:, 0]),
        "y_m": rows.number_cells(xy_m[:, 1]),
        "status": rows.status_cells(status),
        "repeat": rows.number_cells(trajectory.repeat),
        **{name: rows.number_cells(values) for name, values in extra.items()},
        **{name: repeat(cell, len(trajectory)) for name, cell in metadata.items() if cell},
    }
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))


def read_track_csv(table: TextTable, options: ReadOptions, report: Report) -> Trajectory | None:
    """None if the table is of another kind. Without metres, y is turned over so that +y is up."""
    header = table.header(("frame", "t", "x_px", "y_px")) or table.header(("frame", "t", "x_m", "y_m"))
    if header is None:
        if table.header(("x_px", "y_px", "status")) or table.header(("frame", "t", "status", "repeat")):
            raise AntwalkError(f"{table.path}: a track needs the columns frame, t, x_px and y_px")
        return None
    if "status" not in header.cells and not set(header.cells) <= {*_POSITIONS, *METADATA_COLUMNS.values()}:
        return None
    written = next(row.cells for row in table.head if row.line == header.line)
    own = {
        field_name(from_cell(cell[len(OWN_PREFIX) :])): name
        for name, cell in zip(header.cells, written, strict=True)
        if name.startswith(OWN_PREFIX)
    }
    fields = METADATA_COLUMNS | {field: name for field, name in own.items() if field and field not in FIELDS}
    numbers = ["frame", "x_px", "y_px", "x_m", "y_m", *([] if options.fps else ["t"])]
    labels = ["status", "repeat", *fields.values()]
    columns = table.columns(header.line + 1, header.cells, numbers, labels)
    if not len(columns.lines):
        raise AntwalkError(f"{table.path}: the track has no rows")
    if ("x_m" in columns.numbers) != ("y_m" in columns.numbers):
        raise AntwalkError(f"{table.path}: one of the columns x_m and y_m is missing")

    columns = in_order(columns, ("frame", "t"), report)
    unit: Unit = "m"
    xy = rows.read_positions(columns, "x_m", "y_m") if "x_m" in columns.numbers else np.empty((0, 2))
    if np.isnan(xy).all() and {"x_px", "y_px"} <= columns.numbers.keys():
        xy = rows.read_positions(columns, "x_px", "y_px") * (1, -1)
        if options.scale_mm:
            xy *= options.scale_mm / 1000
        else:
            unit = "px"
    frame = rows.read_frames(columns)
    t = frame / options.fps if options.fps else rows.read_times(columns)
    status, repeated = rows.read_status(columns)
    xy, status = rows.agree_on_lost(xy, status)
    metadata = rows.read_metadata(columns, fields)
    return Trajectory(table.path.stem, frame, t, xy, status, repeated, unit, metadata)
