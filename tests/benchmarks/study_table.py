"""How long the window is held up by opening, scrolling, sorting, filtering and editing a large study.

Run it on a real or virtual display: `QT_QPA_PLATFORM=xcb xvfb-run python -m tests.benchmarks.study_table`.
Each figure is the CPU time of the window's thread, up to the finished repaint, so that other programs count
little. Saving is also given by the clock, which includes the wait for the disk.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication, Qt, QTimer
from PySide6.QtTest import QTest

from gui.app import application
from gui.window import Window
from tests.gui.table.studies import generated_study

COLONY = 7


def idle(window):
    while window.workspace.standings.busy or window.workspace.busy:
        QTest.qWait(10)
    QTest.qWait(300)


def spent_ms(deed):
    began = time.thread_time(), time.perf_counter()
    deed()
    QCoreApplication.processEvents()
    return 1000 * (time.thread_time() - began[0]), 1000 * (time.perf_counter() - began[1])


def measure(window, path):
    grid, study, figures = window.study.grid, window.study, {}

    def repeat(name, deeds, settle=False):
        spans = []
        for deed in deeds:
            spans.append(spent_ms(deed))
            if settle:
                idle(window)
        cpu, clock = np.array(spans).T
        figures[name] = f"{np.median(cpu):.0f} ({cpu.max():.0f})"
        return f"{np.median(clock):.0f} ({clock.max():.0f})"

    def type_in(text):
        QTest.keyClick(grid, text)
        QTest.keyClick(grid.editor, Qt.Key.Key_Return)

    repeat("open", [lambda: window.open_paths([path])])
    ticks, timer, began = [time.thread_time()], QTimer(interval=5), time.perf_counter()
    timer.timeout.connect(lambda: ticks.append(time.thread_time()))
    timer.start()
    idle(window)
    timer.stop()
    figures["longest stall while statuses fill in"] = f"{1000 * np.diff(ticks).max():.0f}"
    figures["all tracks measured (once), by the clock"] = f"{1000 * (time.perf_counter() - began - 0.3):.0f}"
    repeat("scroll a page", [lambda: QTest.keyClick(grid, Qt.Key.Key_PageDown)] * 10)
    header, up = grid.horizontalHeader(), Qt.SortOrder.AscendingOrder
    repeat("sort", [lambda c=c: header.setSortIndicator(c, up) for c in range(header.count())])
    repeat("filter", [lambda t=t: study.search.setText(t) for t in ("2", "20", "201", "2012 b", "")])
    grid.setCurrentIndex(study.table.index(5, COLONY))
    edits = [lambda letter=letter: type_in(letter) for letter in "klmnopqrs"]
    figures["the same by the clock"] = repeat("type and save one edit", edits, settle=True)
    repeat("select all", [study.act.select_all.trigger])
    repeat("type and save an edit of every row", [lambda: type_in("z")], settle=True)
    assert {each.tracks[0].metadata.colony for each in window.session.study.recordings()} == {"z"}
    return figures


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANTWALK_HOME"] = folder
        application()
        window, columns = Window(), {}
        window.resize(1366, 700)
        window.show()
        for count in (20, 345, 3450):  # the first loads what is loaded once
            columns[count] = measure(window, generated_study(Path(folder, str(count)), count))
            window.files.new()
        window.close()
    print(f"{'ms: median (longest)':44}{345:>12}{3450:>12}")
    for name in columns[345]:
        print(f"{name:44}{columns[345][name]:>12}{columns[3450][name]:>12}")


if __name__ == "__main__":
    main()
