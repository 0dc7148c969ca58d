"""A plot as files for a journal, or as a picture for the screen."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from fontTools import subset
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from analysis.publication.canvas import MM_PER_INCH
from analysis.publication.content import FORMATS, WIDTHS_MM, Plot
from analysis.publication.layout import keep_lettering, laid_out
from analysis.publication.style import ScreenColours, styled, without_font

__all__ = ["Rendered", "ScreenColours", "missing_letters", "render_plot", "save_plot"]

PNG_DPI = 600
SCREEN_DPI = 125
"""At which 7 pt lettering is about as large as the window's."""
_PAPER = ScreenColours()
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")

# A PDF places each letter itself, and cutting down these tables of its fonts is a third of a figure's cost.
getattr(subset.Options, "_drop_tables_default", []).extend(("GDEF", "GPOS", "GSUB", "MATH", "kern"))


@dataclass(frozen=True, eq=False)
class Rendered:
    rgba: NDArray[np.uint8]
    """Shape (height, width, 4), in the device's pixels."""
    xy: NDArray[np.float64]
    """Shape (n, 2): the linked points that can be seen, in the pixels of `rgba` from its top left."""
    ants: Sequence[str]
    t: NDArray[np.float64]
    """Seconds on each ant's clock, or NaN where a point stands for the whole ant."""


def save_plot(plot: Plot, folder: Path, columns: int = 2, formats: Sequence[str] = FORMATS) -> list[Path]:
    """Write the plot, one or two columns wide. The same plot always gives the same bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{plot.name}.{suffix}" for suffix in formats]
    with styled(_PAPER):
        figure = laid_out(plot, WIDTHS_MM[columns], 72, _PAPER.ink).figure
        for path in paths:
            if path.suffix == ".png":
                figure.set_dpi(PNG_DPI)
                picture = Image.fromarray(_pixels(figure)).convert("RGB")
                picture.save(path, dpi=(PNG_DPI, PNG_DPI), compress_type=zlib.Z_RLE)
            else:
                undated = {"CreationDate" if path.suffix == ".pdf" else "Date": None}
                figure.savefig(path, dpi=PNG_DPI, metadata={"Title": plot.title, **undated})
            if path.suffix == ".svg":
                path.write_bytes(_NOT_XML.sub(b" ", path.read_bytes()))
            keep_lettering(figure)
    return paths


def missing_letters(svg: Path) -> set[str]:
    """Those of a saved figure that show as boxes in its PDF and PNG."""
    return without_font("".join(text.text or "" for text in ElementTree.parse(svg).iterfind(".//{*}text")))


def render_plot(plot: Plot, width_px: int, pixel_ratio: float, colours: ScreenColours) -> Rendered:
    """Draw the plot `width_px` logical pixels wide, on any thread."""
    with styled(colours):
        canvas = laid_out(plot, width_px / SCREEN_DPI * MM_PER_INCH, SCREEN_DPI * pixel_ratio, colours.ink)
        rgba = _pixels(canvas.figure).copy()
        places, times, ants = [np.empty((0, 2))], [np.empty(0)], []
        for links in canvas.links:
            xy = links.axes.transData.transform(links.xy)
            box = links.axes.bbox.padded(1)
            seen = np.flatnonzero(((xy >= box.min) & (xy <= box.max)).all(axis=1))
            places.append(xy[seen] * (1, -1) + (0, len(rgba)))
            times.append(np.full(len(seen), np.nan) if links.t is None else links.t[seen])
            ants += [links.ants[i] for i in seen.tolist()]
    return Rendered(rgba, np.concatenate(places), ants, np.concatenate(times))


def _pixels(figure: Figure) -> NDArray[np.uint8]:
    agg = FigureCanvasAgg(figure)
    agg.draw()
    return np.asarray(agg.buffer_rgba())
