"""Algorithm 1 of Khuong et al. 2013: merge neighbouring sets of points while they stay within ε of a line.

Each kind of merge keeps its candidates in a tournament heap, and a merge revises only its neighbours.
"""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from analysis.segmentation.compiled import inner, loop
from analysis.segmentation.cuts import best_cut, fit, take, whole_error, working_space
from analysis.segmentation.lanes import lane
from analysis.segmentation.walk import Flags, Indices
from analysis.side_by_side import CORES
from analysis.trajectory import Floats

LEVELS = 2**20
"""Errors are ranked in steps of ε / LEVELS. Ties go to the smaller merge, so that a line is built evenly."""
_SIZE_BITS, _SET_BITS = 14, 28
_NO_MERGE = 2**63 - 1
_PIECE = 8192


def bottom_up(xy: Floats, bounds: Indices, epsilon: float) -> tuple[Indices, Floats]:
    """Cut each stretch `xy[bounds[i]:bounds[i + 1]]` into disjoint sets of points within ε of a segment.

    Returns the first row of each set followed by `len(xy)`, and the segments' two ends, shape (sets, 2, 2).
    """
    xy = np.ascontiguousarray(xy, np.float64)
    longest = int(np.diff(bounds).max(initial=0))
    opens = np.zeros(len(xy) + 1, np.bool_)
    opens[-1] = True
    links = np.empty((4, longest // 2 + 3), np.int64)
    heaps = np.empty((2, longest + 4), np.int64)
    table, suspects = working_space(longest)
    _merge_stretches(xy, bounds, float(epsilon), opens, links, heaps, table, suspects)
    first = np.flatnonzero(opens)
    ends = np.empty((len(first) - 1, 2, 2))
    _project_ends(xy, first, ends, table)
    return first, ends


def in_pieces(xy: Floats, bounds: Indices, epsilon: float) -> tuple[Indices, Floats]:
    """`bottom_up` on all cores, for a preview: it makes a needless cut every few thousand points."""

    def piece(start: int) -> tuple[Indices, Floats]:
        part = xy[start : start + _PIECE]
        first, ends = bottom_up(part, np.unique(np.clip(bounds - start, 0, len(part))), epsilon)
        return first[:-1] + start, ends

    with ThreadPoolExecutor(CORES) as pool:
        firsts, ends = zip(*pool.map(piece, range(0, len(xy), _PIECE)), strict=True)
    return np.append(np.concatenate(firsts), len(xy)), np.concatenate(ends)


@inner
def _rank(error: float, epsilon: float, size: int, k: int) -> int:
    level = int(math.sqrt(error) * (LEVELS / epsilon))
    return (level << _SIZE_BITS | min(size, 2**_SIZE_BITS - 1)) << _SET_BITS | k


@inner
def _enter(heaps: Indices, kind: int, leaf: int, rank: int) -> None:
    """Set a leaf of a tournament. `heaps[kind, 1]` is the least rank."""
    node, one = np.uint64(leaf), np.uint64(1)
    while node and heaps[kind, node] != rank:
        heaps[kind, node] = rank
        rank = min(rank, heaps[kind, node ^ one])
        node >>= one


@loop
def _merge_stretches(
    xy: Floats,
    bounds: Indices,
    epsilon: float,
    opens: Flags,
    links: Indices,
    heaps: Indices,
    table: Floats,
    suspects: Indices,
) -> None:
    """Mark in `opens` the first row of each final set. The last four arguments are working space."""
    first, following, previous, cut = links[0], links[1], links[2], links[3]
    limit = epsilon * epsilon
    triples, pairs, never = np.int64(0), np.int64(1), np.int64(_NO_MERGE)
    for stretch in range(len(bounds) - 1):
        start, stop = bounds[stretch], bounds[stretch + 1]
        count = (stop - start + 1) // 2
        for k in range(count + 1):
            first[k], following[k], previous[k] = min(start + 2 * k, stop), min(k + 1, count), k - 1
        for node in range(2 * count + 2):
            heaps[triples, node] = heaps[pairs, node] = never
        k, stale, kind = count - 1, count + 1, pairs
        while True:
            while stale and k >= 0:  # rank the merges that start at set k, and at those before it
                stale -= 1
                second = following[k]
                third = following[second]
                a, b, c = first[k], first[third], first[following[third]]
                take(xy, a, c, table)
                if stale:
                    error = whole_error(table, b - a, limit) if second < count else math.inf
                    rank = _rank(error, epsilon, b - a, k) if error <= limit else never
                    _enter(heaps, pairs, count + k, rank)
                rank = never
                if third < count:
                    error, place = best_cut(table, suspects, c - a, limit, limit / LEVELS**2)
                    if place >= 0:
                        cut[k], rank = a + place, _rank(error, epsilon, c - a, k)
                _enter(heaps, triples, count + k, rank)
                k = previous[k]
            if heaps[1 - kind, 1] != never:  # the two kinds take turns
                kind = 1 - kind
            elif heaps[kind, 1] == never:
                break
            k, stale = heaps[kind, 1] & (2**_SET_BITS - 1), 3
            gone = following[k]
            after = following[gone]
            following[k], previous[after] = after, k
            _enter(heaps, triples, count + gone, never)
            _enter(heaps, pairs, count + gone, never)
            if kind == triples:
                first[after] = cut[k]
                k, stale = after, 4
        k = 0
        while k < count:
            opens[first[k]] = True
            k = following[k]


@loop
def _project_ends(xy: Floats, first: Indices, ends: Floats, table: Floats) -> None:
    for k in range(len(first) - 1):
        a, b = first[k], first[k + 1]
        take(xy, a, b, table)
        line = fit(table, b - a, np.int64(0))
        ux, uy, offset = lane(line[0], 0), lane(line[1], 0), lane(line[2], 0)
        for end in range(2):
            along = lane(line[4] if end else line[3], 0)
            ends[k, end, 0] = xy[a, 0] + along * ux + offset * uy
            ends[k, end, 1] = xy[a, 1] + along * uy - offset * ux
