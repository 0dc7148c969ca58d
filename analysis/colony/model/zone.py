"""Each ant's time in a zone, such as the brood pile, against its weights (Figure 5)."""

import numpy as np

from analysis.colony.counts import Counts, Grid
from analysis.colony.model.table import as_matrix
from analysis.colony.results import ColonyFit, ZoneComparison
from analysis.errors import AntwalkError
from analysis.trajectory import Floats

_LINES = 64  # across each row of cells


def compare_zone(
    counts: Counts, fit: ColonyFit, area: str, polygon: Floats, behaviour: int | None = None
) -> ZoneComparison:
    """`polygon` is (corners, 2), in the coordinates of `area`. The default behaviour correlates best.

    A cell cut by the edge counts by the share of it that lies inside, as if its time were spread evenly.
    """
    corners = np.asarray(polygon, float)
    if corners.ndim != 2 or corners.shape[1] != 2 or len(corners) < 3 or not np.isfinite(corners).all():
        raise AntwalkError("A zone needs at least three corners, each with an x and a y.")
    if area not in (grid.area for grid in counts.grids):
        raise AntwalkError(f"Colony “{counts.colony}” has no positions in the zone's area, “{area}”.")
    inside = np.concatenate(
        [
            coverage(grid, corners).ravel() if grid.area == area else np.zeros(grid.rows * grid.columns)
            for grid in counts.grids
        ]
    )
    ant_days = np.flatnonzero(fit.determined)
    share = (as_matrix(counts) @ np.repeat(inside, 2))[ant_days] / fit.positions[ant_days]
    weights = fit.weights[ant_days]
    if behaviour is None:
        behaviour = _best_correlated(weights, share)
    weight = weights[:, behaviour]
    time = fit.time.sum(axis=(0, 2)) * inside
    return ZoneComparison(
        behaviour,
        ant_days,
        weight,
        share,
        *_regression(weight, share),
        mean_squared_error=float(np.mean((weight - share) ** 2)) if len(share) else np.nan,
        cut_share=float(time[inside < 1].sum() / time.sum()) if time.any() else np.nan,
    )


def coverage(grid: Grid, polygon: Floats) -> Floats:
    """The share of each cell inside the polygon, by the even-odd rule: rows by columns.

    It is exact along x, and averaged over `_LINES` lines along y.
    """
    x, y = ((polygon - (grid.x0, grid.y0)) / grid.cell).T
    next_x, next_y = np.roll(x, -1), np.roll(y, -1)
    heights = (np.arange(grid.rows * _LINES) + 0.5) / _LINES
    line, edge = np.nonzero((y <= heights[:, None]) != (next_y <= heights[:, None]))
    crossing = x[edge] + (heights[line] - y[edge]) / (next_y - y)[edge] * (next_x - x)[edge]
    crossing = crossing[np.lexsort((crossing, line))].clip(0, grid.columns)
    entering = np.resize([1.0, -1.0], len(line))  # Each line crosses an even number of edges.
    column, into = np.divmod(crossing, 1)
    change = np.zeros((grid.rows, grid.columns + 2))
    np.add.at(change, (line // _LINES, column.astype(int)), entering * (1 - into))
    np.add.at(change, (line // _LINES, column.astype(int) + 1), entering * into)
    return (change.cumsum(axis=1)[:, : grid.columns] / _LINES).round(9).clip(0, 1)


def _best_correlated(weights: Floats, share: Floats) -> int:
    """Where no correlation can be computed, the behaviour with the least squared error."""
    correlations = np.array([_regression(weight, share)[2] for weight in weights.T])
    if np.isnan(correlations).all():
        return int(((weights - share[:, None]) ** 2).sum(axis=0).argmin())
    return int(np.nanargmax(correlations))


def _regression(x: Floats, y: Floats) -> tuple[float, float, float]:
    """The slope, intercept and correlation of y on x."""
    if len(x) < 3 or np.ptp(x) < 1e-9:
        return np.nan, np.nan, np.nan
    (xx, xy), (_, yy) = np.cov(x, y)
    correlation = xy / np.sqrt(xx * yy) if np.ptp(y) >= 1e-9 else np.nan
    return float(xy / xx), float(y.mean() - xy / xx * x.mean()), float(correlation)
