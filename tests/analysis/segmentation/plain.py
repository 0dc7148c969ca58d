"""A plain, slow reading of Algorithm 1, with disjoint sets and no merge beyond ε."""

from functools import cache
from itertools import pairwise

import numpy as np


def distances(points, start, end):
    along = end - start
    share = np.clip((points - start) @ along / (along @ along or 1), 0, 1)
    return np.hypot(*(points - start - share[:, None] * along).T)


def error(points):
    """The farthest point from the segment between the end points' projections on the major axis."""
    centred = points - points.mean(axis=0)
    axis = np.linalg.eigh(centred.T @ centred)[1][:, 1]
    return distances(centred, axis * (centred[0] @ axis), axis * (centred[-1] @ axis)).max()


def plain_bottom_up(xy, epsilon, remember=True):
    """The first row of each set, then `len(xy)`. As printed, nothing is remembered from round to round."""

    def error_of(a, b):
        return error(xy[a:b])

    def best_cut(a, b):
        return min((max(error_of(a, cut), error_of(cut, b)), b - a, a, cut, b) for cut in range(a + 2, b - 1))

    if remember:
        error_of, best_cut = cache(error_of), cache(best_cut)
    bounds = [*range(0, len(xy), 2), len(xy)]
    while True:
        before = len(bounds)
        worst, _, a, cut, b = min(map(best_cut, bounds, bounds[3:], strict=False), default=[np.inf] * 5)
        if worst <= epsilon:
            bounds = sorted([cut, *(row for row in bounds if not a < row < b)])
        pairs = [(error_of(a, b), b - a, middle) for (a, middle), (_, b) in pairwise(pairwise(bounds))]
        if pairs and min(pairs)[0] <= epsilon:
            bounds.remove(min(pairs)[2])
        if len(bounds) == before:
            return bounds
