import numpy as np
import pytest
from scipy.sparse import csr_array

from analysis.colony.counts import Grid
from analysis.colony.model.grounds import lingering, saddle
from analysis.colony.model.table import layout_of

X = np.arange(100)
ROW = layout_of((Grid("", 0, 0, 1, 100, 1),), 2 * X)


def bell(centre, spread=8):
    return np.exp(-0.5 * ((X - centre) / spread) ** 2)


@pytest.mark.parametrize("cut", [40, 50, 65])
@pytest.mark.parametrize("ground", [bell(50, 12), np.ones(100)])
def test_pieces_of_one_ground_have_no_valley(ground, cut):
    assert saddle(ROW, np.column_stack([ground * (cut > X), ground * (cut <= X)])) > 0.99


def test_a_valley_parts_grounds_of_any_size_until_one_is_cut():
    assert saddle(ROW, np.column_stack([bell(30), 10 * bell(70)])) < 0.5
    assert saddle(ROW, np.column_stack([bell(30), bell(70) * (X < 70), bell(70) * (X >= 70)])) > 1


def test_areas_and_activities_lie_apart():
    layout = layout_of((Grid("nest", 0, 0, 1, 100, 1), Grid("foraging", 0, 0, 1, 100, 1)), np.arange(400))
    for kind in layout.area, layout.active:
        assert saddle(layout, np.eye(2)[kind]) < 0.01


@pytest.mark.parametrize(("visits", "stay"), [(4, 50), (20, 10), (4, 1)])
def test_lingering_counts_the_independent_positions(visits, stay):
    folds = stay * np.random.default_rng(0).multinomial(visits, bell(50) / bell(50).sum(), 4000)
    shared, whole = lingering(ROW, bell(50)[:, None], csr_array(folds.astype(float)), np.ones((4000, 1)))
    assert shared / whole == pytest.approx((stay - 1) / (visits * stay - 1), abs=0.02)
