"""From a colony's sums to its `Counts`, with notes on what was left out or decided."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from analysis.colony.counting.batches import AREAS, Roll
from analysis.colony.counting.choices import waits_in_place
from analysis.colony.counting.plan import LONGEST_HOLD_S, Plan
from analysis.colony.counting.settings import DAY_S, CountSettings
from analysis.colony.counting.survey import MICRO, Survey
from analysis.colony.counting.tally import Tally
from analysis.colony.counts import FOLDS, Counts, Grid
from analysis.words import counted

UNIX_TIMES_S = 5e8  # seconds beyond this were surely counted from 1970


def counts(plan: Plan, tally: Tally, found: Survey, roll: Roll, asked: CountSettings) -> Counts:
    settings, day_keys = plan.settings, plan.places * 2 * FOLDS
    starts = np.arange(len(plan.ants) * plan.periods + 1) * day_keys
    sizes = np.diff(np.searchsorted(tally.keys, starts))
    ranks, periods = np.divmod(np.flatnonzero(sizes), plan.periods)
    present, ant = np.unique(ranks, return_inverse=True)
    within = (tally.keys - np.repeat(starts[:-1], sizes)).astype(np.int32)
    word = within // FOLDS
    grids, words = _cropped(plan, np.bincount(word >> 1, minlength=plan.places) > 0)
    weight = tally.weights / (round(plan.interval_s * MICRO) if settings.hold else 1)
    inactive = 1 - float(tally.weights @ (word & 1) / tally.weights.sum())
    notes = [*_left_out(plan, tally, found, roll), *_decided(plan, found, roll, asked, inactive, len(ant))]
    return Counts(
        colony=plan.colony,
        ants=tuple(roll.names[number][1] for number in plan.ants[present]),
        grids=grids,
        has_activity=not settings.location_only,
        period_s=settings.period_s,
        ant=ant.astype(np.int32),
        day=(periods - periods.min() + 1).astype(np.int32),
        ant_day=np.repeat(np.arange(len(ant), dtype=np.int32), sizes[sizes > 0]),
        word=words[word],
        fold=(within - word * FOLDS).astype(np.uint8),
        weight=weight,
        notes=tuple(notes),
        settings=settings,
        interval_s=plan.interval_s,
        start_s=float((plan.first_period + periods.min()) * settings.period_s),
        dated=True in roll.dated,
    )


def _cropped(plan: Plan, visited: NDArray[np.bool_]) -> tuple[tuple[Grid, ...], NDArray[np.int32]]:
    """The least grids that hold the visited places, and the new number of each word."""
    cell, columns = plan.cell, plan.settings.columns
    grids, kept, first = [], np.zeros(len(visited), bool), 0
    for area, corner, (width, height) in zip(AREAS, plan.corners, plan.shapes, strict=True):
        own = slice(first, first + width * height)
        ys, xs = np.nonzero(visited[own].reshape(height, width))
        if len(xs):
            kept[own].reshape(height, width)[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1] = True
            x0, y0 = float((corner[0] + xs.min()) * cell), float((corner[1] + ys.min()) * cell)
            shape = int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1
            grids.append(Grid(area if columns.area else "", x0, y0, cell, *shape))
        first = own.stop
    return tuple(grids), (2 * (np.cumsum(kept) - 1)[:, None] + np.arange(2)).ravel().astype(np.int32)


def _left_out(plan: Plan, tally: Tally, found: Survey, roll: Roll) -> Iterator[str]:
    colony = np.array([name == plan.colony for name, _ in roll.names[: len(found.ants)]])
    unread = colony & [roll.is_unread(number) for number in range(len(colony))]
    nameless = np.array([name in ("", plan.colony) and not (name and ant) for name, ant in roll.names])
    named = colony & [all(names) for names in roll.names[: len(colony)]]
    ants, rows = found.ants, found.ants["rows"]
    empty = ants["empty"][named].sum() + rows[nameless[: len(colony)]].sum()
    total = rows[named].sum() + empty + ants["repeated"][named].sum()
    causes = {
        f"with an unread mark (“{plan.settings.unread}” in the ant’s name)": rows[unread].sum(),
        "with an empty value": empty - found.stood_in[named].sum(),
        "with a stand-in for a missed ant, such as 0, 0": found.stood_in[named].sum(),
        "that repeated another exactly": ants["repeated"][named].sum(),
        "far outside the rest": tally.strays,
    }
    for cause, count in causes.items():
        if count:
            yield f"Left out {counted(count, 'row')} ({float(f'{100 * count / total:.2g}'):g} %) {cause}."
    if tally.unheld:
        gaps = counted(tally.unheld, "gap")
        yield f"No position was held across {gaps} of over {LONGEST_HOLD_S / 3600:g} h."
    if tied := ants["tied"][named].sum():
        yield (
            f"In {counted(tied, 'row')} an ant is in a second place at the same time. Both places count: "
            "if these are different ants, check the columns for the colony and the ant."
        )


def _decided(
    plan: Plan, found: Survey, roll: Roll, asked: CountSettings, inactive: float, ant_days: int
) -> Iterator[str]:
    used = plan.settings
    if used.location_only and not asked.location_only:
        yield (
            f"Positions are too far apart in time to tell whether an ant is still for {used.still_s:g} s, "
            "so only location is used."
        )
    if asked.cell is None:
        yield f"The cell size is {used.cell:g}, chosen from the extent and the number of the positions."
    if not used.location_only and asked.tolerance is None:
        yield f"An ant is still while it keeps within {used.tolerance:g}, chosen from the positions’ noise."
    never_still = used.location_only or inactive < 0.05
    could_hold = never_still and not used.hold and plan.interval_s < used.still_s
    if could_hold and waits_in_place(found.samples[plan.colony], plan.interval_s):
        yield (
            "The tracker seems to write a row only when an ant moves, so resting time is not counted. "
            "If so, choose “Hold the last position” (--hold)."
        )
    if not used.hold and found.ants["rows"][plan.ants].sum() < FOLDS * ant_days:
        yield (
            f"An ant has fewer than {FOLDS} positions in a usual period, so its weights are rough. "
            "A longer period gives each more positions."
        )
    if True not in roll.dated and plan.first_period * used.period_s > UNIX_TIMES_S and used.period_s >= DAY_S:
        yield "The times seem to be seconds since 1970, so days begin at midnight UTC."
