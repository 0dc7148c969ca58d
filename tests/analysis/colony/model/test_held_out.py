import numpy as np
import pytest

from analysis.colony.counts import FOLDS, Grid
from analysis.colony.model.choice import behaviour_curve
from analysis.colony.model.held_out import prepare_trial, score_behaviours
from analysis.colony.model.table import pools, word_table
from analysis.errors import no_progress
from tests.colonies import counts_of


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
