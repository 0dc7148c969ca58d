"""Numbers, times and labels from columns of any type, as people and trackers write them."""

import datetime
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analysis.colony.counting.settings import DAY_S
from analysis.errors import AntwalkError
from analysis.tables.metadata import NUMBER, parse_date
from analysis.tables.text_table import NO_NUMBER
from analysis.trajectory import Floats

EPOCH = datetime.date(1970, 1, 1)
NO_OFFSET = np.zeros(1)
PARTLY_DATED = "some times have a date and others have none"
TICKS = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
CLOCK = (
    r"^(?P<date>.*?)[T ,_]*(?P<hour>\d{1,2}):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[AaPp][Mm])? ?(?:Z|UTC|GMT)?(?:(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?$"
)


class Times(NamedTuple):
    seconds: Floats
    """NaN where there is none. Dates count from 1970, in UTC if they have a time zone."""
    offset: Floats
    """The seconds by which the local clock is ahead: one for each row, or one for all."""
    dated: bool


NO_TIMES = Times(np.zeros(1), NO_OFFSET, False)


def labels(column: pa.Array) -> tuple[list[str], NDArray[np.int32]]:
    """The different values as text, and each row's place among them."""
    coded = pc.dictionary_encode(column)
    values = [(value or "").strip() for value in coded.dictionary.cast(pa.string()).to_pylist()]
    codes = coded.indices.cast(pa.int32())
    if codes.null_count:
        values, codes = [*values, ""], codes.fill_null(len(values))
    return values, codes.to_numpy()


def numbers(column: pa.Array, name: str) -> Floats:
    """NaN where a cell is empty. Text may have decimal commas."""
    with suppress(pa.ArrowInvalid):
        return _floats(column)
    text = _text(column)
    with suppress(pa.ArrowInvalid):
        return _floats(pc.replace_substring(pc.replace_substring(text, ",", "."), "−", "-"))
    odd = next((cell for cell in text.drop_null().to_pylist() if not NUMBER.fullmatch(cell)), "")
    raise AntwalkError(f"{name} {odd[:40]!r} is not a number")


def require_one_decimal_mark(columns: list[pa.Array]) -> None:
    """Beside 2.5, the comma of 1,500 may set thousands apart."""
    texts = [column for column in columns if pa.types.is_string(column.type)]
    if all(any(pc.any(pc.match_substring(text, mark)).as_py() for text in texts) for mark in ",."):
        raise AntwalkError("the decimal mark is ambiguous: use points or commas, and no thousands separator")


def midnights(column: pa.Array) -> tuple[Floats, NDArray[np.int32], bool]:
    """When each of the different days begins, each row's place among them, and whether they are dates."""
    values, codes = labels(column.cast(pa.date32()) if pa.types.is_timestamp(column.type) else column)
    return np.array([day_number(value) for value in values], float) * DAY_S, codes, any(map(is_date, values))


def is_date(day: str) -> bool:
    return day not in NO_NUMBER and not _counts_days(day)


def is_clock(column: pa.Array) -> bool:
    """Whether these are times of day, without a date."""
    parts = pc.extract_regex(_text(column), CLOCK)
    return bool(pc.any(pc.equal(pc.struct_field(parts, "date"), "")).as_py())


def _counts_days(text: str) -> bool:
    return bool(NUMBER.fullmatch(text)) and abs(float(text.replace(",", "."))) < 1e6


def day_number(text: str) -> float:
    if text in NO_NUMBER:
        return np.nan
    return float(text.replace(",", ".")) if _counts_days(text) else (parse_date(text) - EPOCH).days


def times(column: pa.Array) -> Times:
    kind = column.type
    if pa.types.is_date(kind):
        return times(column.cast(pa.timestamp("s")))
    if pa.types.is_temporal(kind):
        ticks = column.view(pa.int64() if kind.bit_width == 64 else pa.int32())
        return Times(_seconds(ticks, TICKS[kind.unit]), _offsets(column), pa.types.is_timestamp(kind))
    with suppress(pa.ArrowInvalid):
        return Times(_floats(column), NO_OFFSET, False)
    text = _text(column)
    first = text.drop_null()[:1].to_pylist()
    if not first or NUMBER.fullmatch(first[0]):
        return Times(numbers(text, "time"), NO_OFFSET, False)
    with suppress(pa.ArrowInvalid):
        return times(text.cast(pa.timestamp("us")))
    return _spelt_times(text)


def _seconds(ticks: pa.Array, per_second: float) -> Floats:
    whole = (ticks.fill_null(0) if ticks.null_count else ticks).to_numpy()
    if per_second > 1e6:  # nanoseconds since 1970 have more digits than a float
        whole, per_second = whole // 1000, 1e6
    seconds = whole / per_second
    if ticks.null_count:
        seconds[ticks.is_null().to_numpy(zero_copy_only=False)] = np.nan
    return seconds


def _offsets(column: pa.Array) -> Floats:
    if not getattr(column.type, "tz", None) or column.null_count == len(column):
        return NO_OFFSET
    ends = pa.array(pc.min_max(column).values(), column.type)

    def ahead(stamps: pa.Array) -> Floats:
        ticks = pc.subtract(pc.local_timestamp(stamps).view(pa.int64()), stamps.view(pa.int64()))
        return _floats(ticks) / TICKS[column.type.unit]

    first, last = ahead(ends)
    days = np.ptp(_floats(ends.view(pa.int64()))) / TICKS[column.type.unit] / DAY_S
    return np.array([first]) if first == last and days < 14 else ahead(column)


def _spelt_times(text: pa.Array) -> Times:
    """A date in any spelling that has one reading, a time of day, or both, with or without a time zone."""
    parts = pc.extract_regex(text, CLOCK)
    dates, codes = labels(pc.coalesce(pc.struct_field(parts, "date"), text))
    if any(map(_counts_days, dates)):
        raise AntwalkError("times must be seconds, or a date and time as in 2012-06-15 14:30:00")
    undated = np.array([not date for date in dates])[codes] & text.is_valid().to_numpy(zero_copy_only=False)
    if any(dates) and undated.any():
        raise AntwalkError(PARTLY_DATED)
    days = np.array([day_number(date) if date else 0 for date in dates], float)[codes]
    hour, minute, second, zone, zone_minute = (
        np.nan_to_num(numbers(pc.struct_field(parts, name), "time"))
        for name in ("hour", "minute", "second", "zone", "zone_minute")
    )
    halves, half = labels(pc.utf8_lower(pc.struct_field(parts, "half")))
    noon = np.array([{"am": 0, "pm": 12}.get(name, np.nan) for name in halves])[half]
    hour = np.where(np.isnan(noon), hour, hour % 12 + noon)
    offset = zone * 3600 + np.copysign(zone_minute, zone) * 60
    seconds = days * DAY_S + hour * 3600 + minute * 60 - offset + second
    seconds[text.is_null().to_numpy(zero_copy_only=False)] = np.nan
    return Times(seconds, offset, any(dates))


def _text(column: pa.Array) -> pa.Array:
    text = pc.utf8_trim_whitespace(column.cast(pa.string()))
    return pc.if_else(pc.is_in(text, pa.array(sorted(NO_NUMBER))), None, text)


def _floats(column: pa.Array) -> Floats:
    return column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
