"""Time in a zone, such as the brood pile, against the weight of a behaviour (Figure 5)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isnan
from typing import NamedTuple

import numpy as np

from analysis.colony.model.labels import comparable
from analysis.colony.model.zone import compare_zone
from analysis.colony.results import ColonyFit, ZoneComparison
from analysis.colony.scenery import Zone
from analysis.colony.sections.draw_points import Scatter, draw_zones
from analysis.colony.sections.palette import zones_for
from analysis.colony.sections.subject import (
    MOST_IN_WORDS,
    Subject,
    colony_name,
    file_table,
    number,
    paged,
    percent,
    short,
    span,
    table,
)
from analysis.errors import AntwalkError
from analysis.publication.content import Cell, Section
from analysis.words import counted, joined

TITLE = "Time in a zone"
_MUCH_CUT, _WEAK_R = 0.25, 0.3


class Compared(NamedTuple):
    fit: ColonyFit | None
    """None for several colonies together."""
    zone: Zone
    behaviour: str
    found: ZoneComparison


def zone_section(subject: Subject) -> Section:
    if not subject.scenery.zones:
        return Section(
            TITLE,
            [
                "No zone was given, so there is no Figure 5. To compare a behaviour with the time spent in a "
                "place such as the brood pile, draw a zone on the map in the Colony view, or give --zone."
            ],
        )
    results = list(_comparisons(subject))
    own = [result for _, result in results if isinstance(result, Compared)]
    excuses = subject.gathered((colony, result) for colony, result in results if isinstance(result, str))
    if not own:
        return Section(TITLE, excuses)
    together, day = _together(own), subject.day
    told = together + (own if len(own) <= MOST_IN_WORDS else [])
    findings = [_finding(subject, each) for each in told]
    if len(own) > MOST_IN_WORDS:
        errors = span((each.found.mean_squared_error for each in own), _error)
        findings.append(f"In the {len(own)} single comparisons, the mean squared error is {errors}.")
    rough = (
        (each.fit.colony, _on_cut_cells(each))
        for each in own
        if each.fit and each.found.cut_share > _MUCH_CUT
    )
    caption = (
        f"Each dot is a determined ant-{day}. The solid line is the least-squares regression, and the dashed "
        "one is x = y, from which the mean squared error (MSE) is measured."
    )
    panels = [[_scatter(subject, each)] for each in together + own]
    return Section(
        TITLE,
        [*findings, *subject.gathered(rough), *excuses],
        paged("figure-5-zone", "Figure 5. Time in a zone against weight", caption, draw_zones, panels, 8),
        [
            table("zones", "Zones and behaviours", _CAPTION, _columns(day), list(map(_row, own + together))),
            file_table(
                "figure-5-zone",
                f"Figure 5: each determined ant-{day}’s share of time in the zone",
                "colony zone ant day behaviour weight zone_share",
                lambda: (row for each in own for row in _points(each)),
            ),
        ],
        f"The share of each determined ant-{day}’s time in a zone was regressed on the weight of "
        + ("the best correlated behaviour" if any(not each.zone.behaviour for each in own) else "a behaviour")
        + ". A cell cut by the zone’s edge counted by its part inside.",
    )


def _comparisons(subject: Subject) -> Iterator[tuple[str, Compared | str]]:
    """Each colony with a comparison, or with the reason for having none."""
    for counts, fit in zip(subject.counts, subject.fits, strict=True):
        laid = [(z, g) for g in fit.grids for z in zones_for(subject.scenery, fit.colony, g, fit.grids)]
        if not laid:
            yield fit.colony, "No zone was given for an area that the ants visited."
        elif fit not in subject.mixed:
            lack = f"two behaviours and a determined ant-{subject.day}"
            yield fit.colony, f"No zone can be compared with the weights: that takes {lack}."
        else:
            for zone, grid in laid:
                if zone.behaviour and zone.behaviour not in fit.names:
                    has = f"the behaviours are {joined(fit.names)}"
                    yield fit.colony, f"“{zone.name}” is not compared with {zone.behaviour}: {has}."
                    continue
                wanted = fit.names.index(zone.behaviour) if zone.behaviour else None
                try:
                    found = compare_zone(counts, fit, grid.area, np.array(zone.corners), wanted)
                except AntwalkError as error:
                    yield fit.colony, str(error)
                    continue
                if found.share.any():
                    yield fit.colony, Compared(fit, zone, fit.names[found.behaviour], found)
                else:
                    none = f"No determined ant-{subject.day} has any time in “{zone.name}”"
                    yield fit.colony, f"{none}: check its corners against the maps."


def _together(own: Sequence[Compared]) -> list[Compared]:
    """As in the paper, wherever zones of one name are compared with the same behaviour."""
    groups: dict[object, list[Compared]] = {}
    for each in own:
        if each.fit and comparable(each.fit.names):
            groups.setdefault((each.zone.name, each.behaviour, each.fit.names), []).append(each)
    return [_pooled(group) for group in groups.values() if 1 < len(group) == len({c.fit for c in group})]


def _pooled(group: Sequence[Compared]) -> Compared:
    x, y = np.hstack([(each.found.weight, each.found.share) for each in group])
    with np.errstate(invalid="ignore", divide="ignore"):
        (xx, xy), (_, yy) = np.cov(x, y)
        slope, correlation = xy / xx, xy / np.sqrt(xx * yy)
    found = replace(
        group[0].found,
        weight=x,
        share=y,
        slope=slope,
        intercept=y.mean() - slope * x.mean(),
        correlation=correlation,
        mean_squared_error=np.mean((x - y) ** 2),
        cut_share=np.nan,
    )
    return group[0]._replace(fit=None, found=found)


def _error(value: float) -> str:
    return np.format_float_positional(value, 2, fractional=False, trim="-")


def _finding(subject: Subject, each: Compared) -> str:
    found = each.found
    line = "No line can be fitted, as the weights are too few or too alike."
    if not isnan(found.slope):
        r = "" if isnan(found.correlation) else f" (r = {number(found.correlation)})"
        line = f"The regression has slope {number(found.slope)} and intercept {number(found.intercept)}{r}."
        line += f" So the zone is not {each.behaviour}’s own." * bool(found.correlation < _WEAK_R)
    lead = (
        f"{colony_name(each.fit.colony)}: " * (len(subject.fits) > 1) if each.fit else "Colonies together: "
    )
    return (
        f"{lead}The share of time in “{each.zone.name}” differs from the weight of {each.behaviour}"
        f"{', the best correlated behaviour,' * (not each.zone.behaviour)} by a mean squared error of "
        f"{_error(found.mean_squared_error)} over {counted(len(found.weight), f'ant-{subject.day}')}. {line}"
    )


def _on_cut_cells(each: Compared) -> str:
    return (
        f"{percent(each.found.cut_share)} of the time in “{each.zone.name}” comes from cells that its edge "
        "cuts, and is only estimated. Smaller cells would measure it."
    )


def _scatter(subject: Subject, each: Compared) -> Scatter:
    title = subject.label(each.fit.colony) if each.fit else "Colonies together"
    error = _error(each.found.mean_squared_error)
    return Scatter(title, short(each.zone.name, 16), each.behaviour, each.found, error)


_CAPTION = "The regression of time in the zone on the weight. A row with no colony is for several together."


def _columns(day: str) -> dict[str, str]:
    names = ("colony", "zone", "behaviour", "n_ant_days", "slope", "intercept", "correlation")
    return {name: name for name in names} | {
        "n_ant_days": f"ant-{day}s",
        "mean_squared_error": "mean squared error",
        "cut_share": "share from cut cells",
    }


def _row(each: Compared) -> list[Cell]:
    f = each.found
    about: list[Cell] = [each.fit.colony if each.fit else "", each.zone.name, each.behaviour, len(f.weight)]
    return [*about, f.slope, f.intercept, f.correlation, f.mean_squared_error, f.cut_share]


def _points(each: Compared) -> Iterator[list[Cell]]:
    if fit := each.fit:
        for row, weight, share in zip(each.found.ant_days, each.found.weight, each.found.share, strict=True):
            ant, day = fit.ants[fit.ant[row]], int(fit.day[row])
            yield [fit.colony, each.zone.name, ant, day, each.behaviour, weight, share]
