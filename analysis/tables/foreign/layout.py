"""Which column is what: as the user says, else as the format says, else as the headings suggest."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from analysis.errors import AntwalkError
from analysis.tables.foreign.formats import ANY_TABLE, SERIAL
from analysis.tables.foreign.headings import Header, Heading, unit_called, words
from analysis.tables.metadata import NUMBER, to_float
from analysis.tables.options import ALL_PARTS, METRES, SECONDS, Chosen, Question, ReadOptions

DAY, AREA, ID = "day", "area", "id"
"""Columns that become fields of the user's own, for the colony analysis."""
SEVERAL = "several"
"""Such a field, where its column changes within a track."""

# Lists of patterns are in the order of preference.
_TIME = (
    "t|time|temps|zeit|tiempo|tempo|(trial|position) (time|t)",
    "(recording|elapsed|video|rel|relative) time|time (elapsed|centroid)|elapsed",
    "s|secs?|seconds|ms|milliseconds|date ?time",
    "time ?stamps?",
    "minutes?|hours?|days?",
)
_CREATURES = "ant|animal|individual|ind|subject|worker|fish|fly|mouse|bee|beetle|worm"
_INDIVIDUAL = rf"({_CREATURES})s?{SERIAL}"
_MARK = f"tag{SERIAL}|(marker|colou?r) ?id"
_ANIMAL = (
    _INDIVIDUAL,
    f"(track|tracklet|trajectory|traj|path|particle|object|tag){SERIAL}|tid",
    "id|identity|name",
    _MARK,
)
_TRIAL = f"(arena|trial|session|recording|video|file|replicate|run){SERIAL}"
_DETAILS = {
    "inclination": "(inclination|incline)( deg(rees)?)?",
    "colony": "colony( ?(id|name))?",
    "temperature": "temp(erature)?( c)?",
    "humidity": "humidity( pct)?|rh",
    "date": "date",
    DAY: "day( (no|number))?",
    AREA: "area",
}
_PART_COLUMN = "key ?points?|body ?parts?|node"
_CENTRAL = (
    *("wcentroid", "p?centroid", "(body)?cent(er|re)", "thorax|mesosoma", "(mid)?body|torso|trunk"),
    *("^$", "mid(dle)?|spine|back", "abdomen|gaster", "neck|shoulder", "head"),
)
_FILLER = re.compile(r"\b(pos|position|coord|coordinate|location|loc|scaled)\b")
_NUMBERED = re.compile(rf"(\b({_CREATURES}|arena|track|id|object) (\d+|[a-z])\b ?)+|^\d+$")
_NO_POSITION = re.compile(r"\b(v|d|vel|velocity|speed|acc|accel|acceleration|delta|diff|sd|std|var|error)\b")
_SCORE = re.compile(r"\b(likelihood|confidence|conf|score)\b")


class Point(NamedTuple):
    """The columns of one body part of one animal. The animal is empty where a column names it."""

    animal: str
    part: str
    x: int
    y: int
    likelihood: int | None


@dataclass(frozen=True)
class Layout:
    """Columns count from 0."""

    header: Header
    time: int | None
    frame: int | None
    points: tuple[Point, ...]
    animal: tuple[int, ...]
    details: dict[str, int]
    """By field of the metadata."""
    parts: tuple[str, ...]
    part: str
    part_column: int | None
    unseen: int | None

    @property
    def length_unit(self) -> str | None:
        """As the file states it."""
        units = {self.header.headings[column].unit for point in self.points for column in (point.x, point.y)}
        return next((unit for unit in (*METRES, "px") if unit in units), self.header.format.length_unit)

    @property
    def time_unit(self) -> str | None:
        """As the file states it, be it a known one or not."""
        if self.time is None:
            return None
        heading = self.header.headings[self.time]
        return heading.unit or (unit if (unit := unit_called(heading.words)) in SECONDS else None)

    @property
    def y_axis(self) -> str | None:
        """As far as the file shows it: pixels count from the top."""
        return self.header.format.y_axis or ("down" if self.length_unit == "px" else None)

    @property
    def names_individual(self) -> bool:
        """A tracker may number its tracks anew in each file, so an id counts only if it is no number."""
        if not self.animal or self.header.format.animal is not None:
            return False
        named = re.fullmatch(f"{_INDIVIDUAL}|{_MARK}", self.header.headings[self.animal[-1]].words)
        return bool(named) or (self.has_id and not _has_numbers(self.header, self.animal[-1]))

    @property
    def has_id(self) -> bool:
        last = self.header.headings[self.animal[-1]].words if self.animal else ""
        return self.header.format == ANY_TABLE and last in ("id", "identity")

    def title(self, column: int) -> str:
        return self.header.headings[column].text or f"column {column + 1}"


def lay_out(path: Path, header: Header, options: ReadOptions) -> Layout:
    """`points` is empty if x and y are neither named nor evident."""

    def one(chosen: Chosen, guess: int | None, what: str) -> int | None:
        if chosen is None:
            return guess
        if len(columns := _columns(path, header, chosen)) > 1:
            raise AntwalkError(f"{path}: only one column can hold the {what}")
        return columns[0] if columns else None

    time, frame, points = _by_name(header) if header.named else _by_shape(header)
    if options.frame_column and options.time_column is None and not header.named:
        time = None
    if options.time_column and options.frame_column is None and not header.named:
        frame = None
    time, frame = one(options.time_column, time, "time"), one(options.frame_column, frame, "frame")
    if time == frame:
        time, frame = (time, None) if options.time_column else (None, frame)
    part_column = _find(header, _PART_COLUMN)
    parts = list(dict.fromkeys(p.part for p in points))
    if part_column is not None:
        parts = list(dict.fromkeys(map(words, header.cells(part_column))))
    part = _part(path, parts, options.body_part)
    if part_column is None:
        points = _of_part(points, part)
    points = _as_chosen(path, header, points, options)
    if options.x_column is not None and part_column is None:
        parts, part = [], ""

    details = {field: c for field, name in _DETAILS.items() if (c := _find(header, name)) is not None}
    if time is None and frame is None and options.time_column is None:
        time = details.get("date")
    details = {field: column for field, column in details.items() if column != time and options.details}
    if "date" in details:
        details.pop(DAY, None)
    if AREA in details and _has_numbers(header, details[AREA]):
        del details[AREA]  # the size of a spot
    animal = _animal(header, time if frame is None else frame)
    if options.animal_column is not None:
        animal = _columns(path, header, options.animal_column)
    unseen = _find(header, header.format.unseen[0]) if header.format.unseen else None
    return Layout(
        header, time, frame, tuple(points), animal, details, tuple(parts), part, part_column, unseen
    )


def _find(header: Header, *patterns: str) -> int | None:
    found = (i for p in patterns for i, each in enumerate(header.headings) if re.fullmatch(p, each.words))
    return next(found, None)


def _has_numbers(header: Header, column: int) -> bool:
    return any(map(NUMBER.fullmatch, header.cells(column)))


def _columns(path: Path, header: Header, chosen: Iterable[str]) -> tuple[int, ...]:
    def column(name: str) -> int:
        headings = header.headings
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(headings):
            return int(name) - 1
        exact = [i for i, each in enumerate(headings) if each.text.casefold() == name.casefold()]
        alike = exact or [i for i, each in enumerate(headings) if each.words == words(name) != ""]
        if len(alike) != 1:
            many = f"{len(alike)} columns are" if alike else "no column is"
            raise AntwalkError(
                f"{path}: {many} called {name!r}; a number from 1 to {len(headings)} also does"
            )
        return alike[0]

    return tuple(column(name.strip()) for name in chosen)


def _by_name(header: Header) -> tuple[int | None, int | None, list[Point]]:
    time, frame = _find(header, *_TIME), _find(header, header.format.frame)
    if time is not None and header.headings[time].unit == "frames":
        time, frame = None, time if frame is None else frame
    return time, frame, _named_points(header)


def _named_points(header: Header) -> list[Point]:
    known = header.format
    y_columns: dict[object, list[int]] = {}
    scores: dict[object, int] = {}
    for column, each in enumerate(header.headings):
        if each.axis[0] == "y":
            y_columns.setdefault((each.above, each.axis[1]), []).append(column)
        elif _SCORE.search(each.words) and (each.words != "score" or each.above):
            scores.setdefault((each.above, _SCORE.sub("", each.words).strip()), column)
    points: dict[tuple[str, str], Point] = {}
    for column, each in enumerate(header.headings):
        axis, rest = each.axis
        if axis != "x" or not (partners := y_columns.get((each.above, rest))):
            continue
        y = partners.pop(0)
        if (
            (each.above and rest)
            or "/" in (each.unit or "")
            or (not known.pose and _NO_POSITION.search(rest))
        ):
            continue
        animal, part = _animal_and_part(each, known.pose)
        if (earlier := points.get((animal, part))) and header.headings[earlier.x].unit == each.unit:
            animal = f"{animal} column {column + 1}".strip()
        elif earlier and each.unit not in METRES:
            continue  # the same point in another unit: the one with a scale is taken
        if not re.fullmatch(known.no_animal or "(?!)", animal):
            score = scores.get((each.above, rest), scores.get(((), "")))
            points[animal, part] = Point(animal, part, column, y, score)
    return list(points.values())


def _animal_and_part(heading: Heading, pose: bool) -> tuple[str, str]:
    if pose:
        return "".join(heading.above[:-1]), words(heading.above[-1]) if heading.above else heading.axis[1]
    if heading.above:
        name = words(heading.above[0])
        is_part = is_central(name) and not _NUMBERED.search(name)
        return ("", name) if is_part or name in ("nose", "snout", "tail") else (heading.above[0], "")
    name = " ".join(_FILLER.sub("", heading.axis[1]).split())
    numbered = _NUMBERED.search(name)
    animal = re.sub(r" (?=\d)", "", numbered[0].strip()).replace(" ", "-") if numbered else ""
    return animal, " ".join(_NUMBERED.sub("", name).split())


def _rank(part: str) -> int:
    ranks = (i for i, pattern in enumerate(_CENTRAL) if re.search(rf"(?<!\w)(?:{pattern})(?!\w)", part))
    return next(ranks, len(_CENTRAL))


def is_central(part: str) -> bool:
    """Whether this is a known name for the body, or for a part on its axis."""
    return _rank(part) < len(_CENTRAL)


def _part(path: Path, parts: Sequence[str], wanted: str | None) -> str:
    """The one nearest to the middle of the body, which sways least."""
    if wanted is None or len(parts) < 2:
        return min(parts, key=_rank, default="")
    if words(wanted) not in (*parts, ALL_PARTS):
        raise Question(
            path, f"has no body part {wanted!r}, only {', '.join(filter(None, parts))}", "body_part"
        )
    return words(wanted)


def _of_part(points: Sequence[Point], part: str) -> list[Point]:
    if part == ALL_PARTS:
        return [point._replace(animal=f"{point.animal} {point.part}".strip()) for point in points]
    return [point for point in points if point.part == part]


def _as_chosen(path: Path, header: Header, points: list[Point], options: ReadOptions) -> list[Point]:
    if options.x_column is not None or options.y_column is not None:
        xs, ys = (_columns(path, header, chosen or ()) for chosen in (options.x_column, options.y_column))
        if len(xs) != len(ys) or set(xs) & set(ys):
            raise Question(path, "each x column needs a y column", "y_column" if xs else "x_column")
        named = {point.x: point for point in _named_points(header)}
        points = [named.get(x, Point("", "", x, y, None))._replace(y=y) for x, y in zip(xs, ys, strict=True)]
        if len({point.animal for point in points}) < len(points):
            points = _of_part(points, ALL_PARTS)
        if len({point.animal for point in points}) < len(points):
            points = [point._replace(animal=str(number)) for number, point in enumerate(points, 1)]
    if options.likelihood_column is not None:
        scores: Sequence[int | None] = _columns(path, header, options.likelihood_column) or [None]
        if len(scores) not in (1, len(points)):
            raise Question(path, "one likelihood column is needed, or one for each x", "likelihood_column")
        points = [point._replace(likelihood=scores[i % len(scores)]) for i, point in enumerate(points)]
    return points


def _animal(header: Header, clock: int | None) -> tuple[int, ...]:
    if header.format.animal is not None:
        return tuple(c for name in header.format.animal if (c := _find(header, name)) is not None)
    trials = [i for i, each in enumerate(header.headings) if re.fullmatch(_TRIAL, each.words)]
    animal = _find(header, *_ANIMAL)
    if animal is not None and clock is not None and header.headings[animal].words == "id":
        columns = (header.cells(animal), header.cells(clock))
        if len(header.rows) > 2 and all(len(set(cells)) == len(cells) for cells in columns):
            animal = None  # it numbers the rows
    return (*trials, *([] if animal is None else [animal]))


def _by_shape(header: Header) -> tuple[int | None, int | None, list[Point]]:
    """Without a header, only time x y, frame x y and frame time x y are evident."""
    width = len(header.headings)
    clocks = [_clock_kind(header.cells(column)) for column in range(width - 2)] if width in (3, 4) else []
    if clocks not in (["time"], ["frame"], ["frame", "time"]):
        return None, None, []
    time, frame = (clocks.index(kind) if kind in clocks else None for kind in ("time", "frame"))
    return time, frame, [Point("", "", width - 2, width - 1, None)]


def _clock_kind(cells: Sequence[str]) -> str | None:
    """Whole numbers could be seconds as well, but as frames they lead to a question and not to a guess."""
    if all(":" in cell for cell in cells):
        return "time"
    values = [to_float(cell) for cell in cells if NUMBER.fullmatch(cell)]
    if len(values) < 3 or sum(a < b for a, b in pairwise(values)) < 0.8 * (len(values) - 1):
        return None
    return "frame" if all(value.is_integer() for value in values) else "time"


def is_evident(layout: Layout, options: ReadOptions) -> bool:
    """Whether the table is surely of tracks: x and y alone may as well be an arena's corners."""
    timed = layout.time is not None or layout.frame is not None
    return bool(layout.points) and (timed or layout.header.format != ANY_TABLE or bool(options.x_column))
