import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.decomposition import NMF

from analysis.colony.model import em
from analysis.colony.model.table import word_table
from tests.colonies import drawn_counts


def carry_on():
    pass


def penalised(dense, words, weights, smoothing):
    likelihood = (dense[dense > 0] * np.log((weights @ words.T)[dense > 0])).sum()
    return (likelihood + (smoothing and smoothing * np.log(words).sum())) / dense.sum()


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(1, 4), st.sampled_from([0.0, 0.1, 5.0]))
def test_the_penalised_likelihood_never_falls(seed, behaviours, smoothing):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 25, 2)
    dense = rng.gamma(0.3, 10 ** rng.uniform(-1, 4), shape) * (rng.random(shape) < rng.uniform(0.1, 1))
    dense[0, 0] += 1
    table = csr_array(dense)
    fit = em.climb(table, em.first_guess(table, behaviours, rng), smoothing, em.TOLERANCE, carry_on)
    assert np.diff(fit.trace).min() > -1e-12 * max(1, abs(fit.trace[0]))
    assert fit.trace[-1] == pytest.approx(penalised(dense, fit.words, fit.weights, smoothing), abs=1e-9)
    assert np.allclose(fit.words.sum(axis=0), 1) and np.allclose(fit.weights.sum(axis=1), 1)


def test_one_behaviour_is_the_smoothed_colony():
    fit = em.climb(csr_array([[3.0, 0, 1], [2, 0, 4]]), np.ones((3, 1)), 0.1, em.TOLERANCE, carry_on)
    assert fit.words[:, 0] == pytest.approx(np.array([5.1, 0.1, 5.1]) / 10.3)


def test_it_finds_the_optimum_of_kullback_leibler_nmf():
    rng = np.random.default_rng(1)
    table, _ = word_table(drawn_counts(rng)[0])
    nmf = NMF(
        3, solver="mu", beta_loss="kullback-leibler", init="random", tol=1e-9, max_iter=5000, random_state=0
    )
    weights, words = nmf.fit_transform(table.toarray()), nmf.components_.T
    peer = penalised(table.toarray(), words, weights / (weights @ words.sum(axis=0))[:, None], 0)
    fit = em.climb(table, em.first_guess(table, 3, rng), 0.0, em.TOLERANCE, carry_on)
    assert fit.converged
    assert peer - 1e-5 < fit.trace[-1] < peer + 1e-3


def test_a_fit_leaves_the_table_alone_for_other_threads():
    table = csr_array(([1.0, 2, 3, 4], [2, 0, 1, 0], [0, 2, 4]))
    em.rough_fit(table, 2, 0.1, 1, np.random.default_rng(0), carry_on)
    assert list(table.indices) == [2, 0, 1, 0] and list(table.data) == [1, 2, 3, 4]


def test_the_loops_load_where_no_cache_can_be_written():
    code = (
        "from numba.core.caching import CacheImpl; CacheImpl._locator_classes = []; "
        "import analysis.colony.example, analysis.colony.model.em"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[4]).returncode == 0
