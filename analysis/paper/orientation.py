"""Figures 1 and 2: paths, headings and positions, and a segmented path."""

from functools import partial

import numpy as np

from analysis.inference.wording import LEVEL, p_text
from analysis.paper.drawing.parts import Owners, short
from analysis.paper.drawing.paths import Excerpt, Orientation, Path, Rose, draw_excerpts, draw_orientation
from analysis.paper.measures.circular import FEWEST_FOR_HODGES_AJNE, circular_density
from analysis.paper.measures.orientation import FEWEST_FOR_A_PAIRED_TEST, Headings, Reach, headings, reach
from analysis.paper.wording import KHUONG, cells, columns, excuses, figures, is_short, label_of, listed
from analysis.publication.content import Section, Table
from analysis.segmentation.walk import run_bounds
from analysis.walker.results import Analysis, Group
from analysis.walker.wording import length_text, shown_unit
from analysis.words import counted

_MOST_PATHS, _MOST_VERTICES = 9, 3000
_ROSE_BINS = 24
_FEWEST_IN_EXCERPT, _MOST_IN_EXCERPT = 4, 10
_DISTINCT_POINTS, _EXCERPT_POINTS = 200, 1500

_CAPTION = (
    "Uphill (+y) is at the top. Paths: the segmented paths of up to nine ants from their release point (+), "
    "with that of median length in blue. Headings: the principal axes of all windows of time in which an "
    "ant walks (areas are shares), each ant's mean axis (dots), and the ants' mean axis where the "
    "Hodges–Ajne test on them finds one (line). Mean distance: one dot for each ant and their mean "
    "(diamond), with the paired test of ⟨|Y|⟩ against ⟨|X|⟩."
)


def orientation_section(analysis: Analysis) -> Section:
    axes = {group: headings(group) for group in analysis.groups}
    reaches = {group: reach(group) for group in analysis.groups}
    name, factor = shown_unit(analysis.unit)
    radius = analysis.settings.exit_radius
    plots = figures(
        "figure-1-paths",
        "Figure 1. Paths, headings and positions",
        _CAPTION,
        draw_orientation,
        analysis.groups,
        lambda group: _panel(analysis, group, axes[group], reaches[group]),
        unit=name,
        radius=radius and radius * factor,
    )
    windows = sorted({found.window_s for found in axes.values() if found}) or [1.0]
    span = f"{windows[0]:g}" + f" to {windows[-1]:g}" * (len(windows) > 1)
    methods = (
        f"Headings were the principal axes of the positions in windows of {span} s, after the noise's "
        "variance was taken off each axis; windows in which the ant stood still had none. Uniformity was "
        "tested by the Hodges–Ajne test on doubled angles, with each ant's mean axis as the unit. Each "
        "ant's time-averaged distances from its release point along y and along x were compared by "
        "Wilcoxon's signed-rank test, and by the two-sample Kolmogorov–Smirnov test."
    )
    findings = [*_heading_findings(analysis, axes), *_reach_findings(analysis, reaches)]
    if analysis.settings.headings_from == "release":
        findings.append(
            "These axes stay fixed to the arena: any path that leads away from the release point is aligned "
            "with the direction back to it, so that test would say nothing about homing."
        )
    tables = [_heading_table(axes), _reach_table(analysis, reaches), _window_table(axes)]
    return Section(
        "Paths and headings", findings, plots, [table for table in tables if table.rows], methods, [KHUONG]
    )


def segmented_section(analysis: Analysis) -> Section:
    plots = figures(
        "figure-2-segments",
        "Figure 2. Segmented paths",
        "Tracked positions (dots) and the segments that Algorithm 1 makes of them (lines), from the middle "
        "of each group's unbroken path with most segments. A pause is shown as one position.",
        draw_excerpts,
        analysis.groups,
        partial(_excerpt, analysis),
        unit=shown_unit(analysis.unit)[0],
    )
    counts = np.concatenate([np.bincount(g.segments.ant, minlength=len(g.ants)) for g in analysis.groups])
    spread = (
        f": from {counts.min():,} to {counts.max():,} for an ant, with a median of {np.median(counts):,.0f}"
    )
    finding = f"Segmentation gave {counted(int(counts.sum()), 'segment')}{spread * (len(counts) > 1)}."
    return Section("Segmented paths", [finding], plots)


def _heading_findings(analysis: Analysis, axes: dict[Group, Headings | None]) -> list[str]:
    sentences, reasons = [], {}
    for group, found in axes.items():
        label = label_of(analysis, group)
        if not found:
            reasons[label] = "no heading, as the ants never walk clear of the noise within one window of time"
        elif found.by_ant.count < FEWEST_FOR_HODGES_AJNE:
            axis, deviation = np.degrees([found.pooled.axis, found.pooled.deviation])
            sentences.append(
                f"{label}: the pooled headings have a mean axis of {axis:.0f}° (90° is uphill) and an "
                f"angular deviation of {deviation:.0f}°, where a uniform law has 41°."
            )
            reasons[label] = f"a common axis cannot be tested with fewer than {FEWEST_FOR_HODGES_AJNE} ants"
        else:
            ants = found.by_ant
            verdict = "no common axis is found"
            if ants.uniformity.p < LEVEL:
                verdict = (
                    f"the ants keep to an axis at {np.degrees(ants.axis):.0f}° (90° is uphill), and their "
                    f"own mean axes deviate from it by {np.degrees(ants.deviation):.0f}°"
                )
            sentences.append(
                f"{label}: {verdict} (Hodges–Ajne on {ants.count} ants, {p_text(ants.uniformity.p)}; "
                f"pooling all headings as if independent, {p_text(found.pooled.uniformity.p)})."
            )
    return [*listed(sentences), *excuses(reasons)]


def _reach_findings(analysis: Analysis, reaches: dict[Group, Reach]) -> list[str]:
    sentences, reasons = [], {}
    for group, found in reaches.items():
        label = label_of(analysis, group)
        if not (found.paired and found.unpaired):
            reasons[label] = (
                f"the spread along y and x cannot be compared with fewer than {FEWEST_FOR_A_PAIRED_TEST} ants"
            )
            continue
        farther = "y than along x" if np.median(found.y - found.x) > 0 else "x than along y"
        verdict = (
            f"the ants spread farther along {farther}"
            if found.paired.p < LEVEL
            else "no difference in spread is found"
        )
        y, x = (length_text(values.mean(), analysis.unit) for values in (found.y, found.x))
        sentences.append(
            f"{label}: {verdict} (⟨|Y|⟩ {y}, ⟨|X|⟩ {x}; paired test, {p_text(found.paired.p)}; "
            f"Kolmogorov–Smirnov, {p_text(found.unpaired.p)})."
        )
    return [*listed(sentences), *excuses(reasons)]


def _heading_table(axes: dict[Group, Headings | None]) -> Table:
    rows = [
        (
            group.name,
            unit,
            each.count,
            *np.degrees([each.axis, each.deviation]).tolist(),
            each.resultant,
            *cells(each.uniformity if each.count >= FEWEST_FOR_HODGES_AJNE else None),
        )
        for group, found in axes.items()
        if found
        for unit, each in (("ants", found.by_ant), ("pooled headings", found.pooled))
    ]
    return Table(
        "heading-axes",
        "Alignment of headings",
        "The rows of ants describe each ant's mean axis, and carry the test. Pooled headings, as in the "
        "paper, are not independent, so their p value is too small. 0° is +x and 90° is uphill.",
        ["group", "unit", "n", "mean_axis_deg", "angular_deviation_deg", "resultant", "hodges_ajne", "p"],
        rows,
        is_short(rows),
    )


def _reach_table(analysis: Analysis, reaches: dict[Group, Reach]) -> Table:
    rows = [
        (group.name, len(each.x), each.x.mean(), each.y.mean(), *cells(each.paired), *cells(each.unpaired))
        for group, each in reaches.items()
    ]
    return Table(
        "spread-along-axes",
        "Mean distance from the release point",
        "Both distances come from one ant, so the paired test (Wilcoxon's) is the one to report.",
        columns(analysis, "group n_ants mean_abs_x_{u} mean_abs_y_{u} wilcoxon_w wilcoxon_p ks_d ks_p"),
        rows,
        is_short(rows),
    )


def _window_table(axes: dict[Group, Headings | None]) -> Table:
    rows = [
        (group.name, group.ants[ant], t, axis)
        for group, found in axes.items()
        if found
        for ant, t, axis in zip(
            found.ant.tolist(), found.t.tolist(), np.degrees(found.axes).tolist(), strict=True
        )
    ]
    caption = "The principal axis of each window of time in which an ant walks."
    return Table("heading-windows", "Headings", caption, ["group", "ant", "start_t", "axis_deg"], rows, False)


def _panel(analysis: Analysis, group: Group, found: Headings | None, spread: Reach) -> Orientation:
    factor = shown_unit(analysis.unit)[1]
    walked = np.bincount(group.segments.ant, group.segments.length)
    by_length = np.argsort(walked)[np.count_nonzero(walked == 0) :]
    places = [len(by_length) // 2, *np.linspace(0, len(by_length) - 1, _MOST_PATHS).round().astype(int)]
    paths = [_path(group, by_length[place], factor) for place in list(dict.fromkeys(places))[:_MOST_PATHS]]
    rose = None
    if found:
        p = found.by_ant.uniformity.p if found.by_ant.count >= FEWEST_FOR_HODGES_AJNE else None
        rose = Rose(
            circular_density(np.append(found.axes, found.axes + np.pi), _ROSE_BINS),
            found.ant_axes,
            Owners([group.ants[ant] for ant in found.walkers]),
            found.by_ant.axis if p is not None and p < LEVEL else None,
            "" if p is None else p_text(p),
        )
    xy, note = (
        np.column_stack([spread.x, spread.y]) * factor,
        p_text(spread.paired.p) if spread.paired else "",
    )
    return Orientation(label_of(analysis, group), paths, rose, xy, Owners(group.ants), note)


def _path(group: Group, ant: int, factor: float) -> Path:
    segments = group.segments
    rows = np.flatnonzero(segments.ant == ant)
    closing = run_bounds(segments.stretch[rows])[1:]
    ends = np.column_stack([segments.end, segments.end_t])[rows[closing - 1]]
    marks = np.stack([ends, np.full(ends.shape, np.nan)], axis=1).reshape(-1, 3)
    vertices = np.insert(
        np.column_stack([segments.start, segments.start_t])[rows], np.repeat(closing, 2), marks, 0
    )
    keep = (np.arange(len(vertices)) % (1 + len(vertices) // _MOST_VERTICES) == 0) | np.isnan(vertices[:, 0])
    xy = (vertices[keep, :2] - group.releases[ant]) * factor
    return Path(xy, Owners([group.ants[ant]] * len(xy), vertices[keep, 2]))


def _excerpt(analysis: Analysis, group: Group) -> Excerpt:
    segments, factor = group.segments, shown_unit(analysis.unit)[1]
    rows = np.flatnonzero(segments.stretch == np.bincount(segments.stretch).argmax())
    rows = rows[max(len(rows) - _MOST_IN_EXCERPT, 0) // 2 :][:_MOST_IN_EXCERPT]
    distinct = np.count_nonzero(segments.last_row[rows] - segments.first_row[rows[0]] < _DISTINCT_POINTS)
    rows = rows[: max(distinct, _FEWEST_IN_EXCERPT)]
    points = group.observed.moving.walk.xy[segments.first_row[rows[0]] : segments.last_row[rows[-1]] + 1]
    ant = segments.ant[rows[0]]
    epsilon = length_text(group.observed.epsilon, analysis.unit)
    names = [*[short(label_of(analysis, group))] * (len(analysis.groups) > 1), short(group.ants[ant])]
    return Excerpt(
        "\n".join(dict.fromkeys([*names, f"ε = {epsilon}"])),
        (points[:: 1 + len(points) // _EXCERPT_POINTS] - group.releases[ant]) * factor,
        (np.vstack([segments.start[rows], segments.end[rows[-1]]]) - group.releases[ant]) * factor,
        Owners([group.ants[ant]] * len(rows), (segments.start_t[rows] + segments.end_t[rows]) / 2),
        _path(group, ant, factor),
    )
