"""Scoring each K, and how finely to read the grid, on blocks of time that the fit has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched

import numpy as np
from scipy.sparse import csr_array

from analysis.colony.counts import FOLDS, Counts
from analysis.colony.model.em import (
    ROUGH_TOLERANCE,
    Checkpoint,
    climb,
    expected_counts,
    rough_fit,
    weights_for,
)
from analysis.colony.model.grounds import lingering, saddle
from analysis.colony.model.jobs import run_seeded
from analysis.colony.model.table import Layout, as_matrix, by_fold, fold_tables, layout_of, pools, sample_rows
from analysis.colony.results import Indices
from analysis.colony.settings import MOST_BEHAVIOURS
from analysis.errors import Progress
from analysis.trajectory import Floats

GROUPS = 5
"""The ants are dealt to this many groups, each predicted by behaviours fitted to the others."""
_SIDES = (1, 2, 4, 8, 16)
_LEAST_POOLED_WORDS = 60
_FEWEST_STARTS, _MOST_STARTS, _ENTRIES_FOR_STARTS = 2, 4, 100_000
_MEANS, _HABITS = (0.01, 0.04, 0.12, 0.3, 0.6, 0.9), (0, 0.3, 0.6)
"""The share of the colony's mean in a prediction and, in the rest, that of the ant's other days."""


@dataclass(frozen=True, eq=False)
class Trial:
    """The ant-days on which models are compared, ready to be held out."""

    table: csr_array
    layout: Layout
    folds: list[csr_array]
    evidence: list[csr_array]
    """For each fold, the folds that are not next to it in time, from which its weights are estimated."""
    targets: list[csr_array]
    """Each fold, less the ant-days with no evidence for it."""
    unit: Indices
    """For each row, its ant or, with fewer ants than groups, its own number."""
    group: Indices
    """For each row, when it is held out. -1 is never."""


@dataclass(frozen=True, eq=False)
class Scores:
    """The held-out log-likelihood of each unit of a `Trial`, in nats."""

    positions: Floats
    baseline: Floats
    """With one behaviour."""
    gains: Floats
    """Over the baseline: K from 1, by units."""
    lasting: Floats
    """The same, with weights from the ant's other days alone."""
    saddles: Floats
    """For each K, the median `saddle` of the groups' fits. 0 for one behaviour."""
    correlations: Floats
    """For each K, that between two positions of one fold and behaviour. Not measured for one behaviour."""


@dataclass(frozen=True, eq=False)
class _Prediction:
    """Of one group, by one model."""

    gains: Floats
    """Blends by rows, over the colony's mean."""
    lasting: Floats
    saddle: float
    lingering: Floats


def prepare_trial(counts: Counts, table: csr_array, words: Indices, rng: np.random.Generator) -> Trial | None:
    """None unless two ant-days can be predicted from another part of the same day."""
    rows = sample_rows(np.diff(as_matrix(counts).indptr), rng)
    folds = fold_tables(counts, rows, words)
    evidence = [
        sum((folds[(f + lag) % FOLDS] for lag in range(3, FOLDS - 1)), start=folds[(f + 2) % FOLDS])
        for f in range(FOLDS)
    ]
    targets = [fold.copy() for fold in folds]
    for fold, known in zip(targets, evidence, strict=True):
        fold.data *= np.repeat(np.diff(known.indptr) > 0, np.diff(fold.indptr))
        fold.eliminate_zeros()
    scored = np.any([np.diff(fold.indptr) > 0 for fold in targets], axis=0)
    if scored.sum() < 2:
        return None
    ant, ant_day = counts.ant[rows].astype(np.intp), np.arange(len(rows))
    owner = ant if len(set(ant[scored])) >= GROUPS else ant_day
    dealt, held = np.full(owner.max() + 1, -1), np.unique(owner[scored])
    dealt[held] = rng.permutation(len(held)) % GROUPS
    return Trial(table[rows], layout_of(counts.grids, words), folds, evidence, targets, owner, dealt[owner])


def choose_pooling(
    trial: Trial,
    counts: Counts,
    words: Indices,
    smoothing: float,
    rng: np.random.Generator,
    progress: Progress,
) -> int:
    """The side of the squares of cells on which the richest model predicts best."""
    merges = {side: pools(counts.grids, words, side) for side in _SIDES}
    sides = [side for side in _SIDES if side == 1 or merges[side].shape[1] >= _LEAST_POOLED_WORDS]
    if len(sides) == 1:
        return 1
    found = _predictions(
        trial, [(merges[side], MOST_BEHAVIOURS) for side in sides], smoothing, rng, progress, on_folds=False
    )
    return sides[int(np.argmax([_at_best_blend([each.gains for each in model]).sum() for model in found]))]


def score_behaviours(
    trial: Trial, merge: csr_array, most: int, smoothing: float, rng: np.random.Generator, progress: Progress
) -> Scores:
    """K from 1 to `most`, on the words that `merge` pools."""
    found = _predictions(
        trial, [(merge, k) for k in range(2, most + 1)], smoothing, rng, progress, on_folds=True
    )
    targets = sum(trial.targets[1:], start=trial.targets[0])
    baseline = np.zeros(len(trial.unit))
    for group in range(trial.group.max() + 1):
        held = np.flatnonzero(trial.group == group)
        others = np.flatnonzero(trial.group != group)
        owners = csr_array((np.ones(len(others)), (trial.unit[others], np.arange(len(others)))))
        by_owner = owners @ trial.table[others]
        cells, pooled = _chances(by_owner, smoothing), _chances(by_owner @ merge, smoothing)
        baseline[held] = targets[held] @ np.log(cells * (merge @ (pooled / (cells @ merge))))
    positions = np.bincount(trial.unit, targets.sum(axis=1))

    def by_unit(*rows: Floats) -> Floats:
        return np.array([np.bincount(trial.unit, row)[positions > 0] for row in rows])

    pairs = (np.sum([each.lingering for each in model], axis=0) for model in found)
    return Scores(
        positions=positions[positions > 0],
        baseline=by_unit(baseline)[0],
        gains=by_unit(0 * baseline, *(_at_best_blend([each.gains for each in model]) for model in found)),
        lasting=by_unit(0 * baseline, *(_at_best_blend([each.lasting for each in model]) for model in found)),
        saddles=np.array([0, *(np.median([each.saddle for each in model]) for model in found)]),
        correlations=np.array([0, *(shared / whole if whole > 0 else 0 for shared, whole in pairs)]),
    )


def _chances(by_unit: csr_array, smoothing: float) -> Floats:
    """Each word's chance under one behaviour, for an ant that has not been seen.

    The words that no unit has share as much time as was spent in words that only one has (after Good and
    Turing). α alone would make an ant that rests in a place of its own all but impossible.
    """
    time, visitors = by_unit.sum(axis=0), (by_unit > 0).sum(axis=0)
    new = visitors == 0
    weights = time + smoothing + new * max(time[visitors == 1].sum(), 0.1) / max(new.sum(), 1)
    return weights / weights.sum()


def ratio_error(totals: Floats, sizes: Floats) -> Floats:
    """The standard error of Σ totals / Σ sizes, where the last axis runs over independent units."""
    units = totals.shape[-1]
    residuals = totals - totals.sum(axis=-1, keepdims=True) / sizes.sum() * sizes
    return np.sqrt((residuals**2).sum(axis=-1) * units / (units - 1)) / sizes.sum()


def _predictions(
    trial: Trial,
    models: Sequence[tuple[csr_array, int]],
    smoothing: float,
    rng: np.random.Generator,
    progress: Progress,
    *,
    on_folds: bool,
) -> list[tuple[_Prediction, ...]]:
    """Models by groups."""
    groups = range(trial.group.max() + 1)
    jobs = [
        partial(_predict, trial, merge, k, group, smoothing, on_folds)
        for merge, k in models
        for group in groups
    ]
    return list(batched(run_seeded(jobs, rng, progress), len(groups), strict=True))


def _at_best_blend(groups: Sequence[Floats]) -> Floats:
    gains: Floats = np.sum(groups, axis=0)
    return gains[int(gains.sum(axis=1).argmax())]


def _predict(
    trial: Trial,
    merge: csr_array,
    behaviours: int,
    group: int,
    smoothing: float,
    on_folds: bool,
    rng: np.random.Generator,
    checkpoint: Checkpoint,
) -> _Prediction:
    """One group's ant-days, from behaviours fitted to the others' and then, if `on_folds`, to their folds.

    Without blending, one bout of a behaviour that the evidence happens to lack would outweigh everything
    else. Words new to the fit count for no model.
    """
    held, others = np.flatnonzero(trial.group == group), np.flatnonzero(trial.group != group)
    seen = trial.table[others].sum(axis=0)
    merge = merge[:, np.flatnonzero(seen @ merge)]
    training = trial.table[others] @ merge
    # A local optimum lets the next K win, and small tables have more of them. The largest K has no next.
    affordable = min(max(_ENTRIES_FOR_STARTS // training.nnz, _FEWEST_STARTS), _MOST_STARTS)
    starts = 2 if behaviours == MOST_BEHAVIOURS else affordable
    fit = rough_fit(training, behaviours, smoothing, starts, rng, checkpoint)
    if on_folds:
        training = by_fold(trial.folds, others) @ merge
        fit = climb(training, fit.words, smoothing, ROUGH_TOLERANCE, checkpoint)
    mean = seen @ merge + smoothing
    cells = by_fold(trial.targets, held)
    evidence, targets = by_fold(trial.evidence, held) @ merge, cells @ merge
    weights = weights_for(evidence, fit.words, checkpoint)
    same_day, other_days = _by_day(weights * evidence.sum(axis=1)[:, None], trial.unit[held])
    row, word = targets.tocoo().coords
    lift = fit.words[word] * (mean.sum() / mean[word])[:, None]
    today, usual = (np.einsum("ij,ij->i", own[row], lift) for own in (weights, _shares(other_days, weights)))
    owner = np.tile(held, FOLDS)[row]

    def gains(*ratios: Floats) -> Floats:
        blends = (share + (1 - share) * ratio for share in _MEANS for ratio in ratios)
        return np.array([np.bincount(owner, targets.data * np.log(r), len(trial.unit)) for r in blends])

    owned = expected_counts(training, fit.words, fit.weights)
    time = seen[:, None] * (merge @ (owned / owned.sum(axis=1, keepdims=True)))
    return _Prediction(
        gains(*(today + habit * (usual - today) for habit in _HABITS)),
        gains(np.where(other_days.any(axis=1)[row], usual, 1)),
        saddle(trial.layout, time),
        lingering(trial.layout, time, cells, _shares(same_day, weights)),
    )


def _by_day(time: Floats, ant: Indices) -> tuple[Floats, Floats]:
    """For rows stacked fold on fold: their sum over the ant-day, and over the ant's other days."""
    by_day = time.reshape(FOLDS, len(ant), -1).sum(axis=0)
    by_ant = np.zeros((ant.max() + 1, time.shape[1]))
    np.add.at(by_ant, ant, by_day)
    return np.tile(by_day, (FOLDS, 1)), np.tile((by_ant[ant] - by_day).clip(0), (FOLDS, 1))


def _shares(time: Floats, otherwise: Floats) -> Floats:
    """Rows that sum to 1. An empty one is taken from `otherwise`."""
    time = time + 1e-6 * otherwise
    return time / time.sum(axis=1, keepdims=True)
