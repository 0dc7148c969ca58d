"""Applying an edit to a recording that has changed since the edit was made."""

from dataclasses import fields, replace
from typing import Any, TypeVar

from analysis.trajectory import Metadata
from tracking.study.model import Arena, Recording, Track

_Value = TypeVar("_Value")
_BY_FIELD = (Recording, Arena, Track, Metadata)


class Conflict(Exception):
    """Both changed the same thing, each in its own way."""


def merged(before: _Value, after: _Value, now: _Value) -> _Value:
    """`now`, with what differs between `before` and `after` changed in the same way."""
    if before == after or now == after:
        return now
    if now == before:
        return after
    return _merged_parts(before, after, now)


def _merged_parts(before: Any, after: Any, now: Any) -> Any:
    versions = before, after, now
    if all(isinstance(each, _BY_FIELD) or hasattr(each, "STORED_AS") for each in versions):
        names = (field.name for field in fields(now))
        return replace(now, **{name: merged(*(getattr(each, name) for each in versions)) for name in names})
    if all(isinstance(each, tuple) and each and isinstance(each[0], Arena | Track) for each in versions):
        was, wanted, present = ({part.id: part for part in each} for each in versions)
        parts = (merged(was.get(key), wanted.get(key), present.get(key)) for key in present | wanted)
        if kept := tuple(filter(None, parts)):
            return kept
    raise Conflict
