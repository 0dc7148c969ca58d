"""Whether other starts, and other ants, would have given the same behaviours."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from analysis.colony.model.em import TOLERANCE, Checkpoint, climb, rough_fit, weights_for
from analysis.colony.model.jobs import run_seeded
from analysis.colony.results import Indices, Stability
from analysis.colony.settings import ColonySettings
from analysis.errors import Progress
from analysis.trajectory import Floats

STABLE, UNCERTAIN = 0.9, 0.8
"""The least agreement that earns each verdict."""
LEAST_ANTS = 3
_STARTS = 3


def agreement(first: Floats, second: Floats) -> tuple[Floats, Indices]:
    """For each column of `first`: its overlap with the column of `second` assigned to it, and that column."""
    shared = np.minimum(first[:, :, None], second[:, None, :]).sum(axis=0)
    overlap = 2 * shared / (first.sum(axis=0)[:, None] + second.sum(axis=0))
    own, match = linear_sum_assignment(overlap, maximize=True)
    return overlap[own, match], match


def refit_to_resampled_ants(
    folds: csr_array,
    ant: Indices,
    behaviours: int,
    settings: ColonySettings,
    rng: np.random.Generator,
    progress: Progress,
) -> list[Floats]:
    """The words of fresh fits to ants drawn with replacement. `ant` has an item for each row."""
    ants, owner = np.unique(ant, return_inverse=True)

    def refit(rng: np.random.Generator, checkpoint: Checkpoint) -> Floats:
        drawn = np.bincount(rng.integers(len(ants), size=len(ants)), minlength=len(ants))[owner]
        rows = np.flatnonzero(drawn)
        resampled = folds[rows]
        resampled.data *= np.repeat(drawn[rows], np.diff(resampled.indptr))
        rough = rough_fit(resampled, behaviours, settings.smoothing, _STARTS, rng, checkpoint)
        fit = climb(resampled, rough.words, settings.smoothing, TOLERANCE, checkpoint, weights=rough.weights)
        return fit.words

    wanted = settings.resamples if len(ants) >= LEAST_ANTS and behaviours > 1 else 0
    return run_seeded([refit] * wanted, rng, progress)


def judge(
    starts: Sequence[Floats],
    resampled: Sequence[Floats],
    table: csr_array,
    order: Indices,
    checkpoint: Checkpoint,
) -> Stability:
    """Compares the refits' words with the first start's, the best, by the weights they give these ant-days.

    The behaviours are reported in `order`. Without ant-days, nothing is compared.
    """
    by_start, by_ants, by_map = [], [], []
    if table.shape[0]:
        words = starts[0][:, order]
        weights = weights_for(table, words, checkpoint)
        by_start = [agreement(weights, weights_for(table, other, checkpoint))[0] for other in starts[1:]]
        for other in resampled:
            overlap, match = agreement(weights, weights_for(table, other, checkpoint))
            by_ants.append(overlap)
            by_map.append(np.minimum(words, other[:, match]).sum(axis=0))
    mean = partial(_mean, behaviours=len(order))
    found_again = np.max(by_start, axis=0) if by_start else np.ones(len(order))
    return Stability(
        across_starts=mean(by_start),
        across_ants=mean(by_ants),
        map_across_ants=mean(by_map),
        starts=len(starts),
        starts_agreeing=1 + sum(bool(overlap.min() >= STABLE) for overlap in by_start),
        resamples=len(by_ants),
        verdicts=tuple(_verdict(least) for least in np.minimum(mean(by_ants), found_again)),
    )


def _mean(refits: Sequence[Floats], behaviours: int) -> Floats:
    return np.mean(refits, axis=0) if refits else np.full(behaviours, np.nan)


def _verdict(overlap: float) -> str:
    if np.isnan(overlap):
        return "not tested"
    return "stable" if overlap >= STABLE else "uncertain" if overlap >= UNCERTAIN else "unstable"
