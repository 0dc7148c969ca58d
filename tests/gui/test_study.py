import datetime
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from analysis.errors import AntwalkError
from analysis.trajectory import Metadata
from gui.shell.theme import apply_theme
from tracking.study.standing import Stage
from tracking.study.store import Study, unnamed_folder
from tracking.synthetic import demo


def names(user):
    return [recording.name for recording in user.session.recordings.values()]


def test_work_is_there_on_reopening_without_ever_being_saved(launch, clicked, film):
    user = clicked
    user.calibrate(film.truth.corners, "160", "120")
    user.track()
    points, segments = user.points, user.analysis().groups[0].segments
    user.keys("D")
    user.type(user.window.setup.details.fields["temperature"], "26,5")
    user.close()
    user = launch()
    assert user.session.track.metadata == Metadata(temperature_c=26.5)
    assert user.points.tobytes() == points.tobytes()
    np.testing.assert_array_equal(user.analysis().groups[0].segments.length, segments.length)


def test_an_older_unnamed_study_stays_reachable_and_empty_ones_go(launch, film, other_film):
    for paths in ((), (film.path,), (), (other_film.path,)):
        launch(*paths).close()
    user = launch()
    user.keys("Ctrl+N", "Ctrl+N")
    user.close()
    assert len(list(unnamed_folder().iterdir())) == 2
    user = launch()
    assert names(user) == ["second & short"]
    user.window.act.recent.aboutToShow.emit()
    (older,) = user.window.act.recent.actions()
    older.trigger()
    assert names(user) == ["fourmi n° 1"]


def test_a_crash_leaves_no_empty_study_and_another_window_keeps_its_own(launch):
    crash = "import os; from gui.app import Window, application; a = application(); w = Window(); os._exit(1)"
    subprocess.run([sys.executable, "-c", crash], cwd=Path(__file__).parents[2])
    assert len(list(unnamed_folder().glob("*.antwalk"))) == 1
    in_use = {launch().session.study.path for _ in range(2)}
    assert set(unnamed_folder().glob("*.antwalk")) == in_use


def test_save_as_names_the_study_and_asks_before_replacing(launch, clicked, tmp_path):
    user, path = clicked, tmp_path / "été 1.5.antwalk"
    path.write_text("precious")
    for answer in ("Cancel", "Replace"):
        assert path.read_bytes() == b"precious"
        user.keys("Ctrl+S")
        user.dialog().findChild(QLineEdit).setText(str(path.with_suffix("")))
        user.keys("Return")
        assert str(path) in user.answer(answer)
    assert "été 1.5" in user.window.windowTitle() and not list(unnamed_folder().iterdir())
    user.track()
    user.close()
    assert len(launch(path).points) == 300


def test_the_open_dialog_opens_a_video(launch, other_film):
    user = launch()
    user.press_tool(user.window.act.open)
    user.dialog().findChild(QLineEdit).setText(str(other_film.path))
    user.keys("Return")
    user.settle()
    assert user.player.picture.frame.width == 320


def test_one_bad_file_costs_no_other(launch, film, other_film, tmp_path):
    (tmp_path / "<b>broken.mp4").write_text("no video")
    user = launch()
    user.drop(film.path, tmp_path / "<b>broken.mp4", other_film.path)
    assert user.dialog().textFormat() == Qt.TextFormat.PlainText
    assert "<b>broken.mp4" in user.answer("OK")
    assert names(user) == ["fourmi n° 1", "second & short"]
    user.drop(other_film.path)
    assert len(names(user)) == 2 and user.session.recording.name == "second & short"


def test_a_damaged_study_is_refused_and_the_open_one_stays(clicked, tmp_path):
    (tmp_path / "bad.antwalk").write_text("not a database" * 20)
    clicked.drop(tmp_path / "bad.antwalk")
    assert "bad.antwalk" in clicked.answer("OK")
    clicked.track()
    assert len(clicked.points) == 300


def test_removing_is_undone_with_the_track_and_in_its_place(clicked, other_film):
    user = clicked
    user.track()
    user.drop(other_film.path)
    user.keys("PgUp", "Ctrl+Delete")
    assert names(user) == ["second & short"]
    user.keys("Ctrl+Z")
    user.settle()
    assert names(user) == ["fourmi n° 1", "second & short"] and len(user.points) == 300


def test_a_moved_video_keeps_its_results_and_is_relinked_by_opening_it(launch, film, tmp_path):
    user = launch(path := tmp_path.joinpath(shutil.copy(film.path, tmp_path)))
    user.click_video(film.ant)
    user.track()
    user.close()
    moved = path.rename(tmp_path / "moved.mp4")
    user = launch()
    assert len(user.points) == 300 and path.name in user.player.problem
    user.drop(moved)
    assert len(names(user)) == 1 and user.player.picture
    assert user.workspace.stage(user.session.recording) is Stage.TRACKED


def test_typed_text_stays_with_its_recording(launch, film, other_film):
    user = launch(film.path, other_film.path)
    fields = user.window.setup.details.fields
    user.keys("Ctrl+Shift+T", "D")
    user.type(fields["date"], "3/4/2012")
    user.type(fields["colony"], "<i>A</i>")
    user.keys("PgDown")
    assert fields["colony"].line.text() == fields["date"].line.text() == ""
    assert not fields["date"].error.isVisible()
    user.window.close()
    user.answer("Cancel")
    assert user.session.track.metadata == Metadata(colony="<i>A</i>")
    assert fields["date"].line.text() == "3/4/2012" and "ambiguous" in fields["date"].error.text()
    user.type(fields["date"], "15 June 2012")
    user.keys("Return")
    assert user.session.track.metadata.date == datetime.date(2012, 6, 15)
    user.keys("Ctrl+Z")
    assert user.session.track.metadata.date is None and fields["date"].line.text() == ""


def test_an_edit_that_cannot_be_saved_is_reported_and_not_shown_as_made(clicked, monkeypatch):
    def full(self, *changes):
        raise AntwalkError("study: the disk is full")

    user, steps = clicked, clicked.session.undo_stack.count()
    monkeypatch.setattr(Study, "apply", full)
    user.keys("Right", "]")
    assert user.answer("OK") == "study: the disk is full"
    assert user.session.track.end is None and user.session.undo_stack.count() == steps


def test_an_unexpected_error_is_shown_and_logged(clicked, monkeypatch, caplog):
    monkeypatch.setattr("tracking.study.runs.track_recording", lambda *_: 1 / 0)
    clicked.track()
    assert "ZeroDivisionError" in clicked.answer("OK") and "Traceback" in caplog.text
    assert clicked.window.act.track.isEnabled()


def test_the_demo_opens_ready_to_track(launch, monkeypatch):
    monkeypatch.setattr(demo, "SCENE", replace(demo.SCENE, seconds=1))
    user = launch(demo=True)
    user.track()
    assert user.guide == "The track is ready to export."


def test_every_action_has_a_key_of_its_own(launch):
    menus = [action.menu() for action in launch().window.menuBar().actions()]
    actions = [a for menu in menus for a in menu.actions() if not a.isSeparator() and not a.menu()]
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert all(action.shortcuts() for action in actions) and len(set(keys)) == len(keys) > 30


@pytest.mark.parametrize(("theme", "light"), [("dark", False), ("light", True)])
def test_themes(launch, theme, light):
    window = launch().window
    apply_theme(theme)
    assert (window.grab().toImage().pixelColor(100, 300).lightness() > 128) == light


def test_leaving_a_study_asks_about_text_that_cannot_be_read(launch, film):
    user = launch(film.path)
    date = user.window.setup.details.fields["date"]
    user.keys("D")
    user.type(date, "3/4/2012")
    user.keys("Ctrl+N")
    assert "cannot be read" in user.answer("Cancel")
    assert user.session.recordings and date.line.text() == "3/4/2012"
    user.keys("Ctrl+N")
    user.answer("Leave")
    assert not user.session.recordings and not date.unread_for
