import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt

from tests.gui.colony.conftest import SMALL, at, click, drag, enter, point, settled
from tracking.study.colony_work import read_work

BOX = [(10, 25), (50, 25), (50, 65), (10, 65)]


def colour_at(pane, xy):
    return pane.viewport().grab().toImage().pixelColor(at(pane, xy).toPoint())


def test_a_click_follows_an_ant_in_every_plot(opened):
    page = settled(opened).explore
    fit = page.colony.fit
    row = int(np.abs(fit.weights[:, 1] - 0.5).argmin())
    _, i, f = fit.weights.T
    xy = np.column_stack([i + f / 2, f * np.sqrt(3) / 2])
    point(page.simplex, xy[row])
    assert f"{fit.ants[fit.ant[row]]}, day {fit.day[row]}:" in page.readout.text()
    click(page.simplex, xy[row])
    assert page.ant == fit.ant[row] == page.chart.colony.order[round(page.chart.band.getData()[1][0] - 0.5)]
    np.testing.assert_allclose(
        np.column_stack(page.simplex.path.getData()), xy[fit.ant == page.ant], atol=1e-9
    )
    assert any(text.isVisible() and "1" in text.toPlainText() for text in page.simplex._ends)
    far = int(f.argmax())
    assert colour_at(page.simplex, xy[far]).blue() > 2 * colour_at(page.simplex, xy[far]).red()

    nurse = SMALL.true_weights()[..., 0].mean(axis=1) > 0.7
    click(page.chart, (2, 1))
    assert nurse[page.ant] and page.ant_box.title.text() == SMALL.ant_names[page.ant]
    assert colour_at(page.chart, (2, 1)).name() == "#d55e00" == colour_at(page.weights, (2, 0.2)).name()
    opened.keys("Ctrl+Right", "F8")
    assert page.ant == page.colony.order[1]
    assert read_work(opened.session.study).scenery.followed == ((SMALL.colony, fit.ants[page.ant]),)


def test_a_zone_is_drawn_dragged_and_undone_and_matches_the_raw_positions(opened):
    view = settled(opened)
    page, nest = view.explore, view.explore.maps.panes[0]
    enter(opened, "cell", "5")
    settled(opened)
    opened.keys("F9")
    for corner in (*BOX, BOX[0]):
        drag(opened, nest, corner)
    settled(opened)
    rows = SMALL.positions().to_pandas()
    inside = rows.x.between(10, 50) & rows.y.between(25, 65) & (rows.area == "nest")
    truth = inside.groupby([rows.ant.astype(str), rows.time // 86_400]).mean()
    found = page.zone.comparison
    np.testing.assert_allclose(found.share, truth, atol=1e-4)
    error = np.mean((page.colony.fit.weights[:, 0] - truth) ** 2)
    assert found.behaviour == 0 and f"error {error:.2g}" in page.zone_box.words.text()
    assert any("zone" in figure.plot.name for figure in view.document.figures)

    drag(opened, nest, (30, 45), (50, 45), (72, 45), release=False)
    settled(opened)
    assert page.zone.comparison.behaviour == 1
    np.testing.assert_allclose(view.notebook.work.scenery.zones[0].corners, BOX, atol=1e-3)
    opened.release(nest.viewport(), at(nest, (72, 45)))
    np.testing.assert_allclose(view.notebook.work.scenery.zones[0].corners, np.add(BOX, (42, 0)), atol=1e-3)
    opened.keys("Ctrl+Z")
    drag(opened, nest, (30, 65), (30, 75))
    click(nest, BOX[0], Qt.MouseButton.RightButton)
    np.testing.assert_allclose(nest.zone, [*BOX[1:3], (30, 75), BOX[3]], atol=1e-3)

    opened.keys("F9")
    drag(opened, page.maps.panes[1], *np.add(SMALL.brood_zone, (30, 0)))
    (zone,) = read_work(opened.session.study).scenery.zones
    assert zone.area == "foraging" and not len(nest.zone)
    opened.pick(page.against, "I")
    assert settled(opened).explore.zone.comparison.behaviour == 1
    opened.keys("Shift+F9")
    assert not read_work(opened.session.study).scenery.zones and page.zone.comparison is None


def test_a_picture_stands_upright_and_is_aligned_by_dragging(opened, tmp_path):
    view, pixels = settled(opened), np.zeros((40, 60), np.uint8)
    nest = view.explore.maps.panes[0]
    pixels[:20, :30] = 255
    Image.fromarray(pixels).save(path := tmp_path / "nest.png")
    opened.keys("F4")
    opened.choose_file(path)
    settled(opened)
    left, right, bottom, top = before = nest.edges.copy()
    nest.image.hide()
    assert colour_at(nest, (left + 15, top - 15)).name() == "#ffffff"
    assert (
        colour_at(nest, (left + 15, bottom + 15)).name()
        == colour_at(nest, (right - 15, top - 15)).name()
        == "#000000"
    )
    drag(opened, nest, (60, 40), (64, 37))
    drag(opened, nest, (right + 4, top - 3), (right - 16, top - 13))
    (picture,) = read_work(opened.session.study).scenery.pictures
    np.testing.assert_allclose(picture.edges, np.add(before, (4, -16, -3, -13)), atol=1e-3)
    opened.keys("Esc", "Shift+F7")
    assert not opened.window.views.colony_act.align.isChecked()
    assert at(nest, (0, 50)).y() > at(nest, (0, 0)).y()
    path.write_text("no picture")
    opened.keys("F4")
    opened.choose_file(path)
    assert "nest.png: cannot be read" in settled(opened).explore.maps.titled[0].words.text()


@pytest.mark.parametrize("behaviours", [1, 2, 7])
def test_any_number_of_behaviours_fits_a_small_screen(opened, behaviours):
    view = settled(opened)
    opened.pick(view.settings.lists["behaviours"], str(behaviours))
    page = settled(opened).explore
    opened.pick(page.colouring, page.colouring.itemText(behaviours))
    top = page.colony.fit.maps(page.colony.fit.top_places()[-1])
    for pane, chance in zip(page.maps.panes, top, strict=True):
        np.testing.assert_array_equal(pane.image.image[..., 3] > 0, np.isfinite(chance))
    click(page.chart, (1, 3))
    assert len(page.simplex.path.getData()[0]) == SMALL.days and bool(page.simplex.hint) == (behaviours == 1)
    size = opened.window.minimumSizeHint()
    assert size.width() <= 1366 and size.height() <= 700
