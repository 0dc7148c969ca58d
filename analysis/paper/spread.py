"""Figure 4: mean square displacement against the isotropic walker and theory."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from analysis.paper.drawing.model import Spread, draw_spread
from analysis.paper.measures.displacement import (
    FEWEST_PAIRS,
    MOST_TURNS,
    Displacement,
    displacement,
    free_displacement,
)
from analysis.paper.measures.stand_ins import fitted_walker
from analysis.paper.wording import KHUONG, columns, excuses, figures, known, label_of, listed
from analysis.publication.content import Cell, Section, Table
from analysis.segmentation.segments import Segments
from analysis.trajectory import Floats
from analysis.walker.results import Analysis, Group
from analysis.walker.statistics import raw_means
from analysis.walker.wording import shown_unit
from analysis.words import counted

_TELLING_LOG_RATIO = 0.4
"""The sentence is about the most turns at which the interval is no wider than this."""
_CAPTION = (
    "Mean square displacement (MSD) between two turns of the segmented path. The band is its 95 % interval "
    "by ant (by blocks of the path for a single ant; none where the data are too few), cut off at the top "
    "where it is very wide. Theory is for a walker that nothing cuts off, and so lies higher at many turns."
)
_WITH_WALKER = (
    " It counts true runs: one segment stands for (mean segment / λ) of them. The simulated walker has the "
    "corrected λ and g, and was filmed, cut off and segmented like the ants, so its turns count as theirs do."
)
_WITHOUT_WALKER = " Where λ and g are undetermined, theory takes the raw means as they are."
_COLUMNS = (
    "group turns n_pairs msd_{u}2 msd_lo_{u}2 msd_hi_{u}2 simulated_{u}2 simulated_lo_{u}2 simulated_hi_{u}2 "
    "theory_corrected_{u}2 theory_raw_{u}2"
)


@dataclass(frozen=True, eq=False)
class _Curves:
    observed: Displacement
    simulated: Displacement | None
    corrected: Floats | None
    raw: Floats
    turns: int
    """The most for which the ants have a value."""


def spread_section(analysis: Analysis, walkers: Mapping[Group, Segments]) -> Section:
    curves = {group: _curves(group, walkers.get(group)) for group in analysis.groups}
    usable = {group: found for group, found in curves.items() if found.turns}
    sentences, reasons = [], {}
    for group, found in curves.items():
        label = label_of(analysis, group)
        if said := _comparison(found):
            sentences.append(f"{label}: {said}.")
        if not found.turns:
            reasons[label] = f"no displacement curve, which needs {FEWEST_PAIRS} whole segments"
        elif not found.simulated:
            reasons[label] = "no simulated walker, as λ and g are undetermined"
    fitted = {found.corrected is not None for found in usable.values()}
    caption = _CAPTION + _WITH_WALKER * (True in fitted) + _WITHOUT_WALKER * (False in fitted)
    plots = figures(
        "figure-4-displacement",
        "Figure 4. Mean square displacement",
        caption,
        draw_spread,
        usable,
        lambda group: _panel(analysis, group, usable[group]),
        unit=shown_unit(analysis.unit)[0],
    )
    rows = [row for group, found in usable.items() for row in _rows(group, found)]
    table = Table(
        "displacement", "Mean square displacement", caption, columns(analysis, _COLUMNS), rows, False
    )
    methods = (
        f"The mean square displacement was taken over all pairs of turns 1 to {MOST_TURNS} segments apart, "
        "with jackknife intervals, and set against 2λ²[n/(1−g) − g(1−gⁿ)/(1−g)²]"
        + " and against isotropic walkers that were filmed, trimmed and segmented like the ants"
        * bool(walkers)
        + "."
    )
    findings = [*listed(sentences), *excuses(reasons)]
    return Section(
        "Mean square displacement", findings, plots, [table] * bool(rows), methods * bool(rows), [KHUONG]
    )


def _curves(group: Group, walkers: Segments | None) -> _Curves:
    observed, turns = displacement(group.segments), np.arange(1.0, MOST_TURNS + 1)
    # Every segment weighs the same in the displacement, whatever the settings say about the means.
    means, walker = raw_means(group.segments), fitted_walker(group)
    length, corrected = float(means.mean_length[0]), None
    if walker:
        path = float(walker.free_path)
        corrected = free_displacement(turns * length / path, path, float(walker.persistence))
    raw = free_displacement(turns, length, min(float(means.mean_cos[0]), 0.9999))
    simulated = displacement(walkers) if walkers else None
    return _Curves(observed, simulated, corrected, raw, int(np.isfinite(observed.mean).sum()))


def _comparison(found: _Curves) -> str:
    if not found.simulated:
        return ""
    ants, model = found.observed, found.simulated
    reach = np.hypot(np.log(ants.high / ants.mean), np.log(model.high / model.mean))
    if not np.isfinite(reach).any():
        return ""
    at = np.flatnonzero(reach <= max(np.nanmin(reach), _TELLING_LOG_RATIO))[-1]
    ratio, low, high = ants.mean[at] / model.mean[at] * np.exp(reach[at] * np.array([0, -1, 1]))
    return (
        f"after {counted(at + 1, 'turn')} the ants' mean square displacement is {ratio:.2f} times the "
        f"isotropic walker's (95 %: {low:.2f} to {high:.2f})"
    )


def _rows(group: Group, found: _Curves) -> list[tuple[Cell, ...]]:
    ants, model, unknown = found.observed, found.simulated, np.full(MOST_TURNS, np.nan)
    simulated = (model.mean, model.low, model.high) if model else (unknown,) * 3
    corrected = unknown if found.corrected is None else found.corrected
    numbers = np.column_stack([ants.pairs, ants.mean, ants.low, ants.high, *simulated, corrected, found.raw])
    return [(group.name, i + 1, *map(known, numbers[i])) for i in range(found.turns)]


def _panel(analysis: Analysis, group: Group, found: _Curves) -> Spread:
    area, ants, turns = shown_unit(analysis.unit)[1] ** 2, found.observed, found.turns
    return Spread(
        label_of(analysis, group),
        np.array([ants.mean, ants.low, ants.high])[:, :turns] * area,
        found.simulated.mean[:turns] * area if found.simulated else None,
        (found.raw if found.corrected is None else found.corrected)[:turns] * area,
        found.corrected is None,
    )
