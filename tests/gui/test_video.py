import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QScrollArea

from gui.video.overlay import stretches
from gui.video.timeline import FOUND, LOST, UNTRACKED, column_states
from gui.video.tools import Tool
from tracking.points import POINT


@pytest.fixture
def dot(tmp_path):
    """Black images with one red square of pixels, from (120, 40) to (122, 42)."""
    picture = np.zeros((90, 160, 3), np.uint8)
    picture[40:43, 120:123, 2] = 255
    for number in range(3):
        cv2.imwrite(str(tmp_path / f"{number}.png"), picture)
    return tmp_path


@pytest.mark.parametrize(("notches", "ratio"), [(0, 1), (3, 1.5), (6, 2)])
def test_a_click_lands_on_the_pixel_drawn_under_it(launch, dot, notches, ratio):
    user, clicks = launch(dot), []
    user.enter_numbers("0,5")
    user.settle()
    assert user.player.footage.video.times.tolist() == [0, 2, 4]
    user.wheel(user.place((118, 44)), notches)
    if notches:
        user.drag(user.view, QPointF(100, 100), QPointF(80, 110), QPointF(63, 121))
    user.settle()
    screen = QImage(user.view.size() * ratio, QImage.Format.Format_RGBA8888)
    screen.setDevicePixelRatio(ratio)
    with QPainter(screen) as painter:
        user.view.render(painter, user.view.rect().topLeft())
    pixels = np.frombuffer(screen.constBits(), np.uint8).reshape(screen.height(), -1, 4).astype(float)
    red = (pixels[..., 0] - pixels[..., 1]).clip(0)
    y, x = ((axis * red).sum() / red.sum() + 0.5 for axis in np.indices(red.shape))
    user.window.toolbox.chosen = probe = Tool(user.window.toolbox)
    probe.click = lambda point, reach: clicks.append(point)
    user.drag(user.view, QPointF(x, y) / ratio)
    assert np.allclose(clicks, [(121, 41)], atol=0.2)


def test_zoom_keeps_the_pixel_under_the_cursor_and_fit_undoes_it(launch, film):
    user = launch(film.path)
    whole, place = user.view.viewport, user.place((200, 100))
    user.wheel(place, 4)
    assert user.view.viewport.scale > 3 * whole.scale
    assert np.allclose(user.view.viewport.to_picture(place), (200, 100))
    user.keys("0")
    assert user.view.viewport == whole
    user.keys("+", "+", "-")
    assert user.view.viewport.scale == pytest.approx(1.4 * whole.scale)


def test_stepping_and_playing(launch, film):
    user = launch(film.path)
    user.keys("Shift+Right", "Right", "Right", "Left")
    user.settle()
    assert user.player.picture.frame.index == 26
    user.keys("End", *["Left"] * 5, "Space")
    assert user.player.playing
    user.wait(lambda: not user.player.playing)
    user.settle()
    assert user.player.picture.frame.index == film.frames - 1


def test_dragging_the_start_and_the_end_cuts_the_track(clicked):
    user, line = clicked, clicked.timeline
    user.track()
    for name, old, new in (("start", 0, 50), ("end", 299, 200)):
        grip = line.grips()[name].center()
        way = QPointF(line.x_of(new) - line.x_of(old), 0)
        user.drag(line, grip, grip + way / 2, grip + way)
    user.settle()
    assert user.points["frame"].tolist() == list(range(50, 201))
    user.keys("Ctrl+Z")
    user.settle()
    assert user.points["frame"].tolist() == list(range(50, 300))


@pytest.mark.parametrize("order", [(0, 3, 2, 1), (0, 1, 3, 2)])
def test_corners_in_any_order_give_the_same_arena(launch, film, order):
    user = launch(film.path)
    user.calibrate(film.truth.corners[list(order)], "160,0", "120")
    assert np.allclose(user.session.calibration.points, film.truth.corners)
    assert user.session.calibration.size_mm == (160, 120)


def test_turning_uphill_rotates_the_arena_without_stretching_it(launch, film):
    user = launch(film.path)
    user.calibrate(film.truth.corners, "160", "120")
    user.keys("U")
    turned = user.session.calibration.to_metres(film.truth.xy_px[0], (480, 360))
    x, y = film.truth.xy_m[0].T
    assert np.allclose(turned, np.column_stack([-y, x]))


def test_a_corner_is_dragged_in_one_step_and_never_into_an_impossible_place(launch, film):
    user, corners = launch(film.path), film.truth.corners
    user.calibrate(corners, "160", "120")
    user.drag(user.view, *(user.place(p) for p in (corners[0], corners[0] + 5, corners[0] + 12, corners[2])))
    assert np.allclose(user.session.calibration.points[0], corners[0] + 12)
    user.keys("Ctrl+Z")
    assert np.allclose(user.session.calibration.points, corners)


def test_a_line_gives_a_scale_only_once_its_length_is_known(launch, film):
    user = launch(film.path)
    user.calibrate([(100, 100), (300, 100)], "long")
    assert "not a number" in user.dialog().fields[0].error.text()
    user.keys("Esc")
    assert user.session.calibration is None and user.window.toolbox.chosen is None
    user.calibrate([(100, 100), (300, 100)], "50")
    ends = user.session.calibration.to_metres(np.array([(0.0, 0), (0, 400)]), (480, 360))
    assert np.allclose(ends[1] - ends[0], (0, -0.1))


def test_the_path_is_broken_at_gaps_and_thinned_to_the_screen():
    xy = np.array([(0, 0), (0.1, 0.1), (5, 0), (np.nan, np.nan), (5, 0), (9, 9), (np.nan, np.nan)])
    assert [(line / 16).tolist() for line in stretches(xy)] == [[[0, 0], [5, 0]], [[5, 0], [9, 9]]]


def test_one_lost_frame_in_an_hour_shows_on_the_timeline():
    points = np.zeros(45_000, POINT)
    points["frame"] = np.arange(len(points))
    points["x"][20_000] = np.nan
    assert column_states(points, 90_000, 10).tolist() == [FOUND] * 2 + [LOST] + [FOUND] * 2 + [UNTRACKED] * 5


def test_everything_fits_a_small_screen(clicked, film):
    user = clicked
    user.calibrate(film.truth.corners, "160", "120")
    assert user.window.size().toTuple() == (1366, 700)
    for place, scroller in enumerate(user.window.setup.findChildren(QScrollArea)):
        user.window.setup.tabs.setCurrentIndex(place)
        needed, room = scroller.widget().minimumSizeHint(), user.window.setup.tabs.currentWidget().size()
        assert needed.boundedTo(room) == needed


def test_the_window_shows_without_the_heavy_libraries():
    code = (
        "import sys; from gui.app import Window, application; app = application(); w = Window(); w.show();"
        "print(*{'av', 'cv2', 'numba', 'pandas', 'pyqtgraph', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=root, check=True)
    assert done.stdout.split() == []


def test_a_drag_shows_key_frames_and_its_end_the_very_frame(launch, film, monkeypatch):
    monkeypatch.setattr("tracking.video.reader._QUICK_PIXELS", 1)
    monkeypatch.setattr("gui.model.player._REST_MS", 60_000)
    user = launch(film.path)
    keys = user.player.footage.video.key_frames
    wanted = int(keys[-1]) - 3
    place = QPointF(user.timeline.x_of(wanted), 0.5)
    user.drag(user.timeline, place, release=False)
    user.wait(lambda: user.player.picture.frame.index == keys[-1])
    assert user.player.index == wanted
    user.release(user.timeline, place)
    user.settle()
    assert user.player.picture.frame.index == wanted
