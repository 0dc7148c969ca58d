import numpy as np
import pytest

from analysis.colony.model.held_out import Scores, behaviour_curve

RARE = np.r_[0.4, 0.4, 0.4, np.zeros(57)]
NEEDLESS = np.r_[0.4, 0.4, 0.4, -0.2, -0.2, np.full(55, 0.015)]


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
    gains = 1000 * np.cumsum([np.broadcast_to(step, 60) for step in [0, *steps]], axis=0)
    assert behaviour_curve([Scores(np.full(60, 1000.0), np.zeros(60), gains)]).chosen == chosen
