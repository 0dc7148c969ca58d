"""Opening a study, and working in its table."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.benchmarks.window import Watch, opened, responses, settle
from tests.gui.table.studies import generated_study

_COLONY = 7


def _work(window, title):
    study, grid = window.study, window.study.grid
    header, up = grid.horizontalHeader(), Qt.SortOrder.AscendingOrder

    def type_in(text):
        grid.setCurrentIndex(study.table.index(5, _COLONY))
        QTest.keyClick(grid, text)
        QTest.keyClick(grid.editor, Qt.Key.Key_Return)

    deeds = [
        *[partial(QTest.keyClick, grid, Qt.Key.Key_PageDown)] * 8,
        *(partial(header.setSortIndicator, column, up) for column in range(8)),
        *(partial(study.search.setText, text) for text in ("2", "20", "201", "2012 b", "")),
        *(partial(type_in, letter) for letter in "klmnz"),
    ]
    yield from responses("Scrolling, sorting, filtering, editing", title, deeds)
    assert "z" in {each.tracks[0].metadata.colony for each in window.session.study.recordings()}


def table(folder):
    with opened(generated_study(folder / "first", 20)) as window:
        for count in (345, 3450):
            path, title = generated_study(folder / str(count), count), f"{count:,} recordings"
            window.files.new()
            with Watch() as watch:
                window.open_paths([path])
                settle(window)
            yield from watch.rows("Opening a study, with every status", title)
            yield from _work(window, title)


CASES = (table,)
