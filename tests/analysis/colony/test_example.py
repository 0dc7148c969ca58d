import numpy as np
import pyarrow.parquet as pq
import pytest
from matplotlib.path import Path as Polygon

from analysis.colony.example import COMMUTING, WIDTH, ExampleColony
from analysis.errors import AntwalkError


def test_the_seed_decides_the_positions_and_the_file_holds_them(tmp_path):
    colony = ExampleColony(ants=3, days=2)
    colony.write(tmp_path / "colony.parquet")
    assert pq.read_table(tmp_path / "colony.parquet").equals(colony.positions())
    assert colony.positions().num_rows == pytest.approx(0.95 * 3 * 2 * 8640, rel=0.01)
    assert not ExampleColony(ants=3, days=2, seed=1).positions().equals(colony.positions())


def test_ants_walk_between_the_areas_and_never_jump():
    rows = (
        ExampleColony(ants=6, days=1, period_s=20_000, rate_hz=1, noise=0, missed=0).positions().to_pandas()
    )
    rows["x"] += WIDTH * (rows.area == "foraging")
    moves = rows.groupby("ant", observed=True)[["x", "y"]].diff().dropna()
    steps = np.hypot(moves.x, moves.y)
    assert rows.groupby("ant", observed=True).area.nunique().max() == 2
    assert steps.max() <= COMMUTING + 1e-9
    assert 0.5 < (steps == 0).mean() < 0.75


@pytest.mark.parametrize("behaviours", [2, 5])
def test_true_weights_show_in_the_positions_and_drift_from_nursing(behaviours):
    colony = ExampleColony(behaviours, ants=20, days=5, rate_hz=0.02)
    weights, rows = colony.true_weights(), colony.positions().to_pandas()
    on_brood = Polygon(colony.brood_zone).contains_points(rows[["x", "y"]]) & (rows.area == "nest")
    share = on_brood.groupby([rows.ant, rows.time // 86_400], observed=True).mean().to_numpy()
    assert weights.shape == (20, 5, behaviours)
    assert np.mean((share - weights[..., 0].ravel()) ** 2) < 0.002
    age = weights @ np.arange(behaviours)
    assert age[:, -1].mean() > age[:, 0].mean()
    assert (colony.behaviour_names[0], colony.behaviour_names[-1]) == ("nurse", "forager")


def test_one_area_and_too_many_behaviours():
    rows = ExampleColony(ants=4, days=1, two_areas=False).positions()
    assert "area" not in rows.column_names
    assert np.max(rows["x"]) > WIDTH + 50
    with pytest.raises(AntwalkError, match="1 to 5"):
        ExampleColony(behaviours=6)
