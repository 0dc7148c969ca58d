import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QLineEdit

from gui.setup.preset_box import DELETE, SAVE
from tracking.colour.presets import saved_presets
from tracking.study.standing import Stage
from tracking.video.reader import Video


def handle_of(slider):
    return QPointF(8 + (slider.width() - 16) * slider.value() / slider.maximum(), slider.height() / 2)


def test_the_whole_track_follows_a_slider_without_decoding(clicked, monkeypatch):
    user, page = clicked, clicked.window.setup.ant
    user.track()
    before, tiles, passes, frames = user.points, page.hardest.tiles, [], Video.frames
    length, run = (
        user.analysis().groups[0].segments.length.sum(),
        user.session.run_for(user.session.recording),
    )
    monkeypatch.setattr(Video, "frames", lambda *given: passes.append(given) or frames(*given))
    slider = page.sliders["threshold"]
    start = handle_of(slider)
    user.drag(slider, *(start + QPointF(x, 0) for x in range(0, 16, 3)), release=False)
    user.settle()
    previewed = user.points
    assert len(previewed) == len(before) and not np.array_equal(previewed["x"], before["x"])
    assert user.analysis().groups[0].segments.length.sum() != length
    assert [t.frame for t in page.hardest.tiles] == [t.frame for t in tiles] and page.hardest.tiles != tiles
    assert user.session.study.run_for(user.session.study.recordings()[0]) == run
    user.release(slider, start + QPointF(15, 0))
    user.settle()
    assert not passes and user.workspace.stage(user.session.recording) is Stage.TRACKED
    assert user.points.tobytes() == previewed.tobytes() == user.fresh_run()[user.session.track.id].tobytes()
    frame = page.hardest.tiles[2].frame
    user.drag(page.hardest, page.hardest.box(2).center())
    user.settle()
    assert user.player.picture.frame.index == frame


def test_the_lost_count_follows_and_undo_brings_the_track_back(tracked):
    user, slider = tracked, tracked.window.setup.ant.sliders["threshold"]
    notes, before = user.window.recordings.notes.toPlainText(), user.points.tobytes()
    start, lost = handle_of(slider), np.isnan(user.points["x"]).sum()
    user.drag(slider, start, QPointF(slider.width(), start.y()), release=False)
    user.settle()
    now_lost = np.isnan(user.points["x"]).sum()
    assert now_lost > lost and f"lost in {now_lost} of" in user.window.recordings.notes.toPlainText()
    user.release(slider, start)
    user.keys("Ctrl+Z")
    user.settle()
    assert user.points.tobytes() == before and user.window.recordings.notes.toPlainText() == notes


def test_tracking_again_can_be_stopped_when_it_must_decode(launch, clicked, slow_video):
    clicked.track()
    clicked.close()
    user = launch()
    user.window.setup.ant.sliders["gamma"].setFocus()
    user.keys("Down")
    user.wait(lambda: user.tracker.news)
    assert user.window.toolbar.progress.bar.isVisible() and len(user.points) == 300
    user.press_tool(user.window.act.stop)
    user.settle()
    assert user.workspace.stage(user.session.recording) is Stage.UNFINISHED
    user.keys("Ctrl+Z")
    user.settle()
    assert user.workspace.stage(user.session.recording) is Stage.TRACKED and len(user.points) == 300


def test_kept_pixels_stay_with_the_run_and_go_with_the_recording(clicked, other_film, slow_video):
    user, footage = clicked, clicked.player.footage
    user.drop(other_film.path)
    user.keys("PgUp")
    user.settle()
    assert user.player.footage is not footage
    footage = user.player.footage
    user.keys("Ctrl+T", "PgDown", "PgUp")
    user.settle()
    assert user.player.footage is footage and len(footage.playback().kept.patches) == 300
    user.keys("PgDown")
    assert not footage.playback().kept.patches


def test_presets_are_saved_applied_and_deleted(clicked):
    user, page = clicked, clicked.window.setup.ant
    page.sliders["contrast"].setFocus()
    user.keys("Up")
    tuned = user.session.track.settings
    user.pick(page.preset, SAVE)
    user.type(user.dialog().findChild(QLineEdit), "a/b & c")
    user.keys("Return")
    assert saved_presets() == ["a/b & c"] == [page.preset.currentText()]
    user.pick(page.preset, "Default")
    assert user.session.track.settings != tuned
    user.pick(page.preset, "a/b & c")
    assert user.session.track.settings == tuned
    user.pick(page.preset, DELETE)
    user.press(QApplication.activePopupWidget())
    user.answer("Delete")
    assert not saved_presets() and user.session.track.settings == tuned


def test_a_track_that_ends_out_of_sight_is_analysed_when_it_is_looked_at(clicked):
    user, panes, hardest = clicked, clicked.window.strip.panes, clicked.window.setup.ant.hardest
    user.keys("Ctrl+Shift+Y")
    user.keys(user.window.batch.track_all.shortcut())
    user.wait(lambda: len(user.points) and not user.workspace.batch.busy)
    user.settle()
    assert not panes.busy and panes.analysis is None and not hardest.tiles
    user.keys("Ctrl+Shift+T")
    user.settle()
    assert user.analysis().groups[0].segments.length.sum() > 0 and hardest.tiles
