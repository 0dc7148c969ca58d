"""Applying an edit to a recording that has changed since the edit was made."""

from dataclasses import fields, replace
from typing import Any

from analysis.trajectory import Metadata
from tracking.study.model import Arena, Recording, Track

_BY_FIELD = (Recording, Arena, Track, Metadata)
_TOGETHER: dict[type, tuple[str, ...]] = {Arena: ("calibration", "template"), Track: ("click", "settings")}
"""Fields of which one is made from the other, and which so change as one."""


class Conflict(Exception):
    """Both changed the same thing, each in its own way."""


def merged[Value](before: Value, after: Value, now: Value) -> Value:
    """`now`, with what differs between `before` and `after` changed in the same way."""
    if before == after or now == after:
        return now
    if now == before:
        return after
    return _merged_parts(before, after, now)


def _merged_parts(before: Any, after: Any, now: Any) -> Any:
    versions = before, after, now
    if all(isinstance(each, _BY_FIELD) for each in versions):
        _check_apart(before, after, now)
    if all(isinstance(each, _BY_FIELD) or hasattr(each, "STORED_AS") for each in versions):
        names = (field.name for field in fields(now))
        return replace(now, **{name: merged(*(getattr(each, name) for each in versions)) for name in names})
    if all(isinstance(each, tuple) and each and isinstance(each[0], Arena | Track) for each in versions):
        was, wanted, present = ({part.id: part for part in each} for each in versions)
        parts = (merged(was.get(key), wanted.get(key), present.get(key)) for key in present | wanted)
        if kept := tuple(filter(None, parts)):
            return kept
    raise Conflict


def _check_apart(before: Any, after: Any, now: Any) -> None:
    """Clicks, starts and ends are frame numbers, so other frames go with no other change."""
    group = _TOGETHER.get(type(now), ())
    was, wanted, present = ([getattr(each, name) for name in group] for each in (before, after, now))
    renumbered = isinstance(now, Recording) and not before.frames == after.frames == now.frames
    if renumbered or was != wanted != present != was:
        raise Conflict
