"""A group's corrected walker, read back from the tables that the analysis wrote."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from analysis.errors import AntwalkError
from analysis.publication.record import RECORD_NAME, Record
from analysis.segmentation.noise import Noise
from analysis.tables.text_table import Columns, TextTable
from analysis.trajectory import Floats, Unit
from analysis.walker.statistics import sector_of
from analysis.words import listed


@dataclass(frozen=True, eq=False)
class Fitted:
    group: str
    unit: Unit
    values: Floats
    """Rows: λ, g and speed. One column, or one for each sector from uphill. NaN is undetermined."""
    noise: Noise
    from_release: bool
    borrowed: int
    """How many sectors are undetermined, and so hold the whole group's λ and g."""


def read_fitted(folder: Path, group: str | None, by_sector: bool) -> Fitted:
    summary = _table(folder / "summary.csv")
    unit: Unit = "px" if summary.header(["lambda_px"]) else "m"
    walker = [f"lambda_{unit}", "g", f"speed_{unit}_s"]
    noise = [f"noise_x_{unit}", f"noise_y_{unit}", "noise_correlation"]
    name, rows = _rows_of(summary, [*walker, *noise], group)
    rows.require(np.isfinite(sum(rows.numbers[column] for column in noise)), "the noise is missing")
    x, y, correlation = (float(rows.numbers[column][0]) for column in noise)
    values = np.array([rows.numbers[column][:1] for column in walker])
    if not by_sector:
        return Fitted(name, unit, values, Noise(x, y, correlation), False, 0)
    sectors = _rows_of(_table(folder / "sectors.csv"), [*walker, "heading_deg"], name)[1]
    heading = np.radians(np.nan_to_num(sectors.numbers["heading_deg"]))
    place = sector_of(heading, len(heading))
    sectors.require(np.bincount(place)[place] == 1, "the group's sectors do not go once round the circle")
    own = np.array([sectors.numbers[column][np.argsort(place)] for column in walker])
    borrowed = int(np.isnan(own).any(axis=0).sum())
    values = np.where(np.isnan(own), values, own)
    return Fitted(name, unit, values, Noise(x, y, correlation), _from_release(folder / RECORD_NAME), borrowed)


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise AntwalkError(f"{path}: {error.strerror}; name a folder that `antwalk analyze` wrote") from None


def _table(path: Path) -> TextTable:
    return TextTable(path, _bytes(path))


def _rows_of(table: TextTable, numbers: Collection[str], group: str | None) -> tuple[str, Columns]:
    header = table.header(["group", *numbers])
    if not header:
        raise AntwalkError(f"{table.path}: needs the columns group, {', '.join(numbers)}")
    rows = table.columns(header.line + 1, header.cells, numbers, ["group"])
    values, codes = rows.labels["group"]
    of_row = [
        values[code].removeprefix("'") for code in codes
    ]  # the mark that keeps a name from being a formula
    names = list(dict.fromkeys(of_row))
    wanted = (group or "").strip().removeprefix("'")
    alike = [
        name for name in names if group is None or name.casefold() == wanted.removesuffix("°").casefold()
    ]
    found = [wanted] if wanted in names else alike
    if len(found) != 1:
        problem = "has several groups" if group is None and names else f"has no group {wanted!r}"
        raise AntwalkError(f"{table.path}: {problem}; give --group with one of {listed(names)}")
    return found[0], rows.rows(np.flatnonzero([name == found[0] for name in of_row]))


def _from_release(path: Path) -> bool:
    """Only the record says what the sectors' headings were measured from."""
    try:
        return (
            msgspec.json.decode(_bytes(path), type=Record).recipe.settings.get("headings_from") == "release"
        )
    except msgspec.MsgspecError as error:
        raise AntwalkError(f"{path}: is not a record of an analysis: {error}") from None
