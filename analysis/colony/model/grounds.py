"""The shape of behaviours on the floor: whether their grounds lie apart, and how slowly ants cross them.

`time` is always the positions put down to each behaviour: words by behaviours, on single cells.
"""

from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from analysis.colony.model.table import Layout
from analysis.trajectory import Floats

_WINDOW = 0.15  # of the distance between two centres, so that the three windows hardly overlap
_HIGHEST = 1.5  # so that a nearly empty area cannot outweigh the others
_TINY = 1e-12


def saddle(layout: Layout, time: Floats) -> float:
    """How full the floor is half-way between the two behaviours that are least apart.

    It is the density of their time there, over the geometric mean of that at their centres. Two pieces of a
    log-concave ground, such as a bell or an evenly used room, give 1 or more. A valley gives less. Areas and
    activities are taken one by one, and count as far as both behaviours share them.
    """
    kind = 2 * layout.area + layout.active
    parts = [(layout.cell[kind == each], time[kind == each] + _TINY) for each in np.unique(kind)]
    totals = (time + _TINY).sum(axis=0)
    return max(
        sum(
            np.sqrt(np.prod(own[:, pair].sum(axis=0) / totals[pair])) * _between(cell, own[:, pair])
            for cell, own in parts
        )
        for pair in map(list, combinations(range(time.shape[1]), 2))
    )


def _between(cell: Floats, time: Floats) -> float:
    first, second = time.T @ cell / time.sum(axis=0)[:, None]
    distance = max(float(np.hypot(*(second - first))), _TINY)
    along = (cell - first) @ (second - first) / distance
    offsets = (along - distance * np.array([[0], [0.5], [1]])) / max(_WINDOW * distance, 0.5)
    start, middle, end = np.exp(-0.5 * offsets**2) @ time.sum(axis=1) + _TINY
    return min(float(middle / np.sqrt(start * end)), _HIGHEST)


def lingering(layout: Layout, time: Floats, folds: csr_array, weights: Floats) -> Floats:
    """The covariance and the variance of two positions of one fold, about their behaviour's centre.

    Both are summed over all such pairs. Their ratio is 1 / n if a fold holds n independent positions.
    """
    offset = np.empty((2, *time.shape))
    for area in np.unique(layout.area):
        cell, own = layout.cell[layout.area == area], time[layout.area == area] + _TINY
        offset[:, layout.area == area] = cell.T[..., None] - (cell.T @ own / own.sum(axis=0))[:, None]
    squares = (offset**2).sum(axis=0)
    words = time / (time.sum(axis=0) + _TINY)
    row, word = folds.tocoo().coords
    chance = np.einsum("ij,ij->i", weights[row], words[word]) + _TINY

    def total(values: Floats, power: int = 1) -> Floats:
        """Folds by behaviours: the sum over positions, each weighted by its chance of being that one's."""
        ratios = csr_array((folds.data / chance**power, folds.indices, folds.indptr), shape=folds.shape)
        return weights**power * (ratios @ (words**power * values))

    with_itself = total(squares, 2).sum()
    covariance = sum((total(axis) ** 2).sum() for axis in offset)
    return np.array([covariance, (total(np.ones(1)) * total(squares)).sum()]) - with_itself
