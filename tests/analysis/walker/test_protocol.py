from dataclasses import replace

import numpy as np
import pytest

from analysis.errors import AntwalkError
from analysis.resample import resample
from analysis.trajectory import Metadata, Trajectory
from analysis.walker.results import analyse
from analysis.walker.settings import AnalysisSettings
from tests.analysis.walker.walkers import Case, walker
from tests.scenes import small
from tests.validation.filmed_walker import filmed


def quick(tracks, **settings):
    return analyse(tracks, AnalysisSettings(**settings), correct=False)


def ant(step=0.6, runs=100, seed=0, **known):
    return walker(
        Case(step=step, noise=(0.1, 0.1)), runs, np.random.default_rng(seed), f"{seed}", Metadata(**known)
    )


def test_a_resampled_track_gives_the_same_walker():
    track = walker(Case(step=0.9, noise=(0.2, 0.2)), 3000, np.random.default_rng(0))
    track = replace(track, t=track.t * 25 / 29.97)
    group = analyse([track], AnalysisSettings(rate_hz=25, sectors=1)).groups[0]
    assert group.resampled == 1 and np.diff(group.observed.walk.t) == pytest.approx(0.04)
    found = group.correction.overall
    assert found.free_path.value == pytest.approx(0.01, rel=0.15)
    assert found.persistence.value == pytest.approx(0.6, abs=0.07)
    assert found.speed.value == pytest.approx(0.9e-3 * 29.97, rel=0.02)


def test_a_track_saved_at_a_lower_rate_is_analysed_alike_and_one_at_a_higher_rate_is_refused():
    track = ant(runs=300)
    faster, slower = (replace(track, t=track.t * 25 / rate) for rate in (29.97, 12.5))
    saved, direct = quick([resample(faster, 25)]).groups[0], quick([faster], rate_hz=25).groups[0]
    assert saved.noise.overall == pytest.approx(direct.noise.overall, rel=0.02)
    assert len(saved.segments) == pytest.approx(len(direct.segments), rel=0.02)
    refused = quick([resample(slower, 25)])
    assert not refused.groups and "raising its rate" in str(refused.excluded)


def test_a_slower_track_gains_no_rows():
    track = ant()
    group = quick([track], rate_hz=50).groups[0]
    assert group.resampled == 0 and len(group.observed.walk) == len(track)


def test_epsilon_scales_inversely_with_speed():
    tracks = [ant(1.2, inclination_deg=0), ant(0.6, seed=1, inclination_deg=60)]
    level, steep = (g.observed.epsilon for g in quick(tracks, epsilon=5e-4, scale_epsilon=True).groups)
    assert level == pytest.approx(5e-4) and steep == pytest.approx(1e-3, rel=0.03)


@pytest.mark.parametrize(("weighting", "speed"), [("ants", 0.0225), ("segments", 0.015 * 11 / 10.5)])
def test_ants_or_segments_weigh_equally(weighting, speed):
    tracks = [ant(0.6, 1500), ant(1.2, 150, seed=1)]
    group = analyse(tracks, AnalysisSettings(weighting=weighting, sectors=1)).groups[0]
    assert group.raw.speed[0] == pytest.approx(speed, rel=0.02)
    assert group.correction.overall.speed.value == pytest.approx(speed, rel=0.02)


@pytest.mark.parametrize(("half_side", "wall", "reach"), [(None, "hull", 0.04), (0.055, "arena", 0.045)])
def test_the_wall_margin_leaves_gaps(half_side, wall, reach):
    track = ant(runs=3000)
    square = np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]])
    boxed = np.abs(track.xy % 0.2 - 0.1) - 0.05
    group = quick(
        [replace(track, xy=boxed, arena=half_side and half_side * square)], wall_margin=0.01
    ).groups[0]
    walk = group.observed.walk
    assert group.walls == {wall}
    assert np.abs(walk.xy).max() == pytest.approx(reach, abs=3e-4)
    assert (np.diff(walk.frame) > 1).tolist() == (np.diff(walk.stretch) > 0).tolist()


def test_an_ant_that_only_follows_the_wall_is_left_out():
    line = Trajectory.from_positions(np.arange(99) / 25, np.outer(np.arange(99.0), [1, 0]), unit="px")
    assert "clear of the wall" in quick([line], wall_margin=1).excluded[0].reason


def test_a_calibrated_track_carries_its_arena(tmp_path):
    track = filmed(small(seconds=0.4, canvas_mm=(170, 120)), tmp_path)
    assert np.abs(track.arena) == pytest.approx(np.tile([0.085, 0.06], (4, 1)))


def test_releases_and_exits_come_from_the_untrimmed_track():
    far, near = ant(runs=400), ant(runs=400, seed=1).rows(slice(60))
    group = quick([replace(far, xy=far.xy + 1), near], start_radius=0.002, exit_radius=0.05).groups[0]
    assert group.releases == pytest.approx(np.array([far.xy[0] + 1, near.xy[0]]))
    assert group.exited.tolist() == [True, False]


def test_walking_away_from_the_release_point_falls_opposite_the_first_sector():
    xy = np.outer(np.arange(200.0), [0.6, -0.8]) + np.random.default_rng(0).normal(50, 0.05, (200, 2))
    track = Trajectory.from_positions(np.arange(200) / 25, xy, unit="px")
    group = quick([track], headings_from="release", start_radius=10, epsilon=1).groups[0]
    assert np.flatnonzero(group.raw_by_sector.count).tolist() == [4]


@pytest.mark.parametrize(
    "wrong", [{"rate_hz": 0}, {"wall_margin": -1}, {"headings_from": "x"}, {"weighting": "x"}, {"walkers": 0}]
)
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(AntwalkError):
        AnalysisSettings(**wrong).check()
