from functools import partial

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu

from analysis.publication.canvas import Row
from analysis.publication.content import Plot, Section, Table
from gui.app import application
from gui.results.document.pages import page_of
from gui.results.document.view import DocumentView
from gui.shell.preferences import Preferences
from gui.shell.theme import apply_theme
from tests.gui.driver import LEFT

TABLE = Table("t", "Lengths", "", ("ant", "length_m"), [("=1+1", -1.234), ("<b>", None)])


def red_dot(name, drawn, canvas):
    drawn.append(name)
    ((axes,),) = canvas.panels(Row(1))
    axes.plot([3], [1], "s", color="#ff0000", markersize=8)
    axes.set(xlim=(0, 4), ylim=(0, 4))
    canvas.link(axes, [3], [1], [name], [2.5])


def page(name, drawn, findings=("<b>Plain</b>",)):
    return page_of(Section(name, findings, [Plot(name, name, "", partial(red_dot, name, drawn))], [TABLE]))


@pytest.fixture
def view(qtbot):
    application()
    apply_theme("light")
    view = DocumentView(Preferences())
    view.drawn = []
    view.resize(700, 400)
    for place, name in enumerate("abcd"):
        view.put(place, page(name, view.drawn))
    view.settle = lambda: (qtbot.waitUntil(lambda: not view.busy, timeout=120_000), qtbot.wait(20))
    view.settle()
    view.show()
    yield view
    view.close_workers()
    view.deleteLater()
    view.contents.deleteLater()


def test_what_is_being_read_is_drawn_first_and_stays_in_place(view):
    QTest.keyClick(view.contents, Qt.Key.Key_Down)
    QTest.keyClick(view.contents, Qt.Key.Key_Down)
    view.settle()
    title = view.sections[2].blocks[0]
    place = title.mapTo(view, QPoint())
    assert view.drawn[-2:] == ["d", "b"] and 0 <= place.y() < 30
    view.outdate()
    view.put(0, page("longer", [], ["word " * 500]))
    view.settle()
    assert title.mapTo(view, QPoint()) == place
    assert [section.isEnabled() for section in view.sections] == [True, False, False, False]


def test_a_click_lands_on_the_drawn_point_in_any_size_and_theme(view):
    picked = []
    view.picked.connect(lambda *what: picked.append(what))
    view.end_at(1)
    for width, theme, ground in ((700, "light", "#ffffff"), (500, "dark", "#1b1d21")):
        apply_theme(theme)
        view.resize(width, 400)
        view.settle()
        (figure,) = view.figures
        place, image = QPointF(*figure.places()[0]).toPoint(), figure.grab().toImage()
        assert (image.pixelColor(place).name(), image.pixelColor(1, 1).name()) == ("#ff0000", ground)
        assert abs(figure.picture.image.width() - figure.width()) <= 1
        QTest.mouseClick(figure, LEFT, pos=place + QPoint(30, 0))
        QTest.mouseClick(figure, LEFT, pos=place + QPoint(3, 3))
    view.outdate()
    QTest.mouseClick(figure, LEFT, pos=place)
    assert picked == [("a", 2.5)] * 2


def test_a_table_is_copied_for_a_spreadsheet(view, qtbot):
    (table,) = view.sections[0].tables
    view.activateWindow()
    qtbot.waitUntil(view.isActiveWindow)
    table.setFocus()
    for key in (Qt.Key.Key_A, Qt.Key.Key_C):
        QTest.keyClick(table, key, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == "ant\tlength (mm)\n'=1+1\t-1234\n<b>\t"


def test_a_figure_is_saved_from_its_menu(view, tmp_path):
    view.end_at(1)
    view.settle()
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(view.figures[0], QContextMenuEvent(reason, QPoint(9, 9), QPoint(9, 9)))
    menu = view.findChild(QMenu)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center())
    line = view.findChild(QFileDialog).findChild(QLineEdit, "fileNameEdit")
    line.setText(str(tmp_path / "figures" / "mine.svg"))
    (tmp_path / "figures").mkdir()
    QTest.keyClick(line, Qt.Key.Key_Return)
    view.settle()
    (saved,) = (tmp_path / "figures").iterdir()
    assert saved.name == "mine.svg" and 'width="252.' in saved.read_text("utf-8")
