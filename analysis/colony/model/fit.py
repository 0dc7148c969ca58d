"""One colony, from its counts to its named behaviours."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from analysis.colony.counts import Counts
from analysis.colony.model import held_out
from analysis.colony.model.choice import behaviour_curve
from analysis.colony.model.em import (
    MOST_CYCLES,
    TOLERANCE,
    Checkpoint,
    Mixture,
    climb,
    expected_counts,
    first_guess,
    weights_for,
)
from analysis.colony.model.jobs import run_seeded, stretch
from analysis.colony.model.labels import label
from analysis.colony.model.stability import LEAST_ANTS, judge, refit_to_resampled_ants
from analysis.colony.model.table import by_fold, fold_tables, folds_seen, pools, sample_rows, word_table
from analysis.colony.results import ColonyFit
from analysis.colony.settings import MOST_BEHAVIOURS, ColonySettings
from analysis.errors import Progress

_FEW_ANTS = 20


def fit_colony(
    counts: Counts, settings: ColonySettings, progress: Progress
) -> tuple[ColonyFit, held_out.Scores | None]:
    """The fit, and the scores by which K was chosen. Setting that K by hand gives the same fit."""
    dealing, for_pooling, for_curve, sampling, for_starts, for_ants = np.random.default_rng(
        settings.seed
    ).spawn(6)
    smoothing = settings.smoothing
    cells, words = word_table(counts)
    trial = held_out.prepare_trial(counts, cells, words, dealing)
    pooling = settings.pooling or 1
    if trial and settings.pooling is None:
        pooling = held_out.choose_pooling(
            trial, counts, words, smoothing, for_pooling, stretch(progress, 0, 0.25)
        )
    merge = pools(counts.grids, words, pooling)
    table = cells if pooling == 1 else cells @ merge
    most = min(MOST_BEHAVIOURS, *table.shape)

    scores = None
    if trial and settings.behaviours is None:
        scores = held_out.score_behaviours(
            trial, merge, most, smoothing, for_curve, stretch(progress, 0.25, 0.6)
        )
    curve = behaviour_curve([scores]) if scores else None
    behaviours = curve.chosen if curve else min(settings.behaviours or 1, most)

    # Folds are purer than whole ant-days, which among generalists leave the behaviours undetermined.
    every = np.arange(table.shape[0])
    folds = [table] if settings.pooling == 1 else [fold @ merge for fold in fold_tables(counts, every, words)]
    rows = sample_rows(np.sum([np.diff(fold.indptr) for fold in folds], axis=0), sampling)
    sample = by_fold(folds, rows)
    starts = _starts(sample, behaviours, settings, for_starts, stretch(progress, 0.6, 0.7))
    best = starts[0]
    if len(rows) < len(every):
        best = climb(by_fold(folds, every), best.words, smoothing, TOLERANCE, lambda: progress(0.7))
    weights = weights_for(table, best.words, lambda: progress(0.8), TOLERANCE)
    ant = np.tile(counts.ant[rows], len(folds)).astype(np.intp)
    resampled = refit_to_resampled_ants(
        sample, ant, behaviours, settings, for_ants, stretch(progress, 0.8, 0.98)
    )

    time = np.zeros((behaviours, 2 * counts.places))
    time[:, words] = expected_counts(cells, best.words[merge.indices], weights).T
    by_place = time.reshape(behaviours, -1, 2)
    order, names, naming = label(counts, by_place)
    positions = cells.sum(axis=1)
    determined = (positions >= settings.least_positions) & (folds_seen(counts) > 1)
    fit = ColonyFit(
        colony=counts.colony,
        ants=counts.ants,
        grids=counts.grids,
        has_activity=counts.has_activity,
        ant=counts.ant,
        day=counts.day,
        positions=positions,
        weights=weights[:, order],
        determined=determined,
        names=names,
        time=by_place[order],
        pooling=pooling,
        curve=curve,
        trace=best.trace,
        converged=best.converged,
        stability=judge(
            [start.words for start in starts],
            resampled,
            table[rows[determined[rows]]],
            order,
            lambda: progress(0.98),
        ),
        notes=(),
    )
    notes = (
        *counts.notes,
        *_on_the_data(fit, settings),
        *_on_the_choice(fit),
        *_on_the_fit(fit, settings),
        *naming,
    )
    return replace(fit, notes=notes), scores


def _starts(
    table: csr_array, behaviours: int, settings: ColonySettings, rng: np.random.Generator, progress: Progress
) -> list[Mixture]:
    """The fit from each start, the likeliest first."""

    def start(rng: np.random.Generator, checkpoint: Checkpoint) -> Mixture:
        return climb(table, first_guess(table, behaviours, rng), settings.smoothing, TOLERANCE, checkpoint)

    return sorted(run_seeded([start] * settings.starts, rng, progress), key=lambda fit: -fit.trace[-1])


def _on_the_data(fit: ColonyFit, settings: ColonySettings) -> Iterator[str]:
    if not fit.determined.all():
        yield (
            f"{np.sum(~fit.determined):,} of {len(fit.determined):,} ant-days have fewer than "
            f"{settings.least_positions} positions, or were seen in one block of time only. Their weights "
            "are marked as undetermined, and they have no dominant behaviour."
        )
    if settings.behaviours is None and fit.curve is None:
        yield (
            "The number of behaviours cannot be determined: that takes at least two ant-days with positions "
            "spread over the day. The one behaviour shown is simply where the ants were. A period that "
            "better fits the recording may help."
        )
    elif not fit.determined.any() and len(fit.names) > 1:
        yield (
            "With no ant-day determined, the data do not say how places group into behaviours: other maps "
            "would fit as well. A period that better fits the recording may help."
        )
    if settings.behaviours and len(fit.names) < settings.behaviours:
        yield (
            f"K is {len(fit.names)}, not the {settings.behaviours} asked for: there cannot be more "
            "behaviours than ant-days, or than places visited."
        )
    if fit.pooling > 1 and settings.pooling is None:
        yield (
            f"The weights were fitted on squares of {fit.pooling} × {fit.pooling} cells, which predict "
            "held-out time better than single cells do. The maps show single cells."
        )


def _on_the_choice(fit: ColonyFit) -> Iterator[str]:
    if not (curve := fit.curve):
        return
    if curve.slow and not curve.settled:
        yield (
            "K is not settled, because an ant crosses its ground only a few times in a day. Pieces of one "
            "ground then predict held-out time as behaviours do. Only behaviours that have grounds of their "
            "own, or that ants keep from day to day, were counted. A longer period may settle it."
        )
    elif not curve.settled:
        yield (
            "K is not settled: the ants use separate grounds, but share their time between them so alike "
            "that telling them apart hardly predicts held-out time. More ants may settle it."
        )
    elif len(fit.names) == 1:
        yield "More behaviours predict held-out time no better than one does, so there is only one."
    if curve.slow and len(fit.names) > 1:
        yield (
            f"An ant-day holds at most about {curve.crossings:.0f} independent positions. Its weights say "
            "where the ant was, which can lag behind a change of behaviour."
        )
    if len(fit.names) == MOST_BEHAVIOURS:
        yield (
            f"The held-out likelihood still rises at {MOST_BEHAVIOURS} behaviours, the most tried. "
            "Ants may keep to places of their own, or move too slowly for the period."
        )
    if len(fit.ants) < _FEW_ANTS:
        yield f"With fewer than {_FEW_ANTS} ants, K is rough: a behaviour can be missed, or split in two."


def _on_the_fit(fit: ColonyFit, settings: ColonySettings) -> Iterator[str]:
    if not fit.converged:
        yield f"EM had not converged after {MOST_CYCLES:,} cycles. There may be too many behaviours."
    if len(fit.names) > 1 and settings.resamples and len(fit.ants) < LEAST_ANTS:
        yield f"Stability across ants was not tested: that takes at least {LEAST_ANTS} ants."
    for verdict in "uncertain", "unstable":
        names = [name for name, own in zip(fit.names, fit.stability.verdicts, strict=True) if own == verdict]
        if names:
            yield (
                f"{', '.join(names)} {'is' if len(names) == 1 else 'are'} {verdict}: other starts or "
                "resampled ants give the ant-days different weights."
            )
