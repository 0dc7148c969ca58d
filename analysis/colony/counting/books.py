"""What the second pass keeps of each ant, and its sums.

A sum's key is `((ant-day × places + place) × 2 + active) × FOLDS + fold`, from the colony's first.
Weights are whole numbers, of rows or of microseconds, so their sums do not depend on the order of the rows.
"""

import math
from typing import NamedTuple

import numpy as np

from analysis.colony.counting.plan import LONGEST_HOLD_S, Plan
from analysis.colony.counting.sums import Ints, Sums
from analysis.colony.counting.survey import (
    LAST_ROW,
    MICRO,
    Records,
    Survey,
)
from analysis.colony.counts import FOLDS

MOST_ROUNDS = 4  # of dealing an ant-day's blocks to the folds
LONGEST_HOLD = round(LONGEST_HOLD_S * MICRO)
SPILL_ROWS = 1 << 18
NEVER = 1 << 62
ROUNDING = 1e-7  # of a cell: more than any rounding of a position

ANT = np.dtype(
    [
        *LAST_ROW,
        # A row within these limits has the same key as the one before.
        *((name, "f8") for name in ("calm_until", "left", "right", "low", "high")),
        ("block_rows", "i8"),
        # Its weights at that key: in spells that have ended, and in the present one.
        *((name, "i8") for name in ("inactive", "active", "undecided")),
        # The present spell. Times are in microseconds.
        *((name, "f8") for name in ("spell_rows", "sum_x", "sum_y")),
        *((name, "i8") for name in ("spell_area", "seen", "still", "waiting")),
        # Its colony's rules.
        ("tolerance", "f8"),
        *((name, "i8") for name in ("longest_active", "bridge", "interval", "colony")),
        *(
            (name, "i8")
            for name in ("block_key", "place", "block_end", "first", "last", "shift", "first_day")
        ),
        *((name, "i8") for name in ("strays", "unheld")),
    ]
)
COLONY = np.dtype(
    [
        *((name, "i8") for name in ("first_key", "day_keys", "first_period", "first_day")),
        ("cell", "f8"),
        ("fence", "f8", (2, 4)),
        ("corner", "f8", (2, 2)),
        ("columns", "i8", (2,)),
        ("first_place", "i8", (2,)),
    ]
)
DAY = np.dtype([("before", "i8"), ("rows", "i8"), ("turn", "i8")])
"""An ant-day's rows, those of the ant before it, and the fold at which its blocks start."""


class Books(NamedTuple):
    """Each table of sums has rows of a key and a weight."""

    ants: Records
    colonies: Records
    days: Records
    waiting: Ints
    """For each ant, the sums of a spell that may yet prove long enough to be inactive."""
    spilt: Ints
    """The first `n_spilt` of these are decided, and have yet to be added up."""
    n_spilt: Ints
    period: int
    hold: bool
    room: int
    """The most sums that one row can add."""


def with_room(books: Books, sums: Sums) -> Books:
    sums.add(books.spilt[: books.n_spilt[0]])
    books.n_spilt[0] = 0
    if books.ants["waiting"].max() + books.room > books.waiting.shape[1]:
        waiting = np.concatenate([books.waiting, books.waiting], axis=1)
        return books._replace(waiting=waiting, spilt=_spilt(waiting))
    return books


def _spilt(waiting: Ints) -> Ints:
    """Every sum that waits may be spilt before the loop next looks for room."""
    return np.empty((SPILL_ROWS + (len(waiting) + 4) * waiting.shape[1], 2), np.int64)


def open_books(found: Survey, plans: list[Plan]) -> Books:
    settings = plans[0].settings
    period = round(settings.period_s * MICRO)
    ants, colonies = np.zeros(len(found.ants), ANT), np.zeros(len(plans), COLONY)
    ants["colony"], ants["block_end"], ants["t"], ants["calm_until"] = -1, -NEVER, -np.inf, -np.inf
    ants["first"], ants["last"], ants["shift"] = found.ants["first"], found.last, found.ants["shift"]
    days = np.zeros(sum(len(plan.ants) * plan.periods for plan in plans), DAY)
    cuts = np.searchsorted(found.arrivals["ant"], np.arange(len(ants) + 1))
    key = day = 0
    for i, plan in enumerate(plans):
        colonies[i] = _layout(plan, key, day)
        for name, rule in _rules(plan).items():
            ants[name][plan.ants] = rule
        for rank, number in enumerate(plan.ants):
            ants["colony"][number], ants["first_day"][number] = i, day
            arrivals, own = found.arrivals[cuts[number] : cuts[number + 1]], days[day : day + plan.periods]
            seen = arrivals["period"] - plan.first_period
            own["before"][seen] = arrivals["rows"]
            own["rows"][seen] = np.diff(arrivals["rows"], append=found.ants["rows"][number])
            own["turn"] = rank + np.cumsum(own["rows"] > 0)
            day += plan.periods
        key += len(plan.ants) * plan.periods * plan.places * 2 * FOLDS
    periods = min(LONGEST_HOLD // period, max(plan.periods for plan in plans)) + 2
    room = FOLDS * (periods + 2 * MOST_ROUNDS) + 2 if settings.hold else 2
    waiting = np.zeros((len(ants), room + 7, 2), int)
    spilt = _spilt(waiting)
    return Books(ants, colonies, days, waiting, spilt, np.zeros(1, int), period, settings.hold, room)


def _rules(plan: Plan) -> dict[str, float]:
    """For location alone, an ant is always still, and has been so for long enough."""
    settings = plan.settings
    tolerance = (settings.tolerance or 0) + ROUNDING * plan.cell
    return {
        "tolerance": math.inf if settings.location_only else tolerance,
        "longest_active": -1 if settings.location_only else round(settings.still_s * MICRO),
        "bridge": round(plan.bridge_s * MICRO),
        "interval": round(plan.interval_s * MICRO),
    }


def _layout(plan: Plan, first_key: int, first_day: int) -> Records:
    colony = np.zeros((), COLONY)
    colony["first_key"], colony["day_keys"] = first_key, plan.places * 2 * FOLDS
    colony["first_period"], colony["first_day"] = plan.first_period, first_day
    colony["cell"], colony["fence"], colony["corner"] = plan.cell, plan.fences.reshape(2, 4), plan.corners
    colony["columns"], colony["first_place"] = plan.shapes[:, 0], (0, plan.shapes[0].prod())
    return colony
