"""A table as a CSV file for programs, and as text for people."""

import csv
import math
import re
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

from analysis.publication.content import Cell, Table
from analysis.tables.cells import to_cell

_NEGATIVE_NUMBER = re.compile(r"-\d+\.?\d*")
_UNITS = {
    "m2_s": ("mm²/s", 1e6),
    "px2_s": ("px²/s", 1),
    "m_s": ("mm/s", 1e3),
    "px_s": ("px/s", 1),
    "m2": ("mm²", 1e6),
    "px2": ("px²", 1),
    "m": ("mm", 1e3),
    "px": ("px", 1),
    "s": ("s", 1),
    "hz": ("Hz", 1),
    "deg": ("°", 1),
    "rad": ("rad", 1),
}
_WORDS = {"lambda": "λ", "epsilon": "ε", "lo": "low", "hi": "high", "ks": "KS"} | {
    name.lower(): name for name in ("Ajne", "D", "H", "Hodges", "Holm", "Kuiper", "V", "W", "Wilcoxon")
}


class Column(NamedTuple):
    heading: str
    unit: str
    cells: list[str]
    numeric: bool


def write_table(table: Table, folder: Path) -> None:
    """Write NAME.csv, with twelve significant digits. What is unknown is empty."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{table.name}.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_csv_cell, table.columns))
        writer.writerows(map(_csv_cell, row) for row in table.rows)


def _csv_cell(value: Cell) -> str:
    if isinstance(value, str):
        return value if _NEGATIVE_NUMBER.fullmatch(value) else to_cell(value.strip())
    return "" if value is None or math.isnan(value) else f"{value:.12g}"


def readable_columns(table: Table) -> list[Column]:
    """With millimetres for metres, three significant digits and one column for two limits; none is empty."""
    columns = {name: _readable(name, [row[i] for row in table.rows]) for i, name in enumerate(table.columns)}
    columns |= {name: columns[name]._replace(heading=heading) for name, heading in table.headings.items()}
    for name in table.columns:
        upper = re.sub(r"_lo(?=_|$)", "_hi", name)
        if upper != name and upper in columns:
            limits = zip(columns[name].cells, columns.pop(upper).cells, strict=True)
            cells = ["–" if low == high == "–" else f"{low} to {high}" for low, high in limits]
            columns[name] = columns[name]._replace(heading="interval", cells=cells)
    return [column for column in columns.values() if set(column.cells) - {"", "–"}]


def _readable(name: str, values: Sequence[Cell]) -> Column:
    suffix = next((suffix for suffix in _UNITS if name.endswith(f"_{suffix}")), "")
    unit, factor = _UNITS.get(suffix, ("", 1))
    words = name.removesuffix(f"_{suffix}").removeprefix("n_").split("_")
    cells = [_text(value, factor, is_p_value="p" in words) for value in values]
    numeric = not any(isinstance(value, str) for value in values)
    return Column(" ".join(_WORDS.get(word, word) for word in words), unit, cells, numeric)


def _text(value: Cell, factor: float, is_p_value: bool) -> str:
    if isinstance(value, str):
        return value
    if value is None or math.isnan(value):
        return "–"
    if is_p_value:
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    if isinstance(value, Integral) or value == 0 or math.isinf(value):
        text = f"{value * factor + 0.0:,.0f}".replace("inf", "∞")
    elif (decimals := 2 - math.floor(math.log10(abs(value * factor)))) > 6:
        text = f"{value * factor:.2e}"
    else:
        near_one = factor == 1 and 0.9995 <= value < 1.1  # a ratio, whose news is in its last digits
        text = f"{value * factor:,.{3 if near_one else max(decimals, 0)}f}"
    return text.replace("-", "−")
