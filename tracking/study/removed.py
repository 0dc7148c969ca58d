"""Knowing a removed recording when its videos are opened again."""

from collections.abc import Sequence
from dataclasses import replace

from tracking.study.model import Recording


def brought_back(gone: Sequence[Recording], videos: Sequence[Recording]) -> list[Recording]:
    """The videos, each replaced by the latest of `gone` that shows it. Parts that were joined become one.

    A video that comes with a rate of its own matches only a recording of that rate.
    """
    places = {video.fingerprints: place for place, video in reversed(list(enumerate(videos)))}
    found: dict[int, Recording | None] = dict(enumerate(videos))
    for old in reversed(sorted(gone, key=lambda old: len(old.files))):  # noqa: C413 (so that ties turn too)
        keys = [old.fingerprints] if old.fingerprints in places else [(each,) for each in old.fingerprints]
        if not keys or len(set(keys)) < len(keys) or not all(key in places for key in keys):
            continue
        parts = [videos[places[key]] for key in keys]
        if all(part.options.fps in (None, old.options.fps) for part in parts):
            taken = [places.pop(key) for key in keys]
            found |= dict.fromkeys(taken)
            found[taken[0]] = replace(old, files=tuple(file for part in parts for file in part.files))
    return list(filter(None, found.values()))
