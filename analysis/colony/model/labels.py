"""Naming and ordering the behaviours, so that they do not depend on the start."""

import numpy as np

from analysis.colony.counts import FORAGING, NEST, Counts
from analysis.colony.results import Indices
from analysis.trajectory import Floats

_TIE = 0.01


def label(counts: Counts, time: Floats) -> tuple[Indices, tuple[str, ...], list[str]]:
    """The order of the behaviours in `time` (behaviours, places, 2), their names in that order, and notes.

    With time in both areas they run from N, the likeliest in the nest, through I, or I1, I2, …, to F.
    Otherwise they are B1, B2, …, from the least active or, on location alone, from the most confined.
    That rule also orders behaviours whose chances of being in the nest differ by less than `_TIE`.
    """
    chance = time / time.sum(axis=(1, 2), keepdims=True)
    places = chance.sum(axis=2)
    area = np.repeat([grid.area for grid in counts.grids], [g.rows * g.columns for g in counts.grids])
    in_nest, foraging = (places[:, area == name].sum(axis=1) for name in (NEST, FORAGING))
    key = chance[..., 1].sum(axis=1) if counts.has_activity else -(places**2).sum(axis=1)
    if len(time) == 1 or not (in_nest.any() and foraging.any()):
        return np.argsort(key, kind="stable"), tuple(f"B{z + 1}" for z in range(len(time))), []
    order = np.argsort(foraging, kind="stable")
    tied = np.diff(foraging[order]) < _TIE
    order = order[np.lexsort((key[order], np.cumsum([False, *~tied])))]
    between = ["I"] if len(time) == 3 else [f"I{z}" for z in range(1, len(time) - 1)]
    names = ("N", *between, "F")
    notes = [
        f"{names[z]} and {names[z + 1]} are about equally likely to be in the nest "
        f"({in_nest[order[z]]:.1%} and {in_nest[order[z + 1]]:.1%}), so {names[z]} names the "
        f"{'less active' if counts.has_activity else 'more confined'} one. Check them against the maps."
        for z in np.flatnonzero(tied)
    ]
    return order, names, notes


def comparable(names: tuple[str, ...]) -> bool:
    """Whether these names mean the same in every colony that has them."""
    return names[0] == "N"
