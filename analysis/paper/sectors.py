"""Figures 6 and 7: survival and phase functions, by heading sector and group."""

import numpy as np

from analysis.paper.drawing.laws import BySector, Curves, Sector, draw_phase, draw_survival
from analysis.paper.drawing.parts import Owners
from analysis.paper.measures.distributions import FEWEST_FOR_A_CURVE, TURN_BINS, Laws, laws, turn_centres
from analysis.paper.wording import columns, excuses, figures, label_of
from analysis.publication.content import Cell, Section, Table
from analysis.walker.results import Analysis, Group
from analysis.walker.statistics import sector_headings, sector_of
from analysis.walker.wording import shown_unit

_MOST_SECTORS, _USUAL_SECTORS = 16, 8
_NAMES = {
    "uphill": {90: "Uphill", 270: "Downhill", 0: "Right", 180: "Left"}
    | {45: "Up-right", 135: "Up-left", 225: "Down-left", 315: "Down-right"},
    "release": {90: "Homeward", 270: "Outward"},
}
_RAW = (
    "These are raw segments, whose lengths and turns depend on ε, on the noise and on the speed: they show "
    "shapes, and are no test of an effect of heading or of group."
)


def sectors_section(analysis: Analysis) -> Section:
    settings = analysis.settings
    count = settings.sectors if settings.sectors <= _MOST_SECTORS else _USUAL_SECTORS
    degrees = (np.degrees(sector_headings(count)).round(6) % 360).tolist() if count > 1 else []
    found = {group: _laws(group, len(degrees)) for group in analysis.groups}
    usable = [group for group in found if found[group][0]]
    reasons = {
        label_of(analysis, group): f"no curves, as one needs {FEWEST_FOR_A_CURVE} whole segments"
        if not each[0]
        else f"sectors with fewer than {FEWEST_FOR_A_CURVE} whole segments have no curve"
        for group, each in found.items()
        if not all(each)
    }
    title = "Lengths and turns by heading"
    if not usable:
        return Section(title, excuses(reasons))
    names = _NAMES[settings.headings_from]
    sectors = [Sector("All headings", np.pi / 2)] + [
        Sector(
            f"{names[angle]} ({angle:.4g}°)" if angle in names else f"Heading {angle:.4g}°", np.radians(angle)
        )
        for angle in degrees
    ]
    ahead = "uphill" if settings.headings_from == "uphill" else "the direction back to the release point"
    origin = f"Headings run anticlockwise, and 90° is {ahead}."
    panels = {group: _panel(analysis, group, found[group]) for group in usable}
    survival = figures(
        "figure-6-survival",
        "Figure 6. Survival of segment lengths",
        "The share of whole segments that are at least so long, by their heading. An exponential law is a "
        f"straight line. Dots are the three longest. {origin} {_RAW}",
        draw_survival,
        usable,
        panels.__getitem__,
        sectors=sectors,
        unit=shown_unit(analysis.unit)[0],
    )
    phase = figures(
        "figure-7-phase",
        "Figure 7. Phase functions",
        "Where an ant heads after a turn, given the heading before it (arrow), in bins of "
        f"{360 // TURN_BINS}°. Areas are shares, and the dotted circle is a uniform law. {origin} {_RAW}",
        draw_phase,
        usable,
        panels.__getitem__,
        sectors=sectors,
    )
    findings = [_RAW, *excuses(reasons)]
    if count != settings.sectors:
        findings.append(f"These curves use {count} sectors, as {settings.sectors} are too many to draw.")
    methods = (
        f"Survival and phase functions were taken from the whole segments, in {count} heading "
        f"sector{'s' * (count > 1)} measured from {ahead}."
    )
    return Section(title, findings, [*survival, *phase], _tables(analysis, found, degrees), methods)


def _laws(group: Group, sectors: int) -> list[Laws | None]:
    """For all headings, and then for each sector."""
    sector = sector_of(group.headings, max(sectors, 1))
    return [laws(group.segments), *(laws(group.segments, sector == s) for s in range(sectors))]


def _panel(analysis: Analysis, group: Group, found: list[Laws | None]) -> BySector:
    segments, factor = group.segments, shown_unit(analysis.unit)[1]

    def curves(each: Laws) -> Curves:
        owners = Owners([group.ants[ant] for ant in segments.ant[each.row]], segments.start_t[each.row])
        return Curves(each.length * factor, each.survival, owners, each.turn_density)

    return BySector(label_of(analysis, group), [curves(each) if each else None for each in found])


def _tables(analysis: Analysis, found: dict[Group, list[Laws | None]], degrees: list[float]) -> list[Table]:
    turns = 180 - (180 - np.degrees(turn_centres()).round(6)) % 360
    survival: list[tuple[Cell, ...]] = []
    phase: list[tuple[Cell, ...]] = []
    for group, by_sector in found.items():
        for heading, each in zip([None, *degrees], by_sector, strict=True):
            if each:
                lead = (group.name, heading, each.count)
                survival += [
                    (*lead, *pair) for pair in zip(each.length.tolist(), each.survival.tolist(), strict=True)
                ]
                phase += [(*lead, turns[i], each.turn_density[i]) for i in np.argsort(turns)]
    lead_names, note = "group heading_deg n_segments", "An empty heading stands for all headings."
    return [
        Table(
            "survival",
            "Survival functions",
            f"The points of Figure 6. {note}",
            columns(analysis, lead_names + " length_{u} survival"),
            survival,
            shown=False,
        ),
        Table(
            "phase-functions",
            "Phase functions",
            f"The bins of Figure 7. Turns to the left are positive. {note}",
            columns(analysis, lead_names + " turn_deg density_per_rad"),
            phase,
            shown=False,
        ),
    ]
