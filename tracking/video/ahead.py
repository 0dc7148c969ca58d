"""Work done a few items ahead, on several cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from tracking.video import effort

Result = TypeVar("Result")
_WORKERS = min(os.cpu_count() or 1, 6)


def map_ahead(function: Callable[[int], Result], items: Iterable[int]) -> Generator[Result, None, None]:
    """Like `map`. Only a few results are held at once, and closing it ends its threads."""
    workers = min(effort.threads or _WORKERS, _WORKERS)
    if workers == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(workers, "decode")
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
