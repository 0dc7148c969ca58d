from dataclasses import replace

import numpy as np
import pytest

from analysis.errors import no_progress
from analysis.trajectory import Metadata
from tracking.batch.canvas import with_corners
from tracking.batch.set_up import set_up
from tracking.calibration import Calibration
from tracking.footage import Footage
from tracking.study.model import Arena, Track

SQUARE = np.array([(100, 100), (400, 100), (400, 400), (100, 400)], float)


def points(corners):
    return tuple(map(tuple, np.asarray(corners).tolist()))


def prepared(recording):
    with Footage(recording.paths, kept_bytes=0) as footage:
        return set_up(footage, recording, no_progress)


def test_what_the_user_gave_is_kept(films):
    film = films["hidden"]
    settings = replace(film.recording("").tracks[0].settings, window=52)
    given = Track(metadata=Metadata(30, "A"), settings=settings, start=140, end=190, excluded="limps")
    (track,) = prepared(film.recording("a", tracks=(given,))).tracks
    assert replace(track, click=None, release=None) == given
    assert 140 <= track.release.frame <= track.click.frame <= 190
    assert np.hypot(*(film.truth.xy_px[0, track.click.frame] - (track.click.x, track.click.y))) < 1


@pytest.mark.parametrize(
    ("count", "found", "note"), [(1, 1, "seems to hold 2"), (2, 2, "which is which"), (3, 2, "only 2 of 3")]
)
def test_the_number_of_animals_is_kept_and_doubts_are_noted(films, count, found, note):
    given = tuple(Track(metadata=Metadata(individual=str(n))) for n in range(count))
    recording = prepared(films["pair"].recording("a", tracks=given))
    assert [(t.id, t.metadata) for t in recording.tracks] == [(t.id, t.metadata) for t in given]
    assert sum(track.ready for track in recording.tracks) == found
    assert note in " ".join(recording.notes)


@pytest.mark.parametrize("clicked", [False, True])
def test_a_template_gives_its_size_and_uphill_side_to_the_corners_found(films, clicked):
    film = films["plain"]
    true = np.roll(film.truth.corners, 1, axis=0)
    recording = prepared(film.recording("a", clicked, template=Calibration(points(true + 9), (120, 80))))
    calibration = recording.arenas[0].calibration
    assert np.abs(calibration.points - true).max() < 1
    assert (calibration.size_mm, recording.notes) == ((120, 80), ())


@pytest.mark.parametrize(("shift", "notes"), [(1, 0), (8, 1), (90, 1)])
def test_a_bumped_camera_is_noted_and_the_calibration_stays(films, shift, notes):
    copied = replace(
        films["plain"].calibration, points=points(np.add(films["plain"].truth.corners, (shift, 0)))
    )
    recording = prepared(films["plain"].recording("a", False, calibration=copied))
    assert recording.arenas[0].calibration == copied
    assert sum("from the calibration" in note for note in recording.notes) == len(recording.notes) == notes


@pytest.mark.parametrize(
    ("found", "why"),
    [
        (None, "not found"),
        (points(SQUARE * (1.4, 1)), "another shape"),
        (points(SQUARE * 2), "another shape or size"),
        (((250, 40), (460, 250), (250, 460), (40, 250)), "which side is uphill"),
    ],
)
def test_corners_that_may_be_something_else_give_no_scale(found, why):
    arena, doubt = with_corners(Arena(template=Calibration(points(SQUARE), (500, 500))), found, (900, 900))
    assert arena.calibration is None and why in doubt


def test_a_line_is_no_template():
    line = Calibration(points(SQUARE[:2]), (500,))
    assert with_corners(Arena(template=line), points(SQUARE), (900, 900))[0].calibration is None
