"""Finding the recording that a file name in a sheet means, and a name that means just one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracking.study.bulk.names import without_suffix
from tracking.study.model import Recording


class Match(NamedTuple):
    recordings: list[Recording]
    """More than one if the name is ambiguous."""
    depth: int
    """How many levels of the path agree, counted from its end."""
    other_folder: bool
    """The name has a folder, and the video is in another."""


class FileIndex:
    """Letter case, suffix and folder may differ, and so may the zeros that a sheet strips from 00012."""

    def __init__(self, recordings: Sequence[Recording]) -> None:
        self._known: dict[tuple[int, tuple[str, ...]], dict[str, Recording]] = defaultdict(dict)
        for recording in recordings:
            for name in (recording.name, *(file.path for file in recording.files)):
                for key in _keys(name):
                    self._known[key][recording.id] = recording

    def find(self, name: str) -> Match:
        for key in _keys(name):
            if key in self._known:
                found, depth = list(self._known[key].values()), len(key[1])
                return Match(found, depth, depth == 1 < len(_levels(name)) and bool(found[0].files))
        return Match([], 0, False)

    def name_for(self, recording: Recording) -> str:
        """The file's name, with as many folders as it takes to tell it from the others."""
        levels = re.split(r"[\\/]", recording.files[0].path if recording.files else recording.name)
        names = ["/".join(levels[-depth:]) for depth in range(1, len(levels) + 1)]
        return next((name for name in names if len(self.find(name).recordings) == 1), names[-1])


def _levels(name: str) -> list[str]:
    levels = re.split(r"[\\/]", " ".join(unicodedata.normalize("NFC", name).casefold().split()))
    return [level for level in levels if level not in ("", ".", "..")]


def _keys(name: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The most exact first."""
    if not (levels := _levels(name)):
        return
    stem = without_suffix(levels[-1])
    spellings = [(0, levels[-1])] * (stem != levels[-1]) + [(1, stem)]
    if re.fullmatch(r"\d+(\.0)?", stem):
        spellings.append((2, stem.removesuffix(".0").lstrip("0")))
    for start in range(len(levels)):
        for kind, last in spellings:
            yield kind, (*levels[start:-1], last)
