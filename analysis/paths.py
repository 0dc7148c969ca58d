"""Paths as studies and records keep them, and the files that are passed over in a folder."""

import os
from contextlib import suppress
from pathlib import Path


def stored_path(path: str | Path, folder: Path) -> str:
    """Relative to `folder`, so that the two can move together, and spelt alike on every system."""
    with suppress(ValueError):  # on Windows, a file on another drive has no relative path
        path = os.path.relpath(path, folder)
    return Path(path).as_posix()


def whole_path(stored: str, folder: Path) -> str:
    return os.path.normpath(os.path.join(folder, stored))  # noqa: PTH118 (pathlib is several times slower)


def is_hidden(name: str) -> bool:
    """A system's own files and trash, and a spreadsheet's lock files."""
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name in ("__MACOSX", "$RECYCLE.BIN")
