"""What the colony analysis finds, as plain arrays. Behaviours are numbered in the order of their names."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.colony.counts import Grid
from analysis.colony.settings import ColonySettings
from analysis.trajectory import Floats

Indices = NDArray[np.intp]
UNDETERMINED = -1
"""The dominant behaviour of an ant-day with too little data, or none."""


@dataclass(frozen=True, eq=False)
class Curve:
    """Held-out log-likelihood against K (Figure 3) or against the Markov order (Table 5)."""

    tried: Indices
    score: Floats
    """For K, in nats per position. For the order, base-10 logarithms per day."""
    error: Floats
    """The standard error, between ants, of each score's difference from the best. So the best has 0."""
    margin: float
    """A difference from the best that is too small to matter, whatever its error."""
    units: int
    """The ants that were scored or, where they are too few, the ant-days."""

    @property
    def chosen(self) -> int:
        """The simplest model within one standard error of the best, or within the margin."""
        return int(
            self.tried[np.argmax(self.score + np.maximum(self.error, self.margin) >= self.score.max())]
        )


@dataclass(frozen=True, eq=False)
class BehaviourCurve(Curve):
    """Figure 3, with a choice that also heeds the behaviours' grounds and the ants' other days."""

    supported: int
    fewest: int
    most: int
    """The data allow any K from `fewest` to this."""
    slow: bool
    """Whether ants cross their ground so seldom that pieces of it predict the same day."""
    crossings: float
    """An ant's independent positions in a period, within the behaviours that the likelihood favours."""

    @property
    def chosen(self) -> int:
        return self.supported

    @property
    def settled(self) -> bool:
        return self.fewest == self.most


@dataclass(frozen=True, eq=False)
class Stability:
    """How well refits agree with the fit: for each behaviour, a mean over the refits, or NaN without any.

    Agreement is the share of a behaviour's weight that both fits give to the same ant-days, from 0 to 1.
    """

    across_starts: Floats
    across_ants: Floats
    map_across_ants: Floats
    """The overlap of the behaviour's two maps, from 0 to 1."""
    starts: int
    starts_agreeing: int
    """The starts that found the same behaviours, the best one included."""
    resamples: int
    verdicts: tuple[str, ...]
    """For each behaviour: `stable`, `uncertain`, `unstable` or `not tested`."""


@dataclass(frozen=True, eq=False)
class ColonyFit:
    """One colony's behaviours. Ants, ant-days, grids and places are those of its `Counts`."""

    colony: str
    ants: tuple[str, ...]
    grids: tuple[Grid, ...]
    has_activity: bool
    ant: NDArray[np.int32]
    day: NDArray[np.int32]
    positions: Floats
    """For each ant-day."""
    weights: Floats
    """Ant-days by behaviours (Figures 7 and 8). Show no row without its mark in `determined`."""
    determined: NDArray[np.bool_]
    """False for an ant-day with too little data to trust its weights."""
    names: tuple[str, ...]
    time: Floats
    """The positions put down to each behaviour: shape (behaviours, places, 2), inactive before active."""
    pooling: int
    """The side, in cells, of the squares on which the weights were fitted."""
    curve: BehaviourCurve | None
    """None if the user set K, or if the data cannot choose it."""
    trace: Floats
    """The penalised log-likelihood per position, in nats, after each cycle of the final EM run."""
    converged: bool
    stability: Stability
    notes: tuple[str, ...]
    """The counts' notes, then the model's."""

    @property
    def dominant(self) -> Indices:
        """Each ant-day's heaviest behaviour, or `UNDETERMINED`."""
        return np.where(self.determined, self.weights.argmax(axis=1), UNDETERMINED)

    @property
    def dominant_by_day(self) -> Indices:
        """`dominant` as ants by days, where column 0 is day 1."""
        chart = np.full((len(self.ants), int(self.day.max())), UNDETERMINED)
        chart[self.ant, self.day - 1] = self.dominant
        return chart

    @property
    def shares(self) -> Floats:
        """p(z): each behaviour's share of the colony's time."""
        return self.time.sum(axis=(1, 2)) / self.time.sum()

    @property
    def active_chance(self) -> Floats:
        """p(active | z) (Table 3). NaN for counts of location alone."""
        chance = self.time[..., 1].sum(axis=1) / self.time.sum(axis=(1, 2))
        return chance if self.has_activity else np.full(len(self.names), np.nan)

    @property
    def place_chance(self) -> Floats:
        """p(x | z): behaviours by places."""
        return self.time.sum(axis=2) / self.time.sum(axis=(1, 2))[:, None]

    @property
    def area_chance(self) -> Floats:
        """The chance of being in each area: behaviours by grids."""
        return np.column_stack([area.sum(axis=(1, 2)) for area in self.maps(self.place_chance)])

    @property
    def behaviour_chance(self) -> Floats:
        """p(z | x) (Figure 6): behaviours by places, NaN where no ant was seen."""
        time = self.time.sum(axis=2)
        with np.errstate(invalid="ignore"):
            return time / time.sum(axis=0)

    def top_places(self, most: int = 1000, share: float = 0.9) -> Floats:
        """`place_chance` at each behaviour's likeliest places (Figure 4), and NaN elsewhere.

        These are the fewest places that hold `share` of the behaviour's time, and no more than `most`.
        """
        chance = self.place_chance
        top = np.full_like(chance, np.nan)
        for z, own in enumerate(chance):
            ranked = np.argsort(-own, kind="stable")[: min(most, np.count_nonzero(own))]
            kept = ranked[: np.searchsorted(own[ranked].cumsum(), share) + 1]
            top[z, kept] = own[kept]
        return top

    def maps(self, by_place: Floats) -> list[Floats]:
        """An array (..., places) as one array (..., rows, columns) for each grid. Row 0 has the least y."""
        parts = np.split(by_place, np.cumsum([grid.rows * grid.columns for grid in self.grids])[:-1], axis=-1)
        return [
            part.reshape(*part.shape[:-1], grid.rows, grid.columns)
            for part, grid in zip(parts, self.grids, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Transitions:
    """A Markov chain (Table 6), with a row for each history that occurs, the commonest first."""

    histories: Indices
    """The behaviours of the days before, oldest first: shape (rows, order)."""
    counts: Indices
    """Rows by the next day's behaviour."""
    errors: Floats
    """The standard errors of `chances`."""

    @property
    def chances(self) -> Floats:
        return self.counts / self.counts.sum(axis=1, keepdims=True)

    @property
    def history_shares(self) -> Floats:
        return self.counts.sum(axis=1) / self.counts.sum()


@dataclass(frozen=True, eq=False)
class Sequences:
    """How the dominant behaviour changes from day to day, in colonies whose behaviours are comparable."""

    colonies: tuple[str, ...]
    names: tuple[str, ...]
    commonest: tuple[tuple[str, int], ...]
    """Every sequence, such as `N → I → N`, with its number of ants, the commonest first (Table 4)."""
    loyalty: Floats
    """Of the ants that began in each behaviour, the share never seen in another. NaN if none began in it."""
    orders: Curve | None
    """Table 5. None if too few ants were followed for long enough."""
    chains: tuple[Transitions, ...]
    """The chain of each order from 0, as far as the sequences allow."""
    notes: tuple[str, ...]

    @property
    def chain(self) -> Transitions:
        """The chain of the chosen order or, if none could be chosen, of order 1 at most."""
        return self.chains[self.orders.chosen if self.orders else min(1, len(self.chains) - 1)]

    @property
    def random_score(self) -> float:
        """What a uniform guess scores in Table 5."""
        return -float(np.log10(len(self.names)))


@dataclass(frozen=True, eq=False)
class ColonyAnalysis:
    settings: ColonySettings
    colonies: tuple[ColonyFit, ...]
    """In the order of the counts."""
    curve: BehaviourCurve | None
    """Figure 3 for the ants of all colonies together."""
    sequences: tuple[Sequences, ...]
    """One for each set of colonies with comparable behaviours. A colony with K = 1 is in none."""
    notes: tuple[str, ...]
    """On the colonies together. Each fit, and each set of sequences, has notes of its own."""


@dataclass(frozen=True, eq=False)
class ZoneComparison:
    """Time in a zone against the weight of one behaviour (Figure 5). NaN marks what cannot be computed."""

    behaviour: int
    ant_days: Indices
    """The determined ant-days, which alone are compared."""
    weight: Floats
    share: Floats
    """Of all the ant-day's time, in every area."""
    slope: float
    intercept: float
    correlation: float
    mean_squared_error: float
    """Of `weight` − `share`: the distance from the line x = y, not from the regression."""
    cut_share: float
    """The part of the zone's time that comes from cells cut by its edge, and so is only estimated."""
