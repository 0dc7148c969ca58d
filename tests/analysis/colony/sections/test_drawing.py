import numpy as np
import pytest
from PIL import Image

from analysis.colony.document import colony_sections
from analysis.colony.scenery import Picture, Scenery, Zone
from analysis.colony.sections.palette import behaviour_colours, rgb
from analysis.colony.sections.pictures import grey_pixels
from analysis.publication.canvas import MM_PER_INCH
from analysis.publication.layout import laid_out
from analysis.publication.style import ScreenColours, styled
from tests.analysis.colony.sections.made import colony, together


def plots(*colonies, **scenery):
    return {
        p.name: p for each in colony_sections(*together(*colonies), Scenery(**scenery)) for p in each.plots
    }


def drawn(plot, width_mm=183):
    with styled(ScreenColours()):
        figure = laid_out(plot, width_mm, 80, "black").figure
        figure.canvas.draw()
    return figure


def colour_at(figure, panel, x, y):
    pixels = np.asarray(figure.canvas.buffer_rgba())
    column, row = figure.axes[panel].transData.transform((x, y))
    return pixels[len(pixels) - 1 - int(row), int(column), :3] / 255


@pytest.mark.parametrize("y_down", [False, True])
def test_the_map_puts_each_behaviour_where_it_was_counted(y_down):
    figure = drawn(plots(colony(ants=40), y_down=y_down)["figure-6-map"])
    red, green, blue = rgb(behaviour_colours("NIF"))
    for panel, y, expected in (0, -3, red), (0, 11, green), (1, -3, green), (1, 11, blue):
        seen = np.min([colour_at(figure, panel, x, y) for x in range(11, 34, 2)], axis=0)
        assert np.allclose(seen, expected, atol=0.02)
    assert figure.axes[0].yaxis_inverted() == y_down


@pytest.mark.parametrize("y_down", [False, True])
def test_a_picture_stands_upright(tmp_path, y_down):
    Image.fromarray(np.uint8([[0, 255], [255, 255]]).repeat(20, 0).repeat(20, 1)).save(tmp_path / "nest.png")
    made = plots(colony(), pictures=(Picture(str(tmp_path / "nest.png")),), y_down=y_down)
    figure, (top, bottom) = drawn(made["figure-4-top-locations"]), (-1, 9) if y_down else (9, -1)
    corners = [colour_at(figure, 2, x, y).mean() for x, y in ((14, top), (30, top), (14, bottom))]
    assert corners == [0, 1, 1]


@pytest.mark.parametrize("mode", ["P", "RGBA", "I;16", "1", "CMYK"])
def test_pictures_of_every_kind_keep_their_contrast(tmp_path, mode):
    Image.fromarray(np.uint8([[0, 255]]).repeat(40, 0).repeat(40, 1)).convert(mode).save(tmp_path / "a.tif")
    pixels = grey_pixels(str(tmp_path / "a.tif"), 20)
    assert pixels.shape == (10, 20) and pixels[5, 18] - pixels[5, 1] > 200


def test_the_chart_colours_each_ants_day_by_its_heaviest_behaviour():
    counts, fit = colony(ants=5)
    figure = drawn(plots((counts, fit))["chart-of-ants"])
    rows = {label.get_text(): label.get_position()[1] for label in figure.axes[0].get_yticklabels()}
    colours = rgb([*behaviour_colours(fit.names), "#999999"])
    for ant, day, z in zip(fit.ant, fit.day, fit.dominant, strict=True):
        assert np.allclose(colour_at(figure, 0, day, rows[fit.ants[ant]]), colours[z], atol=0.01)


def test_colonies_of_every_shape_fit_one_column_of_a_page():
    name = "$x^$ " + "long " * 20
    colonies = [
        colony(name, 7, 45, 30, ant_name=name + "{}"),
        colony("2", 2, 5, 1, 1),
        colony("3", 1, 1, 1, 1),
    ]
    followed = (name, name + "1"), ("2", "ant1")
    for plot in plots(*colonies, zones=(Zone(((10, -4), (30, -4), (30, 3))),), followed=followed).values():
        assert drawn(plot, 89).get_figheight() * MM_PER_INCH < 247, plot.name
