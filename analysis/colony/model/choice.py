"""Choosing K from the held-out scores, and finding how far the data settle it."""

from collections.abc import Sequence

import numpy as np

from analysis.colony.counts import FOLDS
from analysis.colony.model.held_out import Scores, ratio_error
from analysis.colony.results import BehaviourCurve, Curve
from analysis.trajectory import Floats

LEAST_GAIN, LEAST_SHARE = 0.01, 0.04
"""The best K must gain this many nats per position over K = 1, and a larger K this share of that gain.

Paths between grounds, and the last of a walk's correlation, gain a little. With enough ants, that little
would be more than a standard error.
"""
RARE_GAIN, RARE_CONTRAST = 0.2, 3
"""A rare behaviour adds little to the colony's score. It counts if two ants each gain this many nats per
position, and this many times what the second worst loses. Needless cuts make ants gain and lose alike."""
VALLEY = 0.9
"""Grounds lie apart if their saddle is below this. Pieces of one ground give 1 or more, but for noise."""
FEW_CROSSINGS = 30
"""With fewer crossings of its ground in a period, where an ant is in one fold foretells the others."""


def behaviour_curve(colonies: Sequence[Scores]) -> BehaviourCurve:
    """Figure 3 for the units of these colonies together.

    A slow walk makes pieces of one ground predict the same day's other blocks, as true behaviours do. But
    no valley parts the pieces, and they do not predict the ant's other days.
    """
    most = min(len(scores.gains) for scores in colonies)
    positions = np.concatenate([scores.positions for scores in colonies])
    gains = np.hstack([scores.gains[:most] for scores in colonies])
    curve = _curve(gains, positions)
    likely = curve.chosen
    parted = curve.tried[np.median([scores.saddles[:most] for scores in colonies], axis=0) < VALLEY]
    apart = int(parted[curve.score[parted - 1].argmax()])
    correlation = float(np.median([scores.correlations[likely - 1] for scores in colonies]))
    crossings = FOLDS / correlation if correlation > 0 else np.inf
    slow = crossings < FEW_CROSSINGS
    supported = max(apart, likely)
    if slow and likely > apart:
        lasting = np.hstack([scores.lasting[apart - 1 : likely] for scores in colonies])
        supported = apart + _further(lasting - lasting[0], positions)
    return BehaviourCurve(
        tried=curve.tried,
        score=curve.score + sum(scores.baseline.sum() for scores in colonies) / positions.sum(),
        error=curve.error,
        margin=curve.margin,
        units=curve.units,
        supported=supported,
        fewest=min(apart, likely) if slow else likely,
        most=max(likely, int(parted[-1])),
        slow=slow,
        crossings=crossings,
    )


def _further(gains: Floats, positions: Floats) -> int:
    """How many behaviours to add to the first row's: none unless they gain two standard errors."""
    further = _curve(gains, positions).chosen - 1
    return (
        further if gains[further].sum() > 2 * ratio_error(gains[further], positions) * positions.sum() else 0
    )


def _curve(gains: Floats, positions: Floats) -> Curve:
    score = gains.sum(axis=1) / positions.sum()
    error = ratio_error(gains - gains[score.argmax()], positions)
    return Curve(
        np.arange(1, len(score) + 1), score, error, _margin(score, gains / positions), len(positions)
    )


def _margin(score: Floats, by_unit: Floats) -> float:
    """The shortfall from the best score that does not matter. `by_unit` is in nats per position."""
    short = score.max() - score
    margin = LEAST_GAIN if short[0] < LEAST_GAIN else LEAST_SHARE * short[0]
    for k in range(int(np.argmax(short <= margin)), int(score.argmax())):
        steps = np.sort(by_unit[k + 1] - by_unit[k])
        if short[k + 1] >= short[k] or steps[-2] < max(RARE_GAIN, -RARE_CONTRAST * steps[1]):
            break
        margin = (short[k] + short[k + 1]) / 2
    return float(margin)
