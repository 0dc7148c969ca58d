"""Choosing K, and how finely to read the grid, by predicting blocks of time that the fit has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array, vstack

from analysis.colony.counts import FOLDS, Counts
from analysis.colony.model.em import Checkpoint, rough_fit, weights_for
from analysis.colony.model.jobs import run_seeded
from analysis.colony.model.table import fold_tables, pools, sample_rows
from analysis.colony.results import Curve, Indices
from analysis.colony.settings import MOST_BEHAVIOURS
from analysis.errors import Progress
from analysis.trajectory import Floats

GROUPS = 5
"""The ants are dealt to this many groups, each predicted by behaviours fitted to the others."""
LEAST_GAIN, LEAST_SHARE = 0.01, 0.04
"""Further behaviours must add this many nats per position, and this share of all the gain over K = 1.

A slow walk stays correlated across blocks, so cutting a behaviour's ground in two gains a little. With
enough ants, that little would be more than a standard error.
"""
FAINT_SHARE = 0.15
"""Among generalists every behaviour gains little, so this share of all the gain is always enough."""
RARE_GAIN, RARE_CONTRAST = 0.2, 3
"""A rare behaviour adds little to the colony's score. It counts if two ants each gain this many nats per
position, and this many times what the second worst loses. Needless cuts make ants gain and lose alike."""
_SIDES = (1, 2, 4, 8, 16)
_LEAST_POOLED_WORDS = 60
_FEWEST_STARTS, _MOST_STARTS, _ENTRIES_FOR_STARTS = 3, 8, 200_000
_BLENDS = [(mean, habit) for mean in (0.01, 0.04, 0.12, 0.3, 0.6, 0.9) for habit in (0, 0.3, 0.6)]
"""The share of the colony's mean in a prediction and, in the rest, that of the ant's other days."""


@dataclass(frozen=True, eq=False)
class Trial:
    """The ant-days on which models are compared, ready to be held out."""

    table: csr_array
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


def prepare_trial(counts: Counts, table: csr_array, words: Indices, rng: np.random.Generator) -> Trial | None:
    """None unless two ant-days can be predicted from another part of the same day."""
    rows = sample_rows(table, np.arange(table.shape[0]), rng)
    folds = fold_tables(counts, rows, words)
    evidence = [
        sum((folds[(f + lag) % FOLDS] for lag in range(3, FOLDS - 1)), start=folds[(f + 2) % FOLDS])
        for f in range(FOLDS)
    ]
    for fold, known in zip(folds, evidence, strict=True):
        fold.data *= np.repeat(np.diff(known.indptr) > 0, np.diff(fold.indptr))
        fold.eliminate_zeros()
    scored = np.any([np.diff(fold.indptr) > 0 for fold in folds], axis=0)
    if scored.sum() < 2:
        return None
    ant, ant_day = counts.ant[rows].astype(np.intp), np.arange(len(rows))
    owner = ant if len(set(ant[scored])) >= GROUPS else ant_day
    dealt, held = np.full(owner.max() + 1, -1), np.unique(owner[scored])
    dealt[held] = rng.permutation(len(held)) % GROUPS
    return Trial(table[rows], evidence, folds, owner, dealt[owner])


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
    gains = _gains(trial, [(merges[side], MOST_BEHAVIOURS) for side in sides], smoothing, rng, progress)
    return sides[int(gains.sum(axis=1).argmax())]


def score_behaviours(
    trial: Trial, merge: csr_array, most: int, smoothing: float, rng: np.random.Generator, progress: Progress
) -> Scores:
    """K from 1 to `most`, on the words that `merge` pools."""
    gains = _gains(trial, [(merge, k) for k in range(2, most + 1)], smoothing, rng, progress)
    targets = sum(trial.targets[1:], start=trial.targets[0])
    baseline = np.zeros(len(trial.unit))
    for group in range(trial.group.max() + 1):
        held = np.flatnonzero(trial.group == group)
        others = np.flatnonzero(trial.group != group)
        owners = csr_array((np.ones(len(others)), (trial.unit[others], np.arange(len(others)))))
        by_owner = owners @ trial.table[others]
        cells, pooled = _chances(by_owner, smoothing), _chances(by_owner @ merge, smoothing)
        baseline[held] = targets[held] @ np.log(cells * (merge @ (pooled / (cells @ merge))))
    by_unit: Floats = np.array(
        [np.bincount(trial.unit, row) for row in (targets.sum(axis=1), baseline, 0 * baseline, *gains)]
    )
    by_unit = by_unit[:, by_unit[0] > 0]
    return Scores(by_unit[0], by_unit[1], by_unit[2:])


def _chances(by_unit: csr_array, smoothing: float) -> Floats:
    """Each word's chance under one behaviour, for an ant that has not been seen.

    The words that no unit has share as much time as was spent in words that only one has (after Good and
    Turing). α alone would make an ant that rests in a place of its own all but impossible.
    """
    time, visitors = by_unit.sum(axis=0), (by_unit > 0).sum(axis=0)
    new = visitors == 0
    weights = time + smoothing + new * max(time[visitors == 1].sum(), 0.1) / max(new.sum(), 1)
    return weights / weights.sum()


def behaviour_curve(colonies: Sequence[Scores]) -> Curve:
    """Figure 3 for the units of these colonies together."""
    most = min(len(scores.gains) for scores in colonies)
    positions = np.concatenate([scores.positions for scores in colonies])
    gains = np.hstack([scores.gains[:most] for scores in colonies])
    score = (sum(scores.baseline.sum() for scores in colonies) + gains.sum(axis=1)) / positions.sum()
    error = ratio_error(gains - gains[score.argmax()], positions)
    return Curve(np.arange(1, most + 1), score, error, _margin(score, gains / positions), len(positions))


def _margin(score: Floats, by_unit: Floats) -> float:
    """The shortfall from the best score that does not matter. `by_unit` is in nats per position."""
    short = score.max() - score
    least = LEAST_GAIN if short[0] < LEAST_GAIN else min(LEAST_GAIN, FAINT_SHARE * short[0])
    margin = max(least, LEAST_SHARE * short[0])
    for k in range(int(np.argmax(short <= margin)), int(score.argmax())):
        steps = np.sort(by_unit[k + 1] - by_unit[k])
        if short[k + 1] >= short[k] or steps[-2] < max(RARE_GAIN, -RARE_CONTRAST * steps[1]):
            break
        margin = (short[k] + short[k + 1]) / 2
    return float(margin)


def ratio_error(totals: Floats, sizes: Floats) -> Floats:
    """The standard error of Σ totals / Σ sizes, where the last axis runs over independent units."""
    units = totals.shape[-1]
    residuals = totals - totals.sum(axis=-1, keepdims=True) / sizes.sum() * sizes
    return np.sqrt((residuals**2).sum(axis=-1) * units / (units - 1)) / sizes.sum()


def _gains(
    trial: Trial,
    models: Sequence[tuple[csr_array, int]],
    smoothing: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """Models by rows: the log-likelihood ratio to one behaviour, at the blend that suits each model."""
    groups = range(trial.group.max() + 1)
    jobs = [partial(_predict, trial, merge, k, group, smoothing) for merge, k in models for group in groups]
    shape = len(models), len(groups), len(_BLENDS), len(trial.unit)
    gains = np.reshape(run_seeded(jobs, rng, progress), shape).sum(axis=1)
    return gains[np.arange(len(models)), gains.sum(axis=2).argmax(axis=1)]


def _predict(
    trial: Trial,
    merge: csr_array,
    behaviours: int,
    group: int,
    smoothing: float,
    rng: np.random.Generator,
    checkpoint: Checkpoint,
) -> Floats:
    """Blends by rows: the gain on one group's ant-days, over the colony's mean.

    Without blending, one bout of a behaviour that the evidence happens to lack would outweigh everything
    else. Words new to the fit count for no model.
    """
    held, others = np.flatnonzero(trial.group == group), np.flatnonzero(trial.group != group)
    merge = merge[:, np.flatnonzero(trial.table[others].sum(axis=0) @ merge)]
    training = trial.table[others] @ merge
    # A local optimum lets the next K win, and small tables have more of them. The largest K has no next.
    affordable = min(max(_ENTRIES_FOR_STARTS // training.nnz, _FEWEST_STARTS), _MOST_STARTS)
    starts = 2 if behaviours == MOST_BEHAVIOURS else affordable
    words = rough_fit(training, behaviours, smoothing, starts, rng, checkpoint).words
    mean = training.sum(axis=0) + smoothing
    evidence, targets = (
        vstack([fold[held] for fold in folds], format="csr") @ merge
        for folds in (trial.evidence, trial.targets)
    )
    weights = weights_for(evidence, words, checkpoint)
    habits = _on_other_days(weights, evidence.sum(axis=1), trial.unit[held])
    row, word = targets.tocoo().coords
    lift = words[word] * (mean.sum() / mean[word])[:, None]
    today, usual = (np.einsum("ij,ij->i", own[row], lift) for own in (weights, habits))
    owner = np.tile(held, FOLDS)[row]
    ratios = (share + (1 - share) * (today + habit * (usual - today)) for share, habit in _BLENDS)
    return np.array([np.bincount(owner, targets.data * np.log(r), len(trial.unit)) for r in ratios])


def _on_other_days(weights: Floats, sizes: Floats, ant: Indices) -> Floats:
    """For weights stacked fold on fold: the ant's mean on its other days, or the same if it has none."""
    by_day = (weights * sizes[:, None]).reshape(FOLDS, len(ant), -1).sum(axis=0)
    by_ant = np.zeros((ant.max() + 1, weights.shape[1]))
    np.add.at(by_ant, ant, by_day)
    others = np.tile((by_ant[ant] - by_day).clip(0), (FOLDS, 1)) + 1e-6 * weights
    return others / others.sum(axis=1, keepdims=True)
