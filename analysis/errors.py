"""The errors that a user is meant to read, and the way long work reports progress."""

from collections.abc import Callable


class AntwalkError(Exception):
    """Something the user can put right. The message is one line that names the file and the cause."""


class Cancelled(Exception):
    """Raised by a `Progress` callback to stop the work that called it."""


Progress = Callable[[float], None]
"""Called now and then with the share of the work that is done, from 0 to 1. It may raise `Cancelled`."""

Report = Callable[[str], None]
"""Told what the user should know, a line at a time."""


def no_progress(share: float) -> None:
    """The `Progress` callback for callers that do not watch."""
