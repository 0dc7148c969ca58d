"""Tracks as positions: on which day, in which area and by which clock each is counted."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from analysis.colony.counting import values
from analysis.colony.counting.batches import AREA_CODES, UNNAMED, Batch, Batches, Roll
from analysis.colony.counting.plan import LONGEST_HOLD_S
from analysis.colony.counting.settings import DAY_S, CountSettings
from analysis.colony.counting.spans import runs_on
from analysis.colony.counts import FORAGING, NEST
from analysis.errors import AntwalkError
from analysis.segmentation.walk import held_rows
from analysis.tables.foreign.layout import AREA, DAY, ID, SEVERAL
from analysis.tables.metadata import all_fields
from analysis.trajectory import Floats, Trajectory

HELD = "The tracks were imported with their missing rows as rests, so each position lasts until the next."
AFRESH_S = 3600  # a video's clock starts at 0, and its track soon after
MOST_GAPS = 0.05  # of a track's time
_USE_FILES = "open the original files in the Colony view, or give them to `antwalk colony`"


def track_settings(tracks: Sequence[Trajectory], asked: CountSettings) -> CountSettings:
    """The settings with what the tracks themselves tell. Raises if they cannot be counted together."""
    if len({track.unit for track in tracks}) > 1:
        bare = next(track for track in tracks if track.unit == "px")
        raise AntwalkError(f"{bare.name}: this track has no scale, but others have")
    dated = any(track.metadata.date for track in tracks)
    for field in ("date" if dated else DAY, "colony", AREA):
        lacking = [track for track in tracks if not _field(track, field)]
        if changing := [
            track for track in tracks if field in (DAY, AREA) and _field(track, field) == SEVERAL
        ]:
            raise AntwalkError(
                f"{changing[0].name}: its {field} changes, which a track cannot hold: {_USE_FILES}"
            )
        if 0 < len(lacking) < len(tracks):
            raise AntwalkError(f"{lacking[0].name}: this track has no {field}, but others have")
    _require_known_ants(tracks)
    columns = replace(asked.columns, area=AREA) if _field(tracks[0], AREA) else asked.columns
    return replace(asked, columns=columns, hold=asked.hold or _were_held(tracks))


def track_batches(tracks: Sequence[Trajectory], roll: Roll) -> Batches:
    """Tracks keep their clocks, and begin on their days. An ant's videos of one day take turns."""
    days: dict[tuple[str, str, float], list[Trajectory]] = {}
    for track in filter(len, tracks):
        about = track.metadata
        ant = about.colony or UNNAMED, about.individual or track.name
        days.setdefault((*ant, _midnight(track) or 0), []).append(track)
    done = 0
    for (colony, name, _), own in sorted(days.items()):
        in_turn, end = _start_afresh(own), -math.inf
        for track in sorted(own, key=lambda track: (track.t[0] // AFRESH_S, track.name, len(track))):
            done, kept = done + 1, ~track.repeat
            if not len(t := _times(track)[kept]):
                continue
            if in_turn and t[0] <= end:
                t = t + (end + 1 - t[0])
            end, same = t[-1], np.zeros(len(t), np.int32)
            ants, areas = np.array([roll.number(colony, name)]), np.array([_area(track)])
            roll.dated.add(bool(track.metadata.date) or values.is_date(_field(track, DAY)))
            yield (
                Batch.of(same, ants, same, areas, t, values.NO_OFFSET, *track.xy[kept].T),
                done / len(tracks),
            )


def _field(track: Trajectory, name: str) -> str:
    return all_fields(track.metadata).get(name, "")


def _require_known_ants(tracks: Sequence[Trajectory]) -> None:
    """A number that recurs among others may be an ant's tag, or only what a tracker called its track."""
    ants = [(t.metadata.colony, t.metadata.individual or _field(t, ID)) for t in tracks]
    uses = Counter(ant for ant in ants if ant[1])
    for track, ant in zip(tracks, ants, strict=True):
        if not track.metadata.individual and uses[ant] > 1 and len(uses) > 1:
            raise AntwalkError(
                f"{track.name}: other tracks have the {ID} {ant[1]} too, and may be of the same ant: "
                f"fill in each track’s individual, or {_USE_FILES}"
            )


def _area(track: Trajectory) -> int:
    area = _field(track, AREA) or NEST
    if area.lower() not in AREA_CODES:
        raise AntwalkError(
            f"{track.name}: its {AREA} {area[:40]!r} is neither {NEST} nor {FORAGING}: "
            "correct or rename that field"
        )
    return AREA_CODES[area.lower()]


def _midnight(track: Trajectory) -> float | None:
    day = _field(track, "date") or _field(track, DAY)
    try:
        return values.day_number(day) * DAY_S if day else None
    except AntwalkError as error:
        raise AntwalkError(f"{track.name}: its {DAY} {error}") from None


def _times(track: Trajectory) -> Floats:
    """A day is read as a file's column of days is. A date is that of the first row."""
    t, midnight = track.t, _midnight(track)
    if midnight is None:
        return t
    if track.metadata.date or runs_on(t[0], t[-1]):
        return t + (midnight - t[0] // DAY_S * DAY_S)
    return midnight + t % DAY_S


def _start_afresh(tracks: Sequence[Trajectory]) -> bool:
    """Whether one ant's clocks all start near 0, and cannot be one clock, as two cameras' are."""
    if len(tracks) < 2 or any(track.t[0] >= AFRESH_S for track in tracks):
        return False
    return any(_simultaneous(a, b) for a, b in combinations(filter(len, map(_seen, tracks)), 2))


def _seen(track: Trajectory) -> Floats:
    return track.t[np.isfinite(track.xy[:, 0])]


def _simultaneous(a: Floats, b: Floats) -> bool:
    """Whether, while both last, most times of the sparser fall on those of the denser."""

    def interval(t: Floats) -> float:
        return float(np.quantile(np.diff(t), 0.25)) if len(t) > 1 else math.inf

    dense, sparse = sorted((a, b), key=interval)
    sparse = sparse[(dense[0] <= sparse) & (sparse <= dense[-1])]
    after = np.searchsorted(dense, sparse)
    apart = np.minimum(dense[after] - sparse, sparse - dense[np.maximum(after - 1, 0)])
    return bool(2 * np.count_nonzero(apart <= 0.55 * interval(dense)) > len(sparse))


def _were_held(tracks: Sequence[Trajectory]) -> bool:
    """Holding is for all tracks or none, so it must not fill the gaps of one that has no held rows."""
    others = [track for track in tracks if not held_rows(track).any()]
    if len(others) == len(tracks):
        return False
    for track in others:
        waits = np.diff(_seen(track))
        waits = waits[waits <= LONGEST_HOLD_S]
        if len(waits) and waits[waits > 3.5 * np.median(waits)].sum() > MOST_GAPS * waits.sum():
            raise AntwalkError(
                f"{track.name}: its missing rows are gaps, but those of other tracks are rests: import all "
                "alike, or choose “Hold the last position” (--hold) to take every gap for a rest"
            )
    return True
