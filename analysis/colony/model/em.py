"""Fitting the mixture by EM, accelerated so that the penalised likelihood still never falls."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.segmentation.compiled import loop
from analysis.trajectory import Floats

Checkpoint = Callable[[], None]
"""Called between steps. It may raise `Cancelled`."""

TOLERANCE = 1e-7
"""EM has converged when `_CALM_CYCLES` cycles gain less than this each, in nats per position."""
ROUGH_TOLERANCE = 2e-5
"""For fits that are only compared with one another."""
MOST_CYCLES = 1000
_CALM_CYCLES = 3
_FLOOR = 1e-40  # A chance of exactly 0 could never grow again, and denormal numbers are slow.


@dataclass(frozen=True, eq=False)
class Mixture:
    words: Floats
    """θ: words by behaviours. Each column sums to 1."""
    weights: Floats
    """π: the table's rows by behaviours. Each row sums to 1."""
    trace: Floats
    """The log-likelihood plus α Σ log θ, in nats per position: at the start and after each cycle."""
    converged: bool


def _vectorised(function: Callable[..., Any]) -> Any:
    """A compiled loop that may add its terms in any order."""
    compiled: Any = loop(function, allocates=True)
    compiled.targetoptions["fastmath"] = True
    return compiled


@_vectorised
def _expect(
    first: NDArray[np.int32],
    word: NDArray[np.int32],
    count: Floats,
    words: Floats,
    weights: Floats,
    size: tuple[int, ...],
    scored: bool,
    by_word: Floats,
    by_day: Floats,
) -> float:
    """Adds up the expected counts. `size` has an item per behaviour, so that the inner loops are unrolled."""
    behaviours = len(size)
    theta, gradient = words.ravel(), by_word.ravel()
    own, pull = np.empty(behaviours), np.empty(behaviours)
    total = 0.0
    for day in range(len(first) - 1):
        for z in range(behaviours):
            own[z], pull[z] = weights[day, z], 0.0
        for i in range(np.uint64(first[day]), np.uint64(first[day + 1])):
            at = np.uint64(word[i]) * np.uint64(behaviours)
            chance = 0.0
            for z in range(behaviours):
                chance += own[z] * theta[at + np.uint64(z)]
            ratio = count[i] / chance
            for z in range(behaviours):
                pull[z] += ratio * theta[at + np.uint64(z)]
                gradient[at + np.uint64(z)] += ratio * own[z]
            if scored:
                total += count[i] * np.log(chance)
        for z in range(behaviours):
            by_day[day, z] = own[z] * pull[z]
    by_word *= words
    return total


@partial(loop, allocates=True)
def _normalise(words: Floats, weights: Floats) -> None:
    behaviours = words.shape[1]
    totals = np.zeros(behaviours)
    for w in range(len(words)):
        for z in range(behaviours):
            words[w, z] = max(words[w, z], _FLOOR)
            totals[z] += words[w, z]
    for w in range(len(words)):
        for z in range(behaviours):
            words[w, z] /= totals[z]
    for day in range(len(weights)):
        total = 0.0
        for z in range(behaviours):
            weights[day, z] = max(weights[day, z], _FLOOR)
            total += weights[day, z]
        for z in range(behaviours):
            weights[day, z] /= total


@_vectorised
def _leap(start: Floats, once: Floats, twice: Floats, longest: float) -> tuple[Floats, float]:
    """SQUAREM's extrapolation of two steps, and its stride. Taken on square roots, it stays positive."""
    root = np.sqrt(start)
    step = np.sqrt(once) - root
    bend = np.sqrt(twice) - root - 2 * step
    stride = min(max(np.sqrt((step * step).sum() / ((bend * bend).sum() + _FLOOR)), 1.0), longest)
    return (root + 2 * stride * step + stride * stride * bend) ** 2, stride


def climb(
    table: csr_array,
    words: Floats,
    smoothing: float,
    tolerance: float,
    checkpoint: Checkpoint,
    *,
    weights: Floats | None = None,
    fixed_words: bool = False,
) -> Mixture:
    """EM from these behaviours. A cycle is two steps and a leap, which is kept only if it gains."""
    split, behaviours = words.shape
    positions = max(float(table.data.sum()), _FLOOR)
    rows, size = _rows(table), (0,) * behaviours

    def step(state: Floats, scored: bool) -> tuple[Floats, float]:
        """The next state and, if `scored`, this one's penalised likelihood. A state is θ above π."""
        theta, after = state[:split], np.zeros_like(state)
        score = _expect(*rows, theta, state[split:], size, scored, after[:split], after[split:])
        if fixed_words:
            after[:split] = theta
        elif smoothing:
            after[:split] += smoothing
            score += smoothing * np.log(theta).sum() if scored else 0.0
        _normalise(after[:split], after[split:])
        return after, score / positions

    state = np.vstack([words, np.ones((table.shape[0], behaviours)) if weights is None else weights])
    state = np.ascontiguousarray(state)
    _normalise(state[:split], state[split:])
    once, score = step(state, True)
    trace, longest, converged = [score], 2.0, False
    while not converged and len(trace) <= MOST_CYCLES:
        checkpoint()
        twice, _ = step(once, False)
        leap, stride = _leap(state.ravel(), once.ravel(), twice.ravel(), longest)
        leap = leap.reshape(state.shape)
        if fixed_words:
            leap[:split] = state[:split]
        _normalise(leap[:split], leap[split:])
        state, _ = step(leap, False)
        once, score = step(state, True)
        if score >= trace[-1]:
            longest = max(longest, 2 * stride)
        else:
            state, longest = twice, max(stride / 2, 1.0)
            once, score = step(state, True)
        trace.append(score)
        converged = len(trace) > _CALM_CYCLES and score - trace[-1 - _CALM_CYCLES] < _CALM_CYCLES * tolerance
    return Mixture(state[:split], state[split:], np.array(trace), converged)


def first_guess(table: csr_array, behaviours: int, rng: np.random.Generator) -> Floats:
    """Each behaviour starts half-way between the whole colony and an ant-day drawn at random.

    Ant-days unlike those already drawn are preferred, so that two behaviours seldom start as one.
    """
    sizes = table.sum(axis=1)
    # Not `table.sqrt()`, which sorts in place a table that other threads are reading.
    roots = csr_array((np.sqrt(table.data), table.indices, table.indptr), shape=table.shape)
    prior = np.minimum(sizes, np.median(sizes[sizes > 0]))
    colony = table.sum(axis=0) / sizes.sum()
    likeness, odds, guess = np.zeros(len(sizes)), prior, []
    for _ in range(behaviours):
        day = table[[rng.choice(len(sizes), p=odds / odds.sum())]].toarray()[0]
        day /= day.sum()
        guess.append(day + colony)
        likeness = np.maximum(likeness, roots @ np.sqrt(day) / np.sqrt(sizes + _FLOOR))
        odds = prior * ((1 - likeness) ** 4 + 1e-9)
    return np.column_stack(guess) * rng.uniform(0.5, 1.5, (len(colony), behaviours))


def rough_fit(
    table: csr_array,
    behaviours: int,
    smoothing: float,
    starts: int,
    rng: np.random.Generator,
    checkpoint: Checkpoint,
) -> Mixture:
    """The best of several starts, each taken to `ROUGH_TOLERANCE`."""
    fits = (
        climb(table, first_guess(table, behaviours, rng), smoothing, ROUGH_TOLERANCE, checkpoint)
        for _ in range(starts)
    )
    return max(fits, key=lambda fit: fit.trace[-1])


def weights_for(
    table: csr_array, words: Floats, checkpoint: Checkpoint, tolerance: float = ROUGH_TOLERANCE
) -> Floats:
    """The likeliest weights of these ant-days under given behaviours. An empty row gets equal weights."""
    return climb(table, words, 0.0, tolerance, checkpoint, fixed_words=True).weights


def expected_counts(table: csr_array, words: Floats, weights: Floats) -> Floats:
    """The positions put down to each behaviour: words by behaviours, without the smoothing."""
    by_word = np.zeros_like(words)
    size = (0,) * words.shape[1]
    _expect(*_rows(table), words, weights, size, False, by_word, np.empty_like(weights))
    return by_word


def _rows(table: csr_array) -> tuple[NDArray[np.int32], NDArray[np.int32], Floats]:
    return table.indptr.astype(np.int32, copy=False), table.indices.astype(np.int32, copy=False), table.data
