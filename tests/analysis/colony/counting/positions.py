"""Tables of positions, and a plain, slow way of counting them."""

import itertools
import math
from collections import Counter
from dataclasses import fields

import numpy as np
import pandas as pd

from analysis.colony.counting.count import count_positions
from analysis.colony.counting.settings import CountSettings
from analysis.colony.example import ExampleColony

_numbers = itertools.count()


def colony(**options):
    options = {"ants": 4, "days": 3, "period_s": 900, "rate_hz": 0.5, "bout_s": 200} | options
    rows = ExampleColony(**options).positions().to_pandas()
    return rows.astype({name: str for name in ("colony", "ant", "area") if name in rows})


def ant(t, x, y=0.5, name="a"):
    return pd.DataFrame({"ant": name, "time": t, "x": x, "y": y})


def count_all(folder, rows, **settings):
    path = folder / f"positions{next(_numbers)}.parquet"
    rows.to_parquet(path, index=False)
    return count_positions([path], CountSettings(**settings))


def count(folder, rows, **settings):
    (counts,) = count_all(folder, rows, **settings)
    return counts


def assert_same(a, b, but=()):
    for name in (field.name for field in fields(a) if field.name not in but):
        left, right = getattr(a, name), getattr(b, name)
        if isinstance(left, np.ndarray):
            left, right = (left.dtype, left.tobytes()), (right.dtype, right.tobytes())
        assert left == right, name


def active_share(counts):
    return counts.weight @ (counts.word & 1) / counts.weight.sum()


def table(counts):
    """Weights by ant, day, area, column, row and activity."""
    places = [
        (grid.area, round(grid.x0 / grid.cell) + column, round(grid.y0 / grid.cell) + row)
        for grid in counts.grids
        for row in range(grid.rows)
        for column in range(grid.columns)
    ]
    sums = Counter()
    for ant_day, word, weight in zip(counts.ant_day, counts.word, counts.weight, strict=True):
        sums[counts.ants[counts.ant[ant_day]], counts.day[ant_day], *places[word // 2], word % 2] += weight
    return dict(sums)


def reference(rows, cell, tolerance, period_s, interval, hold=False):
    """`table`, by the rules as the manual words them."""
    sums, first = Counter(), rows.time.min() // period_s
    for name, own in rows.sort_values("time").groupby("ant"):
        own = list(own.assign(until=own.time.shift(-1).fillna(own.time.max() + interval)).itertuples())
        spells = [[own[0]]]
        for row in own[1:]:
            spell = spells[-1]
            centre = sum(r.x for r in spell) / len(spell), sum(r.y for r in spell) / len(spell)
            if row.area == spell[0].area and math.dist((row.x, row.y), centre) <= tolerance:
                spell.append(row)
            else:
                spells.append([row])
        for spell in spells:
            waits = [b.time - a.time for a, b in itertools.pairwise(spell)]
            still = (
                spell[-1].until - spell[0].time if hold else sum(w if w <= 15 else interval for w in waits)
            )
            for row in spell:
                word = row.area, math.floor(row.x / cell), math.floor(row.y / cell), int(still <= 60)
                for t in np.arange(row.time, row.until, interval) if hold else [row.time]:
                    sums[name, t // period_s - first + 1, *word] += 1
    return dict(sums)
