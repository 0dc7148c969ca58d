"""Seconds beside a day: a time of that day, or the clock of a recording that began on it."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from analysis.colony.counting.settings import DAY_S
from analysis.trajectory import Floats


class RunsOn(Exception):
    """Some times were taken for times of day, and must be read again."""


def runs_on(first: float, last: float) -> bool:
    """Whether these seconds cannot be of one day. A later day has 25 hours if the clocks go back."""
    return last - first > DAY_S + 3600 * (first >= DAY_S)


class Spans:
    """The first reading finds the least and greatest seconds of each ant beside each day."""

    def __init__(self) -> None:
        self._spans: dict[Hashable, tuple[float, float]] = {}
        self._starts: dict[Hashable, float] | None = None

    def since_midnight(self, ant_days: Sequence[Hashable], codes: NDArray[np.int32], t: Floats) -> Floats:
        """Row i is of `ant_days[codes[i]]`."""
        whole_days = np.floor(t / DAY_S) * DAY_S
        if self._starts is None:
            lows, highs = np.full(len(ant_days), np.inf), np.full(len(ant_days), -np.inf)
            np.fmin.at(lows, codes, t)
            np.fmax.at(highs, codes, t)
            for key, low, high in zip(ant_days, lows.tolist(), highs.tolist(), strict=True):
                least, greatest = self._spans.get(key, (low, high))
                self._spans[key] = min(least, low), max(greatest, high)
        elif self._starts:
            starts = np.array([self._starts.get(key, np.nan) for key in ant_days])[codes]
            whole_days = np.where(np.isnan(starts), whole_days, starts)
        return t - whole_days

    def settle(self) -> None:
        """At the end of a reading. Raises `RunsOn` at most once."""
        if self._starts is None:
            spans, self._spans = self._spans, {}
            self._starts = {key: span[0] // DAY_S * DAY_S for key, span in spans.items() if runs_on(*span)}
            if self._starts:
                raise RunsOn
