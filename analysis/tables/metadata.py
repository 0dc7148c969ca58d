"""Numbers, dates and an ant's metadata, from text as people type it and back."""

import datetime
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from dateutil import parser as dates

from analysis.errors import AntwalkError
from analysis.trajectory import Metadata

FIELDS = ("inclination", "colony", "temperature", "humidity", "date", "individual")
"""The keys of typed metadata, in the order of `Metadata` and of the paper's columns."""

NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")


def parse_number(text: str) -> float:
    """A finite number, with a decimal point or comma. `1,500` could be either, and is refused."""
    text = text.strip()
    if _MAYBE_THOUSANDS.fullmatch(text):
        raise AntwalkError(
            f"{text!r} is ambiguous: write {text.replace(',', '.')} or {text.replace(',', '')}"
        )
    if not NUMBER.fullmatch(text) or not math.isfinite(value := to_float(text)):
        raise AntwalkError(f"{text!r} is not a number")
    return value


def to_float(text: str) -> float:
    """`float`, for text in which a comma is known to be the decimal mark."""
    return float(text.replace(",", ".").replace("−", "-"))


def as_label(text: str) -> str:
    """Ant 2.0 is ant 2, from a column of numbers."""
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this value. NaN is empty."""
    return "" if value != value else repr(float(value) + 0.0).removesuffix(".0")


@lru_cache(maxsize=1024)
def parse_date(text: str) -> datetime.date:
    """A whole date in any usual spelling that has only one reading."""
    text = as_label(text.strip())
    year_first = re.match(r"\d{4}\D|(19|20)\d{6}", text)
    orders = [(False, True)] if year_first else [(False, False), (True, False), (False, True)]
    try:
        # A part that the text leaves out comes from the default, and so shows as a second reading.
        readings = [
            {
                dates.parse(text, default=fill, dayfirst=d, yearfirst=y, ignoretz=True).date()
                for d, y in orders
            }
            for fill in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3))
        ]
    except ValueError, OverflowError:
        readings = []
    if not readings or readings[0] != readings[1] or not all(1900 <= d.year < 2200 for d in readings[0]):
        raise AntwalkError(f"{text!r} is not a date: write year-month-day, as in 2012-06-15")
    if len(readings[0]) > 1:
        raise AntwalkError(f"{text!r} is ambiguous: write {' or '.join(map(str, sorted(readings[0])))}")
    return readings[0].pop()


def parse_metadata(values: Mapping[str, str]) -> Metadata:
    """Read text keyed by `FIELDS`. What is empty or absent is unknown."""
    text = {field: values.get(field, "").strip() for field in FIELDS}
    try:
        date = parse_date(text["date"]) if text["date"] else None
    except AntwalkError as error:
        raise AntwalkError(f"date: {error}") from None
    return Metadata(
        inclination_deg=_measure("inclination", text, r"[°º]|deg(rees?)?", 0, 180, "°"),
        colony=text["colony"] or None,
        temperature_c=_measure("temperature", text, r"[°º]? ?C|[°º℃]", -20, 70, " °C"),
        humidity_pct=_measure("humidity", text, r"%( ?RH)?", 0, 100, " %"),
        date=date,
        individual=text["individual"] or None,
    )


def metadata_text(metadata: Metadata) -> dict[str, str]:
    """The inverse of `parse_metadata`, with every field present."""

    def number(value: float | None) -> str:
        return "" if value is None else number_text(value)

    return {
        "inclination": number(metadata.inclination_deg),
        "colony": metadata.colony or "",
        "temperature": number(metadata.temperature_c),
        "humidity": number(metadata.humidity_pct),
        "date": metadata.date.isoformat() if metadata.date else "",
        "individual": metadata.individual or "",
    }


def all_fields(metadata: Metadata) -> dict[str, str]:
    """`metadata_text`, and then the user's own fields."""
    return metadata_text(metadata) | dict(metadata.own)


def field_name(typed: str) -> str:
    """Fields are named in lower case, so that `Diet` and `diet` are one."""
    return " ".join(typed.lower().split())


def with_fields(metadata: Metadata, values: Mapping[str, str]) -> Metadata:
    """Set fields from text. A name outside `FIELDS` is one of the user's own, and empty text clears."""
    text = all_fields(metadata) | {field_name(name): value.strip() for name, value in values.items()}
    own = sorted((name, value) for name, value in text.items() if value and name not in FIELDS)
    return replace(parse_metadata(text), own=tuple(own))


def _measure(
    field: str, text: Mapping[str, str], suffix: str, low: int, high: int, unit: str
) -> float | None:
    if not text[field]:
        return None
    bare = re.sub(f"({suffix})$", "", text[field], flags=re.IGNORECASE).strip()
    if not NUMBER.fullmatch(bare) or not low <= to_float(bare) <= high:
        raise AntwalkError(f"{field}: {text[field]!r} is not a number from {low} to {high}{unit}")
    return to_float(bare)
