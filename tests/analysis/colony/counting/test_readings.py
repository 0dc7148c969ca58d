"""What only all the rows together can tell: the unit, stand-ins, and what a date means."""

import numpy as np
import pandas as pd
import pytest

from analysis.colony.counting.count import count_positions
from analysis.errors import AntwalkError
from tests.analysis.colony.counting.positions import ant, assert_same, count, table


def walks(step=0.3, rows=300):
    xy = np.random.default_rng(0).normal(0, step, (2, 2, rows)).cumsum(axis=2).round(2) + 30
    t = np.arange(rows) * 10.0
    return pd.concat([ant(t, *own, name) for own, name in zip(xy, "ab", strict=True)], ignore_index=True)


@pytest.mark.parametrize("units", [("mm", "cm"), ("cm", "mm")])
def test_files_in_different_units_are_brought_to_the_smallest(tmp_path, units):
    (folder := tmp_path / "ants").mkdir()
    for (name, own), unit in zip(walks().groupby("ant"), units, strict=True):
        own[["x", "y"]] /= 10 if unit == "cm" else 1
        own.rename(columns={"x": f"x_{unit}", "y": f"y_{unit}"}).to_csv(folder / f"{name}.csv", index=False)
    (counts,) = count_positions([folder])
    assert table(counts) == table(count(tmp_path, walks())) and "lengths are in mm" in counts.notes[-1]
    for unit in ("_px", ""):
        (folder / "c.csv").write_text(f"ant,time,x{unit},y{unit}\nc,1,2,3\n")
        with pytest.raises(AntwalkError, match=rf"c\.csv: its column x{unit} and .* one unit"):
            count_positions([folder])


@pytest.mark.parametrize("value", [0, -1])
@pytest.mark.parametrize("sparse", [False, True])
def test_a_stand_in_counts_as_a_missed_detection_in_any_order(tmp_path, value, sparse):
    rows = walks()
    if sparse:
        rows[["x", "y"]] = np.random.default_rng(0).uniform(0, 50, (len(rows), 2))
    rows["time"] = pd.Timestamp("2021-03-01 23:40+09:00") + pd.to_timedelta(rows.time, "s")
    missed = (rows.index % 10 > 6) & (rows.ant == "a")
    empty = count(tmp_path, rows.assign(x=rows.x.mask(missed)))
    rows.loc[missed, ["x", "y"]] = value
    for order in (rows, rows.sample(frac=1, random_state=0)):
        counts = count(tmp_path, order)
        assert_same(counts, empty, but=["notes"])
        assert counts.notes[0].startswith("Left out 90 rows (15 %) with a stand-in")


def test_an_origin_that_the_ants_walk_to_is_a_place(tmp_path):
    xy = np.abs(np.random.default_rng(0).integers(-1, 2, (2, 3000)).cumsum(axis=1) % 12 - 6)
    assert (xy == 0).all(axis=0).any()
    assert count(tmp_path, ant(np.arange(3000), *xy)).weight.sum() == 3000


def test_seconds_that_run_over_days_begin_on_the_date_beside_them(tmp_path):
    rows = walks().assign(time=lambda rows: rows.time * 80 + 9000)
    later = rows.ant == "b"
    dated = rows.assign(date=np.where(later, "2026-06-02", "2026-06-01"))
    expected = table(count(tmp_path, rows.assign(time=rows.time + 86_400 * later)))
    for order in (dated, dated.sample(frac=1, random_state=0)):
        assert table(count(tmp_path, order)) == expected
