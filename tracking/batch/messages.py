"""What the process that leads a batch and its workers say to each other, pickled through pipes."""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

from tracking.study.model import Recording


class SetUp(NamedTuple):
    """Answered by `Advanced` now and then, and in the end by `Proposed` or `Failed`."""

    recording: Recording


class Follow(NamedTuple):
    """Answered by a `Piece` for every few frames, or by `Failed`."""

    recording: Recording
    checkpoint: str | None


class Threads(NamedTuple):
    """The worker may decode with so many, from now on."""

    most: int


class Advanced(NamedTuple):
    share: float


class Proposed(NamedTuple):
    recording: Recording


class Failed(NamedTuple):
    cause: str
    traceback: str = ""
    """Of an error that nobody expected."""


class Alive(NamedTuple):
    """The worker has started, or has read more of its video."""


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def received(pipe: IO[bytes]) -> Iterator[Any]:
    """Until the other process ends."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
