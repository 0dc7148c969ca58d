import numpy as np
from PySide6.QtCore import QPointF

from analysis.trajectory import Trajectory
from analysis.walker.results import analyse
from analysis.walker.settings import AnalysisSettings
from tracking.points import positions
from tracking.study.recordings import study_trajectories
from tracking.study.standing import Stage


def stage(user):
    return user.workspace.stage(user.session.recording)


def test_one_click_tracks_the_real_ant(launch, shared_data):
    user = launch(shared_data / "videos" / "ant_petri_dish.mp4")
    user.keys(*["Right"] * 10)
    user.settle()
    user.click_video((339, 247))
    user.track()
    reference = np.loadtxt(shared_data / "videos" / "ant_petri_dish.reference.csv", delimiter=",", skiprows=1)
    assert user.points["frame"][0] == 10
    found = positions(user.points)[reference[:, 0].astype(int) - 10]
    assert np.mean(np.hypot(*(found - reference[:, 1:]).T) <= 10) >= 0.99
    assert "repeats" in user.window.recordings.notes.toPlainText()


def test_panes_fill_while_tracking_and_end_equal_to_the_offline_analysis(clicked, film, slow_video):
    user, live = clicked, []
    user.calibrate(film.truth.corners, "160", "120")
    user.window.strip.panes.analysed.connect(lambda _: live.append(user.tracker.running))
    analyse(
        [Trajectory.from_positions(film.truth.t, film.truth.xy_m[0])], correct=False
    )  # loads the fast loops
    user.track()
    shown = user.analysis()
    offline = analyse(study_trajectories(user.session.study), user.session.study.settings(AnalysisSettings))
    assert any(live)
    assert shown.corrected and shown.epsilon == offline.epsilon
    np.testing.assert_array_equal(shown.groups[0].segments.length, offline.groups[0].segments.length)
    assert repr(shown.groups[0].correction) == repr(offline.groups[0].correction)
    error_m = user.workspace.results.current.trajectory.xy - film.truth.xy_m[0]
    assert np.abs(error_m).max() < 0.5e-3


def test_pausing_closing_and_resuming_equal_an_unbroken_run(launch, film, slow_video):
    unbroken = launch(film.path)
    unbroken.click_video(film.ant)
    unbroken.track()
    user = launch(film.path)
    user.click_video(film.ant)
    user.press_tool(user.window.act.track)
    user.wait(lambda: len(user.points))
    assert user.window.act.track.iconText() == "Pause"
    user.press_tool(user.window.act.track)
    user.settle()
    paused = len(user.points)
    assert 0 < paused < film.frames and stage(user) is Stage.UNFINISHED
    assert "paused" in user.window.toolbar.progress.text.text()
    assert user.player.picture.frame.index == paused - 1

    user.keys("Ctrl+T")
    user.wait(lambda: len(user.points) > paused)
    seen = len(user.points)
    user.close()
    user = launch()
    assert seen <= len(user.points) < film.frames
    assert user.window.act.track.iconText() == "Resume"
    user.track()
    assert stage(user) is Stage.TRACKED
    assert user.points.tobytes() == unbroken.points.tobytes()


def test_stop_keeps_the_points_and_an_earlier_end_finishes_the_track(clicked, film, slow_video):
    user = clicked
    user.keys("Ctrl+T")
    user.wait(lambda: len(user.points))
    user.press_tool(user.window.act.stop)
    user.settle()
    kept = len(user.points)
    assert kept < film.frames and not user.window.toolbar.progress.bar.isVisible()
    user.keys("]")
    user.settle()
    assert stage(user) is Stage.TRACKED and len(user.points) == kept


def test_tracking_goes_on_while_another_recording_is_looked_at(clicked, film, other_film, slow_video):
    user = clicked
    user.keys("Ctrl+T")
    user.drop(other_film.path)
    assert user.player.picture.frame.width == 320 and not len(user.points)
    user.keys("PgUp")
    user.settle()
    assert np.abs(positions(user.points) - film.truth.xy_px[0]).max() < 1


def test_undoing_the_click_ends_its_run(clicked, film, slow_video):
    user = clicked
    user.keys("Ctrl+T")
    user.wait(lambda: len(user.points))
    user.keys("Ctrl+Z")
    user.settle()
    assert stage(user) is Stage.NEW and user.session.run_for(user.session.recording).next_frame < film.frames
    assert not len(user.points)


def test_a_slider_drag_moves_the_loupe_and_is_one_undo_step(clicked):
    user = clicked
    user.track()
    page, stack = user.window.setup.ant, user.session.undo_stack
    slider, before, steps = page.sliders["window"], user.session.track.settings, stack.count()
    start = QPointF(8 + (slider.width() - 16) * slider.value() / slider.maximum(), slider.height() / 2)
    user.drag(slider, start, start + QPointF(20, 0), start + QPointF(40, 0), release=False)
    user.settle()
    wider = user.session.track.settings.window
    assert wider > before.window and abs(page.loupe.crops.images[0].width() - wider) <= 1
    assert user.session.study.recordings()[0].tracks[0].settings == before
    user.release(slider, start + QPointF(40, 0))
    assert stack.count() == steps + 1 and stage(user) is Stage.TRACKING
    user.keys("Ctrl+Z")
    user.settle()
    assert user.session.track.settings == before and stage(user) is Stage.TRACKED
    user.press_tool(user.window.act.redo)
    assert user.session.study.recordings()[0].tracks[0].settings.window == wider


def test_the_loupe_follows_the_tracked_ant(clicked, film):
    user = clicked
    user.track()
    farthest = int(np.hypot(*(film.truth.xy_px[0] - film.ant).T).argmax())
    user.drag(user.timeline, QPointF(user.timeline.x_of(farthest), 4))
    user.settle()
    crops = user.window.setup.ant.loupe.crops
    assert user.player.picture.frame.index == farthest
    assert np.allclose(crops.centre, crops.images[0].width() / 2, atol=2)


def test_stray_clicks_change_nothing(launch, film):
    user = launch(film.path)
    user.keys("A")
    user.keys("Esc")
    user.click_video(film.ant)
    recording = user.session.recording
    user.click_video(film.ant + 40)
    user.drag(user.view, QPointF(2, 2))
    assert user.session.recording == recording and user.session.track.click is not None


def test_a_click_on_bare_floor_is_explained(launch, film):
    user = launch(film.path)
    user.click_video(film.truth.corners.mean(axis=0) * 2 - film.ant + (30, 30))
    assert user.session.track.click is None and user.view.toast.isVisible()


def test_the_paper_preset_and_a_picked_background(clicked, film):
    user = clicked
    user.window.setup.ant.preset.setFocus()
    user.keys("Down")
    user.settle()
    settings = user.session.track.settings
    assert (settings.preset, settings.gamma, settings.window) == ("paper", 0.3, 40)
    user.view.setFocus()
    user.keys("B")
    user.click_video((3, 3))
    corner = user.player.picture.frame.rgb()[:7, :7].mean(axis=(0, 1))
    assert np.allclose(user.session.track.settings.background, corner, atol=8)
    assert not np.allclose(settings.background, corner, atol=8)


def test_the_true_rate_reaches_the_times(clicked):
    user = clicked
    user.window.setup.show_page(user.window.setup.scale)
    user.type(user.window.setup.scale.rate, "12,5")
    user.press_tool(user.window.act.track)
    user.settle()
    assert np.allclose(np.diff(user.workspace.results.current.trajectory.t), 0.08)


def test_a_fixed_epsilon_is_not_carried_from_pixels_to_metres(clicked, film):
    user = clicked
    user.track()
    user.analysis()
    user.window.strip.panes.controls.slider.setFocus()
    user.keys("Up")
    user.wait(lambda: user.session.analysis_settings("px").epsilon)
    in_pixels = user.analysis().epsilon
    user.calibrate(film.truth.corners, "160", "120")
    assert user.analysis().settings.epsilon is None and user.analysis().epsilon < 0.005
    user.keys("Ctrl+Z")
    assert user.analysis().epsilon == in_pixels
