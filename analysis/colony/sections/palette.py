"""Colours, corners and scenery, which the figures and the window share. Light to import."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from analysis.colony.counts import NEST, Grid
from analysis.colony.scenery import Picture, Scenery, Zone
from analysis.trajectory import Floats

UNDETERMINED_COLOUR = "#999999"
MOST_BLENDED = 3
"""Of more behaviours, different mixtures would blend to the same colour."""
_RED, _GREEN, _BLUE = "#D55E00", "#009E73", "#0072B2"
_MORE = ("#E69F00", "#CC79A7", "#56B4E9", "#F0E442")
_COLOURS = {
    **{"N": _RED, "I": _GREEN, "F": _BLUE},
    **{f"I{z}": colour for z, colour in enumerate((_GREEN, *_MORE), 1)},
    **{f"B{z}": colour for z, colour in enumerate((_RED, _BLUE, _GREEN, *_MORE), 1)},
}


def behaviour_colours(names: Sequence[str]) -> list[str]:
    """After Okabe and Ito. A name always has the same colour: N, I and F are red, green and blue."""
    return [_COLOURS[name] for name in names]


def rgb(colours: Sequence[str]) -> Floats:
    """Shape (n, 3), from 0 to 1."""
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255


def mixed_colours(weights: Floats, names: Sequence[str]) -> Floats:
    """Weights (..., behaviours) as RGBA (..., 4) from 0 to 1. NaN is transparent.

    Beyond `MOST_BLENDED` behaviours it is the heaviest one's colour, the greyer the less it weighs.
    """
    known, own = np.nan_to_num(weights), rgb(behaviour_colours(names))
    if len(names) <= MOST_BLENDED:
        colours = known @ own
    else:
        lead = (known.max(axis=-1, keepdims=True) * len(names) - 1) / (len(names) - 1)
        colours = lead * own[known.argmax(axis=-1)] + (1 - lead) * rgb([UNDETERMINED_COLOUR])[0]
    return np.concatenate([colours.clip(0, 1), np.isfinite(weights[..., :1])], axis=-1)


def simplex_corners(behaviours: int) -> Floats:
    """A regular polygon, anticlockwise from the side (0, 0) to (1, 0). Of two behaviours, that side alone."""
    sides = np.exp(2j * np.pi * np.arange(behaviours - 1) / behaviours)
    corners = np.concatenate([[0], sides.cumsum()])
    return np.column_stack([corners.real, corners.imag]).round(12) + 0.0


def simplex_xy(weights: ArrayLike) -> Floats:
    """Weights (n, behaviours) as points (n, 2) among `simplex_corners`."""
    weights = np.asarray(weights, float)
    return weights @ simplex_corners(weights.shape[-1])


def grid_for(area: str | None, grids: Sequence[Grid]) -> Grid | None:
    """That of a zone's or a picture's area, if the colony has it."""
    if area is None and len(grids) == 1:
        return grids[0]
    return next((grid for grid in grids if grid.area == (NEST if area is None else area)), None)


def zones_for(scenery: Scenery, colony: str, grid: Grid, grids: Sequence[Grid]) -> list[Zone]:
    """The colony's own zones in this one of its `grids` or, without any, those of every colony."""
    return _laid_on(scenery.zones, colony, grid, grids)


def picture_for(scenery: Scenery, colony: str, grid: Grid, grids: Sequence[Grid]) -> Picture | None:
    """Chosen as by `zones_for`. Of several, the last."""
    return next(reversed(_laid_on(scenery.pictures, colony, grid, grids)), None)


def grid_edges(grid: Grid) -> tuple[float, float, float, float]:
    """The least and greatest x, then y."""
    return grid.x0, grid.x0 + grid.columns * grid.cell, grid.y0, grid.y0 + grid.rows * grid.cell


def picture_edges(picture: Picture, grid: Grid, y_down: bool) -> tuple[float, float, float, float]:
    """x at its left and right, and y at its bottom and top. Without edges of its own it stands upright."""
    left, right, low, high = grid_edges(grid)
    return picture.edges or ((left, right, high, low) if y_down else (left, right, low, high))


def _laid_on[Laid: (Zone, Picture)](
    things: Sequence[Laid], colony: str, grid: Grid, grids: Sequence[Grid]
) -> list[Laid]:
    here = [thing for thing in things if grid_for(thing.area, grids) == grid]
    return [thing for thing in here if thing.colony == colony] or [t for t in here if t.colony is None]
