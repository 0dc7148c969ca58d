"""Figure 3: each ant's speed, residence time and path length."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from analysis.inference.wording import LEVEL, field_of, p_text, short_name
from analysis.paper.ants import ant_table
from analysis.paper.drawing.parts import Owners
from analysis.paper.drawing.paths import Strip, draw_strips
from analysis.paper.measures.passages import Circle, Passages, gap_share
from analysis.paper.measures.ranks import FEWEST_TO_COMPARE, Comparison, Sample, kruskal_wallis, quantile
from analysis.paper.wording import MOST_DRAWN, cells, circle_text, label_of
from analysis.publication.content import Plot, Section, Table
from analysis.walker.results import Analysis, Group
from analysis.walker.wording import figure, shown_unit
from analysis.words import counted

_NOTABLE_GAPS = 0.01
_QUANTITIES = ("Speed", "Residence time", "Path length")


def effort_section(analysis: Analysis, circle: Circle, passed: Mapping[Group, Passages]) -> Section:
    name, factor = shown_unit(analysis.unit)
    everyone = list(passed.values())
    samples = [
        [Sample(a.speed * a.corners * factor, np.isfinite(a.speed), a.corners) for a in everyone],
        [Sample(a.residence, a.left) for a in everyone],
        [Sample(a.length * a.corners * factor, a.left, a.corners) for a in everyone],
    ]
    tests, units = [kruskal_wallis(each) for each in samples], (f"{name}/s", "s", name)
    labels = [label_of(analysis, group) for group in passed]
    findings = [_finding(labels, *each) for each in zip(_QUANTITIES, samples, units, tests, strict=True)]
    left = np.concatenate([ants.left for ants in everyone])
    if len(passed) > 1 and not tests[0]:
        findings.append(f"A comparison needs two groups of at least {FEWEST_TO_COMPARE} ants.")
    if circle.chosen:
        findings.append(circle_text(analysis, circle))
    if not left.all():
        findings.append(
            f"Not seen to cross the exit circle: {np.count_nonzero(~left)} of {counted(len(left), 'ant')}. "
            "Their residence times and path lengths are lower bounds, and count as such in the medians and "
            "tests."
        )
    if (unseen := gap_share(analysis.groups)) >= _NOTABLE_GAPS:
        findings.append(
            f"Gaps take up {100 * unseen:.0f} % of the tracks' time, and path lengths leave them out."
        )
    methods = (
        f"{circle_text(analysis, circle)} Each ant's speed while moving, and its path length up to that "
        "circle, were taken from its segmented path, with its group's correction for the corners that "
        "segments cut."
    )
    tables = [ant_table(analysis, passed)]
    if any(tests):
        methods += (
            " Speed, residence time and path length were compared between groups by the Kruskal–Wallis test, "
            "with and without that correction, and the smaller H is reported."
        )
        methods += " Lower bounds were ranked by Gehan's scores." * (not left.all())
        tables.insert(0, _test_table(tests))
    plot = _plot(analysis, samples, units, tests)
    return Section("Speed, time and path length", findings, [plot], tables, methods)


def _pooled(samples: Sequence[Sample]) -> Sample:
    return Sample(np.concatenate([s.values for s in samples]), np.concatenate([s.complete for s in samples]))


def _finding(
    labels: list[str], quantity: str, samples: list[Sample], unit: str, test: Comparison | None
) -> str:
    if not test:
        everyone = _pooled(samples)
        median, count = quantile(everyone), np.isfinite(everyone.values).sum()
        if np.isnan(median):
            return f"{quantity} has no median, as too few ants were seen to cross the exit circle."
        return f"{quantity}: {figure(median)} {unit}" + f", the median of {count} ants" * int(count > 1) + "."
    verdict = "differs" if test.outcome.p < LEVEL else "shows no difference"
    sentence = (
        f"{quantity} {verdict} between the groups (Kruskal–Wallis H = {figure(test.outcome.statistic)}, "
        f"{test.groups - 1} d.f., {p_text(test.outcome.p)})."
    )
    medians = {label: quantile(sample) for label, sample in zip(labels, samples, strict=True)}
    if np.isnan(list(medians.values())).any():
        return sentence
    low, high = min(medians, key=medians.__getitem__), max(medians, key=medians.__getitem__)
    ends = (f"{figure(medians[label])} {unit} ({label})" for label in (low, high))
    return f"{sentence} Medians run from {' to '.join(ends)}."


def _plot(
    analysis: Analysis,
    samples: list[list[Sample]],
    units: Sequence[str],
    tests: list[Comparison | None],
) -> Plot:
    groups, field = analysis.groups, field_of(analysis).capitalize()
    labels = [short_name(analysis, group) for group in groups]
    if len(labels) == 1:
        labels, field = [label_of(analysis, groups[0])], ""
    elif len(labels) > MOST_DRAWN:
        field = ""
        labels, samples = [f"All {len(labels)} groups"], [[_pooled(each)] for each in samples]
    strips = []
    for quantity, each, unit, test in zip(_QUANTITIES, samples, units, tests, strict=True):
        boxes = np.array([[quantile(sample, share) for share in (0.25, 0.5, 0.75)] for sample in each])
        boxes[[len(sample.values) < 5 for sample in each]] = np.nan
        everyone, note = _pooled(each), p_text(test.outcome.p) if test else ""
        strips.append(Strip(f"{quantity} ({unit})", note, everyone.values, everyone.complete, boxes))
    place = np.repeat(np.arange(len(labels)), [len(sample.values) for sample in samples[0]])
    owners, left = Owners([ant for group in groups for ant in group.ants]), strips[1].complete
    caption = (
        "One dot for each ant; boxes show the median and the quartiles of five or more. Speed is while "
        "moving. Residence time and path length end at the exit circle."
        + " Triangles are lower bounds, for ants not seen to cross it." * (not left.all())
        + " The p value is from the Kruskal–Wallis test." * any(tests)
    )
    draw = partial(draw_strips, strips=strips, labels=labels, field=field, place=place, owners=owners)
    return Plot(
        "figure-3-speed-time-length", "Figure 3. Speed, residence time and path length", caption, draw
    )


def _test_table(tests: list[Comparison | None]) -> Table:
    rows = [
        (quantity.lower(), test.groups, test.ants, *cells(test.outcome))
        for quantity, test in zip(_QUANTITIES, tests, strict=True)
        if test
    ]
    caption = f"Among the groups with at least {FEWEST_TO_COMPARE} ants. The ant is the unit."
    return Table(
        "kruskal-wallis", "Kruskal–Wallis tests", caption, ["quantity", "n_groups", "n_ants", "h", "p"], rows
    )
