"""Settings that the counts seem to call for, each of which the user can take with one click."""

import math
from dataclasses import dataclass, replace

import numpy as np

from analysis.colony.counting.settings import DAY_S
from gui.colony.steps import Counted
from tracking.study.colony_work import ColonyWork

TIME_UNITS = {"minutes": 60.0, "hours": 3600.0, "days": DAY_S}
_ROUND_PERIODS_S = (60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400)
_PERIODS_WANTED = 6


@dataclass(frozen=True)
class Advice:
    reason: str
    deed: str = ""
    work: ColonyWork | None = None
    """With the advice taken, if there is a setting that helps."""


def in_unit(seconds: float) -> tuple[float, str]:
    """In the largest unit of which it is a whole number, or else in minutes."""
    name = next((name for name, size in reversed(TIME_UNITS.items()) if not seconds % size), "minutes")
    return seconds / TIME_UNITS[name], name


def period_text(seconds: float) -> str:
    number, unit = in_unit(seconds)
    return f"{number:g} {unit.removesuffix('s') if number == 1 else unit}"


def advise(counted: Counted, work: ColonyWork) -> Advice | None:
    return _on_holding(counted, work) or _on_one_period(counted, work) or _on_few_positions(counted, work)


def _on_holding(counted: Counted, work: ColonyWork) -> Advice | None:
    if work.counting.hold or not any("--hold" in note for counts in counted.counts for note in counts.notes):
        return None
    reason = "The tracker seems to write a row only when an ant moves, so resting time is not counted."
    return Advice(reason, "Hold the last position", replace(work, counting=replace(work.counting, hold=True)))


def _on_one_period(counted: Counted, work: ColonyWork) -> Advice | None:
    most, period_s = [own.max() for own in counted.positions_per_day], work.counting.period_s
    seen_s = max(count * (each.interval_s or 0) for count, each in zip(most, counted.counts, strict=True))
    fitting = [seconds for seconds in _ROUND_PERIODS_S if seconds * _PERIODS_WANTED <= min(seen_s, period_s)]
    if _periods(counted) > 1 or not fitting or max(most) < _PERIODS_WANTED * work.model.least_positions:
        return None
    reason = f"All the positions fall in one period of {period_text(period_s)}, so no change can show."
    return _with_period(reason, work, fitting[-1])


def _on_few_positions(counted: Counted, work: ColonyWork) -> Advice | None:
    usual, least = (
        max(int(np.median(np.concatenate(counted.positions_per_day))), 1),
        work.model.least_positions,
    )
    if usual >= least:
        return None
    reason = (
        f"An ant usually has {usual} position{'s' * (usual != 1)} in a period. That serves the maps, but its "
        f"own weights are shown only from {least} (“Fewest”, under More settings)."
    )
    if (longer := math.ceil(least / usual)) > _periods(counted):
        return Advice(reason)
    return _with_period(reason, work, longer * work.counting.period_s)


def _periods(counted: Counted) -> int:
    return max(int(counts.day.max()) for counts in counted.counts)


def _with_period(reason: str, work: ColonyWork, seconds: float) -> Advice:
    counting = replace(work.counting, period_s=float(seconds))
    return Advice(reason, f"Use periods of {period_text(seconds)}", replace(work, counting=counting))
