"""Counts and results of any shape, whose numbers are drawn at random and not fitted."""

import numpy as np

from analysis.colony.counting.settings import DAY_S, CountSettings
from analysis.colony.counts import FORAGING, NEST, Counts, Grid
from analysis.colony.model.sequences import analyse_sequences
from analysis.colony.results import BehaviourCurve, ColonyAnalysis, ColonyFit, Stability
from analysis.colony.settings import ColonySettings

COLUMNS, ROWS, POSITIONS = 12, 8, 200


def names_of(behaviours, areas):
    if areas == 1 or behaviours == 1:
        return tuple(f"B{z + 1}" for z in range(behaviours))
    return ("N", *(["I"] if behaviours == 3 else [f"I{z}" for z in range(1, behaviours - 1)]), "F")


def colony(name="A", behaviours=3, ants=6, days=5, areas=2, period_s=DAY_S, ant_name="ant{}", seed=0):
    """Each behaviour keeps to its own run of places. Some ant-days are missing, and some undetermined."""
    rng = np.random.default_rng(seed)
    grids = tuple(Grid(area, 10, -4, 2, COLUMNS, ROWS) for area in ([NEST, FORAGING] if areas == 2 else [""]))
    places = areas * COLUMNS * ROWS
    seen = rng.random((ants, days)) > 0.1
    seen[:, 0] = seen[0] = True
    ant, day = (each.astype(np.int32) for each in np.nonzero(seen))
    leaning = rng.dirichlet([0.4] * behaviours, ants)[ant]
    spent = rng.multinomial(POSITIONS, [rng.dirichlet(0.2 + 6 * own) for own in leaning])
    owner = np.arange(2 * places) * behaviours // (2 * places)
    table = np.zeros((len(ant), 2 * places))
    for z in range(behaviours):
        table[:, owner == z] = rng.multinomial(spent[:, z], rng.dirichlet([3] * np.sum(owner == z)))
    row, word = np.nonzero(table)
    counts = Counts(
        colony=name,
        ants=tuple(ant_name.format(i + 1) for i in range(ants)),
        grids=grids,
        has_activity=True,
        period_s=period_s,
        ant=ant,
        day=day + 1,
        ant_day=row.astype(np.int32),
        word=word.astype(np.int32),
        fold=(word % 5).astype(np.uint8),
        weight=table[row, word],
        settings=CountSettings(cell=2, tolerance=0.5, period_s=period_s),
    )
    determined = np.arange(len(ant)) % 11 != 2
    tried, agreement = np.arange(1, 8), np.full(behaviours, 0.95)
    score = np.log(np.minimum(tried, behaviours)) - 5
    fit = ColonyFit(
        colony=name,
        ants=counts.ants,
        grids=grids,
        has_activity=True,
        ant=ant,
        day=counts.day,
        positions=table.sum(axis=1),
        weights=spent / POSITIONS,
        determined=determined,
        names=names_of(behaviours, areas),
        time=(table.sum(axis=0) * (owner == np.arange(behaviours)[:, None])).reshape(behaviours, -1, 2),
        pooling=1,
        curve=BehaviourCurve(
            tried,
            score,
            np.full(7, 0.02),
            0.01,
            ants,
            supported=behaviours,
            fewest=behaviours,
            most=behaviours,
            slow=False,
            crossings=100,
        ),
        trace=np.zeros(1),
        converged=True,
        stability=Stability(agreement, agreement, agreement, 8, 8, 10, ("stable",) * behaviours),
        notes=(f"{np.sum(~determined)} of {len(ant)} ant-days were seen in one part of the day only.",),
    )
    return counts, fit


def together(*colonies):
    """The counts and the analysis of these colonies, with the sequences of each apart."""
    counts, fits = zip(*colonies, strict=True)
    mixed = [fit for fit in fits if len(fit.names) > 1]
    sequences = (analyse_sequences([fit.dominant_by_day], fit.names, (fit.colony,)) for fit in mixed)
    return counts, ColonyAnalysis(ColonySettings(), fits, fits[0].curve, tuple(filter(None, sequences)), ())
