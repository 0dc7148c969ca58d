from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.stats import linregress

from analysis.colony.counts import FORAGING, NEST, Grid
from analysis.colony.model.analyse import analyse_colonies
from analysis.colony.model.zone import compare_zone, coverage
from analysis.colony.settings import ColonySettings
from analysis.errors import AntwalkError
from tests.colonies import drawn_counts


@pytest.fixture(scope="module")
def colony():
    counts = drawn_counts(np.random.default_rng(0))[0]
    return counts, analyse_colonies([counts], ColonySettings(3, pooling=1, resamples=0)).colonies[0]


@pytest.mark.parametrize("seed", range(5))
def test_coverage_agrees_with_counting_points_in_any_polygon(seed):
    polygon = np.random.default_rng(seed).uniform((-14, 1), (4, 17), (3 + seed, 2))
    x, y = np.meshgrid(-10 + (np.arange(500) + 0.5) / 50, 5 + (np.arange(400) + 0.5) / 50)
    inside = Path(polygon).contains_points(np.column_stack([x.ravel(), y.ravel()]))
    expected = inside.reshape(4, 100, 5, 100).mean(axis=(1, 3))
    assert coverage(Grid("", -10, 5, 2, 5, 4), polygon) == pytest.approx(expected, abs=0.01)


def test_time_in_a_zone_with_cut_cells(colony):
    counts, fit = colony
    zone = compare_zone(counts, fit, NEST, [(-1, -1), (7, -1), (7, 2.5), (-1, 2.5)])
    row = counts.word // 2 // 6
    time = np.bincount(counts.ant_day, counts.weight * ((row < 2) + 0.5 * (row == 2)))
    share = time / np.bincount(counts.ant_day, counts.weight)
    line = linregress(fit.weights[:, 0], share)
    assert fit.names[zone.behaviour] == "N" and zone.share == pytest.approx(share)
    assert (zone.slope, zone.intercept, zone.correlation) == pytest.approx(line[:3])
    assert zone.mean_squared_error == pytest.approx(np.mean((share - fit.weights[:, 0]) ** 2))
    assert zone.cut_share == pytest.approx(0.5 * counts.weight[row == 2].sum() / time.sum())
    assert compare_zone(counts, fit, FORAGING, [(0, 3), (6, 3), (6, 6), (0, 6)]).behaviour == 2


def test_empty_and_impossible_zones(colony):
    far = [(50, 50), (60, 50), (60, 60)]
    zone = compare_zone(*colony, NEST, far)
    assert not zone.share.any() and np.isnan(zone.correlation)
    with pytest.raises(AntwalkError, match="three corners"):
        compare_zone(*colony, NEST, far[:2])
    with pytest.raises(AntwalkError, match="no positions"):
        compare_zone(*colony, "", far)


def test_a_small_zone_is_not_put_down_to_a_rare_unrelated_behaviour(colony):
    counts, fit = colony
    own = fit.weights[:, 0]
    rare = 0.02 * (1 - own)
    fit = replace(fit, weights=np.column_stack([rare, own, 1 - own - rare]))
    zone = compare_zone(counts, fit, NEST, [(0, 0), (2, 0), (2, 1), (0, 1)])
    assert np.mean((rare - zone.share) ** 2) < zone.mean_squared_error
    assert zone.behaviour == 1 and zone.correlation > 0.8
