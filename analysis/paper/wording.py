"""Words that the paper's sections share, and which groups their figures show."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from analysis.inference.wording import MOST_GROUPS_IN_WORDS, MOST_ROWS_SHOWN, field_of
from analysis.paper.measures.circular import Outcome
from analysis.paper.measures.passages import Circle
from analysis.publication.content import Plot
from analysis.walker.groups import UNKNOWN
from analysis.walker.results import Analysis, Group
from analysis.walker.wording import length_text

KHUONG = (
    "Khuong A, Lecheval V, Fournier R, Blanco S, Weitz S, Bezian J-J, Gautrais J (2013). How do ants make "
    "sense of gravity? A Boltzmann walker analysis of Lasius niger trajectories on various inclines. "
    "PLoS ONE 8(10): e76531. doi:10.1371/journal.pone.0076531"
)
MOST_DRAWN = 30
_GROUPS_PER_FIGURE = 6
_LABELS = {
    "inclination": "Inclination {}°",
    "colony": "Colony {}",
    "temperature": "{} °C",
    "humidity": "{} % RH",
}


def label_of(analysis: Analysis, group: Group) -> str:
    field = field_of(analysis)
    if group.name == UNKNOWN:
        alone = "The ant" if len(group.ants) == 1 else "All ants"
        return alone if len(analysis.groups) == 1 else f"Unknown {field}"
    return _LABELS.get(field, "{}").format(group.name)


def cells(outcome: Outcome | None) -> tuple[float | None, float | None]:
    return (outcome.statistic, outcome.p) if outcome else (None, None)


def known(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def columns(analysis: Analysis, names: str) -> list[str]:
    """From names separated by spaces, in which {u} is the unit of length."""
    return names.format(u=analysis.unit).split()


def is_short(rows: Sequence[object]) -> bool:
    return len(rows) <= MOST_ROWS_SHOWN


def circle_text(analysis: Analysis, circle: Circle) -> str:
    radius = length_text(circle.radius, analysis.unit)
    if circle.chosen:
        return f"No exit radius was set, so {radius} was chosen from the data, which most ants reach."
    return f"The exit circle had a radius of {radius} about each ant's release point."


def listed(sentences: Sequence[str]) -> list[str]:
    """One sentence for each group, unless they are very many."""
    if len(sentences) <= MOST_GROUPS_IN_WORDS:
        return list(sentences)
    rest = len(sentences) - _GROUPS_PER_FIGURE
    return [*sentences[:_GROUPS_PER_FIGURE], f"The tables hold the other {rest} groups."]


def excuses(reasons: Mapping[str, str]) -> list[str]:
    """From each group's label and reason, one sentence for each reason."""
    labels: dict[str, list[str]] = {}
    for label, reason in reasons.items():
        labels.setdefault(reason, []).append(label)
    sentences = [
        f"{', '.join(names) if len(names) <= MOST_GROUPS_IN_WORDS else f'{len(names)} groups'}: {reason}."
        for reason, names in labels.items()
    ]
    if len(sentences) > MOST_GROUPS_IN_WORDS:
        rest = sum(map(len, list(labels.values())[_GROUPS_PER_FIGURE:]))
        return [*sentences[:_GROUPS_PER_FIGURE], f"The like holds for {rest} more groups."]
    return sentences


def drawn(groups: Iterable[Group]) -> list[Group]:
    """All the groups; or, of too many to draw, the few with most segments."""
    groups = list(groups)
    largest = sorted(groups, key=lambda group: -len(group.segments))[:_GROUPS_PER_FIGURE]
    return groups if len(groups) <= MOST_DRAWN else [group for group in groups if group in largest]


def figures[Panel](
    name: str,
    title: str,
    caption: str,
    draw: Callable[..., None],
    groups: Iterable[Group],
    panel: Callable[[Group], Panel],
    **options: Any,
) -> list[Plot]:
    """One figure for every few groups, drawn by `draw(canvas, panels=…, **options)`."""
    groups = list(groups)
    panels = [panel(group) for group in drawn(groups)]
    if len(panels) < len(groups):
        caption += f" Of {len(groups)} groups, the {len(panels)} with most segments are drawn."
    pages = math.ceil(len(panels) / _GROUPS_PER_FIGURE)
    return [
        Plot(
            name + f"-{page + 1}" * (pages > 1),
            title + f" ({page + 1} of {pages})" * (pages > 1),
            caption,
            partial(
                draw,
                panels=panels[page * len(panels) // pages : (page + 1) * len(panels) // pages],
                **options,
            ),
        )
        for page in range(pages)
    ]
