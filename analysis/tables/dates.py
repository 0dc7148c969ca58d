"""Reading a set of dates, of which some may show the order of day and month for the rest."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress

from dateutil.parser import parserinfo

from analysis.errors import AntwalkError
from analysis.tables.metadata import parse_date

ORDERS = ("day-month-year", "month-day-year", "year-month-day")
_TIME = re.compile(r"[ T]\d{1,2}:\d\d.*|(?<=^\d{8})\.0$")
_PART = re.compile(r"\d+|[^\W\d_]+")
_MONTHS = parserinfo()


def read_dates(texts: Iterable[str], order: str | None = None) -> dict[str, datetime.date | AntwalkError]:
    """Each text's date, or why it has none.

    Without one of `ORDERS`, an order holds if it is the only one that fits all dates of the same spelling.
    """
    readings = {text: _readings(text) for text in set(texts)}
    fitting: dict[str, set[str]] = {}
    for text, found in readings.items():
        if found:
            fitting.setdefault(_spelling(text), set(ORDERS)).intersection_update(found)
    dates: dict[str, datetime.date | AntwalkError] = {}
    for text, found in readings.items():
        try:
            dates[text] = _chosen(text, found, order, fitting[_spelling(text)]) if found else parse_date(text)
        except AntwalkError as error:
            dates[text] = error
    return dates


def is_date(text: str) -> bool:
    """Whether this can hardly be anything else: three parts, of which one is a whole year."""
    return bool(re.search(r"(?<!\d)\d{4}(?!\d)", text) and _readings(text))


def _chosen(
    text: str, found: dict[str, datetime.date], order: str | None, fitting: set[str]
) -> datetime.date:
    if order in found:
        return found[order]
    if order and not re.match(r"\d{4}\D|\d{8}$|.*[^\W\d_]", _TIME.sub("", text)):
        raise AntwalkError(f"{text!r} is not a date in the order {order}")
    dates = sorted({found[each] for each in fitting or found})
    if len(dates) > 1:
        raise AntwalkError(f"{text!r} could be {' or '.join(map(str, dates))}: choose the order of the date")
    return dates[0]


def _spelling(text: str) -> str:
    def kind(part: re.Match[str]) -> str:
        return "0" * max(len(part[0]), 2) if part[0].isdecimal() else "a"

    return _PART.sub(kind, _TIME.sub("", text))


def _readings(text: str) -> dict[str, datetime.date]:
    """By order, for those in which the text is a date."""
    parts, found = _PART.findall(_TIME.sub("", text)), {}
    for order in ORDERS:
        names, split = order.split("-"), parts
        if len(parts) == 1 and len(digits := parts[0]) in (6, 8):
            first = len(digits) - 4 if names[0] == "year" else 2
            split = [digits[:first], digits[first : first + 2], digits[first + 2 :]]
        with suppress(ValueError, OverflowError):
            found[order] = _date(**dict(zip(names, split, strict=True)))
    return found


def _date(day: str, month: str, year: str) -> datetime.date:
    number = _MONTHS.convertyear(int(year)) if len(year) == 2 else int(year)
    if not 1900 <= number < 2100 or len(day) > 2:
        raise ValueError(year)
    return datetime.date(number, _MONTHS.month(month) or int(month), int(day))
