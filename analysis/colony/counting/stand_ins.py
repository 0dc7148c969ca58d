"""Positions such as (0, 0), which a tracker writes for an ant that it has missed."""

from collections.abc import Callable
from contextlib import closing

import numpy as np

from analysis.colony.counting.batches import Batch, Batches, Roll
from analysis.colony.counting.survey import MICRO, Records, Survey
from analysis.segmentation.walk import Flags
from analysis.tables.absences import LEAP_STEPS
from analysis.trajectory import Floats

FEWEST_RETURNS, RETURNS_RATIO = 20, 10


def stand_ins(found: Survey, roll: Roll, suspects: Floats) -> Flags:
    """For each ant and suspect, whether its colony's rows with that x and y are no positions."""
    chosen = np.zeros((len(found.ants), len(suspects)), bool)
    colonies = np.array([colony for colony, _ in roll.names[: len(found.ants)]], object)
    for colony, sample in found.samples.items():
        members = colonies == colony
        leaps, logs = np.sort(found.leaps[members], axis=0).sum(axis=0).T  # whatever the ants' order
        if len(seen := np.flatnonzero(leaps)):
            usual = np.exp(logs[seen] / leaps[seen])
            chosen[np.ix_(members, seen)] = _are_no_places(sample, suspects[seen], usual)
    return chosen


def _are_no_places(sample: Records, suspects: Floats, leaps: Floats) -> Flags:
    """The ants would have to leap there. Where rows are too far apart in time for leaps to show, they
    come back to that very point far more often than to any other."""
    moves = sample[sample["step"] > 0]
    away = np.hypot(moves["x"] - suspects[:, None], moves["y"] - suspects[:, None])
    plain = moves[~((away == 0) | np.isclose(away, moves["step"], rtol=1e-12, atol=0)).any(axis=0)]
    if not len(plain):
        return np.zeros(len(suspects), bool)
    step, long_step = np.quantile(plain["step"], [0.5, 0.95])
    elsewhere = moves[(away > 0).all(axis=0)]
    most = np.unique(elsewhere["x"] + 1j * elsewhere["y"], return_counts=True)[1].max()
    haunted = (away == 0).sum(axis=1) >= max(FEWEST_RETURNS, RETURNS_RATIO * most)
    return (leaps > LEAP_STEPS * long_step) | (haunted & (leaps > step))


def without(read: Callable[[], Batches], suspects: Floats, chosen: Flags, found: Survey) -> Batches:
    """With x empty in those rows. Each ant keeps its time zone, which sorted rows tell only once."""
    offsets = found.ants["shift"] / MICRO
    with closing(read()) as batches:
        for batch, share in batches:
            if batch.ants.max() < len(chosen):  # or else the file has changed, which the tally reports
                x, rows = batch.x.copy(), np.flatnonzero(batch.x == batch.y)
                there = (x[rows, None] == suspects) & chosen[batch.ants[batch.who[rows]]]
                x[rows[there.any(axis=1)]] = np.nan
                offset = offsets[batch.ants[batch.who]] if offsets.any() else batch.offset
                batch = Batch.of(*batch._replace(x=x, offset=offset))
            yield batch, share
