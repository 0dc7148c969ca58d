"""A gap as the ant leaves the brush is no suspect, and every other one is."""

import numpy as np
import pytest

from analysis.trajectory import Status
from tracking.colour.settings import Click
from tracking.points import POINT
from tracking.study.model import Track
from tracking.study.recordings import suspects_of


@pytest.mark.parametrize(
    ("release", "gaps", "suspect"),
    [
        (6, [(0, 5), (9, 9)], []),
        (6, [(0, 5), (50, 50)], [(50, 50)]),
        (6, [(0, 30)], [(0, 30)]),
        (60, [(0, 59)], [(0, 59)]),
        (None, [(0, 5)], [(0, 5)]),
        (200, [(95, 99)], [(95, 99)]),
    ],
)
def test_only_a_short_gap_at_the_release_is_passed_over(release, gaps, suspect):
    points = np.zeros(100, POINT)
    points["frame"] = points["x"] = np.arange(100)
    points["t"], points["status"] = points["frame"] / 25, Status.TRACKED
    points["confidence"] = points["size"] = 1
    for first, last in gaps:
        gap = points[first : last + 1]
        gap["status"], gap["x"], gap["y"] = Status.LOST, np.nan, np.nan
    found = suspects_of(Track(release=release and Click(release, 0, 0)), points)
    assert [(each.first, each.last) for each in found] == suspect
