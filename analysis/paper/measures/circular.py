"""Statistics of directions and of axes. Angles are radians."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaln

from analysis.trajectory import Floats

TURN = 2 * np.pi
FEWEST_FOR_HODGES_AJNE = 9
"""With fewer angles, no sample reaches p < 0.05."""


@dataclass(frozen=True)
class Outcome:
    """Of a test."""

    statistic: float
    p: float


@dataclass(frozen=True)
class Alignment:
    """Of axes, by way of their doubled angles (Eqs. 5–10 of the paper, with the root and atan2)."""

    count: int
    axis: float
    """From 0 to π, anticlockwise from +x."""
    resultant: float
    deviation: float
    uniformity: Outcome


def alignment(axes: Floats) -> Alignment:
    mean = np.exp(2j * axes).mean()
    deviation = np.sqrt(2 * max(1 - abs(mean), 0)) / 2
    axis = np.angle(mean) / 2 % np.pi
    return Alignment(len(axes), float(axis), float(abs(mean)), float(deviation), hodges_ajne(2 * axes))


def hodges_ajne(angles: Floats) -> Outcome:
    """The fewest angles in any half circle, and the exact chance of so few from a uniform law."""
    count, ordered = len(angles), np.sort(angles % TURN)
    within = np.searchsorted(np.append(ordered, ordered + TURN), ordered + np.pi) - np.arange(count)
    fewest = count - int(within.max())
    spare = count - 2 * fewest
    if spare <= 1:
        return Outcome(fewest, 1.0)
    # The usual formula is the first term, and holds only below a third of the count.
    heads = np.arange(fewest, -1, -spare)
    binomial = np.exp(-betaln(heads + 1, count - heads + 1) - np.log(count + 1) - count * np.log(2))
    return Outcome(fewest, min(2 * spare * float(binomial.sum()), 1))


def kuiper(first: Floats, second: Floats) -> Outcome:
    """Whether two samples of directions share a law, wherever the circle is cut. After Stephens."""
    first, second = np.sort(first % TURN), np.sort(second % TURN)
    both = np.append(first, second)
    gap = np.searchsorted(first, both, "right") / len(first) - np.searchsorted(second, both, "right") / len(
        second
    )
    statistic = float(gap.max() - gap.min())
    root = np.sqrt(len(first) * len(second) / len(both))
    scaled = statistic * (root + 0.155 + 0.24 / root)
    terms = 2 * (np.arange(1, 101) * scaled) ** 2
    p = 1.0 if scaled < 0.4 else 2 * float(np.sum((2 * terms - 1) * np.exp(-terms)))
    return Outcome(statistic, min(max(p, 0), 1))


def circular_density(angles: Floats, bins: int) -> Floats:
    """Per radian, in equal bins of which the first is centred on 0."""
    counts = np.bincount(np.floor(angles / TURN * bins + 0.5).astype(np.int64) % bins, minlength=bins)
    return counts / max(len(angles), 1) * bins / TURN
