"""Imported and exported tracks count as the files that they came from."""

import datetime
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis.colony.counting.count import count_positions
from analysis.colony.counting.settings import FILE_NAME, Columns, CountSettings
from analysis.colony.counting.sources import describe
from analysis.errors import AntwalkError
from analysis.tables.options import ReadOptions
from analysis.tables.sources import read_trajectories
from analysis.tables.track_csv import write_track_csv
from analysis.trajectory import Metadata, Status, Trajectory
from tests.analysis.colony.counting.positions import active_share, assert_same, table

SETTINGS = CountSettings(cell=2, tolerance=0.5)


def visits(hours=(9, 14)):
    """Two ants, seen for five minutes at these hours of three days."""
    index = pd.MultiIndex.from_product([["A", "B"], [1, 2, 3], hours, range(0, 300, 10)])
    rows = index.to_frame(index=False, name=["ant", "day", "hour", "s"])
    x, y = np.random.default_rng(0).normal(0, 1, (2, len(rows))).cumsum(axis=1).round(2) + 50
    rows = rows.assign(time=rows.hour * 3600 + rows.s, x=x, y=y)
    return rows.assign(running=rows.time + 86_400 * (rows.day - 1))


def written(folder, rows, by, **columns):
    for key, part in rows.groupby(by):
        part = part[[*columns.values(), "x", "y"]].set_axis([*columns, "x", "y"], axis=1)
        part.to_csv(folder / f"{'-'.join(map(str, key))}.csv", index=False)
    return sorted(folder.glob("*.csv"))


def both_ways(files, hold=None):
    (direct,) = count_positions(files, replace(SETTINGS, hold=bool(hold)))
    (imported,) = count_positions(read_trajectories(files, ReadOptions(hold=hold)), SETTINGS)
    assert table(imported) == table(direct)
    return imported


@pytest.mark.parametrize("by", [["day"], ["ant"], ["ant", "day"], ["hour"]])
@pytest.mark.parametrize("time", ["time", "running"])
def test_a_column_of_days_survives_the_import(tmp_path, by, time):
    counts = both_ways(written(tmp_path, visits(), by, ant="ant", day="day", time=time))
    assert counts.day.tolist() == [1, 2, 3] * 2


@pytest.mark.parametrize("hours", [(9, 14), (0, 0.5)])
def test_two_cameras_share_one_clock(tmp_path, hours):
    rows = visits(hours)
    rows["stamp"] = pd.Timestamp("2026-06-01") + pd.to_timedelta(rows.running, "s")
    assert both_ways(written(tmp_path, rows, ["hour"], ant="ant", time="stamp")).day.max() == 3


def test_an_area_survives_the_import_or_is_refused(tmp_path):
    rows = visits()
    rows["area"] = np.where(rows.hour == 9, "nest", "Foraging")
    (apart := tmp_path / "apart").mkdir()
    counts = both_ways(written(apart, rows, ["hour"], ant="ant", time="running", area="area"))
    assert [grid.area for grid in counts.grids] == ["nest", "foraging"]
    tracks = read_trajectories(written(tmp_path, rows, ["ant"], ant="ant", time="running", area="area"))
    with pytest.raises(AntwalkError, match=r"A: its area changes.*Colony view"):
        count_positions(tracks)
    tracks = read_trajectories(written(tmp_path, rows, ["ant"], ant="ant", time="running", area="s"))
    assert tracks[0].metadata.own == (), "the size of a spot"


@pytest.mark.parametrize("heading", ["tag", "Marker ID", "id"])
def test_a_tag_names_the_ant_across_files(tmp_path, heading):
    files = written(tmp_path, visits(), ["ant", "day"], **{heading: "ant"}, time="running")
    assert both_ways(files).ants == ("A", "B")


def test_a_number_that_may_be_a_tag_is_refused(tmp_path):
    rows = visits().assign(zero=0, number=lambda rows: (rows.ant == "B") + 1)
    tracks = read_trajectories(written(tmp_path, rows, ["ant", "day"], id="number", time="running"))
    with pytest.raises(AntwalkError, match="other tracks have the id 1 too"):
        count_positions(tracks)
    tracks = read_trajectories(written(tmp_path, rows, ["ant", "day"], id="zero", time="running"))
    assert len(count_positions(tracks)[0].ants) == 6


def test_rests_that_were_held_on_import_are_counted(tmp_path):
    files = written(tmp_path, visits((0, 0.5, 1)).query("day == 1"), ["ant"], ant="ant", time="time")
    counts = both_ways(files, hold=True)
    assert active_share(counts) < 0.3 and not any("--hold" in note for note in counts.notes)
    mixed = read_trajectories(files[:1], ReadOptions(hold=True)) + read_trajectories(files[1:])
    with pytest.raises(AntwalkError, match="B: its missing rows are gaps"):
        count_positions(mixed)


def test_exported_tables_count_as_their_tracks(tmp_path):
    def track(name, individual, t):
        xy = np.random.default_rng(ord(name)).normal(0, 0.01, (len(t), 2)).cumsum(axis=0)
        xy[3] = np.nan
        about = Metadata(date=datetime.date(2026, 6, 1), individual=individual, own=(("area", "foraging"),))
        return replace(Trajectory.from_positions(t, xy, name, "m", about), repeat=np.arange(len(t)) == 5)

    video, days = np.arange(50.0), np.arange(50.0) * 5000
    tracks = [track("a", "7", video), track("b", "7", video), track("c", None, days)]
    for each in tracks:
        write_track_csv(tmp_path / f"{each.name}.csv", each, np.full((50, 2), 300.0))
    text = (tmp_path / "c.csv").read_text()
    (tmp_path / "c.csv").write_text(text.replace("tracked", "lost", 1))
    tracks[2].xy[0], tracks[2].status[0] = np.nan, Status.LOST
    (counts,) = count_positions([tmp_path])
    assert_same(counts, count_positions(tracks)[0], but=["settings"])
    assert (counts.ants, counts.day.tolist(), counts.weight.sum()) == (("7", "c"), [1, 1, 2, 3], 143)
    seen = describe([tmp_path / "c.csv"])
    assert (seen.columns.x, seen.problem) == ("x_m", "")
    by_file = CountSettings(columns=Columns(ant=FILE_NAME))
    assert count_positions([tmp_path], by_file)[0].ants == ("a", "b", "c")
