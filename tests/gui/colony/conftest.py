import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from analysis.colony.example import ExampleColony
from analysis.colony.settings import ColonySettings
from gui.colony import steps

SMALL = ExampleColony(ants=9, days=4, rate_hz=0.002, colony="small <b>")
QUICK = ColonySettings(behaviours=3, starts=2, resamples=0, pooling=1)


@pytest.fixture
def positions(tmp_path):
    (path := tmp_path / "data" / "fourmis n° 1.parquet").parent.mkdir()
    SMALL.write(path)
    return path


@pytest.fixture
def runs(monkeypatch):
    """The settings of each count and of each fit."""
    steps.load_libraries()
    from analysis.colony.counting import count
    from analysis.colony.model import analyse

    seen = []

    def watched(function):
        return lambda data, settings, progress: seen.append(settings) or function(data, settings, progress)

    monkeypatch.setattr(count, "count_positions", watched(count.count_positions))
    monkeypatch.setattr(analyse, "analyse_colonies", watched(analyse.analyse_colonies))
    return seen


@pytest.fixture
def opened(launch, positions):
    """The small colony, dropped on the window, with a quick fit."""
    user = launch()
    user.drop(positions)
    confirm_columns(user)
    settled(user)
    return user


def confirm_columns(user, model=QUICK):
    view = settled(user)
    user.press(user.dialog().go)
    view.notebook.edit("Be quick", model=model)


def settled(user):
    view = user.window.views.colony
    user.qtbot.wait(5)
    user.wait(lambda: not view.busy)
    return view


def enter(user, name, text):
    user.type(user.window.views.colony.settings.fields[name], text)
    user.keys("Return")


def at(pane, xy):
    return QPointF(*pane.on_screen(xy))


def click(pane, xy, button=Qt.MouseButton.LeftButton):
    QTest.mouseClick(pane.viewport(), button, pos=at(pane, xy).toPoint())


def point(pane, xy):
    place, none = at(pane, xy), Qt.MouseButton.NoButton
    keys = Qt.KeyboardModifier.NoModifier
    move = QMouseEvent(QEvent.Type.MouseMove, place, pane.mapToGlobal(place), none, none, keys)
    QApplication.sendEvent(pane.viewport(), move)


def drag(user, pane, *places, release=True):
    user.drag(pane.viewport(), *(at(pane, xy) for xy in places), release=release)
