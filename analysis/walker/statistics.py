"""Raw statistics of segments. They depend on ε, on the noise and on the speed: see `correction`."""

from dataclasses import dataclass

import numpy as np

from analysis.segmentation.segments import Segments
from analysis.segmentation.walk import Indices
from analysis.trajectory import Floats


@dataclass(frozen=True, eq=False)
class RawMeans:
    """One value for each class of segments; NaN where a class has nothing to average."""

    count: Indices
    mean_length: Floats
    """Without censored segments."""
    mean_cos: Floats
    """Of the turns at the segments' ends."""
    speed: Floats
    """Length over the time spent moving."""
    distance: Floats


def sector_headings(sectors: int) -> Floats:
    """The centre of each sector in radians from +x. The first is uphill, and they go on anticlockwise."""
    return (np.pi / 2 + 2 * np.pi * np.arange(sectors) / sectors) % (2 * np.pi)


def sector_of(heading: Floats, sectors: int) -> Indices:
    return np.floor((heading / (2 * np.pi) - 0.25) * sectors + 0.5).astype(np.int64) % sectors


def tally(segments: Segments, label: Indices, classes: int) -> Floats:
    """Sums for each class, shape (classes, 4, 2): the top and bottom of length, cosine, speed and sine."""
    whole, turned = ~segments.censored, np.isfinite(segments.turn)
    terms = (
        segments.length * whole,
        whole,
        np.where(turned, np.cos(segments.turn), 0),
        turned,
        segments.length,
        segments.moving_time,
        np.where(turned, np.sin(segments.turn), 0),
        turned,
    )
    sums = np.column_stack([np.bincount(label, term, classes) for term in terms])
    return sums.astype(np.float64).reshape(classes, 4, 2)


def ratios(sums: Floats) -> Floats:
    """Top over bottom along the last axis; NaN where the bottom is not above 0."""
    top, bottom = sums[..., 0], sums[..., 1]
    return np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom > 0)


def per_ant(totals: Floats, least: Floats | float = 0.0) -> Floats:
    """The factors on each ant's sums (first axis) that make the ants weigh equally, given their bottoms.

    An ant whose bottom is under `least` weighs less.
    """
    return np.divide(totals.mean(axis=0), np.maximum(totals, least), out=0.0 * totals, where=totals > 0)


def raw_means(
    segments: Segments, sectors: int = 1, headings: Floats | None = None, by_ant: bool = False
) -> RawMeans:
    """The means for each heading sector. Every segment weighs the same, or with `by_ant` every ant."""
    label = sector_of(segments.heading if headings is None else headings, sectors)
    ants = int(segments.ant.max(initial=0)) + 1
    each = tally(segments, segments.ant * sectors + label, ants * sectors).reshape(ants, sectors, -1, 2)
    distance = each[:, :, 2, 0]
    if by_ant:
        distance = distance * per_ant(distance.sum(axis=1))[:, None]
        each = each * per_ant(each[..., 1].sum(axis=1))[:, None, :, None]
    length, cosine, speed = ratios(each.sum(axis=0)).T[:3]
    return RawMeans(np.bincount(label, minlength=sectors), length, cosine, speed, distance.sum(axis=0))


def from_release(segments: Segments, releases: Floats) -> Floats:
    """Headings turned so that π/2 leads from each segment's start back to its release point."""
    x, y = (releases - segments.start).T
    return (segments.heading - np.arctan2(y, x) + 1.5 * np.pi) % (2 * np.pi) - np.pi


def length_survival(segments: Segments) -> tuple[Floats, Floats]:
    """The lengths of the uncensored segments, rising, and the share that are at least so long."""
    lengths = np.sort(segments.length[~segments.censored])
    return lengths, np.linspace(1, 0, len(lengths), endpoint=False)


def turn_density(segments: Segments, bins: int) -> tuple[Floats, Floats]:
    """The edges of equal bins from −π to π, and the density of turns in each, per radian."""
    counts, edges = np.histogram(segments.turn[np.isfinite(segments.turn)], bins, (-np.pi, np.pi))
    return edges, counts / max(int(counts.sum()), 1) / np.diff(edges)


def wrapped_cauchy(turn: Floats, persistence: float) -> Floats:
    """The density per radian of the paper's elliptical law of turns, whose mean cosine is `persistence`."""
    return (1 - persistence**2) / (2 * np.pi * (1 + persistence**2 - 2 * persistence * np.cos(turn)))
