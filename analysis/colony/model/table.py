"""The counts as sparse matrices, with a row for each ant-day and a column for each word that occurs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from analysis.colony.counts import FOLDS, Counts, Grid
from analysis.colony.results import Indices
from analysis.trajectory import Floats

SAMPLE_ENTRIES = 1_000_000
"""Fits that are repeated many times use a random choice of ant-days with about this many entries."""


@dataclass(frozen=True, eq=False)
class Layout:
    """Where each word lies."""

    area: Indices
    cell: Floats
    """Its row and column in the area's grid."""
    active: Indices


def as_matrix(counts: Counts) -> csr_array:
    """Ant-days by all the grids' words. It shares the counts' memory, with an entry for each fold."""
    ant_days = np.arange(len(counts.ant) + 1, dtype=counts.ant_day.dtype)
    first = np.searchsorted(counts.ant_day, ant_days).astype(np.int32)
    return csr_array((counts.weight, counts.word, first), shape=(len(counts.ant), 2 * counts.places))


def word_table(counts: Counts) -> tuple[csr_array, Indices]:
    """The table with its folds summed, and the word of each of its columns."""
    matrix = as_matrix(counts)
    words = np.flatnonzero(matrix.sum(axis=0))
    table = matrix[:, words].astype(np.float64, copy=False)
    table.sum_duplicates()
    table.eliminate_zeros()
    return table, words


def fold_tables(counts: Counts, ant_days: Indices, words: Indices) -> list[csr_array]:
    """For each fold, the table of these ant-days and words."""
    matrix = as_matrix(counts)
    rows = matrix[ant_days]
    fold = csr_array((counts.fold, matrix.indices, matrix.indptr), shape=matrix.shape)[ant_days].data
    tables = []
    for f in range(FOLDS):
        table = rows.copy()
        table.data[fold != f] = 0
        table.eliminate_zeros()
        tables.append(table[:, words].astype(np.float64, copy=False))
    return tables


def by_fold(folds: Sequence[csr_array], rows: Indices) -> csr_array:
    """These ant-days' rows, fold on fold."""
    return vstack([fold[rows] for fold in folds], format="csr")


def folds_seen(counts: Counts) -> Indices:
    """For each ant-day, the number of folds in which it has a position."""
    seen = np.zeros((len(counts.ant), FOLDS), bool)
    seen[counts.ant_day, counts.fold] = True
    return seen.sum(axis=1)


def sample_rows(entries: Indices, rng: np.random.Generator) -> Indices:
    """All rows or, if they hold more than `SAMPLE_ENTRIES`, a random choice of at least 300, in order."""
    rows = np.arange(len(entries))
    wanted = max(len(rows) * SAMPLE_ENTRIES // max(int(entries.sum()), 1), 300)
    return rows if wanted >= len(rows) else np.sort(rng.choice(rows, wanted, replace=False))


def layout_of(grids: tuple[Grid, ...], words: Indices) -> Layout:
    place, active = np.divmod(words, 2)
    firsts = np.cumsum([0] + [grid.rows * grid.columns for grid in grids])
    area = np.searchsorted(firsts, place, side="right") - 1
    columns = np.array([grid.columns for grid in grids])[area]
    return Layout(area, np.column_stack(np.divmod(place - firsts[area], columns)).astype(float), active)


def pools(grids: tuple[Grid, ...], words: Indices, side: int) -> csr_array:
    """Words by pooled words, with a 1 in each row: multiplying by it merges squares of `side` cells."""
    layout = layout_of(grids, words)
    squares = np.column_stack([layout.area, layout.cell // side, layout.active])
    pooled = np.unique(squares, axis=0, return_inverse=True)[1].astype(np.int32)
    return csr_array((np.ones(len(words)), pooled, np.arange(len(words) + 1, dtype=np.int32)))
