"""What the sections are about, and the words, pages and rows that they share."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from analysis.colony.counting.settings import DAY_S
from analysis.colony.counts import FORAGING, NEST, Counts
from analysis.colony.results import ColonyAnalysis, ColonyFit
from analysis.colony.scenery import Scenery
from analysis.publication.content import Cell, Plot, Table
from analysis.words import joined

MOST_IN_WORDS = 6
"""Of more colonies than this, only the tables give each one's numbers."""
MOST_ROWS_SHOWN = 100
AREA_NAMES = {NEST: "nest", FORAGING: "foraging area", "": ""}
_NUMBERS = re.compile(r"\d[\d.,]*(e[-+]\d+)?|\b[NIF]\b|(?<=\w)s\b")

Rows = Sequence[Sequence[Cell]]


@dataclass(frozen=True, eq=False)
class Subject:
    counts: Sequence[Counts]
    analysis: ColonyAnalysis
    scenery: Scenery

    @property
    def fits(self) -> tuple[ColonyFit, ...]:
        return self.analysis.colonies

    @property
    def mixed(self) -> list[ColonyFit]:
        """The colonies with several behaviours, and with weights to trust."""
        return [fit for fit in self.fits if len(fit.names) > 1 and fit.determined.any()]

    @property
    def day(self) -> str:
        """What to call the period."""
        return "day" if all(counts.period_s == DAY_S for counts in self.counts) else "period"

    def label(self, colony: str) -> str:
        """For a figure. A lone colony needs none."""
        return "" if len(self.fits) == 1 else short(colony_name(colony))

    def about(self, colony: str, sentence: str) -> str:
        return sentence if len(self.fits) == 1 else f"{colony_name(colony)}: {sentence}"

    def reworded(self, note: str) -> str:
        """The model's notes call every period a day. Users' names stay as they are."""
        return self._days.sub(lambda found: self.day if found["day"] else found[0], note)

    @cached_property
    def _days(self) -> re.Pattern[str]:
        names = [re.escape(fit.colony) for fit in self.fits if "day" in fit.colony]
        return re.compile("|".join([*names, "“[^”]*”", r"(?P<day>\bday(?=s?\b))"]))

    def gathered(self, notes: Iterable[tuple[str, str]]) -> list[str]:
        """From pairs of a colony and its note, one sentence for the notes that differ only in numbers."""
        kinds: dict[str, list[tuple[str, str]]] = {}
        for colony, note in notes:
            kinds.setdefault(_NUMBERS.sub("", note), []).append((colony, note))
        return [sentence for alike in kinds.values() for sentence in self._told(alike)]

    def _told(self, alike: list[tuple[str, str]]) -> list[str]:
        colonies = list(dict.fromkeys(colony for colony, _ in alike))
        if len(colonies) > 1 and len({note for _, note in alike}) == 1:
            return [f"{self.some(colonies)}: {alike[0][1]}"]
        if len(colonies) <= MOST_IN_WORDS / 2:
            return [self.about(*pair) for pair in alike]
        return [f"{self.about(*alike[0])} The like holds for {len(colonies) - 1} more colonies."]

    def some(self, colonies: Sequence[str]) -> str:
        """To begin a sentence."""
        if len(colonies) == len(self.fits) > 1:
            return "All colonies"
        if len(colonies) > MOST_IN_WORDS:
            return f"{len(colonies)} of {len(self.fits)} colonies"
        return joined([colony_name(colony) for colony in colonies])


class Later(Rows):
    """Rows that are made only if they are read, as the window never does with long tables."""

    def __init__(self, make: Callable[[], Iterable[Sequence[Cell]]]) -> None:
        self._make = make

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        return iter(self._make())

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, place: Any) -> Any:
        return self._rows[place]

    @cached_property
    def _rows(self) -> Rows:
        return list(self._make())


def table(name: str, title: str, caption: str, columns: dict[str, str], rows: Rows) -> Table:
    """One to show, unless it is too long. `columns` gives each name its heading."""
    return Table(name, title, caption, list(columns), rows, len(rows) <= MOST_ROWS_SHOWN, columns)


def file_table(name: str, title: str, columns: str, make: Callable[[], Iterable[Sequence[Cell]]]) -> Table:
    """One that is only written. Spaces separate the names of the columns."""
    return Table(name, title, "", columns.split(), Later(make), shown=False)


def paged[Panel](
    name: str,
    title: str,
    caption: str,
    draw: Callable[..., None],
    groups: Sequence[Sequence[Panel]],
    most: int,
    **options: Any,
) -> list[Plot]:
    """Figures of about `most` panels, drawn by `draw(canvas, panels=…, **options)`. No group is split."""
    total = sum(map(len, groups))
    even = math.ceil(total / math.ceil(total / most)) if total else 0
    pages: list[list[Panel]] = []
    for group in groups:
        if not pages or len(pages[-1]) >= even or len(pages[-1]) + len(group) > most:
            pages.append([])
        pages[-1] += group
    return [
        Plot(
            name + f"-{number:0{len(str(len(pages)))}}" * (len(pages) > 1),
            title + f" ({number} of {len(pages)})" * (len(pages) > 1),
            caption,
            partial(draw, panels=page, **options),
        )
        for number, page in enumerate(pages, 1)
    ]


def colony_name(colony: str) -> str:
    return colony if colony.lower().startswith("colony") else f"Colony {colony}"


def short(name: str, most: int = 26) -> str:
    """On one line, without its middle if it is long: names often differ only at their ends."""
    name = " ".join(name.split())
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-(most // 2) :]}"


def span(values: Iterable[float], text: Callable[[float], str] = "{:g}".format) -> str:
    """One value, or the least and the greatest."""
    values = list(values)
    return " to ".join(dict.fromkeys((text(min(values)), text(max(values)))))


def percent(share: float) -> str:
    """Rounding never makes a part look like nothing, or like the whole."""
    if 1e-9 < share < 0.01 or 0.99 < share < 1 - 1e-9:
        return "under 1 %" if share < 0.5 else "over 99 %"
    return f"{100 * share:.0f} %"


def number(value: float, decimals: int = 2) -> str:
    return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("-", "−")


def duration(seconds: float) -> str:
    for unit, size in ("d", DAY_S), ("h", 3600), ("min", 60):
        if seconds >= size and seconds % size == 0:
            return f"{seconds / size:g} {unit}"
    return f"{seconds:g} s"
