"""A study, from the dropped folder to the analysis, by what the window says comes next."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from tests.gui.table.conftest import Hands
from tests.gui.table.studies import CORNERS
from tests.scenes import small
from tests.tracking.batch.studies import Film, batch_of, saved_points, study_of
from tracking.study.recordings import study_trajectories
from tracking.study.standing import mark_failed
from tracking.study.store import Study
from tracking.synthetic.render import render


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return Film(tmp_path_factory.mktemp("guide"), "plain")


def follow(hands, words):
    """Wait for the Study view to say this, and do it."""
    hands.user.wait(lambda: words in hands.view.guide.text.text())
    hands.user.press(hands.view.go)
    hands.settle()


def test_after_the_first_recording_a_clean_one_needs_no_click_and_no_review(launch, tmp_path):
    (folder := tmp_path / "été 2012").mkdir()
    scenes = [small(seconds=7, seed=seed, tilt_deg=30, brush_s=2) for seed in (11, 12)]
    truths = [render(s, folder / f"3-A-26-50-20120615-0{n}.mp4") for n, s in enumerate(scenes, 1)]
    hands = Hands(user := launch(folder, find=True))
    follow(hands, "named as in the paper")
    user.keys("Return")
    follow(hands, "for the 2 recordings at 30°")
    user.found()
    user.keys("Ctrl+G")
    user.enter_numbers(*map(str, scenes[0].canvas_mm))
    assert "Copy this set-up" in user.guide
    user.keys("Ctrl+G")
    user.keys("Return")
    hands.settle()
    assert "Track all" in user.guide
    user.keys("Ctrl+G", "Ctrl+Shift+Y")
    hands.settle()
    assert all(lost != "0.0 %" for lost in hands.column("Lost")), "each is unseen as it leaves the brush"
    assert hands.column("Suspects") == ["0", "0"]
    for track, truth in zip(study_trajectories(user.session.study), truths, strict=True):
        assert track.unit == "m" and track.metadata.inclination_deg == 30
        assert np.nanmedian(np.hypot(*(track.xy - truth.xy_m[0, track.frame]).T)) < 0.0003
    user.keys("Ctrl+E")
    assert user.dialog().all.isChecked() and user.dialog().go.isEnabled()
    user.keys("Esc")
    follow(hands, "Everything is tracked and reviewed")
    assert user.window.act.analyse_view.isChecked()


def test_a_scale_is_copied_after_tracking_with_no_new_tracking(launch, plain, tmp_path):
    bare = replace(plain.recording("bare"), notes=("It has no scale, as the corners were not found.",))
    track = bare.tracks[0]
    bare = bare.with_track(replace(track, settings=replace(track.settings, gamma=0.9)))
    with study_of(
        tmp_path / "s.antwalk", [plain.recording("first", calibration=plain.calibration), bare]
    ) as s:
        list(batch_of(s).run())
        points = saved_points(s)
    hands = Hands(user := launch(s.path))
    assert hands.column("Scale")[1] == "in pixels"
    user.keys("Ctrl+Shift+C")
    user.keys("Return")
    hands.settle()
    hands.settle()
    first, second = hands.column("Scale")
    assert first == second and hands.column("Batch notes") == ["", ""]
    assert saved_points(user.session.study) == points and not user.workspace.queue.worst_first()


def test_copying_proposes_the_same_slope_and_spares_other_scales(hands):
    user, session = hands.user, hands.user.session
    bare = list(session.recordings.values())[6]
    session.edit_many("Remove the scale", [bare.with_arena(replace(bare.arenas[0], calibration=None))])
    expected = [replace(each.arenas[0]) for each in session.recordings.values()]
    expected[6] = replace(expected[6], template=CORNERS)
    hands.click(6, "Recording")
    user.keys("Ctrl+Shift+C")
    assert user.dialog().source.currentText() == hands.column("Recording")[1], "and not the one on show"
    user.pick(user.dialog().scope, "All other recordings")
    assert "inclination differs in 9" in user.dialog().error.text()
    user.keys("Esc")
    hands.click(1, "Recording")
    user.keys("Ctrl+Shift+C")
    user.keys("Return")
    hands.settle()
    assert [each.arenas[0] for each in session.study.recordings()] == expected


def test_a_file_that_cannot_be_read_is_named_until_it_opens_or_is_given_up(
    launch, film, other_film, tmp_path
):
    shutil.copy(film.path, tmp_path)
    shutil.copy(other_film.path, tmp_path)
    for name in ("cut.mp4", "empty.mp4"):
        (tmp_path / name).touch()
    user = launch(tmp_path)
    user.answer("OK")
    user.close()
    hands = Hands(user := launch())
    banner = hands.view.unread
    assert (
        banner.isVisible() and "2 files could not be added: cut.mp4 (the file is empty)" in banner.text.text()
    )
    render(small(seconds=1), tmp_path / "cut.mp4")
    user.press(banner.again)
    assert "empty.mp4" in user.answer("OK")
    assert "cut" in hands.column("Recording") and "cut.mp4" not in banner.text.text()
    user.press(banner.dismiss)
    user.close()
    assert not launch().window.study.unread.isVisible()


def test_a_running_batch_is_not_left_unawares_and_has_its_recordings_to_itself(launch, plain, tmp_path):
    study_of(tmp_path / "s.antwalk", [plain.recording(name, clicked=False) for name in "abcdef"]).close()
    hands = Hands(user := launch(tmp_path / "s.antwalk", find=True))
    user.wait(lambda: "also do that after tracking" in hands.view.guide.text.text())
    user.keys("Ctrl+B")
    user.wait(lambda: user.workspace.batch.left)
    hands.click(5, "Recording")
    user.keys("Return")
    user.settle()
    assert "batch" in user.guide and not user.workspace.finder.searching and not user.workspace.finder.animals
    for keys in ("Ctrl+N", "Ctrl+Q"):
        user.keys(keys)
        assert "goes on from there" in user.answer("Cancel")
    assert user.window.isVisible() and user.workspace.batch.running
    user.press_tool(user.window.act.stop)
    hands.settle()
    assert hands.column("Status")[5] == "Not set up"


def test_another_programs_work_on_many_recordings_at_once_is_shown(hands):
    with Study(hands.user.session.study.path) as other:
        for row in (4, 9):
            mark_failed(other, other.recordings()[row], "no animal")
    hands.user.wait(lambda: hands.column("Status").count("Failed: no animal") == 2)
    hands.settle()
    assert not hands.user.dialog()
