import datetime
import os

import msgspec
import numpy as np
import pandas as pd
import pytest

from analysis.colony.counting import store
from analysis.colony.counting.count import count_positions
from analysis.colony.counting.settings import FILE_NAME, Columns, CountSettings
from analysis.colony.counting.sources import describe
from analysis.errors import AntwalkError, Cancelled
from analysis.tables.sources import read_trajectories
from analysis.trajectory import Metadata, Trajectory
from tests.analysis.colony.counting.positions import ant, assert_same, colony, count, table

ROWS = colony(colony="Zürich", ants=3, days=2).round(3)
CSV = ROWS.to_csv(index=False, lineterminator="\n")
START = pd.Timestamp("2021-03-27 23:50:00")


def count_text(folder, text, name="positions.csv", encoding="utf-8", **settings):
    (folder / name).write_bytes(text.encode(encoding))
    return count_positions([folder / name], CountSettings(**settings))[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CSV, "utf-8-sig"),
        (CSV.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (CSV.replace(",", ";").replace(".", ","), "cp1252"),
        (ROWS.to_csv(index=False, decimal=","), "utf-8"),
        ("Ants, 2021,,,,\n\n" + CSV.replace("\n", "\n\n", 3) + "\n \n", "utf-8"),
        ("Positions;;;;;\n;;;;;\n" + CSV.replace(",", ";") + ";;;;;\n", "utf-8"),
        (CSV.replace("nest", "Nest").replace("ant,time,x,y", "Ant ID,Time (s),X_mm,Y [mm]"), "utf-8"),
        (CSV.replace(",", ", "), "utf-8"),
        (CSV.replace("\n", "\r"), "utf-8"),
        (CSV.replace("\n", ",\n"), "utf-8"),
        (ROWS.to_string(index=False), "utf-8"),
        (ROWS[ROWS.columns[::-1]].to_csv(quoting=1), "utf-8"),
    ],
    ids=range(12),
)
def test_text_as_users_save_it_counts_like_parquet(tmp_path, text, encoding):
    found = count_text(tmp_path, text, encoding=encoding)
    assert_same(found, count(tmp_path, ROWS), but=["settings", "notes"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("ant,time,x,y\n", "no rows"),
        ("\0\1\2\3" * 50, "neither a text table"),
        ("PAR1 and no more", "Parquet"),
        (CSV + "Zürich,ant1,9", "Expected 6 columns"),
        (CSV + "Zürich,ant1,9,far,2,nest\n", "x 'far' is not a number"),
        (CSV + 'Zürich,ant1,9,"1,500",2,nest\n', "decimal mark is ambiguous"),
        (CSV.replace("ant,", "who,", 1), "choose the column that holds the ant"),
        (CSV.replace("area", "x", 1), "two columns are called x"),
        ("ant,time,x,y\na,03/04/2021 10:00,1,2\n", "ambiguous: write 2021-03-04 or 2021-04-03"),
        ("ant,time,x,y\na,2021-03-04 10:00,1,2\na,10:01,1,2\n", "date"),
        ("ant,time,x,y\na,1,1,5,2,5\n", "the header has 4 fields"),
    ],
    ids=range(12),
)
def test_bad_text_gives_one_line_that_names_the_file(tmp_path, text, message):
    with pytest.raises(AntwalkError, match=rf"positions\.csv: .*{message}") as error:
        count_text(tmp_path, text)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%f-03:30", "%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%F;%T"],
)
def test_days_begin_at_midnight_by_the_clock_as_written(tmp_path, spelling):
    stamps = (START + pd.to_timedelta(ROWS.time, "s")).dt.strftime(spelling)
    text = ROWS.assign(time=stamps).to_csv(index=False, sep=";").replace('"', "")
    found = count_text(tmp_path, text.replace("time", "date;time") if ";" in spelling else text)
    assert_same(
        found, count(tmp_path, ROWS.assign(time=ROWS.time + 85_800)), but=["settings", "start_s", "dated"]
    )
    assert found.dated and found.start_s == START.normalize().timestamp()
    assert found.day.max() == 2


def test_a_change_of_the_clocks_does_not_fold_time_over(tmp_path):
    t = np.arange(0, 6 * 3600, 10)
    stamps = pd.Timestamp("2021-10-30 23:00", tz="Europe/Zurich") + pd.to_timedelta(t, "s")
    x = np.where(t % 600 < 300, t // 600, t % 600)
    found = count(tmp_path, ant(stamps, x).sample(frac=1, random_state=0))
    assert table(found) == table(count(tmp_path, ant(t + 23 * 3600, x)))


def test_seconds_may_restart_with_each_day(tmp_path):
    day, within = np.divmod(ROWS.time, 900)
    found = count(tmp_path, ROWS.assign(time=within, day=day.astype(int) + 1))
    assert table(found) == table(count(tmp_path, ROWS.assign(time=within + 86_400 * day)))


def test_names_of_files_folders_and_columns_stay_text(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTWALK_HOME", str(tmp_path / "it's [a] home"))
    (tmp_path / "a1.csv").write_text("not a table")
    text = ROWS[::-1].rename(columns={"ant": "who'); --*"}).to_csv(index=False)
    found = count_text(tmp_path, text, "a[1].csv", columns=Columns(ant="WHO'); --*"))
    assert_same(found, count(tmp_path, ROWS), but=["settings"])


def test_a_headerless_file_for_each_ant(tmp_path):
    (folder := tmp_path / "ants").mkdir()
    for name, rows in ROWS.groupby("ant"):
        np.savetxt(folder / f"{name}.txt", rows[["time", "x", "y"]], "%10.3f")
    seen = describe([folder])
    assert (len(seen.files), seen.columns.ant, seen.problem) == (3, FILE_NAME, "")
    assert table(count_positions([folder])[0]) == table(count(tmp_path, ROWS[["ant", "time", "x", "y"]]))


def test_describe_shows_rows_and_what_is_lacking(tmp_path):
    ROWS.rename(columns={"x": "east"}).to_parquet(path := tmp_path / "positions.parquet")
    seen = describe([path])
    assert seen.rows[0][:3] == ("Zürich", "ant1", "0.0") and len(seen.rows) == 20
    assert "holds x" in seen.problem and seen.columns.y == "y"
    assert describe([path], Columns(x="East")).problem == ""
    with pytest.raises(AntwalkError, match=r"absent\.csv: No such file"):
        describe([tmp_path / "absent.csv"])


def test_the_tracks_of_a_study_count_by_individual_and_date():
    def track(name, day, individual, unit="m"):
        xy = np.column_stack([np.linspace(0, 0.2, 100), np.zeros(100)])
        xy[5] = np.nan
        about = Metadata(colony="C", individual=individual, date=day and datetime.date(2021, 6, day))
        return Trajectory.from_positions(np.arange(100) / 25, xy, name, unit, about)

    tracks = [track("v1", 3, "7"), track("v2", 1, "7"), track("v3", 1, "7"), track("v4", 2, None)]
    (counts,) = count_positions(tracks)
    assert (counts.colony, counts.ants, counts.day.tolist()) == ("C", ("7", "v4"), [1, 3, 2])
    assert np.bincount(counts.ant_day, counts.weight).tolist() == [198, 99, 99]
    assert_same(counts, count_positions(tracks[::-1])[0])
    for odd, lack in [(track("v5", None, "7"), "date"), (track("v5", 1, "7", "px"), "scale")]:
        with pytest.raises(AntwalkError, match=f"v5: this track has no {lack}"):
            count_positions([*tracks, odd])


@pytest.mark.parametrize("shuffle", [False, True])
def test_progress_rises_and_cancelling_at_any_point_leaves_nothing(tmp_path, monkeypatch, shuffle):
    monkeypatch.setattr("analysis.colony.counting.batches.BATCH_ROWS", 1000)
    (ROWS.sample(frac=1, random_state=0) if shuffle else ROWS).to_parquet(path := tmp_path / "a.parquet")
    for limit in (0, 0.1, 0.5, 0.9):

        def cancel(share, limit=limit):
            if share > limit:
                raise Cancelled

        with pytest.raises(Cancelled):
            count_positions([path], progress=cancel)
        assert not list(store.counts_folder().iterdir())
    shares, told = [], []
    (counts,) = count_positions([path], progress=shares.append, report=told.append)
    assert shares == sorted(shares) and len(shares) > 5 and shares[-1] == 1
    assert tuple(told) == counts.notes


def test_the_cache_spares_reading_until_the_file_or_the_settings_change(tmp_path, monkeypatch):
    first, path = count_text(tmp_path, CSV), tmp_path / "positions.csv"
    stat = path.stat()
    path.write_bytes(CSV.replace("ant1", "bee1").encode())
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert_same(count_positions([path])[0], first)
    assert "bee1" in count_positions([path], CountSettings(cell=7))[0].ants
    os.utime(path, ns=(0, 0))
    assert "bee1" in count_positions([path])[0].ants
    for kept in store.counts_folder().iterdir():
        kept.write_bytes(kept.read_bytes()[:-200])
    monkeypatch.setattr(store, "CACHE_BYTES", 1)
    assert "bee1" in count_positions([path])[0].ants
    assert len(list(store.counts_folder().iterdir())) == 1


def test_counts_and_settings_are_written_and_read_exactly(tmp_path):
    counts = count(tmp_path, ROWS, hold=True)
    store.write_counts(tmp_path / "a.zip", [counts])
    store.write_counts(tmp_path / "b.zip", again := store.read_counts(tmp_path / "a.zip"))
    assert_same(again[0], counts)
    assert (tmp_path / "a.zip").read_bytes() == (tmp_path / "b.zip").read_bytes()
    assert msgspec.json.decode(msgspec.json.encode(counts.settings), type=CountSettings) == counts.settings
    (tmp_path / "a.zip").write_text("no")
    with pytest.raises(AntwalkError, match=r"a\.zip: this is not a file of counts"):
        store.read_counts(tmp_path / "a.zip")


def test_row_groups_that_are_read_side_by_side_give_the_same_counts(tmp_path, monkeypatch):
    ROWS.to_parquet(path := tmp_path / "a.parquet", row_group_size=130)
    monkeypatch.setattr("analysis.colony.counting.batches.BATCH_ROWS", 250)
    monkeypatch.setattr("analysis.colony.counting.files.BATCH_ROWS", 250)
    assert len(ROWS) > 10 * 250
    assert_same(count_positions([path])[0], count_text(tmp_path, CSV))


@pytest.mark.parametrize("one_file", [True, False])
@pytest.mark.parametrize("spelling", ["seconds", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S+09:00"])
def test_imported_tracks_fall_on_the_same_days_as_their_files(tmp_path, one_file, spelling):
    start = pd.Timestamp("2021-03-01")
    visits = {"a": (11, 30, 47, 49), "b": (50, 71, 73)}  # hours: b is first seen on the third day
    rows = pd.DataFrame(
        [(ant, hour * 3600 + s, hour + s, s * s) for ant in visits for hour in visits[ant] for s in range(9)],
        columns=["ant", "time", "x", "y"],
    )
    if spelling != "seconds":
        rows["time"] = (start + pd.to_timedelta(rows.time, "s")).dt.strftime(spelling)
    for name, part in [("", rows)] if one_file else rows.groupby("ant"):
        part.to_csv(tmp_path / f"ants{name}.csv", index=False)
    files = sorted(tmp_path.glob("*.csv"))
    for sources in (files, read_trajectories(files)):
        (counts,) = count_positions(sources)
        assert (counts.ant.tolist(), counts.day.tolist()) == ([0, 0, 0, 1, 1], [1, 2, 3, 3, 4])
        assert np.bincount(counts.ant_day, counts.weight).tolist() == [9, 18, 9, 18, 9]
