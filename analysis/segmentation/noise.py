"""The scatter of positions about the ant's course: the tracker's error and the body's sway together."""

from dataclasses import dataclass

import numpy as np

from analysis.segmentation.walk import Flags, Indices, Walk
from analysis.trajectory import Floats

MOST_CORRELATION = 0.85

_LAGS = np.array([1, 2, 3, 4, 6, 8])
_MOST_SAMPLES = 30_000
_FEWEST_SAMPLES = 12
_QUANTILE, _NORMAL_QUANTILE = 0.4, 0.5244  # of the absolute value of a standard normal variable
_LEAST_NOISE_PER_STEP = 0.01
EPSILON_PER_NOISE, _EPSILON_PER_STEP = 2.5, 0.2


@dataclass(frozen=True)
class Noise:
    """Standard deviations on each axis, in the trajectory's unit."""

    x: float
    y: float
    correlation: float = 0.0
    """Between one sample's noise and the next."""
    grid: float = 0.0
    """The step to which positions were rounded, or 0."""

    @property
    def overall(self) -> float:
        return float(np.sqrt((self.x**2 + self.y**2) / 2))

    @property
    def largest(self) -> float:
        return max(self.x, self.y)


@dataclass(frozen=True, eq=False)
class Bends:
    """Second differences across the direction of travel, which changes of speed do not touch."""

    row: Indices
    size: Floats
    x_share: Floats
    """The share of the variance that comes from the x axis."""
    chord: Floats


def bends(walk: Walk, lag: int, most: int | None = None) -> Bends:
    """The bends between measured rows `lag` apart, thinned evenly to about `most`."""
    x, y = walk.xy.T
    sampled = walk.measured.copy()
    sampled[1:] &= (x[1:] != x[:-1]) | (y[1:] != y[:-1])
    rows = np.flatnonzero(sampled)
    x, y, stretch = x[rows], y[rows], walk.stretch[rows]
    stride = 1 + len(rows) // most if most else 1
    before, row, after = slice(None, -2 * lag, stride), slice(lag, -lag, stride), slice(2 * lag, None, stride)
    dx, dy = x[after] - x[before], y[after] - y[before]
    chord = dx * dx + dy * dy
    across = (x[row] - x[before]) * dy - (y[row] - y[before]) * dx
    keep = (stretch[before] == stretch[after]) & (chord > 0)
    if np.count_nonzero(~walk.measured) > 2 * lag:
        skipped = np.cumsum(~walk.measured)[rows]
        keep &= skipped[after] - skipped[before] <= 2 * lag
    chord = np.sqrt(chord[keep])
    return Bends(rows[row][keep], 2 * np.abs(across[keep]) / chord, (dy[keep] / chord) ** 2, chord)


def bend_variance(correlation: float | Floats, lag: int | Indices) -> Floats:
    """The variance of a second difference of autoregressive noise of variance 1."""
    return 6 - 8 * np.power(correlation, lag) + 2 * np.power(correlation, 2 * lag)


def has_noise_samples(walk: Walk) -> bool:
    return len(bends(walk, 1).size) >= _FEWEST_SAMPLES


def measure_noise(walk: Walk) -> Noise:
    """Estimate the noise from bends over several lags, in a walk that `has_noise_samples`.

    Turns inflate it where the ant turns every few frames. It is never less than the error of rounding,
    nor than a hundredth of a step.
    """
    by_lag = [bends(walk, lag, _MOST_SAMPLES) for lag in _LAGS]
    steps = _steps(walk)
    grid = _grid(steps)
    least = max(grid / np.sqrt(12), _LEAST_NOISE_PER_STEP * _travelling(np.hypot(*steps.T)))
    variances = np.array([_variance(b) for b in by_lag if len(b.size)])
    if variances.min() <= least**2:
        return Noise(float(least), float(least), 0.0, grid)
    variance, correlation = _split_from_turning(variances, len(by_lag[0].size))
    x, y = np.maximum(np.sqrt(variance * _axis_ratios(by_lag[0])), least)
    return Noise(float(x), float(y), correlation, grid)


def automatic_epsilon(walk: Walk, noise: Noise) -> float:
    """Clear of the noise on the noisier axis; and, for smoothed or clean tracks, not far below a step."""
    return max(EPSILON_PER_NOISE * noise.largest, _EPSILON_PER_STEP * _travelling(np.hypot(*_steps(walk).T)))


def _steps(walk: Walk) -> Floats:
    """The sizes on each axis of a sample of the steps that are not zero."""
    steps = np.abs(np.diff(walk.xy, axis=0))
    rows = np.flatnonzero((np.diff(walk.stretch) == 0) & (steps[:, 0] + steps[:, 1] > 0))
    return steps[rows[:: 1 + len(rows) // _MOST_SAMPLES]]


def _travelling(steps: Floats) -> float:
    """The median step by distance, so that rests do not count. Nor do the few longest, which may be slips."""
    steps = np.sort(steps)[: len(steps) - len(steps) // 50]
    distance = np.cumsum(steps)
    return float(steps[np.searchsorted(distance, distance[-1] / 2)])


def _variance(bent: Bends, which: Flags | slice = slice(None)) -> float:
    """From a low quantile, which turns barely move. Bends count less as the ant slows to a halt."""
    weights = np.minimum(bent.chord[which], _travelling(bent.chord[which]))
    quantile = np.quantile(bent.size[which], _QUANTILE, weights=weights, method="inverted_cdf")
    return float(quantile / _NORMAL_QUANTILE) ** 2


def _split_from_turning(variances: Floats, samples: int) -> tuple[float, float]:
    """The noise's variance and correlation. Its bends level off with the lag, while those of turns soar."""
    lags = _LAGS[: len(variances)]
    usable = int(np.count_nonzero(variances < 8 * variances[0]))
    plain = variances[0] / 6
    if usable < 4:
        return plain, 0.0
    lags, variances = lags[:usable], variances[:usable]
    fits = []
    for correlation in np.arange(0, MOST_CORRELATION + 0.01, 0.05):
        for power in (2, 3):
            terms = np.column_stack([bend_variance(correlation, lags), lags**power]) / variances[:, None]
            weights = np.linalg.lstsq(terms, np.ones(usable))[0]
            if weights.min() < 0:
                weights = np.array([terms[:, 0].sum() / (terms[:, 0] ** 2).sum(), 0])
            misfit = np.sum((terms @ weights - 1) ** 2)
            # Correlation must earn its place against sampling error and the roughness of the model.
            fits.append((misfit + correlation * (0.02 + 30 / samples), weights[0], correlation))
    _, variance, correlation = min(fits)
    return max(variance, plain / 2), float(correlation)


def _axis_ratios(bent: Bends) -> Floats:
    """The variance on x and on y, over that of all bends. Alike unless the ant walked along both axes."""
    sides = [bent.x_share > 0.7, bent.x_share < 0.3]
    if min(np.count_nonzero(side) for side in sides) < 100:
        return np.ones(2)
    mixes = np.array([[bent.x_share[side].mean(), 1 - bent.x_share[side].mean()] for side in sides])
    seen = np.array([_variance(bent, side) for side in sides]) / _variance(bent)
    return np.maximum(np.linalg.solve(mixes, seen), seen / 4)


def _grid(steps: Floats) -> float:
    """The spacing of which nearly all steps along the axes are various whole multiples, or 0."""
    sizes = steps[steps > 1e-6 * steps.mean()]
    smallest = sizes.min()
    spacing = np.median(sizes[sizes < 1.5 * smallest])
    multiples = sizes[sizes < 30.5 * spacing] / spacing
    whole = np.abs(multiples - np.round(multiples)) < 0.1
    varied = np.diff(np.round(steps / spacing), axis=0).any(axis=1).mean() > 0.1
    on_grid = len(multiples) >= max(len(sizes) / 4, _FEWEST_SAMPLES) and whole.mean() > 0.95 and varied
    return float(spacing) if on_grid else 0.0
