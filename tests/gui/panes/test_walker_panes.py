import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QStyle, QStyleOptionSlider

from analysis.walker.results import analyse
from analysis.walker.settings import AnalysisSettings
from gui.panes.walker_panes import WalkerPanes
from gui.shell.theme import apply_theme
from tests.analysis.walker.walkers import Case, walker

TRACK = walker(Case(step=1.8), 300, np.random.default_rng(0))
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def panes(qtbot):
    panes = WalkerPanes()
    qtbot.addWidget(panes)
    panes.resize(1100, 210)
    panes.show()
    yield panes
    panes.close_workers()


def settle(qtbot, panes):
    qtbot.waitUntil(lambda: not panes.busy, timeout=60_000)


def record(signal):
    values = []
    signal.connect(values.append)
    return values


def test_importing_the_panes_loads_nothing_heavy():
    code = "import sys, gui.panes.walker_panes; print({'numba', 'scipy', 'pandas'} & set(sys.modules))"
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).strip() == "set()"


def test_live_is_raw_and_throttled_and_the_end_equals_the_offline_analysis(qtbot, panes):
    shown = record(panes.analysed)
    for points in range(0, 1000, 10):
        panes.show_trajectory(TRACK.rows(slice(points + 10)), live=True)
        qtbot.wait(1)
    settle(qtbot, panes)
    assert len(shown) < 20 and not any(analysis.corrected for analysis in shown)
    assert len(panes.analysis.groups[0].observed.walk) == 1000
    assert "Raw values only" in panes.numbers.text()

    panes.show_trajectory(TRACK, live=False)
    settle(qtbot, panes)
    offline, group = analyse([TRACK]).groups[0], panes.analysis.groups[0]
    assert [analysis.corrected for analysis in shown[-2:]] == [False, True]
    assert group.correction == offline.correction
    assert np.array_equal(group.segments.start, offline.segments.start)
    assert f"g {offline.correction.overall.persistence.value:.2f}" in panes.numbers.text()


def test_dragging_redraws_and_releasing_edits_once(qtbot, panes):
    panes.show_trajectory(TRACK, live=True)
    settle(qtbot, panes)
    edits, before = record(panes.settings_edited), len(panes.analysis.groups[0].segments)
    slider, option = panes.controls.slider, QStyleOptionSlider()
    slider.initStyleOption(option)
    parts = QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, slider
    handle = slider.style().subControlRect(*parts).center()
    qtbot.mousePress(slider, LEFT, pos=handle)
    qtbot.mouseMove(slider, handle + QPoint(20, 0))
    settle(qtbot, panes)
    assert not edits and len(panes.analysis.groups[0].segments) < before
    qtbot.mouseRelease(slider, LEFT, pos=handle + QPoint(20, 0))
    assert [edit.epsilon for edit in edits] == [panes.analysis.epsilon]
    assert not panes.controls.automatic.isChecked()

    panes.set_settings(AnalysisSettings())
    settle(qtbot, panes)
    assert len(edits) == 1 and panes.controls.automatic.isChecked()
    assert len(panes.analysis.groups[0].segments) == before


def test_the_protocol_is_one_tick_that_needs_a_scale(qtbot, panes):
    edits, tick = record(panes.settings_edited), panes.controls.protocol
    panes.show_trajectory(replace(TRACK, unit="px"), live=True)
    assert not tick.isEnabled()
    panes.show_trajectory(TRACK, live=True)
    qtbot.mouseClick(tick, LEFT, pos=QPoint(8, tick.height() // 2))
    settle(qtbot, panes)
    assert edits == [AnalysisSettings(start_radius=0.01, exit_radius=0.2)]
    assert panes.analysis.settings == replace(edits[0], group_by="ant")


def test_a_new_track_is_not_drawn_from_the_one_before_at_a_fixed_epsilon(qtbot, panes):
    panes.set_settings(AnalysisSettings(epsilon=0.001))
    for points in (900, 500):
        panes.show_trajectory(TRACK.rows(slice(points)), live=False)
        settle(qtbot, panes)
        assert len(panes.analysis.groups[0].observed.walk) == points


def test_vertices_are_video_frames_in_unbroken_stretches(qtbot, panes):
    vertices = record(panes.segments_changed)
    track = replace(TRACK, frame=TRACK.frame + 50)
    panes.show_trajectory(track.rows((TRACK.frame < 400) | (TRACK.frame > 420)), live=True)
    settle(qtbot, panes)
    assert [(frames[0], frames[-1]) for frames in vertices[-1]] == [(50, 449), (471, track.frame[-1])]
    panes.show_trajectory(None, live=False)
    assert vertices[-1] == [] and panes.analysis is None and panes.path.empty


def test_failures_and_short_tracks_are_explained(qtbot, panes):
    failures = record(panes.failed)
    panes.show_trajectory(TRACK.rows(slice(5)), live=False)
    settle(qtbot, panes)
    assert "5 positions" in panes.numbers.text() and not failures
    panes.set_settings(AnalysisSettings(sectors=0))
    settle(qtbot, panes)
    assert "sectors" in str(failures[0])


def test_plots_follow_a_change_of_palette(qtbot, panes):
    panes.show_trajectory(TRACK, live=True)
    settle(qtbot, panes)
    for theme, shade in (("dark", "#1b1d21"), ("light", "#ffffff")):
        apply_theme(theme)
        qtbot.wait(10)
        for plot in (panes.path, panes.survival, panes.turns, panes.polar):
            assert plot.grab().toImage().pixelColor(0, 0).name() == shade
    assert panes.size().toTuple() == (1100, 210)
