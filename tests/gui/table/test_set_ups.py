"""What one recording's set-up does to the next, and what a recording keeps."""

import shutil
from dataclasses import replace

import numpy as np

from tests.gui.table.conftest import Hands
from tracking.lens import Lens
from tracking.review.corrections import Correction
from tracking.study.standing import Stage


def first_set_up(launch, film, hidden_film):
    """Of two recordings, the first is accepted, with uphill to the right of the picture."""
    user = launch(hidden_film.path, film.path, find=True)
    Hands(user).click(0, "Status")
    user.keys("Return")
    user.found()
    user.press(user.window.setup.accept)
    user.enter_numbers("160", "120")
    user.window.act.turn_uphill.trigger()
    user.settle()
    return user


def copy_from_first(user):
    user.keys("Ctrl+Shift+Y")
    (hands := Hands(user)).click(0, "Status")
    user.keys("Ctrl+Shift+C")
    said = user.dialog().outcome.text()
    user.press(user.dialog().ok)
    hands.settle()
    return hands, said


def test_the_last_size_is_offered_the_way_round_that_the_new_corners_lie(launch, film, hidden_film):
    user = first_set_up(launch, film, hidden_film)
    user.keys("PgDown")
    user.found()
    user.press(user.window.setup.accept)
    assert [field.line.text() for field in user.dialog().fields] == ["160", "120"]
    user.keys("Esc")


def test_accepted_corners_take_the_copied_size_lens_and_uphill_side(launch, film, hidden_film):
    user = first_set_up(launch, film, hidden_film)
    user.workspace.camera.set_lens(Lens((480, 360), (240, 180), 0.1))
    source = user.session.calibration
    copy_from_first(user)[0].click(1, "Status")
    user.keys("Return")
    user.found()
    user.press(user.window.setup.accept)
    own = user.session.study.recordings()[1].arenas[0].calibration
    assert not user.dialog() and replace(own, points=source.points) == source
    assert np.abs(own.points - np.roll(film.truth.corners, -1, axis=0)).max() < 2


def test_a_recordings_own_true_rate_is_not_replaced_unasked(launch, film, hidden_film):
    user = first_set_up(launch, film, hidden_film)
    rated = zip(user.session.recordings.values(), (50, 100), strict=True)
    user.session.edit_many("Rates", [replace(r, options=replace(r.options, fps=fps)) for r, fps in rated])
    assert "frame-rate options are not copied" in copy_from_first(user)[1]
    second = user.session.study.recordings()[1]
    assert second.options.fps == 100 and second.awaits_corners


def test_a_swap_leaves_a_later_cut_and_end_with_their_animal(launch, pair_film):
    user = launch(pair_film.path)
    user.click_video(pair_film.xy[0, 0])
    user.keys("Shift+A")
    user.go_to(50)
    user.click_video(pair_film.xy[1, 50])
    user.session.edit_track("Mark", corrections=(Correction("cut", 60, 69),), start=0, end=85)
    user.track()
    user.go_to(30)
    user.keys("W")
    user.wait(lambda: user.workspace.stage(user.session.recording) is Stage.TRACKED)
    user.settle()
    first, second = (result.points for result in user.workspace.results.all.values())
    assert (len(first), np.isnan(first["x"]).sum(), np.isnan(second["x"]).sum()) == (86, 10, 0)
    assert np.hypot(*(pair_film.xy[1, 80] - (first["x"][80], first["y"][80]))) < 2
    assert np.hypot(*(pair_film.xy[0, 80] - (second["x"][80], second["y"][80]))) < 2


def test_removing_one_animals_row_asks_before_the_others_go_too(launch, pair_film):
    user = launch(pair_film.path)
    user.click_video(pair_film.xy[0, 0])
    user.keys("Shift+A")
    user.click_video(pair_film.xy[1, 0])
    user.keys("Ctrl+Shift+Y")
    Hands(user).click(1, "Status")
    user.keys("Ctrl+Delete")
    assert "also 1 animal" in user.answer("Cancel") and len(user.session.study.recordings()) == 1


def test_a_batch_that_takes_over_a_paused_recording_ends_the_pause(clicked, slow_video):
    user = clicked
    user.press_tool(user.window.act.track)
    user.wait(lambda: len(user.points))
    user.press_tool(user.window.act.track)
    user.settle()
    assert user.tracker.recording
    user.keys("Ctrl+B")
    user.wait(lambda: user.workspace.batch.tracked)
    assert user.tracker.recording is None


def test_the_recording_that_was_removed_last_comes_back_under_a_free_name(launch, film, other_film, tmp_path):
    paths = [tmp_path / card / "00001.mp4" for card in "ab"]
    for path, each in zip(paths, (film, other_film), strict=True):
        path.parent.mkdir()
        shutil.copy(each.path, path)
    user = launch(paths[0])
    study, kept = user.session.study, user.session.recording
    study.put(blank := replace(kept, id="a later twin"))
    study.apply(removed=[blank])
    user.window.act.remove.trigger()
    user.settle()
    user.drop(paths[1])
    user.drop(paths[0])
    assert [(each.id == kept.id, each.name) for each in study.recordings()] == [
        (True, "a/00001"),
        (False, "00001"),
    ]
