"""Turning an analysis into what the panes draw. This runs, and is imported, off the GUI thread."""

from dataclasses import dataclass
from html import escape

import numpy as np

from analysis.segmentation.walk import Indices, run_bounds
from analysis.trajectory import Floats, Unit
from analysis.walker.estimates import Interval
from analysis.walker.results import Analysis, Group
from analysis.walker.statistics import length_survival, turn_density, wrapped_cauchy
from analysis.walker.tables import gaps_text
from analysis.walker.wording import cosine_text, length_text, limits_text, shown_unit
from gui.panes.path_plot import NO_SEGMENTS
from gui.panes.plots import Chart, Rose, round_below

_MOST_DRAWN = 2500
_FEWEST_FOR_A_CHART = 3


@dataclass(frozen=True, eq=False)
class Drawing:
    """Lengths are in `unit`, as people read them. Rows of NaN break a line."""

    analysis: Analysis
    unit: str
    points: Floats
    vertices: Floats
    segments: Floats
    vertex_times: list[Floats]
    """For each unbroken stretch."""
    numbers: str
    """Rich text."""
    survival: Chart | None = None
    turns: Chart | None = None
    roses: tuple[Rose, ...] = ()


def drawing_of(analysis: Analysis, live: bool) -> Drawing:
    unit, factor = shown_unit(analysis.unit)
    if not analysis.groups:
        reason = f"Nothing to analyse: {escape(analysis.excluded[0].reason)}."
        if live:
            reason = "Nothing to show yet. The first analysis after installing takes some seconds to start."
        return Drawing(analysis, unit, np.empty((0, 2)), np.empty((0, 2)), NO_SEGMENTS, [], reason)
    group = analysis.groups[0]
    walk, segments = group.observed.moving.walk, group.segments
    closing = run_bounds(segments.stretch)[1:]
    vertices = np.insert(segments.start, closing, segments.end[closing - 1], axis=0)
    stretch = np.insert(segments.stretch, closing, segments.stretch[closing - 1])
    times = walk.t[np.insert(segments.first_row, closing, segments.last_row[closing - 1])]
    return Drawing(
        analysis,
        unit,
        _thinned(walk.xy, walk.stretch) * factor,
        _thinned(vertices, stretch) * factor,
        np.column_stack([segments.start * factor, segments.start_t, segments.end * factor, segments.end_t]),
        np.split(times, run_bounds(stretch)[1:-1]),
        _numbers(group, analysis, live),
        _survival(group, analysis.unit),
        _turns(group),
        _roses(group, analysis.unit),
    )


def _thinned(xy: Floats, stretch: Indices) -> Floats:
    stride = 1 + len(xy) // _MOST_DRAWN
    return np.insert(xy[::stride], run_bounds(stretch[::stride])[1:-1], np.nan, axis=0)


def _ticks(top: float, most: int) -> tuple[tuple[float, str], ...]:
    step = round_below(2.5 * top / most)
    return tuple((at, f"{at:g}") for at in np.arange(0, top * 1.0001, step).tolist())


def _survival(group: Group, unit: Unit) -> Chart | None:
    lengths, share = length_survival(group.segments)
    if len(lengths) < _FEWEST_FOR_A_CHART:
        return None
    name, factor = shown_unit(unit)
    lengths, mean = lengths * factor, lengths.mean() * factor
    shown = len(lengths) - np.unique(np.geomspace(1, len(lengths), 200).round().astype(int))[::-1]
    steps = np.repeat(np.append(0, lengths[shown]), 2)[1:-1], np.repeat(np.log10(share[shown]), 2)
    top, decades = lengths[-1] * 1.05, int(np.ceil(np.log10(len(lengths))))
    reach = min(top, mean * decades * np.log(10))
    return Chart(
        steps,
        (np.array([0, reach]), np.array([0, -reach / mean / np.log(10)])),
        (0, top),
        (-decades, 0),
        _ticks(top, 5),
        tuple((-power, f"{100 / 10**power:g}%") for power in range(decades + 1)),
        f"segment length ({name})",
        "exponential (raw)",
    )


def _turns(group: Group) -> Chart | None:
    count = np.count_nonzero(np.isfinite(group.segments.turn))
    if count < _FEWEST_FOR_A_CHART:
        return None
    edges, density = turn_density(group.segments, 12 if count < 100 else 24 if count < 1000 else 36)
    angles = np.linspace(-np.pi, np.pi, 121)
    law = wrapped_cauchy(angles, float(np.clip(group.raw.mean_cos[0], -0.99, 0.99)))
    top = 1.08 * max(density.max(), min(law.max(), 2 * density.max()))
    return Chart(
        (np.degrees(np.repeat(edges, 2)), np.concatenate([[0], np.repeat(density, 2), [0]])),
        (np.degrees(angles), np.where(law <= top, law, np.nan)),
        (-180, 180),
        (0, top),
        tuple((at, f"{at}") for at in (-180, -90, 0, 90, 180)),
        _ticks(top, 5),
        "turn (°, left is +)",
        "wrapped Cauchy (raw)",
        filled=True,
    )


def _roses(group: Group, unit: Unit) -> tuple[Rose, ...]:
    name, factor = shown_unit(unit)
    raw, fitted = group.raw_by_sector, group.correction.by_sector
    return (
        _rose("Heading\nshare", 100 * raw.distance / raw.distance.sum(), "%"),
        _best_rose("Speed", raw.speed, [sector.speed for sector in fitted], factor, f"{name}/s"),
        _best_rose("Free path", raw.mean_length, [sector.free_path for sector in fitted], factor, name),
        _best_rose("Persistence", raw.mean_cos, [sector.persistence for sector in fitted], 1, ""),
    )


def _best_rose(title: str, raw: Floats, fitted: list[Interval | None], factor: float, unit: str) -> Rose:
    """Corrected values if most sectors have one. Raw and corrected values never share a plot."""
    if 2 * sum(interval is not None for interval in fitted) <= len(fitted):
        return _rose(f"{title}\nraw", raw * factor, unit)
    values, low, high = factor * np.array([(i.value, i.low, i.high) if i else [np.nan] * 3 for i in fitted]).T
    return _rose(f"{title}\ncorrected", values, unit, low, high)


def _rose(
    title: str, values: Floats, unit: str, low: Floats | None = None, high: Floats | None = None
) -> Rose:
    if not unit:
        centre = -1 if (values < 0).any() else 0
        return Rose(title, values, centre, 1, f"{centre} to 1", low, high)
    largest = np.nan_to_num(values if high is None else np.minimum(high, 1.5 * values)).max() or 1.0
    step = round_below(largest / 4)
    rim = float(np.ceil(largest / step) * step)
    return Rose(title, values, 0, rim, f"0 to {rim:g} {unit}", low, high)


def _numbers(group: Group, analysis: Analysis, live: bool) -> str:
    unit, estimate, raw = analysis.unit, group.correction.overall, group.raw
    if (path := estimate.free_path) and (g := estimate.persistence):
        headline = (
            f"Corrected (95% interval)<br>"
            f"<b>λ {length_text(path.value, unit)}</b> ({limits_text(path, unit)})<br>"
            f"<b>g {cosine_text(g.value)}</b> ({limits_text(g)})"
        )
    elif analysis.corrected:
        headline = f"<b>λ and g undetermined:</b> {escape(estimate.note)}."
        if transport := estimate.transport:
            headline += (
                f"<br><b>λ/(1−g) {length_text(transport.value, unit)}</b> ({limits_text(transport, unit)})"
            )
    else:
        headline = "<b>Raw values only.</b><br>λ and g " + (
            "follow when tracking ends." if live else "are being corrected…"
        )
    gaps = f"<br>{group.observed.walk.gaps()[0].sum():.1f} s in gaps" * bool(gaps_text(group))
    kind = "Speed" if estimate.speed else "Raw speed"
    return (
        f"{headline}<p style='margin-top:5px'>"
        f"{kind} {length_text(group.speed, unit)}/s moving<br>"
        f"{length_text(group.overall_speed, unit)}/s with {group.time_stopped:.1f} s stopped{gaps}</p>"
        f"<p style='margin-top:5px'>Raw means of {len(group.segments):,} segments:<br>"
        f"{length_text(raw.mean_length[0], unit)}, cosine {cosine_text(raw.mean_cos[0])}</p>"
    )
