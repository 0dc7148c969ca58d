"""One unit of length for all the files, by the names of their columns."""

from collections.abc import Sequence
from pathlib import Path

from analysis.colony.counting.files import Table
from analysis.colony.counting.settings import Columns
from analysis.errors import AntwalkError
from analysis.tables.foreign.headings import heading
from analysis.tables.options import METRES

Factors = dict[Path, tuple[float, float]]
"""What each file's x and y are multiplied by."""


def common_unit(tables: Sequence[tuple[Table, Columns]]) -> tuple[str, Factors]:
    """The smallest unit and the factors that lead to it, or neither if all have the same."""
    units: dict[Path, tuple[str, str]] = {}
    named: dict[str, tuple[Path, str | None]] = {}
    for table, columns in tables:
        x, y = _unit(columns.x), _unit(columns.y)
        units[table.path] = x, y = x or y, y or x
        named = {y: (table.path, columns.y), x: (table.path, columns.x)} | named
    if len(named) == 1:
        return "", {}
    if odd := sorted(named.keys() - METRES.keys()):
        (path, name), (other, its_name) = named[odd[0]], named[max(named.keys() - {odd[0]})]
        raise AntwalkError(
            f"{path}: its column {name} and {its_name} of {other.name} may not be in one unit: "
            "give every file a length with its unit in the heading, as in x_mm"
        )
    least = min(named, key=METRES.__getitem__)
    factor = {unit: round(METRES[unit] / METRES[least], 9) for unit in named}
    return least, {path: (factor[x], factor[y]) for path, (x, y) in units.items()}


def _unit(name: str | None) -> str:
    unit = heading(name or "").unit
    return unit if unit and unit in (*METRES, "px") else ""
