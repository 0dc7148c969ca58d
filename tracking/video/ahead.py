"""Decoding a few pictures ahead, on as many cores as this process may use."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice, repeat, takewhile

from analysis.side_by_side import CORES, ahead
from tracking.video import effort

_MOST_THREADS = 6
_BURST_PIXELS, _LONGEST_BURST = 9_000_000, 16


def in_bursts[Result](pictures: Iterator[Result], pixels: int) -> Generator[Result]:
    """The same, decoded on another thread if there is a core for it.

    Decoding drives the caller's code out of the processor's caches, so several are decoded in a row.
    """
    size = min(max(_BURST_PIXELS // pixels, 1), _LONGEST_BURST)
    jobs = repeat(lambda: list(islice(pictures, size)))
    bursts = (job() for job in jobs) if (effort.threads or CORES) == 1 else ahead(jobs, threads=1, lead=2)
    with closing(bursts):
        yield from chain.from_iterable(takewhile(bool, bursts))


def map_ahead[Result](function: Callable[[int], Result], items: Iterable[int]) -> Generator[Result]:
    """Like `map`. Only a few results are held at once, and closing it ends its threads."""
    threads = min(effort.threads or CORES, CORES, _MOST_THREADS)
    if threads == 1:
        yield from map(function, items)
    else:
        yield from ahead((partial(function, item) for item in items), threads, 2 * threads)
