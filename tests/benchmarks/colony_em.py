"""EM against scikit-learn's Kullback-Leibler NMF, and the whole analysis at the paper's size.

python -m tests.benchmarks.colony_em [nmf|paper ...]
"""

import resource
import sys
import time
import warnings

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

from analysis.colony.counts import FOLDS, FORAGING, NEST, Counts, Grid
from analysis.colony.model.analyse import analyse_colonies
from analysis.colony.model.em import TOLERANCE, climb, first_guess
from analysis.colony.model.table import word_table
from analysis.colony.model.zone import compare_zone
from analysis.colony.settings import ColonySettings
from tests.colonies import drawn_counts

SIZES = {
    "small": {"ants": 20, "days": 4, "positions": 400, "side": 6},
    "sparse": {"ants": 100, "days": 10, "positions": 300, "side": 25},
    "large": {"ants": 160, "days": 11, "positions": 5000, "side": 25},
}
STARTS = 3


def timed(work, *arguments):
    """CPU time on one core, so that other work on the computer matters little."""
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def nmf(counts, seed):
    model = NMF(3, solver="mu", beta_loss="kullback-leibler", init="random", random_state=seed)
    return model.fit_transform(counts), model.components_


def likelihood(table, weights, words):
    row, word = table.tocoo().coords
    chance = np.einsum("ij,ji->i", weights[row], words[:, word]) / (weights @ words.sum(axis=1))[row]
    return table.data @ np.log(chance) / table.data.sum()


def em(table, seed, cycles=np.inf):
    """The trace, or None if stopped after so many cycles."""
    done = iter(range(sys.maxsize))

    def checkpoint():
        if next(done) >= cycles:
            raise TimeoutError

    try:
        return climb(
            table, first_guess(table, 3, np.random.default_rng(seed)), 0, TOLERANCE, checkpoint
        ).trace
    except TimeoutError:
        return None


def against_nmf():
    """NMF stops by its own default rule, on dense or sparse counts, whichever is faster."""
    warnings.simplefilter("ignore")
    for name, design in SIZES.items():
        table, _ = word_table(drawn_counts(np.random.default_rng(0), **design)[0])
        em(table, 0, 1)
        ours = whole = peer = 0.0
        for seed in range(STARTS):
            factors, dense = timed(nmf, table.toarray(), seed)
            peer += min(dense, timed(nmf, csr_array(table), seed)[1])
            trace, seconds = timed(em, table, seed)
            whole += seconds
            reached = np.flatnonzero(trace >= likelihood(table, *factors))
            ours += timed(em, table, seed, reached[0])[1] if len(reached) else np.inf
        print(
            f"{name}: {table.shape[0]} × {table.shape[1]}, {table.nnz:,} entries. NMF {peer / STARTS:.4f} s; "
            f"EM to its likelihood {ours / STARTS:.4f} s ({peer / ours:.1f} times as fast), "
            f"to convergence {whole / STARTS:.4f} s ({peer / whole:.1f})"
        )


def paper_size(ants=160, days=41, side=35):
    """One colony, with 172,800 positions a day in visits of 40."""
    rng = np.random.default_rng(0)
    _, words, _ = drawn_counts(rng, ants=1, days=1, side=side)
    weights = rng.dirichlet(np.full(3, 0.4), ants * days)
    keys, visits = [], []
    for own in weights:
        drawn = rng.poisson(np.repeat(own @ words, FOLDS) * 172_800 / 40 / FOLDS)
        keys.append(np.flatnonzero(drawn).astype(np.int32))
        visits.append(drawn[keys[-1]].astype(np.uint8))
    key, ant_day = np.concatenate(keys), np.arange(ants * days, dtype=np.int32)
    counts = Counts(
        colony="paper",
        ants=tuple(map(str, range(ants))),
        grids=tuple(Grid(area, 0, 0, 1, side, side) for area in (NEST, FORAGING)),
        has_activity=True,
        period_s=86_400,
        ant=ant_day // days,
        day=ant_day % days + 1,
        ant_day=np.repeat(ant_day, list(map(len, keys))),
        word=key // FOLDS,
        fold=(key % FOLDS).astype(np.uint8),
        weight=40.0 * np.concatenate(visits),
    )
    del keys, visits, key
    for name, settings in ("defaults", ColonySettings()), ("single cells", ColonySettings(pooling=1)):
        found, seconds = timed(analyse_colonies, [counts], settings)
        (fit,) = found.colonies
        print(
            f"{name}: {len(counts.word):,} entries, {seconds:.0f} s of CPU, K {len(fit.names)}, pooling "
            f"{fit.pooling}, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB on Linux"
        )
    print(f"zone: {timed(compare_zone, counts, fit, NEST, [(0, 0), (30, 2), (9, 20)])[1] * 1000:.0f} ms")


if __name__ == "__main__":
    with threadpool_limits(1):
        for part in sys.argv[1:] or ["nmf", "paper"]:
            {"nmf": against_nmf, "paper": paper_size}[part]()
