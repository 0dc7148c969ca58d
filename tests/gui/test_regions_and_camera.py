from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QToolButton

from gui.model.regions import shape_of
from tests.gui.conftest import SCENE, filmed
from tests.scenes import errors
from tracking.points import positions
from tracking.synthetic.checkerboard import render_checkerboard


def test_an_excluded_region_hides_the_ant_until_it_is_dragged_away_or_deleted(clicked, film):
    user, path = clicked, film.truth.xy_px[0]
    user.track()
    whole, middle = user.points.tobytes(), path[np.hypot(*(path - film.ant).T).argmax()]
    user.draw("Shift+K", middle - 25, middle + 25)
    covered = np.abs(path - middle).max(axis=1) < 15
    assert covered.any() and np.isnan(user.points["x"][covered]).all()
    (before,) = user.session.arena.regions
    user.drag(user.view, user.place(middle + 25), user.place(middle + 30))
    user.settle()
    assert np.allclose(user.session.arena.regions[0].outline[::2], [middle - 25, middle + 30], atol=0.02)
    user.keys("Ctrl+Z")
    user.drag(user.view, user.place(middle - (0, 25)), user.place(middle - (10, 25)))
    assert np.allclose(user.session.arena.regions[0].outline, np.array(before.outline) - (10, 0), atol=0.02)
    user.keys("Backspace")
    user.settle()
    assert not user.session.arena.regions and user.points.tobytes() == whole


def test_ellipses_and_polygons_and_the_loupe_sees_them(clicked, film):
    user, page = clicked, clicked.window.setup.regions
    assert user.window.setup.ant.loupe.crops.centre
    user.window.setup.show_page(page)
    user.pick(page.shape, "Ellipse")
    user.draw("K", film.ant + 30, np.add(film.ant, (90, 70)))
    assert user.window.setup.ant.loupe.crops.centre is None and "clicked" in user.view.toast.text()
    user.pick(page.shape, "Polygon")
    user.keys("K")
    for offset in ((-40, -30), (40, -30), (0, 40)):
        user.click_video(film.ant + offset)
    user.keys("Return")
    user.settle()
    assert [shape_of(region.outline) for region in user.session.arena.regions] == ["ellipse", "polygon"]
    assert user.window.setup.ant.loupe.crops.centre
    user.click_row(page.list, 0)
    user.keys("Delete")
    assert [len(region.outline) for region in user.session.arena.regions] == [3]


def test_both_fields_keep_every_moment(launch, tmp_path_factory):
    film = filmed(tmp_path_factory, "fields.mts", seconds=2, interlaced=True)
    user = launch(film.path)
    user.go_to(5)
    user.click_video(film.xy[0, 5])
    user.go_to(40)
    user.keys("]")
    user.track()
    user.go_to(20)
    user.keys("M")
    user.click_video(film.xy[0, 20])
    user.keys("Esc")
    before, times = user.session.recording, user.points["t"][[0, 15, -1]]
    user.window.setup.show_page(user.window.setup.scale)
    user.press(user.window.setup.scale.both_fields)
    user.settle()
    assert user.player.index == 40 and np.allclose(np.diff(user.points["t"]), 0.02)
    assert (
        np.allclose(user.points["t"][[0, 30, -1]], times)
        and user.window.status.confidence.text() == "Placed by you"
    )
    assert errors(user.points, film.truth.fields.xy_px[0]).max() < 2
    user.press(user.window.setup.scale.both_fields)
    user.settle()
    assert user.session.recording == before and len(user.points) == 36


def test_a_lens_straightens_the_track_and_outlasts_new_corners(launch, tmp_path_factory, tmp_path):
    film = filmed(tmp_path_factory, "barrel.mp4", seconds=3, lens_k=0.15)
    render_checkerboard(replace(SCENE, lens_k=0.15), tmp_path / "board.png")
    user = launch(film.path)
    page = user.window.setup.scale

    def worst_error():
        user.settle()
        return np.abs(user.workspace.results.current.trajectory.xy - film.truth.xy_m[0]).max()

    user.click_video(film.ant)
    user.calibrate(film.truth.corners, "160", "120")
    user.track()
    bent, pixels = worst_error(), positions(user.points)
    user.keys("Shift+L")
    user.choose_file(tmp_path / "board.png")
    assert worst_error() < bent / 2 and " px" in page.lens.text()
    lens = user.session.calibration.lens
    user.calibrate(film.truth.corners, "160", "120")
    user.keys("U")
    user.drag(user.view, user.place(film.truth.corners[0]), user.place(film.truth.corners[0] + 5))
    assert user.session.calibration.lens == lens
    user.press(
        next(b for b in page.findChildren(QToolButton) if b.defaultAction() is user.window.act.remove_lens)
    )
    user.settle()
    assert user.session.calibration.lens is None and np.array_equal(positions(user.points), pixels)
