import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import LEFT, NO_KEYS
from tests.gui.table.studies import generated_study


class Hands:
    """On the Study view. Columns go by the start of their titles."""

    def __init__(self, user):
        self.user, self.view = user, user.window.study
        self.grid, self.table = self.view.grid, self.view.table
        self.settle()

    def settle(self):
        user = self.user
        user.settle()
        form = getattr(user.dialog(), "worker", self.view.rows.errands.worker)
        parts = form, self.view.rows.errands.worker, user.workspace.standings, user.workspace.batch
        user.wait(lambda: not any(part.busy for part in parts))

    def place(self, title):
        return next(n for n, column in enumerate(self.table.columns) if column.title.startswith(title))

    def column(self, title):
        return [self.table.index(row, self.place(title)).data() for row in range(self.table.rowCount())]

    def point(self, row, title):
        self.grid.scrollTo(index := self.table.index(row, self.place(title)))
        return self.grid.visualRect(index).center()

    def click(self, row, title, keys=NO_KEYS):
        self.user.keys()
        QTest.mouseClick(self.grid.viewport(), LEFT, keys, self.point(row, title))

    def select(self, first, last, title, last_title=None):
        self.click(first, title)
        self.click(last, last_title or title, Qt.KeyboardModifier.ShiftModifier)

    def sort(self, title):
        header = self.grid.horizontalHeader()
        place = self.point(0, title)
        place.setY(header.height() // 2)
        QTest.mouseClick(header.viewport(), LEFT, pos=place)

    def type(self, text, confirm=True):
        for letter in text:
            QTest.keyClick(QApplication.focusWidget(), letter)
        if confirm:
            self.user.keys("Return")
            QApplication.processEvents()

    def saved(self):
        return [track.metadata for each in self.user.session.study.recordings() for track in each.tracks]


@pytest.fixture
def hands(launch, tmp_path):
    return Hands(launch(generated_study(tmp_path / "films", 12)))
