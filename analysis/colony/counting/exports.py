"""Antwalk's own track tables, which are counted as the tracks that they were written from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from analysis.colony.counting.files import DelimitedTable, Table, naming
from analysis.colony.counting.settings import FILE_NAME, Columns
from analysis.errors import Progress
from analysis.tables.foreign.layout import AREA, DAY
from analysis.tables.metadata import all_fields, with_fields
from analysis.tables.options import AS_WRITTEN
from analysis.tables.text_table import NO_NUMBER, TextTable
from analysis.tables.track_csv import METADATA_COLUMNS, OWN_PREFIX, read_track_csv
from analysis.trajectory import Metadata, Trajectory

_SIGNS = {"frame", "t", "x_px", "y_px", "x_m", "y_m", "status", "repeat"}
_FIELDS = {column: field for field, column in METADATA_COLUMNS.items()}


def is_export(table: Table) -> bool:
    return set(table.names) >= _SIGNS


def export_columns(table: Table) -> dict[str, str]:
    """By role. Metres are taken wherever there are any, as pixels move with the camera."""

    def first(*names: str) -> str:
        return next((name for name in names if name in table.names), "")

    cells = (pc.unique(rows["x_m"].cast("string")).to_pylist() for rows, _ in table.read(["x_m"]))
    unit = "m" if any(set(each) - {None, *NO_NUMBER} for each in cells) else "px"
    return {
        "ant": first("individual") or FILE_NAME,
        "day": first("date", OWN_PREFIX + DAY),
        "area": first(OWN_PREFIX + AREA),
        "x": f"x_{unit}",
        "y": f"y_{unit}",
    }


def exported_tracks(tables: Sequence[tuple[Table, Columns]], progress: Progress) -> list[Trajectory]:
    """Empty unless every table is an export, whose columns are put to their own uses."""
    tracks = []
    if all(_is_as_written(table, columns) for table, columns in tables):
        for table, columns in tables:
            progress(0.0)
            track = read_track_csv(TextTable(table.path, table.path.read_bytes()), AS_WRITTEN, lambda _: None)
            if track is None:
                return []
            xy = track.xy * (1, -1) if track.unit == "px" else track.xy  # y as the table has it
            with naming(table.path):
                tracks.append(replace(track, xy=xy, metadata=_as_chosen(track, columns)))
    return [track for track in tracks if np.isfinite(track.xy).any()]


def _is_as_written(table: Table, columns: Columns) -> bool:
    if not (isinstance(table, DelimitedTable) and is_export(table)):
        return False
    labels = filter(None, (*(columns.colony or ()), columns.ant, columns.day, columns.area))
    with naming(table.path):
        own = export_columns(table)
    return (columns.time, columns.x, columns.y) == ("t", own["x"], own["y"]) and all(
        name in (FILE_NAME, *_FIELDS) or name.startswith(OWN_PREFIX) for name in labels
    )


def _as_chosen(track: Trajectory, columns: Columns) -> Metadata:
    fields = all_fields(track.metadata) | {FILE_NAME: track.name}

    def text(name: str | None) -> str:
        return fields.get(_FIELDS.get(name or "", name or "").removeprefix(OWN_PREFIX), "")

    chosen = {
        "colony": " ".join(map(text, columns.colony or ())),
        "individual": text(columns.ant),
        "date" if columns.day == "date" else DAY: text(columns.day),
        AREA: text(columns.area),
    }
    return with_fields(Metadata(), chosen)
