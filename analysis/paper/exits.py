"""Figure 8: where and when the ants leave the circle, against the walkers of Algorithm 3."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from analysis.errors import Progress
from analysis.inference.wording import LEVEL, p_text
from analysis.paper.drawing.model import ExitHeadings, ExitTimes, draw_exit_headings, draw_exit_times
from analysis.paper.drawing.parts import Owners
from analysis.paper.measures.circular import circular_density
from analysis.paper.measures.passages import Circle, Passages
from analysis.paper.measures.prediction import (
    FEWEST_EXITS,
    FEWEST_IN_A_SECTOR,
    FEWEST_RUNS,
    Agreement,
    agreement,
    repertoire,
    simulate_exits,
    slowness,
)
from analysis.paper.measures.ranks import Sample, kaplan_meier, quantile
from analysis.paper.wording import (
    KHUONG,
    cells,
    circle_text,
    excuses,
    figures,
    is_short,
    known,
    label_of,
    listed,
)
from analysis.publication.content import Section, Table
from analysis.trajectory import Floats
from analysis.walker.results import Analysis, Group
from analysis.walker.statistics import sector_of
from analysis.walker.wording import figure

_OBSERVED_BINS, _PREDICTED_BINS, _QUANTILES = 16, 48, 200
_MANY_GROUPS, _WALKERS_FOR_A_GLANCE = 10, 5000
_SAME_DATA = "The walkers are built from these same ants, so the tests err on the side of agreement."


@dataclass(frozen=True, eq=False)
class Prediction:
    walkers: int
    density: Floats
    """Of exit headings, in equal bins."""
    times: Floats
    """Quantiles at even steps. NaN where the walkers were given up."""
    agreement: Agreement | None


def predict(
    analysis: Analysis,
    group: Group,
    circle: Circle,
    ants: Passages,
    rng: np.random.Generator,
    progress: Progress,
) -> Prediction | str:
    """Or the reason why there is none."""
    settings = analysis.settings
    sector = sector_of(group.headings, settings.sectors)
    runs = repertoire(group.segments, sector, settings.sectors, settings.headings_from == "release")
    if not ants.left.any():
        return "no prediction, as no ant was seen to cross the exit circle"
    if not runs:
        return f"no prediction, which needs {FEWEST_RUNS} whole segments"
    walkers = settings.walkers
    if len(analysis.groups) > _MANY_GROUPS and ants.left.sum() < FEWEST_EXITS:
        walkers = min(walkers, _WALKERS_FOR_A_GLANCE)
    exits = simulate_exits(runs, slowness(group.segments, ants), circle, walkers, rng, progress)
    if not len(exits.heading):
        return "no prediction, as no simulated walker reaches the exit circle"
    times = exits.residence[np.arange(_QUANTILES) * len(exits.residence) // _QUANTILES]
    density = circular_density(exits.heading, _PREDICTED_BINS)
    return Prediction(
        len(exits.residence), density, np.where(np.isfinite(times), times, np.nan), agreement(ants, exits)
    )


def exits_section(
    analysis: Analysis,
    circle: Circle,
    passed: Mapping[Group, Passages],
    found: Mapping[Group, Prediction | str],
) -> Section:
    predicted = {group: each for group, each in found.items() if isinstance(each, Prediction)}
    headed = analysis.settings.headings_from == "uphill"
    sentences, reasons = [], {}
    for group, each in found.items():
        label = label_of(analysis, group)
        if isinstance(each, str):
            reasons[label] = each
        elif not each.agreement:
            reasons[label] = f"the prediction cannot be tested with fewer than {FEWEST_EXITS} exits"
        else:
            sentences.append(f"{label}: {_verdict(passed[group], each, each.agreement, headed)}")
    findings = [*listed(sentences), *[_SAME_DATA] * bool(sentences), *excuses(reasons)]
    findings += [circle_text(analysis, circle)] * circle.chosen
    if not headed:
        findings.append(
            "Figure 8 is left out: walkers that steer by the release point alone leave in every direction "
            "alike."
        )
    if not predicted:
        return Section("Exits", findings)
    plots = figures(
        "figure-8-exit-headings",
        "Figure 8. Observed and predicted exit headings",
        "The direction from the release point to where the path crosses the exit circle, for the ants and "
        "for walkers that draw their runs and turns from the ants' own, by sector (Algorithm 3). Uphill is "
        "at the top, and areas are shares. The p value is from Kuiper's test.",
        draw_exit_headings,
        predicted if headed else [],
        lambda group: _headings_panel(analysis, group, passed[group], predicted[group]),
    )
    plots += figures(
        "exit-times",
        "Observed and predicted exit times",
        "The share of the ants (Kaplan–Meier) and of the walkers of Algorithm 3 that have not yet crossed "
        "the exit circle. Each walker keeps one ant's pace, pauses included, as the ant is taken to have "
        "done during any gaps. The p value is from the one-sample log-rank test.",
        draw_exit_times,
        predicted,
        lambda group: _times_panel(analysis, group, passed[group], predicted[group]),
    )
    tables = _tables(passed, predicted, headed)
    return Section("Exits", findings, plots, tables, _methods(analysis, predicted, headed), [KHUONG])


def _methods(analysis: Analysis, predicted: Mapping[Group, Prediction], headed: bool) -> str:
    counts = sorted({each.walkers for each in predicted.values()})
    walkers = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1)
    return (
        f"Exits were predicted by {walkers} walkers a group (Algorithm 3), each of which drew a segment and "
        f"the turn that ended it from those observed in its present sector, of {analysis.settings.sectors} "
        f"(from all sectors where that had fewer than {FEWEST_IN_A_SECTOR}). Segments under half the mean "
        "length stayed with the one before, so that zigzags of the noise did not count as independent "
        "turns. "
        + "Exit headings were compared by Kuiper's test and the Kolmogorov–Smirnov test. " * headed
        + "Exit times were compared by the one-sample log-rank test."
    )


def _median_time(ants: Passages) -> float:
    return quantile(Sample(ants.residence, ants.left))


def _verdict(ants: Passages, each: Prediction, tests: Agreement, headed: bool) -> str:
    headings = (
        f"the exit headings {'depart from' if tests.kuiper.p < LEVEL else 'agree with'} the prediction "
        f"(Kuiper, {p_text(tests.kuiper.p)}; Kolmogorov–Smirnov, {p_text(tests.smirnov.p)}), and "
    )
    times = "the exit times agree with the walkers'"
    if tests.log_rank.p < LEVEL:
        times = f"the ants leave {'sooner' if tests.log_rank.statistic > 1 else 'later'} than the walkers"
    seen, expected = _median_time(ants), each.times[_QUANTILES // 2]
    medians = f"median {figure(seen)} s against {figure(expected)} s; " * bool(np.isfinite(seen + expected))
    return f"{headings * headed}{times} ({medians}log-rank, {p_text(tests.log_rank.p)})."


def _tables(
    passed: Mapping[Group, Passages], predicted: Mapping[Group, Prediction], headed: bool
) -> list[Table]:
    headings, times, densities = [], [], []
    for group, each in predicted.items():
        ants, tests = passed[group], each.agreement
        lead = (group.name, len(ants.left), int(ants.left.sum()), each.walkers)
        headings.append(
            (*lead, *cells(tests.kuiper if tests else None), *cells(tests.smirnov if tests else None))
        )
        medians = known(_median_time(ants)), known(each.times[_QUANTILES // 2])
        times.append((*lead, *medians, *cells(tests.log_rank if tests else None)))
        densities += [(group.name, 360 * i / _PREDICTED_BINS, value) for i, value in enumerate(each.density)]
    names = ["group", "n_ants", "n_exits", "n_walkers"]
    of_times = Table(
        "exit-time-tests",
        "Exit times",
        f"A rate ratio above 1 means that the ants leave sooner than the walkers. {_SAME_DATA}",
        [*names, "median_s", "predicted_median_s", "rate_ratio", "log_rank_p"],
        times,
        is_short(times),
    )
    of_headings = Table(
        "exit-heading-tests",
        "Exit headings",
        "Kuiper's test is the one to report: Kolmogorov–Smirnov depends on where the circle is cut, here at "
        "180°.",
        [*names, "kuiper_v", "kuiper_p", "ks_d", "ks_p"],
        headings,
        is_short(headings) and any(each.agreement for each in predicted.values()),
    )
    of_densities = Table(
        "predicted-exit-headings",
        "Predicted exit headings",
        "The curves of Figure 8. 0° is +x and 90° is uphill.",
        ["group", "heading_deg", "density_per_rad"],
        densities,
        shown=False,
    )
    return [of_headings, of_times, of_densities] if headed else [of_times]


def _headings_panel(analysis: Analysis, group: Group, ants: Passages, each: Prediction) -> ExitHeadings:
    seen = ants.heading[ants.left]
    return ExitHeadings(
        label_of(analysis, group),
        p_text(each.agreement.kuiper.p) if each.agreement else "",
        seen % (2 * np.pi),
        Owners([group.ants[i] for i in np.flatnonzero(ants.left)], ants.end_t[ants.left]),
        circular_density(seen, _OBSERVED_BINS),
        each.density,
    )


def _times_panel(analysis: Analysis, group: Group, ants: Passages, each: Prediction) -> ExitTimes:
    order, inside = kaplan_meier(Sample(ants.residence, ants.left))
    return ExitTimes(
        label_of(analysis, group),
        p_text(each.agreement.log_rank.p) if each.agreement else "",
        ants.residence[order],
        inside,
        ants.left[order],
        Owners([group.ants[i] for i in order], ants.end_t[order]),
        each.times,
    )
