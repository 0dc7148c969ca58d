"""Each ant once, and each with a name of its own."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.errors import Report
from analysis.tables.metadata import all_fields, metadata_text
from analysis.trajectory import Floats, Status, Trajectory

_SAMPLED_ROWS = 200
_TELLING_ROWS = 5  # a shorter walk may be like another by chance


class Found(NamedTuple):
    path: Path
    track: Trajectory
    origin: tuple[str, ...]
    """Marks of this animal in a file of this content, and in a file at this path."""


class Walks:
    """Recognises tracks by their positions alone, also shifted, and keeps only a few of each."""

    def __init__(self) -> None:
        self._alike: dict[tuple[object, ...], list[tuple[str, Floats]]] = defaultdict(list)

    def add(self, track: Trajectory) -> None:
        if len(track):
            self._alike[_outline(track)].append((track.name, self._sample(track)))

    def name_of(self, track: Trajectory) -> str | None:
        alike = self._alike.get(_outline(track), ())
        return next((name for name, own in alike if np.allclose(own, self._sample(track), 0, 1e-6)), None)

    @staticmethod
    def _sample(track: Trajectory) -> Floats:
        walk = _walk(track)
        return walk[:: len(walk) // _SAMPLED_ROWS + 1, 1:].copy()


def distinct(found: list[Found], report: Report) -> list[Found]:
    found = _each_once(found, report)
    _report_shared_metadata(found, report)
    return _named(found)


def _each_once(found: list[Found], report: Report) -> list[Found]:
    """Drop copies, also shifted ones such as a track's own export. The copy that says most stays."""
    kept: list[Found] = []
    alike: dict[tuple[object, ...], list[int]] = defaultdict(list)
    if len(found) == 1:
        return found
    for ant in found:
        candidates = alike[_outline(ant.track)]
        twin = next((i for i in candidates if _same_ant(kept[i].track, ant.track)), None)
        if twin is None:
            candidates.append(len(kept))
            kept.append(ant)
        else:
            kept[twin], copy = sorted([kept[twin], ant], key=lambda one: _detail(one.track), reverse=True)
            report(f"{copy.path}: skipped, as it is the same track as {kept[twin].path}")
    return kept


def _outline(track: Trajectory) -> tuple[object, ...]:
    """The same for a track and its shifted copy."""
    seen = track.status != Status.LOST
    first, last = track.xy[[seen.argmax(), -1 - seen[::-1].argmax()]]
    moves = seen.sum() >= _TELLING_ROWS and (first != last).any()
    return track.unit, seen.sum(), *(last - first if moves else last).round(5)


def _walk(track: Trajectory) -> Floats:
    """Time, x and y of the rows with a position, from the first of them."""
    txy = np.column_stack([track.t, track.xy])[track.status != Status.LOST]
    return txy - txy[:1]


def _same_ant(a: Trajectory, b: Trajectory) -> bool:
    known = all_fields(b.metadata)
    compatible = all(text in ("", known.get(name) or text) for name, text in all_fields(a.metadata).items())
    return compatible and len(_walk(a)) > 0 and np.allclose(_walk(a), _walk(b), rtol=0, atol=1e-6)


def _detail(track: Trajectory) -> tuple[int, int]:
    known = sum(map(bool, all_fields(track.metadata).values()))
    return known, int(np.sum((track.status != Status.TRACKED) | track.repeat))


def _report_shared_metadata(found: list[Found], report: Report) -> None:
    first: dict[object, Path] = {}
    for path, track, _ in found:
        fields = tuple(metadata_text(track.metadata).values())
        if all(fields) and first.setdefault(fields, path) != path:
            report(f"{path}: has the metadata of {first[fields]} but another path; both are kept")


def _named(found: list[Found]) -> list[Found]:
    """Files of one name are told apart by their folders, and failing that by a number."""
    folders = defaultdict(set)
    for path, track, _ in found:
        folders[track.name].add(path.absolute().parent.name)
    taken: set[str] = set()
    uses: Counter[str] = Counter()
    named = []
    for path, track, origin in found:
        stem = f"{path.absolute().parent.name}/{track.name}" if len(folders[track.name]) > 1 else track.name
        name = stem
        while name in taken:
            uses[stem] += 1
            name = f"{stem} ({uses[stem] + 1})"
        taken.add(name)
        named.append(Found(path, replace(track, name=name), origin))
    return named
