"""Reading the tracks of Khuong et al. 2013, which are recognised by their shape, whatever their header."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from analysis.errors import AntwalkError, Report
from analysis.tables import rows
from analysis.tables.files import File
from analysis.tables.inclinations import degrees_of
from analysis.tables.metadata import FIELDS, NUMBER, as_label, to_float
from analysis.tables.options import ReadOptions
from analysis.tables.order import in_order
from analysis.tables.text_table import NO_NUMBER, Columns, Row, TextTable
from analysis.trajectory import Floats, Status, Trajectory

LAYOUTS = {10: (*FIELDS, "frame", "t", "x", "y"), 9: (*FIELDS, "t", "x", "y")}
_WORDS = ("Incline", "Colony", "Temperature", "Humidity", "Date", "Ant", "Frame", "Time", "X", "Y")
HEADINGS = dict(zip(LAYOUTS[10], _WORDS, strict=True))
STATUS_SUFFIX = ".status.csv"
STATUS_COLUMNS = ("frame", "t", "status", "repeat")

_TELLING_ROWS = 15
_FILE_NAME = re.compile(r"\d+-.+-.+-.+-\d{8}-.+")
_DATE = re.compile(r"(19|20)\d{6}(\.0)?|\w+[-/. ]+\w+[-/., ]+\d+([ T][\d:]+)?")
_INDEX = re.compile(r"\d+([.,]0*)?")


def read_paper_format(table: TextTable, file: File, options: ReadOptions, report: Report) -> list[Trajectory]:
    """The ants of one file (as a rule one), or none if the table is of another kind."""
    layout = _layout_by_header(table) or _layout_by_shape(table)
    if layout is None:
        if _FILE_NAME.fullmatch(file.path.stem):
            raise AntwalkError(f"{file.path}: named like a track, but no row has the paper's 9 or 10 fields")
        return []
    line, names = layout
    columns = table.columns(line, names, ("frame", "t", "x", "y"), FIELDS)
    if not len(columns.lines):
        raise AntwalkError(f"{file.path}: the track has no rows")
    if "frame" not in names and _has_lost_its_y(columns):
        raise AntwalkError(f"{file.path}: the last three fields look like frame, time and x: y is missing")
    clocks = ("frame",) if options.fps and "frame" in names else ("frame", "t")
    ants = [in_order(ant, clocks, report) for ant in _split_by_ant(columns)]
    tracks = [_trajectory(ant, file, options) for ant in ants]
    if len(ants) == 1 and (companion := file.beside(file.path.stem + STATUS_SUFFIX)):
        tracks = [_with_status(tracks[0], ants[0].numbers["t"], companion)]
    return [replace(track, t=track.frame / options.fps) if options.fps else track for track in tracks]


def _layout_by_header(table: TextTable) -> tuple[int, Sequence[str]] | None:
    """The first line of data and the columns' names, where the header is the one that Antwalk writes."""
    name_of = {heading.lower(): name for name, heading in HEADINGS.items()}
    header = table.header([HEADINGS[field].lower() for field in FIELDS])
    if header is None:
        return None
    names = [name_of.get(cell, "") for cell in header.cells]
    if missing := [HEADINGS[name] for name in LAYOUTS[9] if name not in names]:
        if all(names) and len(missing) < 3:
            raise AntwalkError(f"{table.path}: the column {missing[0]} is missing")
        return None
    # An unknown heading may be the frame's, which only the shape can tell.
    return (header.line + 1, names) if "frame" in names or all(names) else None


def _layout_by_shape(table: TextTable) -> tuple[int, Sequence[str]] | None:
    sound = list(islice(filter(_has_the_shape, table.head), _TELLING_ROWS))
    if not sound:
        return None
    # A damaged row before the first sound one is data to complain of, not a title to pass over.
    first = next(row for row in table.head if row is sound[0] or _is_mostly_numbers(row))
    return first.line, LAYOUTS[max(LAYOUTS, key=[len(row.cells) for row in sound].count)]


def _has_lost_its_y(columns: Columns) -> bool:
    """Whether nine fields are ten less the last: then "time" counts frames, and only "x" keeps step."""
    dt, dx, dy = (np.diff(columns.numbers[name]) for name in ("t", "x", "y"))
    in_step = len(dt) > 5 and (dt == 1).all() and dx.min() > 0 and np.ptp(dx) < 0.05 * dx.min()
    return bool(in_step and np.ptp(dy) > 1e-9)


def _has_the_shape(row: Row) -> bool:
    if len(row.cells) not in LAYOUTS:
        return False
    index, _, _, _, date, _, *numbers = row.cells
    return bool(_INDEX.fullmatch(index) and _DATE.fullmatch(date)) and all(
        NUMBER.fullmatch(cell) or cell in NO_NUMBER for cell in numbers
    )


def _is_mostly_numbers(row: Row) -> bool:
    return sum(bool(NUMBER.fullmatch(cell)) for cell in row.cells) >= 4 and bool(
        _INDEX.fullmatch(row.cells[0])
    )


def _split_by_ant(columns: Columns) -> list[Columns]:
    """Files that were joined end to end come apart where the ant changes."""
    changes = np.zeros(len(columns.lines) - 1, bool)
    fields = ("inclination", "colony", "date", "individual")
    if all(len(columns.labels[field].values) == 1 for field in fields):
        return [columns]
    for field in fields:
        values, codes = columns.labels[field]
        text = np.unique(values, return_inverse=True)[1][codes]
        filled = np.array(list(map(bool, values)))[codes]
        columns.require(filled | ~filled.any(), f"the {field} is missing")
        changes |= np.diff(text) != 0
    starts = np.flatnonzero(changes) + 1
    t = columns.numbers["t"]
    ants = np.split(np.arange(len(t)), starts)
    # One odd row amid a track is a slip of the keyboard, not a new ant.
    if len(ants) > 1:
        sound = np.ones(len(t), bool)
        sound[starts] = ~(t[starts] > t[starts - 1])
        columns.require(sound, "the inclination, colony, date or individual changes while the time runs on")
    return [columns.rows(ant) for ant in ants]


def _trajectory(columns: Columns, file: File, options: ReadOptions) -> Trajectory:
    values, codes = columns.labels["inclination"]
    index = values[codes[0]]
    columns.require(np.array([bool(_INDEX.fullmatch(index))]), f"{index!r} is not an inclination index")
    metadata = rows.read_metadata(columns, {field: field for field in FIELDS[1:]})
    individual = metadata.individual and as_label(metadata.individual)
    metadata = replace(
        metadata, inclination_deg=degrees_of(int(to_float(index)), file), individual=individual
    )
    xy = rows.read_positions(columns, "x", "y")
    if "frame" in columns.numbers:
        frame = rows.read_frames(columns)
        t = columns.numbers["t"] if options.fps else rows.read_times(columns)
    else:
        t = rows.read_times(columns)
        frame = rows.frames_at(t)
    return replace(Trajectory.from_positions(t, xy, file.path.stem, "m", metadata), frame=frame)


def _with_status(track: Trajectory, written_t: Floats, companion: File) -> Trajectory:
    """Put back lost frames, status and repeat flags. Rows deleted from the track count as lost."""
    table = TextTable(companion.path, companion.read())
    header = table.header(STATUS_COLUMNS)
    if header is None:
        raise AntwalkError(f"{companion.path}: needs the columns {', '.join(STATUS_COLUMNS)}")
    columns = table.columns(header.line + 1, header.cells, STATUS_COLUMNS[:2], STATUS_COLUMNS[2:])
    frame, t = rows.read_frames(columns), rows.read_times(columns)
    status, repeat = rows.read_status(columns)
    tolerance = 1e-5  # seconds; a spreadsheet may have rounded one of the files
    at = np.searchsorted(t, written_t - tolerance)
    fits = at.max() < len(t) and (np.diff(at) > 0).all() and (np.abs(t[at] - written_t) <= tolerance).all()
    if not fits or ((status[at] == Status.LOST) & (track.status != Status.LOST)).any():
        raise AntwalkError(f"{companion.path}: does not match the rows of its track: restore or delete it")
    xy = np.full((len(t), 2), np.nan)
    xy[at] = track.xy
    xy, status = rows.agree_on_lost(xy, status)
    return replace(track, frame=frame, t=t, xy=xy, status=status, repeat=repeat)
