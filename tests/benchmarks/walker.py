"""Segmentation, the live panes, the analysis and its publication."""

import time

import numpy as np
import ruptures

from analysis.segmentation.bottom_up import bottom_up
from gui.results.publishing import PublishDialog
from tests.benchmarks.ants import ant_files, ant_study
from tests.benchmarks.harness import COMMAND, PYTHON, TWICE, WINDOW, Peer, Row, antwalk, timed
from tests.benchmarks.window import Watch, opened, pause, responses, settle, wait
from tests.studies import import_trajectories
from tests.walkers import Ants, released_ant

_EPSILON = 7.5e-4
_RADII = "--start-radius", 10, "--exit-radius", 200
_LIVE_S = 4


def _walk(points):
    track = released_ant(Ants(edge=3000), np.random.default_rng(0)).rows(slice(points))
    assert len(track) == points
    return track


def _cuts(xy):
    return len(bottom_up(xy, np.array([0, len(xy)]), _EPSILON)[1]) - 1


def segmentation(folder):
    for points in (2_500, 25_000):
        cuts = _cuts(xy := _walk(points).xy)
        peer = Peer("`ruptures.BottomUp`", timed(ruptures.BottomUp().fit_predict, xy, cuts), TWICE)
        yield Row("Segmentation", PYTHON, f"{points:,} positions", timed(_cuts, xy, repeats=3), peer)


def panes(folder):
    with opened() as window:
        strip = window.strip.panes
        slider = strip.controls.slider
        for points, title in ((2_500, "a track of 100 s"), (90_000, "a track of an hour")):
            track = _walk(points)
            window.files.new()
            window.session.add(import_trajectories(window.session.study, [track]))
            settle(window)
            slider.setSliderDown(True)
            moves = [lambda: slider.setValue(slider.value() + 1)] * 8
            yield from responses("Moving ε", title, moves, lambda: strip.busy)
            slider.setSliderDown(False)
            settle(window)
        yield from _live(strip, track, title)


def _live(strip, track, title):
    """The track is handed over as often as the tracker would."""
    began = time.process_time()
    with Watch() as watch:
        for turn in range(10):
            strip.show_trajectory(track.rows(slice(len(track) - 500 + 50 * turn)), True)
            pause(_LIVE_S / 10)
    cost = (time.process_time() - began) / watch.seconds
    yield Row("Live panes, CPU time in each second", WINDOW, title, cost)
    yield watch.stall(title)


def command(folder):
    seconds = antwalk("analyze", ant_files(345), "-o", folder / "out", *_RADII)
    yield Row("Analysis and publication", COMMAND, "345 ants", seconds)


def ten_times(folder):
    seconds = antwalk("analyze", ant_files(3450), "-o", folder / "out", *_RADII, "--tables-only")
    yield Row("Analysis to tables", COMMAND, "3,450 ants", seconds)


def analyse_view(folder):
    with opened(ant_study(345, folder)) as window:
        with Watch() as watch:
            view = window.views.show_analyse()
            wait(lambda: not view.analyser.busy and not view.document.busy)
        yield from watch.rows("Analysis, drawn", "345 ants")
        view.ask_publish()
        dialog = window.findChild(PublishDialog)
        dialog.folder.line.setText(str(folder / "out"))
        with Watch() as watch:
            dialog.go.click()
            wait(lambda: not view.publisher.busy)
        assert (folder / "out/report.html").exists()
        yield from watch.rows("Publication", "345 ants")


CASES = segmentation, panes, command, ten_times, analyse_view
