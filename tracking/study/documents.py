"""Recordings and settings as the JSON that a study holds."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from analysis.paths import stored_path, whole_path
from tracking.study.model import Recording


def to_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=np.generic.item).decode()


def encode(recording: Recording, folder: Path) -> str:
    """For a study in `folder`."""
    return to_json(_with_paths(recording, stored_path, folder))


def decode(document: str, folder: Path) -> Recording:
    return _with_paths(msgspec.json.decode(document, type=Recording), whole_path, folder)


def _with_paths(recording: Recording, change: Callable[[str, Path], str], folder: Path) -> Recording:
    return replace(recording, files=tuple(replace(f, path=change(f.path, folder)) for f in recording.files))
