import numpy as np
import pytest

from analysis.segmentation.noise import Noise
from analysis.trajectory import Trajectory
from analysis.walker.results import analyse
from analysis.walker.settings import AnalysisSettings
from analysis.walker.simulate import Walker, simulate
from tests.analysis.walker.walkers import Case, walker


def fitted(case, runs=4000, **settings):
    return analyse([walker(case, runs, np.random.default_rng(7))], AnalysisSettings(**settings)).groups[0]


def test_the_simulator_spreads_as_theory_says():
    xy = simulate(Walker(0.01, 0.6, 0.015), Noise(0, 0), 200_000, np.random.default_rng(0), rate_hz=0.3).xy
    transport, walked = 0.025, 0.05
    expected = 2 * transport * (walked - transport * (1 - np.exp(-walked / transport)))
    assert np.mean(np.sum(np.diff(xy, axis=0) ** 2, axis=1)) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("case", "epsilon"),
    [
        (Case(step=1.8), None),
        (Case(step=1.8), 1.7e-3),
        (Case(sway=0.7, stopped=0.2, pace=0.2), None),
        (Case(sway=0.7, step=1, noise=(0.15, 0.3)), None),
        (Case(5, 0.3, (0.1, 0.1), 1.8), None),
    ],
)
def test_the_walker_is_recovered(case, epsilon):
    estimate = fitted(case, epsilon=epsilon, sectors=1).correction.overall
    assert estimate.free_path.value == pytest.approx(case.free_path / 1000, rel=0.2)
    assert estimate.persistence.value == pytest.approx(case.g, abs=0.1)
    assert estimate.speed.value == pytest.approx(case.speed_m_s, rel=0.05)
    assert estimate.free_path.low < estimate.free_path.value < estimate.free_path.high


def test_unequal_noise_does_not_look_like_a_slope():
    group = fitted(Case(noise=(0.15, 0.3)), 6000, epsilon=5e-4)
    assert group.raw_by_sector.mean_length[0] / group.raw_by_sector.mean_length[2] > 1.5
    paths = [sector.free_path for sector in group.correction.by_sector]
    assert sum(path.low < 0.01 < path.high for path in paths) >= 7


def test_longer_runs_up_and_down_the_slope_are_found():
    group = fitted(Case(uphill_stretch=0.3, step=1.2), 8000)
    paths = [sector.free_path for sector in group.correction.by_sector[::2]]
    assert min(path.value for path in paths[::2]) > 1.4 * max(path.value for path in paths[1::2])
    assert (
        sum(path.low < true < path.high for path, true in zip(paths, [0.0127, 0.0073] * 2, strict=True)) >= 3
    )


def test_ants_that_differ_widen_the_interval():
    def width(paths):
        rng = np.random.default_rng(0)
        ants = [walker(Case(path, step=1.8), 400, rng) for path in paths]
        found = analyse(ants, AnalysisSettings(sectors=1)).groups[0].correction.overall.free_path
        return (found.high - found.low) / found.value

    assert width([6, 24] * 4) > 1.8 * width([15] * 8)


def test_an_epsilon_inside_the_noise_gives_no_estimate():
    estimate = fitted(Case(), 200, epsilon=2e-4).correction.overall
    assert estimate.free_path is estimate.transport is None
    assert "too small for the noise" in estimate.note


def test_the_seed_repeats_the_result():
    first, again, other = (fitted(Case(step=1.8), 300, seed=seed, sectors=1).correction for seed in (1, 1, 2))
    assert first == again != other


def test_a_smooth_curve_has_a_speed_but_no_free_path():
    rng = np.random.default_rng(0)
    heading = np.cumsum(rng.normal(0, 0.12, 8000))
    xy = np.cumsum(np.column_stack([np.cos(heading), np.sin(heading)]), axis=0) + rng.normal(
        0, 0.1, (8000, 2)
    )
    group = analyse([Trajectory.from_positions(np.arange(8000) / 25, xy, unit="px")]).groups[0]
    for estimate in (group.correction.overall, *group.correction.by_sector):
        assert estimate.free_path is None and "smoothly" in estimate.note
    assert group.speed == pytest.approx(25, rel=0.02)


def test_a_circling_ant_has_no_diffusion_coefficient():
    t = np.arange(3000) / 25
    xy = 50 * np.column_stack([np.cos(t / 3), np.sin(t / 3)]) + np.random.default_rng(0).normal(
        0, 0.1, (3000, 2)
    )
    found = analyse([Trajectory.from_positions(t, xy, unit="px")]).groups[0].correction.overall
    assert found.diffusion is found.transport is None and "circles" in found.note
    assert found.speed.value == pytest.approx(50 / 3, rel=0.01)


def test_runs_of_one_step_give_no_free_path():
    found = fitted(Case(10, 0.3, (0.1, 0.1), 10), sectors=1).correction.overall
    assert found.free_path is found.persistence is None and "as often as it is filmed" in found.note
