import numpy as np
import pytest

from analysis.colony.counts import FOLDS, Grid
from analysis.colony.model.held_out import Scores, behaviour_curve, prepare_trial, score_behaviours
from analysis.colony.model.table import pools, word_table
from analysis.errors import no_progress
from tests.colonies import counts_of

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


@pytest.mark.parametrize("weight", [1, 10_000])
@pytest.mark.parametrize("side", [1, 2])
def test_ants_that_rest_in_places_of_their_own_score_near_a_uniform_guess(weight, side):
    table = np.zeros((50, 100, FOLDS))
    table[np.arange(50), 2 * np.arange(50)] = weight
    counts = counts_of(table, (Grid("", 0, 0, 1, 10, 5),))
    (cells, words), rng = word_table(counts), np.random.default_rng(0)
    trial = prepare_trial(counts, cells, words, rng)
    scores = score_behaviours(trial, pools(counts.grids, words, side), 2, 0.1, rng, no_progress)
    assert behaviour_curve([scores]).score[0] == pytest.approx(-np.log(50), abs=1)
