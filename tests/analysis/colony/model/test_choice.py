import numpy as np
import pytest

from analysis.colony.model.choice import behaviour_curve
from analysis.colony.model.held_out import Scores

RARE = np.r_[0.4, 0.4, 0.4, np.zeros(57)]
NEEDLESS = np.r_[0.4, 0.4, 0.4, -0.2, -0.2, np.full(55, 0.015)]
NOISY = np.tile([0.5, -0.35], 30) * np.r_[np.ones(30), np.zeros(30)]


def curve_of(steps, lasting=None, apart=1, correlation=0.05):
    """Each step is what 60 ants gain by one more behaviour."""

    def summed(steps):
        return 1000 * np.cumsum([np.broadcast_to(step, 60) for step in [0, *steps]], axis=0)

    tried = np.arange(len(steps) + 1)
    saddles, correlations = np.where(tried < apart, 0.5, 1.2), np.full(len(tried), correlation)
    gains = summed(steps), summed(lasting or [0] * len(steps))
    return behaviour_curve([Scores(np.full(60, 1000.0), np.zeros(60), *gains, saddles, correlations)])


@pytest.mark.parametrize(
    ("steps", "chosen"),
    [
        ([0.8, RARE], 3),
        ([0.8, NEEDLESS], 2),
        ([0.8, 0.02], 2),
        ([0.006, 0.005, 0.003, 0.0005], 4),
        ([0.004, 0.003], 1),
    ],
)
def test_rare_and_faint_behaviours_count_but_needless_cuts_do_not(steps, chosen):
    curve = curve_of(steps)
    assert curve.chosen == chosen and curve.settled


@pytest.mark.parametrize(("lasting", "chosen"), [(None, 2), ([0.1, 0.05, 0], 3), ([0.1, NOISY, 0], 2)])
def test_slow_walkers_need_a_valley_or_other_days(lasting, chosen):
    curve = curve_of([0.4, 0.1, 0.1], lasting, apart=2, correlation=0.3)
    assert (curve.chosen, curve.fewest, curve.most) == (chosen, 2, 4)


def test_slow_walkers_whose_grounds_all_lie_apart_are_settled():
    curve = curve_of([0.4, 0.1, 0], apart=3, correlation=0.3)
    assert curve.chosen == 3 and curve.settled


@pytest.mark.parametrize(("steps", "chosen"), [([0.002, 0.003, -0.001], 3), ([-0.001, -0.001, 0], 1)])
def test_separate_grounds_that_hardly_predict_leave_k_unsettled(steps, chosen):
    curve = curve_of(steps, apart=3)
    assert (curve.chosen, curve.fewest, curve.most) == (chosen, 1, 3)
