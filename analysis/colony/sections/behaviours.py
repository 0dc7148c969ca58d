"""Where each behaviour is (Figures 4 and 6), how active (Table 3), and how stable."""

from collections.abc import Iterator, Sequence

import numpy as np

from analysis.colony.counts import FORAGING, NEST
from analysis.colony.model.labels import comparable
from analysis.colony.model.stability import STABLE, UNCERTAIN
from analysis.colony.results import ColonyFit
from analysis.colony.sections.draw_maps import SURE_POSITIONS, Floor, Map, draw_mixed_maps, draw_top_places
from analysis.colony.sections.palette import MOST_BLENDED, picture_edges, picture_for, zones_for
from analysis.colony.sections.pictures import picture_fault
from analysis.colony.sections.subject import (
    AREA_NAMES,
    MOST_IN_WORDS,
    Subject,
    file_table,
    paged,
    percent,
    span,
    table,
)
from analysis.publication.content import Cell, Plot, Section, Table
from analysis.trajectory import Floats
from analysis.words import counted, joined

MOST_TOP_PLACES, TOP_SHARE = 1000, 0.9
_SHORT_LABEL = 14  # letters, after which an area's name needs a line of its own


def behaviours_section(subject: Subject) -> Section:
    fits = subject.fits
    faults = {picture.path: picture_fault(picture) for picture in subject.scenery.pictures}
    floors = [_floors(subject, fit, [path for path, fault in faults.items() if fault]) for fit in fits]
    columns = {
        "colony": "colony",
        "behaviour": "behaviour",
        "time_share": "share of time",
        "active_chance": "chance of being active",
        "nest_chance": "chance in the nest",
        "foraging_chance": "chance in the foraging area",
    }
    rows = [row for fit in fits for row in _activity_rows(fit)]
    caption = "Each behaviour’s share of its colony’s time, and what an ant does while it is in it."
    places = file_table(
        "places",
        "Figures 4 and 6: p(x | z) and p(z | x) at the centre of each visited cell",
        "colony area x y behaviour n_positions place_chance behaviour_chance top",
        lambda: (row for fit in fits for row in _place_rows(fit)),
    )
    return Section(
        "Behaviours",
        [*_findings(subject), *(f"A picture is left out. {fault}." for fault in faults.values() if fault)],
        [*_top_places(subject, floors), *_mixed_maps(subject, floors)],
        [table("behaviours", "Table 3. Activity and area", caption, columns, rows), places],
        " ".join(_naming(fits)),
    )


def _floors(subject: Subject, fit: ColonyFit, unreadable: Sequence[str]) -> list[Floor]:
    scenery, floors = subject.scenery, []
    for grid in fit.grids:
        picture = picture_for(scenery, fit.colony, grid, fit.grids)
        laid = None
        if picture and picture.path not in unreadable:
            laid = picture.path, picture_edges(picture, grid, scenery.y_down)
        zones = [zone.corners for zone in zones_for(scenery, fit.colony, grid, fit.grids)]
        label, area = subject.label(fit.colony), AREA_NAMES[grid.area]
        between = ", " if len(label) < _SHORT_LABEL else ",\n"
        title = between.join(filter(None, (label, area))) if label else area.capitalize()
        floors.append(Floor(title, grid, laid, zones, scenery.y_down, scenery.unit))
    return floors


def _on_scenery(floors: Sequence[Sequence[Floor]]) -> str:
    return " Outlines are zones." * any(floor.zones for own in floors for floor in own)


def _top(fit: ColonyFit) -> Floats:
    return fit.top_places(MOST_TOP_PLACES, TOP_SHARE)


def _title(fit: ColonyFit, name: str, share_in_area: float) -> str:
    if len(fit.grids) > 1:
        return f"{name}: {percent(share_in_area)} here"
    return f"Behaviour {name}" * (len(fit.names) > 1)


def _top_places(subject: Subject, floors: Sequence[Sequence[Floor]]) -> list[Plot]:
    groups = [
        [
            Map(floor, (name,), chance, title=_title(fit, name, share))
            for floor, area, shares in zip(own, fit.maps(_top(fit)), fit.area_chance.T, strict=True)
            for name, chance, share in zip(fit.names, area, shares, strict=True)
        ]
        for fit, own in zip(subject.fits, floors, strict=True)
    ]
    caption = (
        f"The likeliest cells of each behaviour: the fewest that hold {percent(TOP_SHARE)} of its time, and "
        f"no more than {MOST_TOP_PLACES:,}. The colour is the chance p(x | z) of being in the cell."
        + " Above each map is the share of the behaviour’s time in that area."
        * any(len(own) > 1 for own in floors)
    )
    if len({fit.grids[0].cell for fit in subject.fits}) > 1:
        caption += " Cell sizes differ between colonies: set one to compare their colours."
    in_rows = len(groups) <= MOST_IN_WORDS and all(len(fit.names) > 1 for fit in subject.fits)
    most = min(12, 4 * min(len(fit.names) for fit in subject.fits)) if in_rows else 12
    title, caption = "Figure 4. Where each behaviour is", caption + _on_scenery(floors)
    return paged("figure-4-top-locations", title, caption, draw_top_places, groups, most, in_rows=in_rows)


def _mixed_maps(subject: Subject, floors: Sequence[Sequence[Floor]]) -> list[Plot]:
    groups = [
        [
            Map(floor, fit.names, chance, positions)
            for floor, chance, positions in zip(
                own, fit.maps(fit.behaviour_chance), fit.maps(fit.time.sum(axis=(0, 2))), strict=True
            )
        ]
        for fit, own in zip(subject.fits, floors, strict=True)
        if len(fit.names) > 1
    ]
    sizes = {len(group[0].names) <= MOST_BLENDED for group in groups}
    caption = (
        "The chance p(z | x) that an ant in a cell is in each behaviour."
        + " The behaviours’ colours are mixed in these proportions." * (True in sizes)
        + (
            f" With more than {MOST_BLENDED} behaviours, a cell has the likeliest one’s colour, the greyer "
            "the less likely it is."
        )
        * (False in sizes)
        + f" Cells with fewer positions than {SURE_POSITIONS}, and than the median cell, are fainter. "
        "Those with none are empty."
    )
    if len(groups) > 1 and not all(comparable(group[0].names) for group in groups):
        caption += " B1 in one colony need not be B1 in another."
    title, caption = "Figure 6. The behaviour of each place", caption + _on_scenery(floors)
    return paged("figure-6-map", title, caption, draw_mixed_maps, groups, 12)


def _activity_rows(fit: ColonyFit) -> Iterator[list[Cell]]:
    for name, share, active, areas in zip(
        fit.names, fit.shares, fit.active_chance, fit.area_chance, strict=True
    ):
        by_area = {grid.area: chance for grid, chance in zip(fit.grids, areas, strict=True)}
        yield [fit.colony, name, share, active, by_area.get(NEST), by_area.get(FORAGING)]


def _place_rows(fit: ColonyFit) -> Iterator[list[Cell]]:
    top = np.isfinite(_top(fit))
    stacked = np.stack([fit.time.sum(axis=2), fit.place_chance, fit.behaviour_chance, top])
    for grid, area in zip(fit.grids, fit.maps(stacked), strict=True):
        for row, column in np.argwhere(area[0].any(axis=0)).tolist():
            x, y = grid.x0 + (column + 0.5) * grid.cell, grid.y0 + (row + 0.5) * grid.cell
            for name, (*numbers, is_top) in zip(fit.names, area[..., row, column].T.tolist(), strict=True):
                yield [fit.colony, grid.area, x, y, name, *numbers, "true" if is_top else "false"]


def _findings(subject: Subject) -> Iterator[str]:
    groups: dict[object, list[ColonyFit]] = {}
    for fit in subject.fits:
        groups.setdefault(fit.names if comparable(fit.names) else fit.colony, []).append(fit)
    if len(groups) > MOST_IN_WORDS:
        yield "Table 3 (behaviours.csv) describes the behaviours of each colony."
        groups.clear()
    for fits in groups.values():
        told = [_description(fits, z) for z in range(len(fits[0].names))]
        lead = f"{subject.some([fit.colony for fit in fits])}: " * (len(subject.fits) > 1)
        yield from [lead + " ".join(told)] if lead else told
    if still := [fit.colony for fit in subject.fits if not fit.has_activity]:
        sentence = "The chance of being active is unknown, as location alone was used."
        yield from subject.gathered((colony, sentence) for colony in still)
    if single := [fit.colony for fit in subject.fits if len(fit.names) == 1]:
        sentence = "With one behaviour, Figure 4 simply shows where the ants were, and there is no Figure 6."
        yield from subject.gathered((colony, sentence) for colony in single)


def _description(fits: Sequence[ColonyFit], z: int) -> str:
    parts = []
    if len(fits[0].grids) > 1:
        nest = [fit.area_chance[z, [grid.area for grid in fit.grids].index(NEST)] for fit in fits]
        parts.append(f"{span(nest, percent)} is spent in the nest")
    if active := [fit.active_chance[z] for fit in fits if fit.has_activity]:
        parts.append(f"{span(active, percent)} is active")
    share = span((fit.shares[z] for fit in fits), percent)
    doing = f", of which {joined(parts)}" * bool(parts)
    return f"{fits[0].names[z]} takes {share} of the time{doing}."


def _naming(fits: Sequence[ColonyFit]) -> Iterator[str]:
    if any(comparable(fit.names) for fit in fits):
        yield (
            "The behaviour likeliest in the nest was named N, that likeliest in the foraging area F, and any "
            "between them I. Of two about equally likely in the nest, the less active (on location alone, "
            "the more confined) came first."
        )
    for has_activity, first in (True, "least active"), (False, "most confined"):
        if any(len(f.names) > 1 and not comparable(f.names) and f.has_activity == has_activity for f in fits):
            yield f"Within a single area, behaviours were numbered from the {first} (B1)."


def stability_section(subject: Subject) -> Section:
    fits = [fit for fit in subject.fits if len(fit.names) > 1]
    if not fits:
        return Section("Stability")
    verdicts = [verdict for fit in fits for verdict in fit.stability.verdicts]
    tally = [
        f"{count:,} {'is' if count == 1 else 'are'} {verdict}"
        for verdict in ("stable", "uncertain", "unstable", "not tested")
        if (count := verdicts.count(verdict))
    ]
    findings = [f"Of {counted(len(verdicts), 'behaviour')}, {joined(tally)}."]
    if compared := [fit.stability for fit in fits if fit.determined.any() and fit.stability.starts > 1]:
        findings.append(
            f"{span(each.starts_agreeing for each in compared)} of {compared[0].starts} starts, the best "
            "included, found the same behaviours."
        )
    if resamples := max(fit.stability.resamples for fit in fits):
        methods = f"Stability was measured by {counted(resamples, 'refit')} to ants drawn with replacement."
    else:
        methods = ""
        findings.append(
            "Stability across ants was not tested: that takes resamples, several ants and determined "
            f"ant-{subject.day}s."
        )
    return Section("Stability", findings, tables=[_stability_table(fits, subject.day)], methods=methods)


def _stability_table(fits: Sequence[ColonyFit], day: str) -> Table:
    columns = {
        "colony": "colony",
        "behaviour": "behaviour",
        "across_starts": "across starts",
        "across_ants": "across ants",
        "map_across_ants": "map across ants",
        "verdict": "verdict",
    }
    rows = [
        [fit.colony, name, s.across_starts[z], s.across_ants[z], s.map_across_ants[z], s.verdicts[z]]
        for fit in fits
        for s in [fit.stability]
        for z, name in enumerate(fit.names)
    ]
    caption = (
        f"The mean share of a behaviour’s weight that a refit gives to the same ant-{day}s, from other "
        "starts and from resampled ants, and the overlap of its maps. A behaviour is stable if resampled "
        f"ants, and at least one other start, reach {STABLE:g}, and unstable below {UNCERTAIN:g}."
    )
    return table("stability", "Stability of the behaviours", caption, columns, rows)
