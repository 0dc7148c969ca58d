"""An analysis as CSV tables and as text for the terminal."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from analysis.publication.content import Table
from analysis.publication.tables import write_table
from analysis.trajectory import Unit
from analysis.walker.estimates import Estimate, Interval
from analysis.walker.results import Analysis, Group
from analysis.walker.statistics import sector_headings
from analysis.walker.wording import cosine_text, length_text, limits_text
from analysis.words import counted

Row = Iterable[str | float | None]

_MUCH_IN_GAPS = 0.05
_WALKER = "mean_segment_{u},mean_cos,lambda_{u},lambda_lo_{u},lambda_hi_{u},g,g_lo,g_hi"
_MORE = "transport_{u},transport_lo_{u},transport_hi_{u},speed_lo_{u}_s,speed_hi_{u}_s,raw_speed_{u}_s"
_SUMMARY = (
    f"group,n_ants,n_points,n_segments,epsilon_{{u}},noise_{{u}},speed_{{u}}_s,{_WALKER},{_MORE},"
    "overall_speed_{u}_s,time_moving_s,time_stopped_s,noise_x_{u},noise_y_{u},noise_correlation,note"
)
_SECTORS = f"group,heading_deg,n_segments,speed_{{u}}_s,{_WALKER},{_MORE},heading_share,note"
_SEGMENTS = (
    "group,ant,start_t,end_t,x0_{u},y0_{u},x1_{u},y1_{u},length_{u},heading_rad,turn_rad,stopped_s,censored"
)


def main_tables(analysis: Analysis) -> list[Table]:
    """summary, sectors, segments and excluded, whose columns users' scripts rely on."""
    groups = analysis.groups

    def table(name: str, title: str, header: str, rows: Iterable[Row], shown: bool = False) -> Table:
        return Table(
            name, title, "", header.format(u=analysis.unit).split(","), list(map(tuple, rows)), shown
        )

    left_out = [(out.group, out.ant, out.reason) for out in analysis.excluded]
    return [
        table("summary", "Each group's estimates", _SUMMARY, map(_summary_row, groups)),
        table("sectors", "Estimates by heading", _SECTORS, chain(*map(_sector_rows, groups))),
        table("segments", "Every segment", _SEGMENTS, chain(*map(_segment_rows, groups))),
        table("excluded", "Ants that were left out", "group,ant,reason", left_out, bool(left_out)),
    ]


def write_tables(analysis: Analysis, folder: Path) -> None:
    for table in main_tables(analysis):
        write_table(table, folder)


def _limits(interval: Interval | None) -> tuple[float | None, float | None, float | None]:
    return (interval.value, interval.low, interval.high) if interval else (None, None, None)


def _walker_cells(estimate: Estimate, raw_speed: float, length: float, cosine: float) -> Row:
    speed, *speed_limits = _limits(estimate.speed)
    fitted = (*_limits(estimate.free_path), *_limits(estimate.persistence), *_limits(estimate.transport))
    return (speed or raw_speed, length, cosine, *fitted, *speed_limits, raw_speed)


def _summary_row(group: Group) -> Row:
    raw, noise, estimate = group.raw, group.noise, group.correction.overall
    return (
        *(group.name, len(group.ants), len(group.observed.walk), len(group.segments)),
        *(group.observed.epsilon, noise.overall),
        *_walker_cells(estimate, raw.speed[0], raw.mean_length[0], raw.mean_cos[0]),
        *(group.overall_speed, group.time_moving, group.time_stopped),
        *(noise.x, noise.y, noise.correlation, estimate.note),
    )


def _sector_rows(group: Group) -> Iterator[Row]:
    raw = group.raw_by_sector
    degrees = np.degrees(sector_headings(len(raw.count))).round(9) % 360
    for s in np.argsort(degrees):
        estimate = group.correction.by_sector[s]
        cells = _walker_cells(estimate, raw.speed[s], raw.mean_length[s], raw.mean_cos[s])
        share = raw.distance[s] / raw.distance.sum()
        yield (group.name, degrees[s], raw.count[s], *cells, share, estimate.note)


def _segment_rows(group: Group) -> Iterator[Row]:
    s = group.segments
    columns = (s.start_t, s.end_t, s.start, s.end, s.length, s.heading, s.turn, s.stopped, s.censored)
    for ant, numbers in zip(s.ant.tolist(), np.column_stack(columns).tolist(), strict=True):
        yield (group.name, group.ants[ant], *numbers)


def summary_text(analysis: Analysis) -> str:
    """A few lines for each group, then the ants that were left out."""
    field = analysis.settings.group_by.strip().lower()
    lines = []
    if analysis.groups and analysis.epsilon:
        origin = "as set" if analysis.settings.epsilon else "from the measured noise"
        scaled = ", and scaled by each group's speed" * analysis.settings.scale_epsilon
        lines.append(f"ε = {length_text(analysis.epsilon, analysis.unit)}, {origin}{scaled}")
    for group in analysis.groups:
        ants = counted(len(group.ants), "ant")
        points = len(group.observed.walk)
        lines.append(f"{field} {group.name}: {ants}, {points:,} points, {len(group.segments):,} segments")
        lines += [f"  {line}" for line in _group_lines(group, analysis.unit)]
    lines += [f"Left out {out.ant}: {out.reason}" for out in analysis.excluded]
    return "\n".join(lines)


def gaps_text(group: Group) -> str:
    """How much time no speed accounts for. Empty unless that is much of some ant's."""
    in_gaps, in_all = group.observed.walk.gaps()
    if not (in_gaps > _MUCH_IN_GAPS * in_all).any():
        return ""
    worst = f", and {100 * (in_gaps / in_all).max():.0f} % of one ant's" * (len(in_all) > 1)
    return (
        f"{in_gaps.sum():.1f} s in gaps{' or near the wall' * bool(group.walls)} "
        f"({100 * in_gaps.sum() / in_all.sum():.0f} % of the time{worst}) count as neither moving nor stopped"
    )


def _group_lines(group: Group, unit: Unit) -> Iterator[str]:
    estimate = group.correction.overall
    if (path := estimate.free_path) and (g := estimate.persistence):
        yield f"mean free path λ  {length_text(path.value, unit)} (95 %: {limits_text(path, unit)})"
        yield f"persistence g     {cosine_text(g.value)} (95 %: {limits_text(g)})"
        if estimate.note:
            yield f"note              {estimate.note}"
    else:
        yield f"λ and g           undetermined: {estimate.note}"
    if transport := estimate.transport:
        yield f"transport length  {length_text(transport.value, unit)} (95 %: {limits_text(transport, unit)})"
    yield (
        f"speed             {length_text(group.speed, unit)}/s moving, "
        f"{length_text(group.overall_speed, unit)}/s overall, {group.time_stopped:.1f} s stopped"
        + (f"; {gaps}" if (gaps := gaps_text(group)) else "")
    )
    yield (
        f"raw means         segment {length_text(group.raw.mean_length[0], unit)}, "
        f"cosine {cosine_text(group.raw.mean_cos[0])}"
    )
    x, y = (length_text(noise, unit) for noise in (group.noise.x, group.noise.y))
    yield f"noise             {x} in x, {y} in y"
