import threading
from dataclasses import fields, replace

import pandas as pd
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from analysis.walker import results
from analysis.walker.settings import AnalysisSettings
from tests.gui.analyse.conftest import NEAR, add, analyse_view, groups, settled
from tests.gui.driver import LEFT
from tests.walkers import released_ants


def rows(view):
    tree = view.tracks.tree
    return {tree.topLevelItem(i).text(0): tree.topLevelItem(i) for i in range(tree.topLevelItemCount())}


def tick(view, item):
    box = view.tracks.tree.visualItemRect(item)
    QTest.mouseClick(view.tracks.tree.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))


def enter(user, name, text):
    user.type(user.window.views.analyse.settings.fields[name], text)
    user.keys("Return")


def in_pixels(track):
    return replace(track, name="unscaled", xy=track.xy * 4000, unit="px")


def test_ticks_choose_the_ants_and_can_be_undone(quick, six_ants, launch):
    user = six_ants
    user.press(user.window.toolbar.switch.findChildren(QToolButton)[2])
    view = settled(user)
    assert [len(ants) for ants in groups(user).values()] == [3, 3]
    tick(view, rows(view)["Inclination 0° (3)"])
    assert list(groups(user)) == ["30"]
    tick(view, rows(view)["Inclination 30° (3)"].child(1))
    assert groups(user) == {"30": ("30-A-01", "30-D-01")} and "not ticked (4)" in view.status.text.text()
    user.press(view.tracks.none)
    assert settled(user).notice.isVisible() and not view.document.sections
    user.keys("Ctrl+Z")
    assert groups(user) == {"30": ("30-A-01", "30-D-01")} and len(quick) == 3
    user.close()
    user = launch()
    view = analyse_view(user)
    assert groups(user) == {"30": ("30-A-01", "30-D-01")}
    user.press(view.tracks.all)
    user.pick(view.settings.lists["group_by"], "Colony")
    assert groups(user)["C"] == ("0-C-01", "30-C-01") and "Colony D (2)" in rows(view)


def test_every_setting_has_a_control_and_is_saved_undone_and_exported(quick, six_ants, tmp_path):
    user = six_ants
    panel = analyse_view(user).settings
    user.press(panel.ticks["protocol"])
    assert panel.fields["exit_radius"].line.text() == "200"
    assert user.window.strip.panes.controls.protocol.isChecked()
    typed = {"exit_radius": "80 mm", "wall_margin": "2,5", "epsilon": "0.9", "sectors": "6"}
    for name, text in (typed | {"walkers": "2,000", "seed": "7"}).items():
        enter(user, name, text)
    for name in ("rate_hz", "scale_epsilon"):
        user.press(panel.ticks[name])
    for name, text in (("group_by", "Date"), ("weighting", "Ants"), ("headings_from", "Release point")):
        user.pick(panel.lists[name], text)
    wanted = AnalysisSettings(0.0009, 0.01, 0.08, "date", 6, 7, True, 25, 0.0025, "release", "ants", 2000)
    assert all(getattr(wanted, field.name) != field.default for field in fields(wanted))
    shown = settled(user).analyser.outcome.analysis
    assert shown.settings == user.session.study.settings(AnalysisSettings) == wanted
    user.keys("Ctrl+Shift+T")
    assert user.analysis().settings == replace(wanted, group_by="ant")
    user.keys("Ctrl+Shift+A")

    user.keys("Ctrl+E")
    dialog = user.dialog()
    user.type(dialog.folder, str(tmp_path))
    for choice in (dialog.all, dialog.paper, dialog.tracks, dialog.go):
        user.press(choice)
    user.wait(lambda: user.dialog() is None)
    assert list(pd.read_csv(tmp_path / "summary.csv").n_segments) == [len(g.segments) for g in shown.groups]

    user.keys(*["Ctrl+Z"] * 12)
    assert user.session.study.settings(AnalysisSettings) == AnalysisSettings()
    assert panel.ticks["automatic"].isChecked() and not panel.fields["wall_margin"].line.text()


def test_a_setting_that_cannot_be_used_is_explained_and_stops_publishing(quick, six_ants):
    user = six_ants
    panel = analyse_view(user).settings
    for name, text in (("exit_radius", "20"), ("start_radius", "30"), ("sectors", "2.5")):
        enter(user, name, text)
    assert "less than the exit radius" in panel.fields["start_radius"].error.text()
    assert user.session.analysis_settings("m") == AnalysisSettings(exit_radius=0.02)
    enter(user, "exit_radius", "60")
    assert user.session.analysis_settings("m") == AnalysisSettings(start_radius=0.03, exit_radius=0.06)
    user.keys("Ctrl+P")
    assert "cannot be read" in user.answer("OK")


def test_pixels_and_metres_never_mix(quick, six_ants):
    user = six_ants
    add(user, [in_pixels(released_ants(NEAR, 1, seed=5)[0])])
    view = analyse_view(user)
    assert rows(view)["Left out: has no scale (1)"].child(0).text(0) == "unscaled"
    enter(user, "wall_margin", "3")
    user.pick(view.tracks.unit, "Tracks in pixels")
    assert groups(user) == {"0": ("unscaled",)} and quick[-1] == AnalysisSettings()
    assert "has a scale (6)" in view.status.text.text() and not view.settings.ticks["protocol"].isEnabled()
    enter(user, "epsilon", "4")
    enter(user, "sectors", "4")
    assert settled(user).analyser.outcome.analysis.settings == AnalysisSettings(epsilon=4, sectors=4)
    assert user.session.study.settings(AnalysisSettings) == AnalysisSettings(wall_margin=0.003, sectors=4)


def test_it_works_only_while_visible_and_can_be_cancelled(quick, six_ants, monkeypatch):
    user = six_ants
    view = analyse_view(user)
    user.keys("Ctrl+Shift+T")
    add(user, released_ants(NEAR, 1, inclination=60))
    user.qtbot.wait(400)
    assert len(quick) == 1
    analyse_view(user)
    assert list(groups(user)) == ["0", "30", "60"]

    allowed, analyse = threading.Event(), results.analyse
    monkeypatch.setattr(results, "analyse", lambda *a, **k: allowed.wait(60) and analyse(*a, **k))
    enter(user, "seed", "1")
    user.wait(lambda: view.analyser.worker.busy)
    faint = not view.document.sections[0].isEnabled()
    user.press(view.status.cancel)
    allowed.set()
    view.analyser.worker.wait()
    assert faint and not settled(user).analyser.outcome and not view.document.sections[0].isEnabled()
    user.press(view.status.resume)
    assert settled(user).analyser.outcome.analysis.settings.seed == 1
    assert view.document.sections[0].isEnabled()


def test_a_track_is_left_out_until_it_is_finished_and_keys_leave_it_alone(quick, slow_video, clicked):
    user = clicked
    view = analyse_view(user)
    assert list(rows(view)) == ["Left out: not tracked yet (1)"] and view.notice.isVisible()
    before = user.session.recording
    user.keys("E", "Ctrl+Delete", "Ctrl+Shift+T")
    assert user.session.recording == before
    user.keys("Ctrl+T", "Ctrl+Shift+A")
    user.wait(lambda: list(rows(view)) == ["Left out: being tracked (1)"])
    user.wait(lambda: user.tracker.news)
    user.press_tool(user.window.act.stop)
    user.wait(lambda: list(rows(view)) == ["Left out: only partly tracked (1)"])
    assert not quick
    user.keys("Ctrl+Shift+T", "Ctrl+T", "Ctrl+Shift+A")
    user.settle()
    assert groups(user) == {"unknown": (before.name,)}
