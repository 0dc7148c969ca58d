"""Starting the window."""

import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from gui.window import Window

_FIRST_PAINT_MS = 50
_TURN_S = 0.0003
"""A repaint takes Python's lock hundreds of times, and may wait this long for a worker each time."""


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["antwalk"])
    assert isinstance(app, QApplication)
    app.setApplicationName("Antwalk")
    app.setStyle("Fusion")
    sys.setswitchinterval(_TURN_S)
    return app


def run(paths: Sequence[Path], demo: bool = False) -> int:
    """Show the window until it is closed, and return the exit status."""
    app = application()
    window = Window()

    def report(kind: type[BaseException], error: BaseException, trace: object) -> None:
        if isinstance(error, Exception):
            window.session.failed.emit(error)
        else:  # Ctrl+C in the terminal
            window.close()

    sys.excepthook = report
    window.show()
    QTimer.singleShot(_FIRST_PAINT_MS, window, lambda: window.begin(paths, demo))
    return app.exec()
