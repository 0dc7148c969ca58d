"""Finding the columns of a table of positions by their names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from analysis.colony.counting.settings import FILE_NAME, Columns
from analysis.errors import AntwalkError

_LENGTH = "(mm|cm|m|px|pixels?)?"
_POSITION = "(pos|position|coord|coordinate|cent(re|er|roid)|scaled)?"
USUAL_NAMES = {  # without spaces or punctuation, and the likeliest first
    "colony": ["colony(id|name|no|number)?"],
    "ant": [
        "ant(id|name|no|number)?",
        "(individual|animal|worker|tag|marker|colou?r)(id)?",
        "id(entity)?",
        "track(id)?",
    ],
    "time": ["time(s|secs?|seconds)?", "timestamp|date(and)?time", "ts?|seconds|secs?"],
    "day": ["date", "day(no|number)?"],
    "x": [f"x{_LENGTH}", f"{_POSITION}x{_POSITION}{_LENGTH}"],
    "y": [f"y{_LENGTH}", f"{_POSITION}y{_POSITION}{_LENGTH}"],
    "area": ["area"],
}


def numbered(count: int) -> list[str]:
    """Names for the columns of a table that has no header."""
    return [f"column {i + 1}" for i in range(count)]


def guess(names: Sequence[str], chosen: Columns, several_files: bool, known: Mapping[str, str]) -> Columns:
    """Fill in what the user has not chosen: as is `known` by role, or by the names, or else as empty."""
    found = {role: known.get(role, _likeliest(names, patterns)) for role, patterns in USUAL_NAMES.items()}
    if list(names) == numbered(3):
        found |= dict(zip(("time", "x", "y"), names, strict=True))
    given = {role: name for role, name in asdict(chosen).items() if name is not None}
    colony = given.pop("colony", None)
    taken = {name.casefold() for name in (*given.values(), *(colony or ()))}
    found = {role: "" if name.casefold() in taken else name for role, name in found.items()} | given
    usual = found.pop("colony")
    columns = Columns(tuple(filter(None, [usual] if colony is None else colony)), **found)
    if chosen.ant is None and not columns.ant and (several_files or len(used(columns)) == len(names)):
        return replace(columns, ant=FILE_NAME)
    return columns


def match(names: Sequence[str], columns: Columns) -> Columns:
    """The same columns as this table spells them. Raises if one is lacking."""
    listed = ", ".join(names)[:200]
    needed = {"x": columns.x, "y": columns.y, "the time": columns.time or columns.day, "the ant": columns.ant}
    for role, name in needed.items():
        if not name:
            raise AntwalkError(f"choose the column that holds {role}, from {listed}")

    def spelt(name: str | None) -> str:
        if not name or name == FILE_NAME:
            return name or ""
        alike = [n for n in names if n == name] or [n for n in names if n.casefold() == name.casefold()]
        if len(alike) != 1:
            raise AntwalkError(f"{'two columns are' if alike else 'no column is'} called {name}: {listed}")
        return alike[0]

    single = {role: spelt(name) for role, name in asdict(columns).items() if role != "colony"}
    if FILE_NAME in (columns.x, columns.y, columns.time) or single["x"] == single["y"]:
        raise AntwalkError("x, y and the time each need a column of their own")
    return Columns(tuple(map(spelt, columns.colony or ())), **single)


def used(columns: Columns) -> list[str]:
    """The table's own columns among these, each once."""
    names = (*(columns.colony or ()), columns.ant, columns.time, columns.day, columns.x, columns.y)
    return [name for name in dict.fromkeys((*names, columns.area)) if name and name != FILE_NAME]


def _likeliest(names: Sequence[str], patterns: list[str]) -> str:
    plain = [(re.sub(r"[\W_]", "", name.casefold()), name) for name in names]
    return next((name for pattern in patterns for bare, name in plain if re.fullmatch(pattern, bare)), "")
