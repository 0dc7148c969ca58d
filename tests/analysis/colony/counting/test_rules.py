import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from analysis.colony.counting.count import count_positions
from analysis.colony.counting.settings import Columns, CountSettings
from analysis.colony.counts import FOLDS
from analysis.errors import AntwalkError
from tests.analysis.colony.counting.positions import (
    active_share,
    ant,
    assert_same,
    colony,
    count,
    count_all,
    reference,
    table,
)


@pytest.mark.parametrize(("seed", "cell", "tolerance"), [(0, 5, 0.8), (1, 0.4, 6), (2, 50, 0.3)])
@pytest.mark.parametrize("hold", [False, True])
def test_counts_match_a_plain_implementation(tmp_path, seed, cell, tolerance, hold):
    rows = colony(seed=seed, missed=0.2)
    rows = rows[(rows.time + 37 * seed) % 410 > 90]
    counts = count(tmp_path, rows, cell=cell, tolerance=tolerance, period_s=300, hold=hold)
    assert table(counts) == pytest.approx(reference(rows, cell, tolerance, 300, 2, hold))
    key = (counts.ant_day.astype(int) * 2 * counts.places + counts.word) * FOLDS + counts.fold
    assert (np.diff(key) > 0).all()


@pytest.mark.parametrize("hold", [False, True])
def test_order_files_and_batches_do_not_change_a_bit(tmp_path, monkeypatch, hold):
    monkeypatch.setattr("analysis.colony.counting.survey.SAMPLE_ROWS", 500)
    rows = pd.concat([colony(colony="B"), colony(colony="A", seed=1, ants=3)])
    rows = pd.concat([rows, rows[:50], rows[100:120].assign(x=3.0), rows[200:210].assign(y=np.nan)])
    expected = count_all(tmp_path, rows.sort_values(["time", "x"]), period_s=900, hold=hold)
    assert [(c.colony, len(c.ants)) for c in expected] == [("A", 3), ("B", 4)]
    monkeypatch.setattr("analysis.colony.counting.batches.BATCH_ROWS", 700)
    shuffled = rows.sample(frac=1, random_state=0)
    splits = [[shuffled], [rows.sort_values(["ant", "time", "x"])], [shuffled[i::3] for i in range(3)]]
    ordered = rows.sort_values(["time", "x"])
    splits.append([ordered[ordered.time >= 1000], ordered[ordered.time < 1000]])
    for i, parts in enumerate(splits):
        (folder := tmp_path / f"split{i}").mkdir()
        for j, part in enumerate(parts):
            part.to_parquet(folder / f"{j}.parquet", index=False)
        found = count_positions([folder], CountSettings(period_s=900, hold=hold))
        for a, b in zip(found, expected, strict=True):
            assert_same(a, b)


@pytest.mark.parametrize("most", [300, 4000, 1 << 21])
def test_shuffled_rows_are_sorted_whatever_the_piles_sizes(tmp_path, monkeypatch, most):
    monkeypatch.setattr("analysis.colony.counting.ordering.MOST_SORTED", most)
    monkeypatch.setattr("analysis.colony.counting.ordering.RUN_ROWS", 1000)
    monkeypatch.setattr("analysis.colony.counting.batches.BATCH_ROWS", 700)
    rows = colony()
    odd = [rows[:400].assign(time=50.0), rows[:30].assign(time=np.nan), rows[:30].assign(area=None)]
    rows = pd.concat([rows, *odd, rows[::9].assign(time=lambda r: r.time + 1e-6, x=3.0)])
    start = pd.Timestamp("2021-03-27 23:50", tz="America/St_Johns")
    rows = rows.assign(time=start + pd.to_timedelta(rows.time, unit="s"))
    in_order = count(tmp_path, rows.sort_values(["time", "x", "y"]))
    assert set(in_order.day) == {1, 2}
    assert_same(count(tmp_path, rows.sample(frac=1, random_state=0)), in_order)


@pytest.mark.parametrize("interval_s", [45, 60, 61, 120])
def test_a_position_a_minute_is_enough_to_tell_activity(tmp_path, interval_s):
    x = np.repeat(np.arange(550.0), np.tile([1] * 10 + [10], 50))
    dx, y = np.random.default_rng(0).normal(0, 0.01, (2, len(x)))
    counts = count(tmp_path, ant(np.arange(len(x)) * interval_s, x + dx, y))
    assert counts.has_activity == (interval_s < 120)
    assert active_share(counts) == pytest.approx(0.5 * counts.has_activity, abs=0.01)


def test_more_sums_than_the_books_hold_at_once(tmp_path):
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 100, (2, 700_000))
    counts = count(tmp_path, ant(np.arange(len(x)) / 10, x, y), cell=1, tolerance=0)
    expected = np.bincount(y.astype(int) * 100 + x.astype(int))
    assert np.array_equal(np.bincount(counts.word // 2, counts.weight), expected)


@pytest.mark.parametrize(("rest_s", "inactive"), [(60, 0), (60.5, 122), (200, 401)])
def test_the_whole_of_a_spell_of_more_than_a_minute_is_inactive(tmp_path, rest_s, inactive):
    x = np.concatenate([np.arange(100), np.full(int(2 * rest_s) + 1, 100), np.arange(101, 200)])
    counts = count(tmp_path, ant(np.arange(len(x)) / 2, x), tolerance=0.1)
    assert counts.weight[counts.word % 2 == 0].sum() == inactive


@pytest.mark.parametrize("rate_hz", [0.2, 2, 25])
@pytest.mark.parametrize("noise", ["none", "white", "swaying", "pixels"])
def test_noise_is_not_movement_and_slow_walking_is_not_rest(tmp_path, rate_hz, noise):
    rng, t = np.random.default_rng(0), np.arange(0, 1800, 1 / rate_hz)

    def seen(x, name):
        error = rng.normal(0, 0.14, (2, len(t))) * (noise != "none")
        if noise == "swaying":
            error = lfilter([0.71], [1, -0.7], error)
        xy = np.array([x, np.full(len(t), 7.1)]) + error
        return ant(t, *(np.round(xy / 0.4) * 0.4 if noise == "pixels" else xy), name)

    sums = table(count(tmp_path, pd.concat([seen(0 * t + 20, "resting"), seen(0.1 * t, "walking")])))
    active = {
        name: sum(w for k, w in sums.items() if k[0] == name and k[-1]) for name in ("resting", "walking")
    }
    assert active["resting"] < 0.03 * len(t)
    assert active["walking"] > 0.97 * len(t)


def test_ants_that_never_rest_are_active(tmp_path):
    x, y = np.random.default_rng(0).normal(size=(2, 3000)).cumsum(axis=1)
    assert active_share(count(tmp_path, ant(np.arange(3000) * 5, x, y))) > 0.98


@pytest.mark.parametrize("missed", [0, 0.4])
def test_the_chosen_tolerance_finds_the_true_rests_whatever_is_missed(tmp_path, missed):
    options = {"ants": 6, "days": 1, "period_s": 7200, "rate_hz": 2}
    true = colony(noise=0, missed=0, **options).groupby("ant")[["x", "y"]].diff().any(axis=1).mean()
    counts = count(tmp_path, colony(missed=missed, **options))
    assert active_share(counts) == pytest.approx(true, abs=0.015)
    assert not any("--hold" in note for note in counts.notes)


def test_a_long_gap_is_neither_stillness_nor_movement(tmp_path):
    def share(*stretches):
        t = np.concatenate([np.arange(*stretch) for stretch in stretches])
        counts = count(tmp_path, ant(t, 1.0))
        assert counts.weight.sum() == len(t)
        return active_share(counts)

    assert share((0, 10), (600, 610)) == 1
    assert share((0, 40), (600, 640)) == 0


def test_a_held_position_is_weighted_by_time_and_split_between_periods(tmp_path):
    rows = ant([0, 1, 2, 250, 251, 252, 40_000], [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5])
    counts = count(tmp_path, rows, cell=1, tolerance=0.1, period_s=100, hold=True)
    moving = {("a", day, "", x, 0, 1): 1 for day, x in [(1, 0), (1, 1), (3, 3), (3, 4), (3, 5), (401, 6)]}
    resting = {("a", day, "", 2, 0, 0): seconds for day, seconds in [(1, 98), (2, 100), (3, 50)]}
    assert table(counts) == pytest.approx(moving | resting)
    assert "No position was held across 1 gap of over 6 h." in counts.notes


def test_folds_are_blocks_of_time_and_a_short_day_has_them_all(tmp_path):
    t = np.concatenate([np.arange(0, 86_400, 10), 86_400 + np.arange(0, 1000, 10)])
    counts = count(tmp_path, ant(t, np.arange(len(t)) + 0.5), cell=1, location_only=True)
    assert not counts.has_activity and not (counts.word % 2).any()
    for ant_day, blocks in enumerate((20, 5)):
        folds = counts.fold[counts.ant_day == ant_day]
        assert np.count_nonzero(np.diff(folds)) == blocks - 1
        assert np.bincount(folds).tolist() == [len(folds) // FOLDS] * FOLDS


def test_one_position_a_day_is_location_alone_with_days_dealt_to_the_folds(tmp_path):
    counts = count(tmp_path, ant([3, 4, 6, 9, 14], np.arange(5.0)).rename(columns={"time": "Day"}))
    assert not counts.has_activity
    assert counts.day.tolist() == [1, 2, 4, 7, 12]
    assert sorted(counts.fold) == list(range(FOLDS))


def test_repeats_blanks_strays_and_unread_marks_are_left_out_and_told(tmp_path):
    rows = colony()
    some = rows[::60].assign(time=lambda r: r.time + 0.5)
    bad = [rows[:7], some[:3].assign(x=np.nan), some[:2].assign(ant=None), some[:4].assign(ant="X1")]
    bad += [some.assign(x=-9999.0, y=-9999.0), some[:1].assign(x=4e7, time=8.7)]
    clean, dirty = count(tmp_path, rows, unread="X"), count(tmp_path, pd.concat([rows, *bad]), unread="X")
    assert dirty.grids == clean.grids
    assert dirty.weight.sum() == len(rows)
    assert active_share(dirty) == pytest.approx(active_share(clean), abs=0.005)
    assert [int(note.split()[2]) for note in dirty.notes if "Left out" in note] == [4, 5, len(some), 7, 1]


def test_a_rare_long_foray_is_no_stray(tmp_path):
    x = np.concatenate([np.random.default_rng(0).uniform(0, 10, 100_000), np.arange(10, 310)])
    assert count(tmp_path, ant(np.arange(len(x)), x)).weight.sum() == len(x)


def test_the_values_used_repeat_the_counts(tmp_path):
    first = count(tmp_path, colony())
    assert first.settings.columns == Columns(("colony",), "ant", "time", "", "x", "y", "area")
    assert_same(first, count(tmp_path, colony(), **vars(first.settings)), but=["notes"])


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        ({}, {"cell": 0.001}, "the limit is 250,000"),
        ({}, {"cell": 1e-300}, "the limit is 250,000"),
        ({}, {"period_s": 0.1}, "the limit is 10,000"),
        ({}, {"unread": "ant"}, "no row has"),
        ({"time": 1.7e12}, {}, "too large to be in seconds"),
        ({"area": "tunnel"}, {}, "'tunnel' is neither nest nor foraging"),
    ],
)
def test_refusals_name_the_file(tmp_path, change, settings, message):
    with pytest.raises(AntwalkError, match=rf"\.parquet: .*{message}"):
        count(tmp_path, colony().assign(**change), **settings)


def test_temnothorax_is_recognised_as_written_on_movement(shared_data):
    folder = shared_data / "tracks" / "temnothorax"
    (plain,), (held,) = (
        count_positions([folder], CountSettings(period_s=300, hold=h)) for h in (False, True)
    )
    times = [np.loadtxt(path)[:, 0] for path in folder.iterdir()]
    assert held.ants == tuple(sorted(path.stem for path in folder.iterdir()))
    assert held.weight.sum() * held.interval_s == pytest.approx(sum(map(np.ptp, times)), rel=1e-4)
    assert [any("--hold" in note for note in c.notes) for c in (plain, held)] == [True, False]
    assert active_share(held) < 0.6 < active_share(plain)


def test_chism_counts_by_colony_and_nest_without_unread_marks(shared_data):
    path = shared_data / "tracks" / "chism_nest_positions.csv"
    colonies = count_positions([path], CountSettings(unread="X", columns=Columns(colony=("colony", "nest"))))
    rows = pd.read_csv(path).drop_duplicates()
    sizes = rows[~rows.ColorID.str.contains("X")].groupby(["Colony", "Nest"]).size()
    assert {c.colony: c.weight.sum() for c in colonies} == {f"{c} {n}": k for (c, n), k in sizes.items()}
    assert not any(c.has_activity for c in colonies)
