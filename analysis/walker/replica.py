"""Simulated recordings like a group's own, and the statistics by which the two are compared."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.segmentation.noise import Noise, bends
from analysis.segmentation.pauses import Moving, without_pauses
from analysis.segmentation.segments import Segments, segment
from analysis.segmentation.walk import Flags, Indices, Walk
from analysis.trajectory import Floats
from analysis.walker.settings import AnalysisSettings
from analysis.walker.simulate import Trials, Walker, walk_trials, with_noise
from analysis.walker.statistics import from_release, per_ant, raw_means, sector_of, tally
from analysis.walker.sums import FINE_SECTORS, SPEED, WAVES, Sums

SWAY_LAG = 3
BLOCKS = 20
_MOST_ROWS_PER_SEGMENT = 120
_PAUSE_END_ROWS = 25
_PIECES = 16
_WAVE_RIDGE = 0.05
_SEGMENTS_PER_SPEED_PRIOR = 20


@dataclass(frozen=True, eq=False)
class Observed:
    """A group's walk, and each stage of its segmentation."""

    walk: Walk
    noise: Noise
    pause_thresholds: Floats
    moving: Moving
    epsilon: float
    segments: Segments
    releases: Floats
    exited: Flags

    def headings(self, settings: AnalysisSettings) -> Floats:
        """Each segment's heading, with π/2 for the direction that the settings measure from."""
        if settings.headings_from == "uphill":
            return self.segments.heading
        return from_release(self.segments, self.releases[self.segments.ant])


class Replica:
    """Films walkers with a group's own frame times, gaps, pauses, changes of speed and protocol."""

    def __init__(self, observed: Observed, settings: AnalysisSettings) -> None:
        self.observed, self.settings = observed, settings
        segments, moving = observed.segments, observed.moving
        self._bend_scales = [
            max(float(np.median(sizes)) if len(sizes) else 0, observed.noise.overall)
            for sizes in (bends(moving.walk, lag).size for lag in (1, SWAY_LAG))
        ]
        headings = observed.headings(settings)
        self.by_block = self._sums(moving, segments, headings, _blocks(~segments.censored))
        self.ants = len(np.unique(segments.ant[~segments.censored]))
        """How many have a whole segment."""
        self.by_unit = (
            self._sums(moving, segments, headings, segments.ant) if self.ants > 1 else self.by_block
        )
        """By ant, weighted as the settings say; or by block, for a lone ant."""
        self._equal_ants = settings.weighting == "ants" and self.ants > 1
        if self._equal_ants:
            totals = self.by_unit.fine[..., 1].sum(axis=1)
            self._least = np.where(totals > 0, totals, np.inf).min(axis=0)
            self.by_unit = self.by_unit.weighted(per_ant(totals))

        pooled = float(raw_means(segments).speed[0])
        distance, time = self.by_unit.overall[:, SPEED].sum(axis=0)
        self._time_scale = pooled * time / distance
        waves = _apart(self.by_unit.contrasts()[0, :, SPEED], headings)
        self.speed_waves = waves * len(segments) / (len(segments) + _SEGMENTS_PER_SPEED_PRIOR)
        """How the logarithm of the raw speed varies with the heading, in every simulated walker too."""
        profile = np.exp(self.speed_waves @ WAVES)
        self.speed_profile = profile * np.mean(1 / profile)
        self.speeds = pooled * self.speed_profile
        self._template, self._walked = self._timetable(headings)
        self.rows_per_segment = len(self._template) / len(segments)

    def simulated_sums(self, walker: Walker, noise: Noise, segments: float, seed: int) -> Sums:
        """Film and segment a walker for about as long as the ants took to walk so many segments."""
        points = int(segments * min(self.rows_per_segment, _MOST_ROWS_PER_SEGMENT))
        moving = self._film(walker, noise, points, np.random.default_rng(seed))
        found = segment(moving, self.observed.epsilon, hold=False)
        homing = self.settings.headings_from == "release"
        headings = from_release(found, np.zeros(2)) if homing else found.heading
        if not self._equal_ants or not len(found):
            return self._sums(moving, found, headings, np.arange(len(found)) * BLOCKS // max(len(found), 1))
        sums = self._sums(moving, found, headings, found.ant)
        factors = per_ant(sums.fine[..., 1].sum(axis=1), self._least)
        # A walker's pace comes from several ants, so its speed is pooled, and rescaled to the ants' mean.
        factors[:, SPEED] = 1
        return sums.weighted(factors, self._time_scale)

    def _timetable(self, headings: Floats) -> tuple[Walk, Floats]:
        """The rows to film, and the time for which a walker at the usual speed walks before each."""
        observed = self.observed
        segments, moving, walk = observed.segments, observed.moving, observed.walk
        rows = np.arange(len(walk))
        moving_row = np.searchsorted(moving.source, rows, "right") - 1
        into_pause = rows - moving.source[moving_row]
        which = np.maximum(np.searchsorted(segments.first_row, moving_row, "right") - 1, 0)
        usual = self.speeds[sector_of(headings, FINE_SECTORS)] * segments.moving_time
        pace = np.convolve(segments.length, np.ones(3), "same") / np.convolve(usual, np.ones(3), "same")
        opens = np.diff(walk.stretch, prepend=-1) != 0
        intervals = np.diff(walk.t, prepend=0)
        # A long pause is filmed by its first and last rows, as the rest would only cost time.
        to_go = np.append(moving.source[1:], len(rows))[moving_row] - rows
        keep = (np.minimum(into_pause, to_go) < _PAUSE_END_ROWS) & (segments.stretch[which] == walk.stretch)
        if self._exits:  # a walker leaves when it reaches the radius itself, so the film runs on
            intervals[opens] = np.median(intervals)
            opens[1:] &= ~((np.diff(walk.ant) != 0) & observed.exited[walk.ant[:-1]])
            walk = replace(walk, t=np.cumsum(intervals), stretch=np.cumsum(opens))
        walked = np.where(~opens & (into_pause == 0), intervals * pace[which], 0)
        walked *= segments.moving_time.sum() / walked.sum()
        return walk.rows(keep), walked[keep]

    @property
    def _released(self) -> bool:
        """Whether the statistics depend on where each ant's walk begins and ends."""
        return self._equal_ants or self.settings.headings_from == "release"

    @property
    def _exits(self) -> bool:
        return self._released and bool(self.observed.exited.any())

    def _sums(self, moving: Moving, segments: Segments, headings: Floats, unit: Indices) -> Sums:
        units = int(unit.max(initial=0)) + 1
        sectors = self.settings.sectors
        by_sector = tally(segments, unit * sectors + sector_of(headings, sectors), units * sectors)
        label = unit * FINE_SECTORS + sector_of(headings, FINE_SECTORS)
        fine = tally(segments, label, units * FINE_SECTORS)
        ant = moving.whole.ant[moving.source[segments.first_row]]
        pace = np.bincount(ant, segments.moving_time)[ant] / np.bincount(ant, segments.length)[ant]
        fine[:, SPEED, 0] = np.bincount(label, segments.length * pace, len(fine))
        bending = self._bending(moving.walk, segments.first_row, unit, units)
        times = [np.bincount(unit, segments.moving_time + extra, units) for extra in (0, segments.stopped)]
        by_sector, fine = (sums.reshape(units, -1, 4, 2) for sums in (by_sector, fine))
        return Sums(
            by_sector, fine, bending, np.column_stack(times), _within_ants(segments.length, headings, ant)
        )

    def _bending(self, walk: Walk, first_rows: Indices, unit: Indices, units: int) -> Floats:
        """For each unit: how small the bends are on x, on y and at a longer lag, and their weights."""
        near, far = bends(walk, 1), bends(walk, SWAY_LAG)
        slight = [
            np.exp(-0.5 * (bent.size / scale) ** 2)
            for bent, scale in zip((near, far), self._bend_scales, strict=True)
        ]
        terms = (
            (near, slight[0], near.x_share**2),
            (near, slight[0], (1 - near.x_share) ** 2),
            (far, slight[1], np.ones(len(far.row))),
        )
        opening = np.flatnonzero(np.diff(unit, prepend=0))
        owners, bending = np.append(0, unit[opening]), np.zeros((units, 3, 2))
        for i, (bent, smallness, weight) in enumerate(terms):
            starts = np.append(0, np.searchsorted(bent.row, first_rows[opening]))
            filled = np.diff(starts, append=len(bent.row)) > 0
            for k, values in enumerate((weight * smallness, weight)):
                bending[:, i, k] = np.bincount(owners[filled], np.add.reduceat(values, starts[filled]), units)
        return bending

    def _film(self, walker: Walker, noise: Noise, points: int, rng: np.random.Generator) -> Moving:
        """About `points` rows, from pieces spread evenly over the group's recordings.

        Its ant numbers are those of the walkers, whose positions are measured from their release points.
        """
        size = len(self._template)
        if points >= size:
            starts, length = np.zeros(round(points / size), np.int64), size
        else:
            pieces = int(np.clip(points / self.rows_per_segment / 100, 1, _PIECES))
            starts, length = np.arange(pieces) * size // pieces, points // pieces
            starts += rng.integers(size // pieces - length + 1)
        rows = (starts[:, None] + np.arange(length)).ravel()
        walk = self._template.rows(rows)
        opens = np.diff(walk.stretch, prepend=-1) != 0
        opens[::length] = True
        xy, trial = walk_trials(walker, np.cumsum(self._walked[rows]), self._trials(walk.ant, length), rng)
        opens[1:] |= np.diff(trial) != 0
        filmed = replace(walk, xy=with_noise(xy, noise, rng), stretch=np.cumsum(opens))
        if 0 < np.count_nonzero(trial >= 0) < len(trial):
            filmed, trial = filmed.rows(trial >= 0), trial[trial >= 0]
        moving = without_pauses(filmed, self.observed.noise, self.observed.pause_thresholds)
        return replace(moving, walk=replace(moving.walk, ant=np.maximum(trial[moving.source], 0)))

    def _trials(self, ant: Indices, piece: int) -> Trials:
        released = np.zeros(len(ant), bool)
        if not self._released:
            return Trials(released)
        released[1:] = np.diff(ant) != 0
        released[::piece] = True
        released[1:] &= ~self.observed.exited[ant[:-1]]
        exit_radius = self.settings.exit_radius if self._exits else None
        homing = self.settings.headings_from == "release"
        return Trials(released, self.settings.start_radius or 0, exit_radius or np.inf, homing)


def _apart(contrasts: Floats, headings: Floats) -> Floats:
    """Amplitudes whose sum gives the contrasts. Headings on one side of the circle make the waves alike."""
    covariance = np.cov(WAVES[:, sector_of(headings, FINE_SECTORS)]) + _WAVE_RIDGE * np.eye(len(WAVES))
    return np.linalg.solve(covariance, contrasts * np.diag(covariance)).astype(np.float64)


def _within_ants(length: Floats, headings: Floats, ant: Indices) -> Floats:
    shares = np.ones(len(WAVES))
    for i, wave in enumerate(WAVES[:, sector_of(headings, FINE_SECTORS)] if len(length) > 1 else ()):
        own = np.bincount(ant, length * wave)[ant] / np.bincount(ant, length)[ant]
        mean, variance = (np.average(values, weights=length) for values in (wave, (wave - own) ** 2))
        shares[i] = 2 * variance / max(1 - mean**2, 1e-9)
    return shares


def _blocks(whole: Flags) -> Indices:
    """Cut the segments, in order, into blocks with equally many uncensored ones."""
    count = np.count_nonzero(whole)
    return np.maximum(np.cumsum(whole) - 1, 0) * min(BLOCKS, count // 3) // count
