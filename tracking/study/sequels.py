"""Noticing files that a camera may have split, which would count as several ants unless they are joined."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from tracking.study.model import Recording

_LIMITS = (2e9, 2**31, 4e9, 2**32)
"""The sizes in bytes at which cameras begin a new file. They stop up to a few per cent short."""
_PARTS = (
    re.compile(r"(?P<stem>.*?)[ _-]*\(?(?<![a-z])(?:part|pt)[ _-]*(?P<number>\d+)\)?", re.IGNORECASE),
    re.compile(r"G[HXP](?P<number>\d\d)(?P<stem>\d{4})"),  # GoPro's chapters
)


def with_sequels_noted(videos: Sequence[Recording]) -> list[Recording]:
    """`videos` are in the order of their names."""
    single = [video for video in videos if len(video.files) == 1]
    numbered = {part: video for video in single if (part := _part(video.paths[0]))}
    earlier = {
        v.id: numbered[key] for (*name, n), v in numbered.items() if (key := (*name, n - 1)) in numbered
    }
    for first, second in pairwise(single):
        alike = first.picture == second.picture and first.paths[0].parent == second.paths[0].parent
        if alike and _is_full(first.paths[0]):
            earlier.setdefault(second.id, first)

    def noted(video: Recording) -> Recording:
        note = f"Is this the rest of {earlier[video.id].name}? If so join them, or the ant counts twice."
        return replace(video, notes=tuple(dict.fromkeys([*video.notes, note])))

    return [noted(video) if video.id in earlier else video for video in videos]


def _part(path: Path) -> tuple[Path, str, int] | None:
    stem = re.sub("^GOPR", "GP00", path.stem)
    match = next(filter(None, (pattern.fullmatch(stem) for pattern in _PARTS)), None)
    return (path.parent, match["stem"].casefold(), int(match["number"])) if match else None


def _is_full(path: Path) -> bool:
    return path.is_file() and any(0.98 < path.stat().st_size / limit < 1.005 for limit in _LIMITS)
