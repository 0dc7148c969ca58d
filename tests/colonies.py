"""Colonies with known behaviours, built otherwise than the product's example."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.signal import lfilter

from analysis.colony.counting.count import count_positions
from analysis.colony.counting.settings import CountSettings
from analysis.colony.counts import FOLDS, FORAGING, NEST, Counts, Grid

TABLE_6 = np.array(  # Kafsi et al. 2016: yesterday, today and tomorrow, each in the order N, I, F
    [
        [[0.90, 0.09, 0.01], [0.45, 0.52, 0.03], [0.51, 0.14, 0.35]],
        [[0.66, 0.31, 0.03], [0.08, 0.84, 0.08], [0.03, 0.37, 0.58]],
        [[0.58, 0.22, 0.20], [0.03, 0.56, 0.41], [0.01, 0.07, 0.92]],
    ]
)
TABLE_6 /= TABLE_6.sum(axis=2, keepdims=True)
TABLE_6_STATES = np.array([0.3, 0.04, 0.006, 0.04, 0.27, 0.04, 0.007, 0.04, 0.26])


def table_6_sequences(rng, ants=956, days=11):
    sequences = np.empty((ants, days), int)
    sequences[:, 0], sequences[:, 1] = divmod(rng.choice(9, ants, p=TABLE_6_STATES / TABLE_6_STATES.sum()), 3)
    for day in range(2, days):
        chances = TABLE_6[sequences[:, day - 2], sequences[:, day - 1]]
        sequences[:, day] = (rng.random((ants, 1)) > chances.cumsum(axis=1)[:, :2]).sum(axis=1)
    return sequences


def counts_of(table, grids, days=1, has_activity=True, colony="test"):
    """`Counts` from a dense table of ant-days by words by folds."""
    ant_day, word, fold = np.nonzero(table)
    kept, renumbered = np.unique(ant_day, return_inverse=True)
    return Counts(
        colony=colony,
        ants=tuple(f"a{i:04}" for i in range(-(-len(table) // days))),
        grids=grids,
        has_activity=has_activity,
        period_s=86_400.0,
        ant=(kept // days).astype(np.int32),
        day=(kept % days + 1).astype(np.int32),
        ant_day=renumbered.astype(np.int32),
        word=word.astype(np.int32),
        fold=fold.astype(np.uint8),
        weight=table[ant_day, word, fold].astype(float),
    )


def drawn_counts(rng, behaviours=3, ants=20, days=4, positions=400, side=6, areas=(NEST, FORAGING)):
    """Independent draws from the model: the counts, the true words (behaviours, words) and the weights.

    The behaviours lie along the places in order, and each is more active than the last.
    """
    along = np.linspace(0, 1, len(areas) * side * side)
    places = np.exp(-0.5 * ((along - np.linspace(0, 1, behaviours)[:, None]) * behaviours * 2.5) ** 2)
    active = np.linspace(0.2, 0.6, behaviours)[:, None]
    words = np.stack([places * (1 - active), places * active], axis=2).reshape(behaviours, -1)
    words /= words.sum(axis=1, keepdims=True)
    weights = rng.dirichlet(np.full(behaviours, 0.4), ants * days)
    table = rng.poisson(np.repeat((weights @ words)[..., None] * positions / FOLDS, FOLDS, axis=2))
    return counts_of(table, tuple(Grid(area, 0, 0, 1, side, side) for area in areas), days), words, weights


@dataclass(frozen=True)
class Roamers:
    """Ants whose mean-reverting walks are drawn to the centre of their present behaviour, in one area."""

    behaviours: int = 3
    ants: int = 30
    days: int = 5
    period_s: float = 86_400.0
    step_s: float = 20.0
    bout_s: float = 1200.0
    memory_s: float = 100.0
    """The walk's correlation time, counted while the ant walks."""
    rest_s: float = 200.0
    spread: float = 8.0
    """The walk's standard deviation. The centres lie on a circle of radius 25."""
    concentration: float = 0.5
    """Of the Dirichlet law of an ant's leanings, which it keeps on most days."""
    change: float = 0.4
    """The chance that an ant draws new leanings for a day."""
    seed: int = 0

    def generate(self):
        """The positions, and the time really spent in each behaviour, as shares (ants, days, behaviours)."""
        rng = np.random.default_rng(self.seed)
        angles = 2 * np.pi * (np.arange(self.behaviours) / self.behaviours + rng.random())
        centres = 50 + 25 * np.column_stack([np.cos(angles), np.sin(angles)])
        per_day = round(self.period_s / self.step_s)
        steps = per_day * self.days
        day, kept = np.arange(steps) // per_day, np.exp(-self.step_s / self.memory_s)
        tracks, shares = [], []
        for ant in range(self.ants):
            leanings = rng.dirichlet(np.full(self.behaviours, self.concentration), self.days)
            leanings = leanings[_held(rng.random(self.days) < self.change)].cumsum(axis=1)
            drawn = (rng.random((steps, 1)) > leanings[day, :-1]).sum(axis=1)
            behaviour = drawn[_held(rng.random(steps) < self.step_s / self.bout_s)]
            walks = rng.random(steps) < np.linspace(0.3, 0.6, self.behaviours)[behaviour]
            walks = walks[_held(rng.random(steps) < self.step_s / self.rest_s)]
            walks[0] = True
            pushes = rng.normal(0, self.spread * np.sqrt(1 - kept**2), (walks.sum(), 2))
            pulls = (1 - kept) * centres[behaviour[walks]]
            start = kept * centres[behaviour[:1]]
            path = lfilter([1], [1, -kept], pushes + pulls, axis=0, zi=start)[0]
            x, y = path[walks.cumsum() - 1].T
            time = np.arange(steps) * self.step_s
            tracks.append(pd.DataFrame({"ant": f"a{ant:04}", "time": time, "x": x, "y": y}))
            shares.append(np.eye(self.behaviours)[behaviour].reshape(self.days, per_day, -1).mean(axis=1))
        return pd.concat(tracks, ignore_index=True), np.array(shares)


def _held(changes):
    """For each step, the last step at which there was a change."""
    return np.maximum.accumulate(np.arange(len(changes)) * changes)


def counted(colony, folder):
    """The counts of `Roamers` or an `ExampleColony` with the default settings, and its true weights."""
    path = folder / f"{abs(hash(colony))}.parquet"
    if isinstance(colony, Roamers):
        positions, truth = colony.generate()
        positions.to_parquet(path)
    else:
        colony.write(path)
        truth = colony.true_weights()
    (counts,) = count_positions([path], CountSettings(period_s=colony.period_s))
    return counts, truth[counts.ant, counts.day - 1]


def weight_error(weights, truth):
    """The mean squared error, with the behaviours matched by assignment."""
    errors = ((weights[:, :, None] - truth[:, None, :]) ** 2).mean(axis=0)
    return errors[linear_sum_assignment(errors)].mean()
