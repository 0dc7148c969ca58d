"""Adding up weights by key, in little more memory than the result takes."""

import numpy as np
from numpy.typing import NDArray

from analysis.segmentation.compiled import loop

Ints = NDArray[np.int64]


class Sums:
    """Keeps sorted runs of different keys, and merges two as soon as they are of like size."""

    def __init__(self) -> None:
        self._runs: list[tuple[Ints, Ints]] = []

    def add(self, rows: Ints) -> None:
        """Rows of a key and a weight, neither negative."""
        bits = int(rows[:, 1].max(initial=0)).bit_length()
        if int(rows[:, 0].max(initial=0)).bit_length() + bits < 64:  # sorting is far quicker than ranking
            packed = np.sort(rows[:, 0] << bits | rows[:, 1])
            run = packed >> bits, packed & ((1 << bits) - 1)
        else:
            order = np.argsort(rows[:, 0])
            run = rows[order, 0], rows[order, 1]
        self._runs.append(_merged(run, (run[0][:0], run[1][:0])))
        while len(self._runs) > 1 and len(self._runs[-2][0]) < 2 * len(self._runs[-1][0]):
            self._runs.append(_merged(self._runs.pop(), self._runs.pop()))

    def total(self) -> tuple[Ints, Ints]:
        """The keys that have any weight, sorted, and their weights."""
        while len(self._runs) > 1:
            self._runs.append(_merged(self._runs.pop(), self._runs.pop()))
        return self._runs[0]


def _merged(a: tuple[Ints, Ints], b: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    keys, weights = (np.empty(len(a[0]) + len(b[0]), np.int64) for _ in range(2))
    n = _merge(*a, *b, keys, weights)
    return keys[:n], weights[:n]


@loop
def _merge(a: Ints, a_weights: Ints, b: Ints, b_weights: Ints, keys: Ints, weights: Ints) -> int:
    i = j = n = 0
    while i < len(a) or j < len(b):
        if j == len(b) or (i < len(a) and a[i] <= b[j]):
            key, weight, i = a[i], a_weights[i], i + 1
        else:
            key, weight, j = b[j], b_weights[j], j + 1
        if n and keys[n - 1] == key:
            weights[n - 1] += weight
        elif weight:
            keys[n], weights[n], n = key, weight, n + 1
    return n
