import numpy as np
import pytest

from analysis.inference.headline import headline_section
from analysis.segmentation.walk import held_rows, walk_of
from analysis.tables.options import ReadOptions
from analysis.tables.sources import read_trajectories
from analysis.tables.track_csv import write_track_csv
from analysis.trajectory import Trajectory
from analysis.walker.results import analyse
from analysis.walker.tables import summary_text
from tests.walkers import Ants, released_ant

HOLD = ReadOptions(hold=True)


def write(path, t, xy):
    np.savetxt(path, np.column_stack([t, xy]), "%.9f", ",", header="time,x (m),y (m)", comments="")
    return path


def resting(path, closing_rows=False, longest=200):
    """The walk without its rests, and the seconds for which the written one rests."""
    rng = np.random.default_rng(3)
    walk = released_ant(Ants(noise=(0.05, 0.05), edge=500), rng)
    rests = np.where(rng.random(len(walk)) < 0.02, rng.integers(2, longest, len(walk)), 0)
    rests[-1] = 0
    frame, xy = np.arange(len(walk)) + np.cumsum(rests) - rests, walk.xy
    if closing_rows:
        at = np.flatnonzero(rests)
        frame, xy = np.insert(frame, at + 1, frame[at] + rests[at]), np.insert(xy, at + 1, xy[at], axis=0)
    write(path, frame / 25, xy)
    return walk, rests.sum() / 25


@pytest.mark.parametrize("closing_rows", [False, True])
@pytest.mark.parametrize("longest", [5, 200])
def test_held_rows_give_the_true_stops_and_change_no_segment(tmp_path, closing_rows, longest):
    walk, stopped = resting(path := tmp_path / "a.csv", closing_rows, longest)
    (held,), (plain,) = (analyse(t, correct=False).groups for t in (read_trajectories([path], HOLD), [walk]))
    assert held.time_stopped == pytest.approx(stopped, rel=0.01)
    assert held.overall_speed == pytest.approx(0.015 * walk.t[-1] / (walk.t[-1] + stopped), rel=0.02)
    assert held.noise.overall == pytest.approx(plain.noise.overall, rel=0.03)
    assert len(held.segments) == pytest.approx(len(plain.segments), rel=0.03)
    assert held.raw.mean_cos[0] == pytest.approx(plain.raw.mean_cos[0], abs=0.02)


def test_unheld_rests_are_pointed_out_with_their_time(tmp_path):
    _, stopped = resting(path := tmp_path / "a.csv", closing_rows=True)
    analysis = analyse(read_trajectories([path], report=(said := []).append), correct=False)
    assert "give --hold" in said[-1]
    for text in (summary_text(analysis), " ".join(headline_section(analysis).findings)):
        assert f"stopped; {stopped:.1f} s in gaps" in text
    read_trajectories([path], ReadOptions(hold=False), (said := []).append)
    assert "--hold" not in "".join(said)
    assert "gaps" not in summary_text(analyse(read_trajectories([path], HOLD), correct=False))


def test_an_ant_that_walks_on_unseen_is_never_held(tmp_path):
    walk = released_ant(Ants(), np.random.default_rng(1))
    walk = walk.rows(walk.frame % 100 < 80)
    path = write(tmp_path / "a.csv", walk.t, walk.xy)
    read_trajectories([path], report=(said := []).append)
    assert "--hold" not in "".join(said)
    assert held_rows(*read_trajectories([path], HOLD)).sum() <= 1  # it may have turned back


@pytest.mark.parametrize("uneven", [False, True])
def test_a_year_of_rest_is_one_row_which_survives_an_export(tmp_path, uneven):
    steps = np.random.default_rng(0).lognormal(-2, 0.6, 40) if uneven else np.full(40, 0.1)
    steps[20] = 3e7
    path = write(tmp_path / "a.csv", np.cumsum(steps), np.column_stack([np.arange(40), np.zeros(40)]))
    (track,) = read_trajectories([path], HOLD)
    assert 40 < len(track) < 60 and (np.diff(track.frame) > 0).all() and (np.diff(track.t) > 0).all()
    write_track_csv(out := tmp_path / "b.csv", track, track.xy)
    assert ",interpolated,1" in out.read_text()
    assert walk_of(*read_trajectories([out])).gaps()[0][0] < 1


def test_the_real_nest_ants_rest_for_as_long_as_their_rows_are_missing(shared_data):
    path = shared_data / "tracks/temnothorax/C1-35x28-ant03.txt"
    intervals = np.diff(np.loadtxt(path)[:, 0])
    (group,) = analyse(read_trajectories([path], HOLD), correct=False).groups
    assert intervals[intervals > 0.15].sum() <= group.time_stopped < intervals.sum()
    assert group.time_stopped + group.time_moving == pytest.approx(intervals.sum(), rel=0.01)


@pytest.mark.parametrize("value", [0, -1, -999])
def test_a_stand_in_is_a_gap_but_a_real_visit_is_not(tmp_path, value):
    walk = Trajectory.from_positions(np.arange(60) / 25, value + np.outer(np.arange(60), (1.0, 0.5)))
    assert not np.isnan(read_trajectories([write(tmp_path / "a.csv", walk.t, walk.xy)])[0].xy).any()
    xy = walk.xy + 50
    xy[30:33] = value
    (track,) = read_trajectories([write(tmp_path / "b.csv", walk.t, xy)], report=(said := []).append)
    assert np.flatnonzero(np.isnan(track.xy[:, 0])).tolist() == [30, 31, 32] and "3 points" in said[-1]
