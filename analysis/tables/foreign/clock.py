"""Times as people write them, and putting one animal's rows in order."""

import datetime
import re

import numpy as np
from numpy.typing import NDArray

from analysis.errors import AntwalkError
from analysis.tables.dates import read_dates
from analysis.tables.metadata import NUMBER, parse_date, to_float
from analysis.tables.options import Question
from analysis.tables.order import Indices
from analysis.tables.rows import frames_at
from analysis.tables.text_table import NO_NUMBER, Columns
from analysis.trajectory import Floats

DAY_S = 86400
_CLOCK = re.compile(
    r"(?:(?P<date>.*?\d)[T ,_]+)?\+? ?(?P<fields>\d{1,6}(?::[0-5]?\d){1,2})(?P<fraction>[.,]\d+)?"
    r" ?(?P<half>[AP]M)? ?(?:Z|UTC|(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d+[-/. ]+\w+[-/., ]+\d+|[a-z]+\.? \d+,? \d+", re.IGNORECASE)


def is_written_out(cell: str) -> bool:
    """Whether this is a time with colons, or a date."""
    return (
        len(cell) < 60
        and not NUMBER.fullmatch(cell)
        and bool(_CLOCK.fullmatch(cell) or _DATE.fullmatch(cell))
    )


def written_times(
    columns: Columns, name: str, unit: str | None, date_name: str | None
) -> tuple[Floats, datetime.date | None]:
    """Seconds from the first day's midnight, by the first row's clock, and that day if the times tell it.

    `unit` is that of 12:30's last field.
    """
    values, codes = columns.labels[name]
    dates, seconds, zones = [""] * len(values), np.full(len(values), np.nan), np.zeros(len(values))
    for code, cell in enumerate(values):
        if cell in NO_NUMBER:
            continue
        if not is_written_out(cell):
            columns.require(codes != code, f"{cell[:40]!r} is not a time")
        elif not (match := _CLOCK.fullmatch(cell)):
            dates[code], seconds[code] = cell, 0
        elif (value := _seconds(match, unit)) is None:
            cause = f"{cell!r} may end in seconds (s) or in minutes (min)"
            raise Question(columns.path, cause, "time_unit")
        else:
            dates[code], seconds[code], zones[code] = match["date"] or "", value, _zone_s(match)
    t = (seconds - (zones - zones[np.isfinite(seconds).argmax()]))[codes]
    if not any(dates) and date_name and len(set(columns.labels[date_name].values)) > 1:
        dates, codes = columns.labels[date_name]
    if not any(dates):
        return t, None
    settled = read_dates(set(dates) - {""})
    if len(settled) == 1:
        (date,) = settled.values()
        return t, None if isinstance(date, AntwalkError) else date
    days = {text: _day_number(columns, text, date) for text, date in sorted(settled.items())}
    day, first = np.array([days.get(text, np.nan) for text in dates]), min(days.values())
    return np.round(t + (day - first)[codes] * DAY_S, 9), datetime.date.fromordinal(first)


def _day_number(columns: Columns, text: str, settled: datetime.date | AntwalkError) -> int:
    """A date that the others do not settle is read alone, for a message that says how to write it."""
    try:
        return (parse_date(text) if isinstance(settled, AntwalkError) else settled).toordinal()
    except AntwalkError as error:
        raise AntwalkError(f"{columns.path}: {error}") from None


def _seconds(match: re.Match[str], unit: str | None) -> float | None:
    fields = [int(field) for field in match["fields"].split(":")]
    if len(fields) == 2:
        if match["date"] or match["half"] or unit == "min":
            fields.append(0)
        elif match["fraction"] or unit == "s":
            fields.insert(0, 0)
        else:
            return None
    hours, minutes, seconds = fields
    if match["half"]:
        hours = hours % 12 + 12 * (match["half"].upper() == "PM")
    return to_float(f"0{match['fraction'] or ''}") + (hours * 3600 + minutes * 60 + seconds)


def _zone_s(match: re.Match[str]) -> int:
    zone = match["zone"] or "+0"
    return int(zone) * 3600 + int(zone[0] + (match["zone_minutes"] or "0")) * 60


def past_midnight(t: Floats) -> Floats:
    """A clock that falls back from after 23:00 to before 01:00 has begun a new day."""
    turns = (t[:-1] >= DAY_S - 3600) & (t[:-1] < DAY_S) & (t[1:] < 3600)
    return t + DAY_S * np.cumsum(np.append(False, turns))


def sorted_rows(clock: Floats, xy: Floats) -> Indices | None:
    """For a table that was sorted by something else. Two walks shuffled together would make a longer path."""
    order = np.argsort(clock, kind="stable")
    if not (np.diff(clock[order]) > 0).all() or not np.isfinite(clock).all():
        return None

    def length(points: Floats) -> float:
        return float(np.hypot(*np.diff(points[np.isfinite(points[:, 0])], axis=0).T).sum())

    return order if length(xy[order]) <= length(xy) * (1 + 1e-9) else None


def single_sightings(clock: Floats) -> Indices:
    """In order, the rows that have their time to themselves."""
    _, first, counts = np.unique(clock, return_index=True, return_counts=True)
    return first[(counts == 1) & np.isfinite(clock[first])]


def count_frames(t: Floats) -> NDArray[np.int64]:
    """By the usual time step if there is one, so that missing rows show as gaps. Otherwise by rows."""
    steps = np.diff(t)
    if not len(steps) or steps.max() < 1.5 * steps.min():
        return np.arange(len(t), dtype=np.int64)
    ratio = steps / np.median(steps)
    regular = 2 * np.count_nonzero((ratio > 0.6) & (ratio < 1.5)) >= len(steps)
    return frames_at(t) if regular else np.arange(len(t), dtype=np.int64)
