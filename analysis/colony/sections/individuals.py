"""Each ant's mixture of behaviours (Figure 7), its path over the days (Figure 8), and the chart of all."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from analysis.colony.results import UNDETERMINED, ColonyFit
from analysis.colony.sections.draw_ants import ABSENT, Chart, Days, draw_charts, draw_paths, draw_simplices
from analysis.colony.sections.palette import simplex_xy
from analysis.colony.sections.subject import Subject, file_table, paged, percent, short
from analysis.publication.content import Cell, Plot, Section

MOST_NAMED_ANTS, MOST_NAMED_BLOCKS = 40, 32
"""The chart is cut into blocks in which each ant's name can be read, unless they would be very many."""
_CLEAR, _SLIGHT = 0.8, 0.1

Followed = tuple[ColonyFit, int]


def individuals_section(subject: Subject) -> Section:
    day, followed = subject.day, _followed(subject)
    tables = [
        file_table(
            "mixtures",
            f"The weight of each behaviour in each ant-{day}. Trust only those that are determined",
            "colony ant day behaviour weight determined n_positions",
            lambda: (row for fit in subject.fits for row in _mixture_rows(fit)),
        ),
        file_table(
            "ant-days",
            f"Figures 7 and 8, and the chart: each ant-{day}’s dominant behaviour and place in the simplex",
            "colony ant day dominant simplex_x simplex_y followed",
            lambda: (row for fit in subject.fits for row in _ant_day_rows(fit, followed)),
        ),
    ]
    plots = [*_simplices(subject), *_paths(subject, followed), *_charts(subject)]
    return Section("Individual ants", list(_findings(subject, followed)), plots, tables)


def _mixture_rows(fit: ColonyFit) -> Iterator[list[Cell]]:
    columns = fit.ant, fit.day, fit.weights, fit.determined, fit.positions
    for ant, day, weights, determined, positions in zip(*(each.tolist() for each in columns), strict=True):
        for name, weight in zip(fit.names, weights, strict=True):
            yield [fit.colony, fit.ants[ant], day, name, weight, str(determined).lower(), positions]


def _ant_day_rows(fit: ColonyFit, followed: Sequence[Followed]) -> Iterator[list[Cell]]:
    placed = fit.determined[:, None] & (len(fit.names) > 1)
    columns = fit.ant, fit.day, fit.dominant, np.where(placed, simplex_xy(fit.weights), np.nan)
    for ant, day, z, xy in zip(*(each.tolist() for each in columns), strict=True):
        dominant = "" if z == UNDETERMINED else fit.names[z]
        yield [fit.colony, fit.ants[ant], day, dominant, *xy, str((fit, ant) in followed).lower()]


def _findings(subject: Subject, followed: Sequence[Followed]) -> Iterator[str]:
    day = subject.day
    if fits := subject.mixed:
        ranked = [np.sort(fit.weights[fit.determined])[:, ::-1] for fit in fits]
        clear = np.concatenate([own[:, 0] >= _CLEAR for own in ranked]).mean()
        where = " of colonies with several behaviours" * (len(fits) < len(subject.fits))
        yield (
            f"In {percent(clear)} of the determined ant-{day}s{where}, one behaviour weighs {_CLEAR:g} or "
            "more."
        )
        if edges := [own[:, 2:].sum(axis=1) <= _SLIGHT for own in ranked if own.shape[1] > 2]:
            where = "those with three or more" if len(edges) < len(fits) else "them"
            yield (
                f"In {percent(np.concatenate(edges).mean())} of {where}, two behaviours together weigh "
                f"{1 - _SLIGHT:g} or more."
            )
        if not followed and not subject.scenery.followed:
            yield f"There is no Figure 8, as no ant has two determined {day}s."
    lack = f"There are no mixtures to draw: that takes two behaviours and a determined ant-{day}."
    yield from subject.gathered((fit.colony, lack) for fit in subject.fits if fit not in fits)
    drawn = {(fit.colony, fit.ants[ant]) for fit, ant in followed}
    for colony, ant in subject.scenery.followed:
        if (colony, ant) not in drawn:
            yield subject.about(colony, f"Ant “{ant}” is not in Figure 8, as it has no determined mixture.")


def _days(fit: ColonyFit, title: str, ant: int | None = None) -> Days:
    rows = fit.determined if ant is None else fit.determined & (fit.ant == ant)
    return Days(title, fit.names, fit.day[rows], fit.weights[rows], int(fit.day.max()))


def _simplices(subject: Subject) -> list[Plot]:
    day, sizes = subject.day, {min(len(fit.names), 4) for fit in subject.mixed}
    shapes = {
        2: f" With two behaviours it lies between them, in a strip for each {day} that keeps dots apart.",
        3: " A corner of the triangle is one behaviour alone, and an edge is a mixture of two.",
        4: " With four or more behaviours the polygon is a flat view, in which different mixtures can meet.",
    }
    caption = f"Each dot is a determined ant-{day}, placed by its weights and coloured by the heaviest."
    caption += "".join(shapes[size] for size in sorted(sizes))
    panels = [[_days(fit, subject.label(fit.colony))] for fit in subject.mixed]
    title = "Figure 7. The mixtures of behaviours"
    return paged("figure-7-simplex", title, caption, draw_simplices, panels, 8, day=day)


def _followed(subject: Subject) -> list[Followed]:
    """Those asked for. Otherwise, of the ants seen longest, those that changed least, typically and most."""
    if asked := subject.scenery.followed:
        return [
            (fit, fit.ants.index(ant))
            for colony, ant in dict.fromkeys(asked)
            for fit in subject.mixed
            if fit.colony == colony and ant in fit.ants
            if fit.determined[fit.ant == fit.ants.index(ant)].any()
        ]
    ants = []
    for fit in subject.mixed:
        weights = fit.weights[fit.determined]
        own, first, days = np.unique(fit.ant[fit.determined], return_index=True, return_counts=True)
        change = np.abs(weights[first + days - 1] - weights[first]).sum(axis=1)
        ants += [(c, n, fit, int(a)) for c, n, a in zip(change, days, own, strict=True) if n > 1]
    if not ants:
        return []
    usual = np.median([days for _, days, _, _ in ants])
    ranked = sorted((ant for ant in ants if ant[1] >= usual), key=lambda ant: ant[0])
    return [ranked[place][2:] for place in sorted({0, len(ranked) // 2, len(ranked) - 1})]


def _paths(subject: Subject, followed: Sequence[Followed]) -> list[Plot]:
    day, triangles = subject.day, {len(fit.names) == 3 for fit, _ in followed}
    caption = (
        (
            f"In a triangle, the line joins the ant’s determined {day}s from the first (ring) to the last "
            f"(square), and is dotted across missing {day}s. "
        )
        * (True in triangles)
        + f"Bars are the weights of each determined {day}. " * (False in triangles)
        + (
            "Of the ants seen longest, these changed least, by the median and most between their first and "
            f"last {day}s."
        )
        * (not subject.scenery.followed)
    )
    panels = [
        [_days(fit, "\n".join(filter(None, (subject.label(fit.colony), short(fit.ants[ant])))), ant)]
        for fit, ant in followed
    ]
    title = f"Figure 8. Single ants over the {day}s"
    return paged("figure-8-paths", title, caption.strip(), draw_paths, panels, 6, day=day)


def _charts(subject: Subject) -> list[Plot]:
    blocks = {fit: math.ceil(len(fit.ants) / MOST_NAMED_ANTS) for fit in subject.mixed}
    named = sum(blocks.values()) <= MOST_NAMED_BLOCKS
    panels = []
    for fit, count in blocks.items():
        chart = np.full((len(fit.ants), int(fit.day.max())), ABSENT)
        chart[fit.ant, fit.day - 1] = fit.dominant
        ant, stage = fit.ant[fit.determined], fit.weights[fit.determined] @ np.arange(len(fit.names))
        with np.errstate(invalid="ignore"):
            mean = np.bincount(ant, stage, len(chart)) / np.bincount(ant, minlength=len(chart))
        for block in np.array_split(np.argsort(mean, kind="stable"), count if named else 1):
            ants = [short(fit.ants[row], 18) for row in block] if named else []
            panels.append([Chart(subject.label(fit.colony), fit.names, ants, chart[block])])
    day = subject.day
    caption = (
        f"A row for each ant, in the order of its mean mixture, with the heaviest behaviour of each {day}. "
        "Where the ant was not seen, the chart is empty."
    )
    rows = max((len(panel.dominant) for (panel,) in panels), default=0)
    most = 8 if not named or rows <= MOST_NAMED_ANTS / 3 else 4
    return paged(
        "chart-of-ants", f"Every ant’s behaviour by {day}", caption, draw_charts, panels, most, day=day
    )
