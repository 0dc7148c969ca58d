"""The one reader of foreign tables: from a layout to trajectories, with an account of what was assumed."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from analysis.errors import AntwalkError
from analysis.tables.absences import stand_ins, waits_in_place, with_holds
from analysis.tables.foreign import clock
from analysis.tables.foreign.formats import ANY_TABLE
from analysis.tables.foreign.headings import words
from analysis.tables.foreign.layout import AREA, DAY, ID, SEVERAL, Layout, Point, is_central
from analysis.tables.foreign.sleap_hdf5 import PoseTable
from analysis.tables.metadata import NUMBER, as_label, with_fields
from analysis.tables.options import ALL_PARTS, METRES, SECONDS, NoPositions, NotATrack, Question, ReadOptions
from analysis.tables.order import Indices, rows_left_out, without_strays
from analysis.tables.text_table import NO_NUMBER, Columns, TextTable
from analysis.trajectory import Floats, Metadata, Trajectory
from analysis.words import counted, listed

Table = TextTable | PoseTable
Y_UNSURE = "y taken to point up, which the file does not say (--y-axis down swaps uphill and downhill)"
_NO_VALUE = 1e30  # beyond it lie infinity and the largest float, which trackers write for "missing"


@dataclass
class Reading:
    tracks: list[Trajectory] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)
    """How the table was understood, in words that fit every file of its layout."""
    skipped: list[str] = field(default_factory=list)
    """What this file lost, without its name."""
    waits: bool = False
    """Its missing rows look like rests, and were not held."""


def read_table(table: Table, layout: Layout, options: ReadOptions, stem: str) -> Reading:
    """Each animal becomes a trajectory with +y up. Nothing is filled in, and no rate or scale is assumed."""
    if not layout.points:
        raise NoPositions(table.path, "is not a track, as no columns are called x and y", "x_column")
    if not layout.header.rows:
        raise NotATrack(table.path, "the table has no rows")
    return _Reader(table, layout, options).read(stem)


def _folded(label: str) -> str:
    """A name that is typed again in another letter case is the same name."""
    return unicodedata.normalize("NFKC", as_label(label)).casefold()


class _Reader:
    def __init__(self, table: Table, layout: Layout, options: ReadOptions) -> None:
        self.path, self.layout, self.options, self.format = table.path, layout, options, layout.header.format
        self.time = None if options.fps and layout.frame is not None else layout.time
        self.written = self.time is not None and any(
            map(clock.is_written_out, layout.header.cells(self.time))
        )
        self.threshold = self.format.likelihood if options.likelihood is None else options.likelihood
        self.unit = options.length_unit or layout.length_unit
        self.y_axis = options.y_axis or layout.y_axis
        titles = [layout.title(column) for column in range(len(layout.header.headings))]
        uses = Counter(titles)
        self.names = [name if uses[name] == 1 else f"{name} [{i}]" for i, name in enumerate(titles, 1)]
        self.notes: dict[str, None] = {}
        self.columns = self._load(table)
        for numbers in self.columns.numbers.values():
            if max(np.fmax.reduce(numbers, initial=0), -np.fmin.reduce(numbers, initial=0)) > _NO_VALUE:
                numbers[np.abs(numbers) > _NO_VALUE] = np.nan
        self.lost: Counter[str] = Counter()
        self.strays: list[int] = []
        self.with_equal_axes = {p for p in layout.points if (self._numbers(p.x) == self._numbers(p.y)).any()}

    def _load(self, table: Table) -> Columns:
        layout = self.layout
        numbers = {c for p in layout.points for c in (p.x, p.y, p.likelihood)} | {layout.frame}
        labels = {*layout.animal, *layout.details.values(), layout.unseen, layout.part_column}
        (labels if self.written else numbers).add(self.time)
        if both := (numbers - {None}) & set(layout.animal):
            raise AntwalkError(f"{self.path}: {layout.title(both.pop() or 0)} has been given two roles")
        wanted = ([self.names[c] for c in kind if c is not None] for kind in (numbers, labels - numbers))
        as_numbers, as_labels = wanted
        first = layout.header.rows[0].line
        if isinstance(table, TextTable):
            table, totals = table.without_totals(first)
            if totals:
                self.notes[rows_left_out(totals, "of totals or means")] = None
            if self.time is not None or layout.frame is not None:  # or two walks would pass for one
                table = table.with_one_header(first)
        columns = table.columns(first, self.names, as_numbers, as_labels, finite=False)
        for column in (*layout.animal, *layout.details.values()) if self.format == ANY_TABLE else ():
            name = self.names[column]
            if name in columns.labels and (filled := columns.labels[name].filled_down()):
                columns.labels[name] = filled
                self.notes[f"each {layout.title(column)} also stands for the empty cells below it"] = None
        return columns

    def read(self, stem: str) -> Reading:
        self._check_units()
        positions = [self._positions(point) for point in self.layout.points]
        if not any(np.isfinite(xy[:, 0]).any() for xy in positions):
            raise self._no_positions()
        (t, first_day), frame = self._times(), self._frames()
        if first_day:  # times that have their dates need no day
            details = {name: column for name, column in self.layout.details.items() if name != DAY}
            self.layout = replace(self.layout, details=details)
        walks, empty = [], []
        for group, on_any_day, rows in self._groups():
            metadata = self._details(rows)
            for point, xy in zip(self.layout.points, positions, strict=True):
                animal = "-".join(filter(None, [group, point.animal]))
                individual = "-".join(filter(None, [on_any_day, point.animal])) or stem * bool(animal)
                if track := self._track(rows, t, frame, xy, point):
                    if first_day and self.options.details and not self.options.fps:
                        metadata = replace(metadata, date=first_day + timedelta(track.t[0] // clock.DAY_S))
                    walks.append((animal, individual, replace(track, metadata=metadata)))
                else:
                    empty.append(animal)
        if not walks:
            raise self._no_positions()
        if empty:
            self.notes[
                f"left out {counted(len(empty), 'animal')} with no valid position ({listed(empty)})"
            ] = None
        several = len(walks) + len(empty) > 1
        tracks = [
            self._named(track, stem, animal, individual, several) for animal, individual, track in walks
        ]
        taken = list(self._taken())
        if self.options.hold:
            tracks = list(map(with_holds, tracks))
            taken.append("missing rows held as stops, unless the animal resumes elsewhere")
        waits = not self.options.hold and not self.format.census and any(map(waits_in_place, tracks))
        return Reading(tracks, taken, list(self._skipped()), waits)

    def _named(self, track: Trajectory, stem: str, animal: str, usual: str, several: bool) -> Trajectory:
        individual = track.metadata.individual or (usual if several else None) or None
        name = f"{stem}-{animal}" if several and animal else stem
        return replace(track, name=name, metadata=replace(track.metadata, individual=individual))

    def _numbers(self, column: int) -> Floats:
        return self.columns.numbers[self.names[column]]

    def _matches(self, column: int, pattern: str) -> NDArray[np.bool_]:
        values, codes = self.columns.labels[self.names[column]]
        return np.array([bool(re.fullmatch(pattern, value, re.IGNORECASE)) for value in values])[codes]

    def _is_constant(self, column: int) -> bool:
        values, codes = self.columns.labels[self.names[column]]
        return len({values[code] for code in np.unique(codes)} - NO_NUMBER) == 1

    def _check_units(self) -> None:
        headings = self.layout.header.headings
        units = {headings[column].unit for point in self.layout.points for column in (point.x, point.y)}
        if len(stated := sorted(filter(None, units))) > 1 and not self.options.length_unit:
            raise AntwalkError(f"{self.path}: x and y have different units: {' and '.join(stated)}")

    def _positions(self, point: Point) -> Floats:
        x, y = self._numbers(point.x), self._numbers(point.y)
        found = np.isfinite(x) & np.isfinite(y)
        doubts = {}
        if point.likelihood is not None:
            doubts[f"a likelihood below {self.threshold:g}"] = (
                self._numbers(point.likelihood) < self.threshold
            )
        if self.layout.unseen is not None and self.format.unseen:
            cause = f"the mark “not measured” in {self.layout.title(self.layout.unseen)}"
            doubts[cause] = self._matches(self.layout.unseen, self.format.unseen[1])
        for cause, doubtful in doubts.items():
            self.lost[cause] += int(np.count_nonzero(found & doubtful))
            found &= ~doubtful
        given_mm = None if self.unit in METRES else self.options.scale_mm
        scale = given_mm or METRES.get(self.unit or "", 1)
        xy = np.empty((len(x), 2))
        np.multiply(x, scale, out=xy[:, 0])
        np.multiply(y, -scale if self.y_axis == "down" else scale, out=xy[:, 1])
        if given_mm:
            xy /= 1000
        xy[~found] = np.nan
        return xy

    def _no_positions(self) -> AntwalkError:
        scores = [self._numbers(p.likelihood) for p in self.layout.points if p.likelihood is not None]
        if scores and (best := np.fmax.reduce(np.concatenate(scores))) < self.threshold:
            cause = f"has no valid position: the best likelihood is {best:.2g}, below {self.threshold:g}"
            return NoPositions(self.path, cause, "likelihood")
        return NotATrack(self.path, "has no valid position")

    def _times(self) -> tuple[Floats | None, date | None]:
        if self.time is None:
            if not self.options.fps:
                raise Question(self.path, "has no times, so the frame rate is needed", "fps")
            return None, None
        unit, title = self.options.time_unit or self.layout.time_unit, self.layout.title(self.time)
        if self.written:
            column = self.layout.details.get("date")
            date_name = None if column is None else self.names[column]
            return clock.written_times(self.columns, self.names[self.time], unit, date_name)
        if unit not in SECONDS and (unit or re.search("stamp|date", title, re.IGNORECASE)):
            raise Question(self.path, f"the unit of {title} is not known", "time_unit")
        ticks, seconds = self._numbers(self.time), SECONDS[unit or "s"]
        return ticks / round(1 / seconds) if seconds < 1 else ticks * seconds, None

    def _frames(self) -> Floats | None:
        if self.layout.frame is None:
            return None
        frame = self._numbers(self.layout.frame)
        whole = (frame == np.rint(frame)) & (np.abs(frame) < 2**53)
        self.columns.require(whole | np.isnan(frame), "the frame is not a whole number")
        return frame

    def _groups(self) -> Iterator[tuple[str, str, Indices]]:
        """Each track's name, that name without its day, and its rows.

        Ant 1 of another colony, incline or day is another track.
        """
        layout = self.layout
        dates = layout.details.get("date")
        runs_on = self.written or (dates is not None and ":" in layout.header.cells(dates)[0])
        fields = ("colony", "inclination", DAY) if runs_on else ("colony", "inclination", "date", DAY)
        context = [c for f in fields if (c := layout.details.get(f)) is not None and c not in layout.animal]
        keys = [*context, *layout.animal, *([] if layout.part_column is None else [layout.part_column])]
        labels = {c: labels for c in keys if (labels := self.columns.labels.get(self.names[c]))}
        group = np.zeros(len(self.columns.lines), np.intp)
        varied: list[int] = []
        for column, (values, codes) in labels.items():
            texts, same = np.unique([_folded(value) for value in values], return_inverse=True)
            if len(texts) > 1 and (column not in context or 2 * len(texts) <= len(group)):
                group = np.unique(group, return_inverse=True)[1] * len(texts) if varied else group
                group += same[codes]
                varied.append(column)
        group = group.astype(np.min_scalar_type(group.max()))  # the narrowest type sorts fastest
        order = np.argsort(group, kind="stable")
        blocks = np.split(order, np.flatnonzero(np.diff(group[order])) + 1)
        unnamed = 0
        for rows in sorted(blocks, key=lambda rows: rows[0]):
            cells = {column: labels[column].values[labels[column].codes[rows[0]]] for column in varied}
            one_part = layout.part_column is not None and layout.part != ALL_PARTS
            if one_part and words(cells.pop(layout.part_column or 0, layout.part)) != layout.part:
                continue
            name = "-".join(cells.values())
            blank = any(cells.get(column) in NO_NUMBER for column in layout.animal)
            if blank or re.fullmatch(self.format.no_animal or "(?!)", name, re.IGNORECASE):
                unnamed += len(rows)
            else:
                days = {dates, layout.details.get(DAY)} - set(layout.animal)
                yield name, "-".join(cell for column, cell in cells.items() if column not in days), rows
        if unnamed:
            self.notes[f"left out {counted(unnamed, 'row')} whose animal is not known"] = None

    def _details(self, rows: Indices) -> Metadata:
        fields = dict(self.layout.details)
        if self.layout.names_individual and self.options.details:
            fields["individual"] = self.layout.animal[-1]
        elif self.layout.has_id and self.options.details and self._is_constant(self.layout.animal[-1]):
            fields[ID] = self.layout.animal[-1]
        typed = {}
        for name, column in fields.items():
            if labels := self.columns.labels.get(self.names[column]):
                used = np.flatnonzero(np.bincount(labels.codes[rows]))
                cells = (labels.values[code] for code in used[::-1])
                texts = list({_folded(cell): cell for cell in cells if cell not in NO_NUMBER}.values())[::-1]
                if name == AREA and any(map(NUMBER.fullmatch, texts)):
                    continue
                if len(texts) == 1 or (texts and name == "date"):
                    typed[name] = as_label(texts[0])
                elif texts and name in (DAY, AREA):
                    typed[name] = SEVERAL
                elif texts:
                    self.notes[f"the {name} changes within a track, and is left unknown"] = None
        try:
            return with_fields(Metadata(), typed)
        except AntwalkError as error:
            raise Question(self.path, str(error), "details", "to ignore such columns, ") from None

    def _track(
        self, rows: Indices, t: Floats | None, frame: Floats | None, xy: Floats, point: Point
    ) -> Trajectory | None:
        if len(rows) < len(xy):
            t, frame = (None if each is None else each[rows] for each in (t, frame))
            xy = xy.take(rows, axis=0)
        if not np.isfinite(xy[:, 0]).any():
            return None
        if t is not None and self.written:
            t = clock.past_midnight(t)
        kept = self._in_order(rows, t, frame, xy)
        if len(kept) < len(xy) or (kept[1:] < kept[:-1]).any():
            t, frame = (None if each is None else each[kept] for each in (t, frame))
            xy = xy.take(kept, axis=0)
        if point in self.with_equal_axes:
            x, y = (self._numbers(column)[rows[kept]] for column in (point.x, point.y))
            unseen = stand_ins(x, y) & np.isfinite(xy[:, 0])
            self.lost["a stand-in such as 0, 0 or -1, -1, far from the path"] += int(unseen.sum())
            xy = np.where(unseen[:, None], np.nan, xy)
        if not np.isfinite(xy[:, 0]).any():
            return None
        if frame is not None:
            frames = frame.astype(np.int64)
        else:
            frames = np.arange(len(xy), dtype=np.int64) if t is None else clock.count_frames(t)
        if self.options.fps or t is None:
            t = frames / (self.options.fps or np.nan)
        scaled = self.unit in METRES or self.options.scale_mm
        return replace(Trajectory.from_positions(t, xy, unit="m" if scaled else "px"), frame=frames)

    def _in_order(self, rows: Indices, t: Floats | None, frame: Floats | None, xy: Floats) -> Indices:
        leading = t if frame is None else frame
        if leading is None:
            return np.arange(len(rows))
        kept = clock.single_sightings(leading) if self.format.census else without_strays(leading)
        if kept is None:
            # Rows without a position may lack a time, or repeat one.
            seen = np.flatnonzero(np.isfinite(xy[:, 0]))
            among = without_strays(leading[seen])
            if among is None and (among := clock.sorted_rows(leading[seen], xy[seen])) is not None:
                self.notes["its rows were put in the order of time"] = None
            if among is None:
                line = self.columns.lines[rows[seen][np.argmin(np.diff(leading[seen], prepend=-np.inf) > 0)]]
                cause = f"line {line}: the {'times' if frame is None else 'frames'} cannot be ordered"
                raise Question(self.path, cause, "animal_column", "if they are of several animals, ")
            kept = seen[among]
        if t is not None and frame is not None and len(kept):
            if (timed := without_strays(t[kept])) is None:
                raise Question(self.path, "its times are out of order, but its frames are sound", "fps")
            kept = kept[timed] if len(timed) < len(kept) else kept
        if len(kept) < len(rows):
            stray = np.isfinite(xy[:, 0])
            stray[kept] = False
            self.strays += self.columns.lines[rows[stray]].tolist()
        return kept

    def _skipped(self) -> Iterator[str]:
        if lines := sorted(set(self.strays)):
            twice = "with the animal and time of another"
            yield rows_left_out(lines, twice) if self.format.census else rows_left_out(lines)
        yield from (f"gaps for {counted(n, 'point')} with {cause}" for cause, n in self.lost.items() if n)
        yield from self.notes

    def _taken(self) -> Iterator[str]:
        layout, options = self.layout, self.options
        roles = defaultdict(list, {"animal": [layout.title(column) for column in layout.animal]})
        for point in layout.points:
            roles["x"].append(layout.title(point.x))
            roles["y"].append(layout.title(point.y))
        yield from (f"{role} from {listed(titles)}" for role, titles in roles.items() if titles)
        if len(layout.parts) > 1:
            yield f"body part {layout.part or 'unnamed'}, of {listed([*filter(None, layout.parts)])}"
            if self.format == ANY_TABLE and not options.body_part and not is_central(layout.part):
                yield "one animal only (if each of those is an animal, choose the body part “all”)"
        if options.fps:
            ticks = "times" if self.time is not None else "rows"
            source = (
                f"counted by the {ticks}" if layout.frame is None else f"from {layout.title(layout.frame)}"
            )
            yield f"frames {source}, at {options.fps:g} a second"
        elif self.time is not None:
            unit = "" if self.written else f", in {options.time_unit or layout.time_unit or 's'}"
            yield f"time from {layout.title(self.time)}{unit}"
        if self.unit in METRES:
            caveat = f" ({self.format.caveat})" * bool(self.format.caveat and not options.length_unit)
            unit = "inches" if self.unit == "in" else self.unit
            yield f"lengths in {unit}{caveat}" + ", so the scale is not used" * bool(options.scale_mm)
        else:
            yield f"{options.scale_mm:g} mm to the unit" if options.scale_mm else "no scale, so lengths in px"
        yield f"y pointing {self.y_axis}" if self.y_axis else Y_UNSURE
