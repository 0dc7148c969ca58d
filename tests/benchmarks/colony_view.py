"""How long the window is held up by the Colony view, with 7,000 ant-days.

Run it on a real or virtual display: `QT_QPA_PLATFORM=xcb xvfb-run python -m tests.benchmarks.colony_view`.
A late tick is timed by the lesser of the clock and the process's CPU time, and a response by the GUI thread's
CPU time, so that other programs count little.
"""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication, QTimer

from analysis.colony.example import ExampleColony
from analysis.colony.scenery import Scenery, Zone
from analysis.colony.settings import ColonySettings
from gui.app import application
from gui.window import Window
from tests.benchmarks.analyse_view import now, spans_ms
from tests.benchmarks.window import wait
from tests.gui.colony.conftest import click, point
from tracking.study.colony_work import FILES, ColonyWork


def stalls(name, view, begin):
    moments, timer = [now()], QTimer(interval=5)
    timer.timeout.connect(lambda: moments.append(now()))
    timer.start()
    begin()
    wait(lambda: len(moments) > 20 and not view.busy)
    spans = spans_ms(moments)
    print(
        f"{name}: {(spans > 55).sum()} of {len(spans):,} ticks over 50 ms late, longest {spans.max():.0f} ms"
    )


def responses(name, deed, repeats=20):
    times = []
    for i in range(repeats):
        began = time.thread_time()
        deed(i)
        for _ in range(3):
            QCoreApplication.sendPostedEvents()
        times.append(1000 * (time.thread_time() - began))
    print(f"{name}: median {np.median(times):.0f} ms, longest {max(times):.0f} ms")


def main():

    with tempfile.TemporaryDirectory() as os.environ["ANTWALK_HOME"]:
        colony = ExampleColony(ants=640, days=11, period_s=8640, rate_hz=0.02)
        colony.write(path := Path(os.environ["ANTWALK_HOME"], "colony.parquet"))
        _app, window = application(), Window()
        window.resize(1366, 736)
        window.show()
        window.begin()
        wait(lambda: window.strip.panes.isVisible())
        responses("Building the view", lambda _: window.views.show_colony(), 1)
        view, zone = window.views.colony, Zone(tuple(map(tuple, colony.brood_zone.tolist())))
        work = ColonyWork(FILES, (str(path),), model=ColonySettings(3, resamples=2), scenery=Scenery((zone,)))
        work = replace(work, counting=replace(work.counting, period_s=8640))
        stalls("Counting, fitting and showing", view, lambda: view.notebook.put("Open", work))
        page, nest = view.explore, view.explore.maps.panes[0]
        print(f"{len(page.simplex.xy):,} ant-days")
        responses("Pointing at an ant-day", lambda i: point(page.simplex, page.simplex.xy[300 * i]))
        responses("Clicking an ant", lambda i: click(page.simplex, page.simplex.xy[300 * i]))

        def move_zone(i):
            nest.zone_moved.emit(colony.brood_zone + i)
            page.comparer.wait()

        responses("Moving the zone", move_zone)
        stalls("Refitting", view, lambda: view.notebook.edit("K", model=ColonySettings(4, resamples=0)))
        stalls("Drawing the report", view, window.views.colony_act.report.trigger)
        window.close()


if __name__ == "__main__":
    main()
