"""The user's own folders. Setting ANTWALK_HOME keeps them all in one place."""

import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def data_folder() -> Path:
    """Holds unnamed studies, presets and preferences."""
    return _folder("data", user_data_path("Antwalk", appauthor=False))


def cache_folder() -> Path:
    """Holds only what can be made again, and is safe to delete."""
    return _folder("cache", user_cache_path("Antwalk", appauthor=False))


def log_path() -> Path:
    return data_folder() / "antwalk.log"


@contextmanager
def logging_errors() -> Iterator[None]:
    """Meanwhile, what the "antwalk" logger is told goes to `log_path`."""
    logger = logging.getLogger("antwalk")
    with closing(RotatingFileHandler(log_path(), "a", 1 << 20, 1, "utf-8", delay=True)) as log:
        log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        logger.addHandler(log)
        try:
            yield
        finally:
            logger.removeHandler(log)


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get("ANTWALK_HOME")
    folder = Path(home, name) if home else usual
    folder.mkdir(parents=True, exist_ok=True)
    return folder
