"""Decoding a few pictures ahead, on as many cores as this process may use."""

from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import TypeVar

from analysis.side_by_side import CORES, ahead
from tracking.video import effort

Result = TypeVar("Result")
_MOST_THREADS = 6


def map_ahead(function: Callable[[int], Result], items: Iterable[int]) -> Generator[Result, None, None]:
    """Like `map`. Only a few results are held at once, and closing it ends its threads."""
    threads = min(effort.threads or CORES, CORES, _MOST_THREADS)
    if threads == 1:
        yield from map(function, items)
    else:
        yield from ahead((partial(function, item) for item in items), threads, 2 * threads)
