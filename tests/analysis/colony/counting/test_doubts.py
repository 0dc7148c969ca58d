import numpy as np
import pandas as pd
import pytest

from analysis.colony.counting.count import count_positions
from analysis.colony.counting.settings import Columns, CountSettings
from analysis.errors import AntwalkError
from tests.analysis.colony.counting.positions import ant, assert_same, count, table


def walks(start, days, spelling, step="10min"):
    stamps = pd.date_range(start, pd.Timestamp(start) + pd.Timedelta(days=days), freq=step, inclusive="left")
    rng = np.random.default_rng(0)
    ants = [ant(stamps.strftime(spelling), *rng.random((2, len(stamps))).round(3), name) for name in "ab"]
    return pd.concat(ants).sort_index(kind="stable")


def count_csv(folder, *parts):
    folder.mkdir(exist_ok=True)
    for i, rows in enumerate(parts):
        rows.to_csv(folder / f"part{i}.csv", index=False)
    return count_positions([folder])[0]


@pytest.mark.parametrize("settings", [{}, {"unread": "X"}, {"columns": Columns(colony=("Colony", "Nest"))}])
def test_chism_is_refused_while_many_ants_share_a_name(shared_data, settings):
    with pytest.raises(AntwalkError, match=r"positions\.csv: .*--unread.*--colony-column"):
        count_positions([shared_data / "tracks" / "chism_nest_positions.csv"], CountSettings(**settings))


def test_daily_positions_are_not_offered_holding(shared_data):
    settings = CountSettings(unread="X", columns=Columns(colony=("Colony", "Nest")))
    colonies = count_positions([shared_data / "tracks" / "chism_nest_positions.csv"], settings)
    assert len(colonies) == 20 and not any("--hold" in note for each in colonies for note in each.notes)


def test_one_crowded_name_is_refused_but_rounded_times_are_not(tmp_path):
    t = np.arange(3000)
    rows = ant(t // 3, t / 100)
    assert count(tmp_path, rows).weight.sum() == 3000
    crowd = ant(t[:100] // 10, *np.random.default_rng(0).uniform(0, 30, (2, 100)), name="?")
    with pytest.raises(AntwalkError, match="several places"):
        count(tmp_path, pd.concat([rows, crowd]))


@pytest.mark.parametrize("layout", ["by time", "by ant", "backwards", "a file a day", "overnight"])
def test_clock_times_over_several_days_ask_for_the_day(tmp_path, layout):
    rows = walks("2020-06-10", 3, "%H:%M:%S", "601s")
    parts = {
        "by time": [rows],
        "by ant": [rows.sort_values("ant", kind="stable")],
        "backwards": [rows[::-1]],
        "a file a day": [rows[:288], rows[288:576]],
        "overnight": [rows[250:330]],
    }
    with pytest.raises(AntwalkError, match=r"\.csv: .*holds the day"):
        count_csv(tmp_path / "in", *parts[layout])


def test_clock_times_of_one_day_count_in_any_order(tmp_path):
    rows = walks("2020-06-10", 1, "%H:%M:%S")
    orders = rows, rows.sort_values("ant", kind="stable"), rows[::-1], rows.sample(frac=1, random_state=0)
    first, *others = (table(count_csv(tmp_path / str(i), each)) for i, each in enumerate(orders))
    assert sum(first.values()) == len(rows) and others == [first] * 3


@pytest.mark.parametrize("date", ["%d/%m/%Y", "%m/%d/%Y"])
@pytest.mark.parametrize("apart", [False, True])
def test_later_dates_settle_the_order_of_day_and_month(tmp_path, date, apart):
    rows = walks("2020-06-10", 9, f"{date} %H:%M", "2min")
    if apart:
        rows = rows.assign(day=rows.time.str[:10], time=rows.time.str[11:])
    expected = count_csv(tmp_path / "iso", walks("2020-06-10", 9, "%Y-%m-%d %H:%M", "2min"))
    assert_same(count_csv(tmp_path / "in", rows[:1000], rows[1000:]), expected, but=["settings"])


def test_dates_in_both_orders_are_refused(tmp_path):
    parts = walks("2020-06-10", 9, "%d/%m/%Y %H:%M", "2min"), walks("2020-07-10", 9, "%m/%d/%Y %H:%M", "2min")
    with pytest.raises(AntwalkError, match=r"not a date in the order|ambiguous"):
        count_csv(tmp_path / "in", *parts)
