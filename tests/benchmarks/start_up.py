"""From the command to a window, to the help and to a first result: cold, and then warm."""

import subprocess
import sys
import time

from tests.benchmarks.ants import ant_files
from tests.benchmarks.harness import COMMAND, ROOT, WINDOW, Peer, Row, antwalk, environment, run, timed

_UNTIL_PAINTED = """
import os, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: (print("painted", flush=True), os._exit(0)))
        return False
watcher, show = Watcher(), QMainWindow.show
QMainWindow.show = lambda window: (window.installEventFilter(watcher), show(window))
"""
_ANTWALK = "import main; main.main()"
_EMPTY = "app = QApplication(); window = QMainWindow(); window.show(); app.exec()"


def _to_window(code, caches=None):
    began, words = time.perf_counter(), [sys.executable, "-c", _UNTIL_PAINTED + code]
    with subprocess.Popen(words, cwd=ROOT, env=environment(caches), stdout=subprocess.PIPE) as child:
        assert child.stdout.readline().strip() == b"painted"
        return time.perf_counter() - began


def help_text(folder):
    python = Peer("Python alone", timed(run, sys.executable, "-c", "", repeats=3))
    yield Row("`--help`", COMMAND, "cold", antwalk("--help", caches=folder / "cold"))
    yield Row("`--help`", COMMAND, "warm", min(antwalk("--help") for _ in range(3)), python, 0.3)


def window(folder):
    for state, caches, repeats in (("cold", folder / "cold", 1), ("warm", None, 3)):
        ours = min(_to_window(_ANTWALK, caches) for _ in range(repeats))
        empty = min(_to_window(_EMPTY, caches and folder / "empty") for _ in range(repeats))
        yield Row("Start-up to a painted window", WINDOW, state, ours, Peer("an empty Qt window", empty), 2)


def first_analysis(folder):
    for state in ("cold", "warm"):
        words = "analyze", ant_files(1), "-o", folder / state, "--tables-only"
        yield Row("Analysis to tables", COMMAND, f"1 ant, {state}", antwalk(*words, caches=folder / "cold"))


CASES = help_text, window, first_analysis
