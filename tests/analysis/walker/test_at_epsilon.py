"""Moving ε without analysing the track afresh."""

from dataclasses import replace

import numpy as np
import pytest

from analysis.walker.results import analyse, at_epsilon
from analysis.walker.settings import AnalysisSettings
from tests.analysis.walker.walkers import Case, walker

WIDER = AnalysisSettings(epsilon=0.001)


@pytest.fixture(scope="module")
def track():
    track = walker(Case(), 1500, np.random.default_rng(0))
    return track.rows(np.delete(np.arange(len(track)), np.r_[5000:5100, 8293:8300]))


@pytest.fixture(scope="module")
def earlier(track):
    return analyse([track], correct=False)


def test_it_gives_what_a_fresh_analysis_gives(track, earlier):
    moved, fresh = at_epsilon(earlier, WIDER), analyse([track], WIDER, correct=False)
    assert (moved.epsilon, moved.settings, moved.groups[0].observed.epsilon) == (0.001, WIDER, 0.001)
    for part in ("segments", "raw", "raw_by_sector"):
        np.testing.assert_equal(*(vars(getattr(each.groups[0], part)) for each in (moved, fresh)))


def test_a_preview_is_close_and_spans_no_gap(earlier):
    exact, quick = (at_epsilon(earlier, WIDER, preview).groups[0] for preview in (False, True))
    assert quick.raw.mean_length == pytest.approx(exact.raw.mean_length, rel=0.01)
    assert quick.raw.mean_cos == pytest.approx(exact.raw.mean_cos, abs=0.01)
    stretch, segments = quick.observed.moving.walk.stretch, quick.segments
    assert len(stretch) > 20_000 and len(set(segments.stretch)) == 3
    assert np.array_equal(stretch[segments.first_row], stretch[segments.last_row])


def test_any_other_change_needs_a_fresh_analysis(earlier):
    assert at_epsilon(earlier, replace(WIDER, start_radius=0.01)) is None
    assert at_epsilon(at_epsilon(earlier, WIDER), AnalysisSettings()) is None
