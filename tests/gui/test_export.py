import io
import threading
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis.tables.sources import read_trajectories
from tracking.study import runs

DETAILS = {
    "inclination": "30",
    "colony": "B",
    "temperature": "26,5",
    "humidity": "50",
    "date": "2012-06-15",
    "individual": "4",
}


@pytest.fixture
def ready(clicked, film):
    clicked.calibrate(film.truth.corners, "160", "120")
    clicked.track()
    return clicked


def open_dialog(user, folder):
    user.press_tool(user.window.act.export)
    dialog = user.dialog()
    user.type(dialog.folder, str(folder))
    return dialog


def export(user, dialog):
    user.press(dialog.go)
    user.wait(lambda: user.dialog() is None)


def only_track(archive):
    with zipfile.ZipFile(archive) as opened:
        (name,) = (name for name in opened.namelist() if name.endswith("04.txt"))
        return name, pd.read_csv(io.BytesIO(opened.read(name)), sep="\t")


def test_export_writes_the_true_walk_and_asks_before_replacing(ready, film, tmp_path):
    user = ready
    user.keys("D")
    for name, text in DETAILS.items():
        user.type(user.window.setup.details.fields[name], text)
    export(user, open_dialog(user, tmp_path))
    (archive,) = tmp_path.glob("*.zip")
    name, table = only_track(archive)
    walk = film.truth.xy_m[0]
    assert name.endswith("-B-26.5-50-20120615-04.txt") and table.shape == (300, 10)
    assert np.abs(table.iloc[:, -2:].to_numpy() - (walk - walk[0])).max() < 0.5e-3
    track = pd.read_csv(tmp_path / "tracks" / "fourmi n° 1.csv")
    assert np.abs(track[["x_px", "y_px"]].to_numpy() - film.truth.xy_px[0]).max() < 1
    assert pd.read_csv(tmp_path / "summary.csv").n_segments[0] == len(user.analysis().groups[0].segments)

    dialog = open_dialog(user, tmp_path)
    user.press(dialog.tables)
    dialog.columns.setFocus()
    user.keys("Down")
    user.press(dialog.go)
    assert archive.name in user.answer("Cancel")
    assert only_track(archive)[1].shape == (300, 10)
    user.press(dialog.go)
    user.answer("Replace")
    user.wait(lambda: user.dialog() is None)
    assert only_track(archive)[1].shape == (300, 9)


def test_export_says_what_is_missing_and_leads_to_it(ready, tmp_path):
    user = ready
    user.fill_details(**{**DETAILS, "humidity": ""})
    dialog = open_dialog(user, tmp_path)
    assert "humidity" in dialog.message.text() and not dialog.go.isEnabled()
    user.press(dialog.show_me)
    assert user.window.focusWidget() is user.window.setup.details.fields["humidity"].line


def test_a_track_is_not_exported_until_it_has_its_new_settings(ready, tmp_path, monkeypatch):
    user, allowed, track = ready, threading.Event(), runs.track_recording
    monkeypatch.setattr(runs, "track_recording", lambda *given: allowed.wait(60) and track(*given))
    user.window.setup.show_page(user.window.setup.ant)
    user.window.setup.ant.sliders["threshold"].setFocus()
    user.keys("Up")
    dialog = open_dialog(user, tmp_path)
    user.press(dialog.paper)
    offered, said = dialog.go.isEnabled(), dialog.message.text()
    allowed.set()
    assert "still being tracked" in said and not offered
    user.settle()
    assert dialog.go.isEnabled()


def test_an_outdated_track_is_not_exported(launch, ready, tmp_path):
    recording, track = ready.session.recording, ready.session.track
    ready.session.study.edit(
        recording, recording.with_track(replace(track, settings=replace(track.settings, gamma=0.5)))
    )
    ready.close()
    dialog = open_dialog(launch(), tmp_path)
    assert "track it again" in dialog.message.text() and not dialog.go.isEnabled()


def test_unreadable_text_is_not_exported_as_the_value_before_it(ready):
    user = ready
    user.fill_details(**DETAILS)
    user.type(user.window.setup.details.fields["humidity"], "5o")
    user.keys("Ctrl+E")
    assert "cannot be read" in user.answer("OK") and user.dialog() is None


def test_the_papers_tables_open_and_all_export_unchanged(launch, shared_data, film, tmp_path):
    folder = shared_data / "khuong" / "Incline1"
    user = launch(folder, film.path)
    user.drop(folder)
    assert "has this track already" in user.answer("OK") and len(user.session.recordings) == 3
    user.keys("Ctrl+Shift+T")
    assert len(user.analysis().groups[0].segments) > 10
    dialog = open_dialog(user, tmp_path)
    user.press(dialog.all)
    user.press(dialog.tables)
    assert "left out: 1" in dialog.message.text()
    export(user, dialog)
    for written in (tmp_path / "Incline1.zip", tmp_path / "tracks"):
        for old, new in zip(read_trajectories([folder]), read_trajectories([written]), strict=True):
            np.testing.assert_array_equal(old.xy, new.xy)
            assert old.metadata == new.metadata
