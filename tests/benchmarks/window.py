"""The real window, and how long its thread is held up."""

import statistics
import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer

from gui.app import application
from gui.window import Window
from tests.benchmarks.harness import PATIENCE_S, RESPONSE_S, STALL_S, WINDOW, Row

_TICK_MS = 5


def wait(condition):
    """In the event loop, as the application does, so that waiting holds neither a core nor Python's lock."""
    loop, timer, limit = QEventLoop(), QTimer(interval=_TICK_MS), time.monotonic() + PATIENCE_S
    timer.timeout.connect(lambda: (condition() or time.monotonic() > limit) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    if time.monotonic() > limit:
        raise TimeoutError("the window did not finish")


def pause(seconds):
    due = time.monotonic() + seconds
    wait(lambda: time.monotonic() > due)


def settle(window):
    page, workspace = window.setup.ant, window.workspace
    parts = (workspace, workspace.standings, window.opener.worker, page.loupe.worker, page.hardest.worker)
    wait(lambda: not any(part and part.busy for part in (*parts, window.strip.panes)))


@contextmanager
def opened(*paths):
    """A window that has loaded its libraries and these files. An error that it shows fails the case."""
    application()
    window, errors = Window(), []
    window.session.failed.connect(errors.append)
    window.resize(1366, 736)
    window.show()
    try:
        window.begin(paths)
        settle(window)
        wait(lambda: not window.strip._warmer.busy and not window.views.loader.busy)
        yield window
    finally:
        window._close_anyway()
    if errors:
        raise errors[0]


class Watch:
    """Times what is done inside it, and the longest gap between the ticks of a timer on the GUI thread."""

    def __enter__(self):
        self._ticks = [time.perf_counter()]
        self._timer = QTimer(interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self._ticks.append(time.perf_counter()))
        self._timer.start()
        return self

    def __exit__(self, *error):
        self._timer.stop()
        self._ticks.append(time.perf_counter())
        self.seconds = self._ticks[-1] - self._ticks[0]

    def stall(self, input):
        gaps = np.diff(self._ticks)
        over = int(np.sum(gaps > STALL_S))
        return Row(
            "↳ longest stall", WINDOW, input, gaps.max(), most=STALL_S, note=f"{over} over" * (over > 1)
        )

    def rows(self, feature, input, peer=None, most=None):
        return Row(feature, WINDOW, input, self.seconds, peer, most), self.stall(input)


def responses(feature, input, deeds, busy=None, peer=None, typical=statistics.median):
    """Rows for the typical time from each deed to the repainted window, and for the longest stall."""
    times = []
    with Watch() as watch:
        for deed in deeds:
            began = time.perf_counter()
            deed()
            if busy:
                wait(lambda: not busy())
            QCoreApplication.processEvents()
            times.append(time.perf_counter() - began)
            wait(lambda: True)
    note = f"slowest {max(times) * 1000:,.0f} ms"
    most = None if peer else RESPONSE_S
    return Row(feature, WINDOW, input, typical(times), peer, most, note), watch.stall(input)
