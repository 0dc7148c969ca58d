import numpy as np
import pytest

from analysis.errors import AntwalkError
from analysis.resample import resample
from analysis.trajectory import Status, Trajectory


def straight(fps, n=60):
    t = 2 + np.arange(n) / fps
    return Trajectory.from_positions(t, np.outer(t, (3, -1)))


@pytest.mark.parametrize("fps", [10, 25, 29.97, 50])
def test_a_steady_walk_stays_on_its_line(fps):
    even = resample(straight(fps), 25)
    np.testing.assert_allclose(even.t, 2 + np.arange(int(59 * 25 / fps) + 1) / 25)
    np.testing.assert_allclose(even.xy, np.outer(even.t, (3, -1)))


def test_only_samples_between_rows_are_marked_interpolated():
    track = straight(12.5)
    track.status[1] = Status.MANUAL
    assert resample(track, 25).status[:3].tolist() == [Status.TRACKED, Status.INTERPOLATED, Status.MANUAL]


@pytest.mark.parametrize("left_out", [False, True])
def test_no_position_is_made_up_in_a_gap(left_out):
    track = straight(30)
    start, end = track.t[19], track.t[23]
    track.status[20:23], track.xy[20:23] = Status.LOST, np.nan
    even = resample(track.rows(track.status != Status.LOST) if left_out else track, 25)
    in_gap = (even.t > start) & (even.t < end)
    assert in_gap.sum() == 4
    np.testing.assert_array_equal(even.status == Status.LOST, in_gap)
    np.testing.assert_array_equal(np.isnan(even.xy[:, 0]), in_gap)


def test_a_gap_between_two_samples_stays_a_gap():
    track = straight(100)
    track.status[6], track.xy[6] = Status.LOST, np.nan
    assert resample(track, 25).status[:4].tolist() == [
        Status.TRACKED,
        Status.TRACKED,
        Status.LOST,
        Status.TRACKED,
    ]


def test_a_repeated_picture_is_not_a_stop():
    track = straight(30)
    track.xy[1:-1:2], track.repeat[1:-1:2] = track.xy[:-2:2], True
    even = resample(track, 25)
    np.testing.assert_allclose(even.xy, np.outer(even.t, (3, -1)))


@pytest.mark.parametrize("rate", [0, -1, float("nan"), 1e12])
def test_an_absurd_rate_is_refused(rate):
    with pytest.raises(AntwalkError):
        resample(straight(25), rate)


def test_a_rest_that_a_held_row_stands_for_is_no_gap():
    frame = np.array([0, 1, 2, 50, 51, 52])
    xy = np.column_stack([[0.0, 1, 2, 2, 3, 4], np.zeros(6)])
    status = np.where(frame == 50, Status.INTERPOLATED, Status.TRACKED).astype(np.uint8)
    even = resample(Trajectory("ant", frame, frame / 25, xy, status, frame == 50, "m"), 10)
    assert (even.xy[1:, 0] == 2).all() and len(even) == 21
