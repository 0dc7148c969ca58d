"""One colony's fit, as the plots need it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analysis.colony.counting.settings import DAY_S
from analysis.colony.counts import Counts
from analysis.colony.results import ColonyFit, Indices
from analysis.colony.sections.palette import UNDETERMINED_COLOUR, behaviour_colours, mixed_colours, rgb
from analysis.trajectory import Floats

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Colony:
    counts: Counts
    fit: ColonyFit

    @cached_property
    def colours(self) -> list[str]:
        return behaviour_colours(self.fit.names)

    @property
    def period(self) -> str:
        return "day" if self.counts.period_s == DAY_S else "period"

    @cached_property
    def order(self) -> Indices:
        """The ants from the first behaviour's to the last's, and then those with no weights."""
        fit, ants = self.fit, len(self.fit.ants)
        leaning = np.bincount(fit.ant, fit.weights @ np.arange(len(fit.names)) * fit.determined, ants)
        with np.errstate(invalid="ignore"):
            return np.argsort(leaning / np.bincount(fit.ant, fit.determined, ants), kind="stable")

    @cached_property
    def chart(self) -> Indices:
        """The ant-days' numbers, or `ABSENT`: ants in `order` by days."""
        chart = np.full((len(self.fit.ants), int(self.fit.day.max())), ABSENT)
        chart[self.fit.ant, self.fit.day - 1] = np.arange(len(self.fit.ant))
        return chart[self.order]

    def days_of(self, ant: int | None) -> Indices:
        """The ant's determined ant-days."""
        return np.flatnonzero((self.fit.ant == ant) & self.fit.determined)

    def chart_image(self) -> NDArray[np.uint8]:
        colours = np.insert(
            rgb([*self.colours, UNDETERMINED_COLOUR]), 3, [*[1] * len(self.colours), 0.4], axis=1
        )
        table = (255 * colours).round().astype(np.uint8)
        return np.vstack([table[self.fit.dominant], np.zeros((1, 4), np.uint8)])[self.chart]

    def map_images(self, behaviour: int | None) -> list[NDArray[np.uint8]]:
        """For each area, p(z | x) as a blend of the colours, or else one behaviour's top places.

        Places with less time are fainter.
        """
        if behaviour is None:
            colour = mixed_colours(self.place_shares.T, self.fit.names)[:, :3].T
            time = self.fit.time.sum(axis=(0, 2))
        else:
            time = np.nan_to_num(self.fit.top_places()[behaviour])
            colour = np.repeat(rgb(self.colours)[behaviour][:, None], len(time), axis=1)
        strength = np.sqrt(time / np.quantile(time[time > 0], 0.9)).clip(0, 1) if time.any() else time
        rgba = np.vstack([255 * colour, (time > 0) * (70 + 185 * strength)]).round()
        return [np.ascontiguousarray(np.moveaxis(each, 0, -1), np.uint8) for each in self.fit.maps(rgba)]

    @cached_property
    def place_shares(self) -> Floats:
        return self.fit.behaviour_chance

    def shares_text(self, shares: Floats) -> str:
        return ",  ".join(f"{name} {share:.0%}" for name, share in zip(self.fit.names, shares, strict=True))

    def ant_text(self, ant: int) -> str:
        name = self.fit.ants[ant]
        return name if name.lower().startswith("ant") else f"Ant {name}"

    def ant_day_text(self, row: int) -> str:
        fit = self.fit
        weights = self.shares_text(fit.weights[row]) if fit.determined[row] else "too little data for weights"
        who = f"{self.ant_text(fit.ant[row])}, {self.period} {fit.day[row]}"
        return f"{who}:  {weights}  ({fit.positions[row]:,.0f} positions)"
