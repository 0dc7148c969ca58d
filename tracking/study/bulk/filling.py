"""What file names or a sheet say about each animal, checked and ready to be shown or applied."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from analysis.errors import AntwalkError
from analysis.tables.dates import read_dates
from analysis.tables.inclinations import PAPER_DEGREES
from analysis.tables.metadata import metadata_text, number_text, parse_metadata
from tracking.study.bulk.fields import INDEX, Values, with_values
from tracking.study.model import Recording


@dataclass(frozen=True)
class Reading:
    """What only the user can say about the text."""

    date_order: str | None = None
    """One of `dates.ORDERS`."""
    degrees: Mapping[int, float] = field(default_factory=lambda: PAPER_DEGREES)
    """The angle of each inclination index."""


@dataclass(frozen=True)
class Filling:
    values: Values
    """No text is empty: what the source leaves out stays as it is."""
    failures: Mapping[str, str]
    """By track id, why the animal gets nothing."""
    notes: tuple[str, ...] = ()
    """What else the user must be shown, such as the angles that indices were given."""

    def applied(self, recordings: Iterable[Recording]) -> list[Recording]:
        """The recordings that change."""
        return with_values(recordings, self.values)

    def problems(self, recordings: Iterable[Recording]) -> list[str]:
        """The notes, and a line for each recording that gets nothing."""
        failed = ((r.name, self.failures.get(track.id)) for r in recordings for track in r.tracks)
        return [*self.notes, *dict.fromkeys(f"{name}: {cause}" for name, cause in failed if cause)]


def checked(texts: Values, failures: Mapping[str, str], notes: Sequence[str], reading: Reading) -> Filling:
    """An animal with one value that cannot be read gets none."""
    dates = read_dates((each["date"] for each in texts.values() if each.get("date")), reading.date_order)
    values, failures, used = {}, dict(failures), {}
    for key, given in texts.items():
        given = {name: text for name, text in given.items() if text}
        try:
            if "date" in given:
                if isinstance(date := dates[given["date"]], AntwalkError):
                    raise AntwalkError(f"date: {date}")
                given["date"] = date.isoformat()
            if code := given.pop(INDEX, ""):
                if not code.isdecimal() or len(code) > 9 or int(code) not in reading.degrees:
                    raise AntwalkError(f"no angle is known for the inclination index {code!r}")
                used[int(code)] = reading.degrees[int(code)]
                given["inclination"] = number_text(used[int(code)])
            values[key] = {name: _tidy(name, text) for name, text in given.items()}
        except AntwalkError as error:
            failures[key] = str(error)
    mapping = [f"Inclination indices are read as {degrees_text(used)}."] if used else []
    return Filling(values, failures, (*mapping, *notes))


def for_all_animals(recording: Recording, texts: Mapping[str, str]) -> Values:
    """Several animals cannot be one individual."""
    if len(recording.tracks) > 1:
        texts = {name: text for name, text in texts.items() if name != "individual"}
    return {track.id: texts for track in recording.tracks}


def degrees_text(degrees: Mapping[int, float]) -> str:
    return "; ".join(f"{index} = {number_text(angle)}°" for index, angle in sorted(degrees.items()))


def parse_degrees(text: str) -> dict[int, float]:
    """The inverse of `degrees_text`."""
    degrees: dict[int, float] = {}
    for pair in filter(str.strip, re.split(r";|,\s", text)):
        match = re.fullmatch(r"\s*(\d{1,9})\s*=(.+)", pair)
        angle = parse_metadata({"inclination": match[2]}).inclination_deg if match else None
        if not match or angle is None or int(match[1]) in degrees:
            raise AntwalkError("Give each index one angle, as in 1 = 0°; 2 = 20°")
        degrees[int(match[1])] = angle
    return degrees


@lru_cache(maxsize=4096)
def _tidy(name: str, text: str) -> str:
    """As the study will show it."""
    return metadata_text(parse_metadata({name: text})).get(name, text)
