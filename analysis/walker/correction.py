"""λ, g and speed corrected for the bias of segmentation, with intervals, for a group and its sectors."""

from dataclasses import replace

import numpy as np

from analysis.errors import Progress
from analysis.segmentation.noise import EPSILON_PER_NOISE, Noise
from analysis.segmentation.pauses import pause_thresholds, without_pauses
from analysis.segmentation.segments import segment
from analysis.trajectory import Floats
from analysis.walker.estimates import Correction, Estimate, Response
from analysis.walker.fit import Fit, fit_walker, noise_of, walker_of
from analysis.walker.headings import Reference, corrected_effects, nearest_walker, segment_effects
from analysis.walker.hidden_noise import missing_noise, with_slow_sway
from analysis.walker.intervals import BLURRED, NO_WALKER, SMOOTH, around, estimate_of
from analysis.walker.replica import Observed, Replica
from analysis.walker.sectors import heading_shares, sector_parameters
from analysis.walker.settings import AnalysisSettings
from analysis.walker.simulate import with_noise
from analysis.walker.statistics import ratios
from analysis.walker.sums import PERSISTENCE, SPEED, TRANSPORT, Sums, excess, freedom, statistics

FEWEST_SEGMENTS = 20
_FEWEST_ANTS_FOR_A_NARROW_INTERVAL = 4
_LEAST_EPSILON_PER_NOISE = 1.5
_FEWEST_STEPS_PER_RUN = 2
_SELDOM_SEEN = "the ant turns about as often as it is filmed, so single runs are not seen"
_CIRCLING = 0.6
"""A correlation between the sines of successive turns."""


def correct_group(
    observed: Observed,
    settings: AnalysisSettings,
    rng: np.random.Generator,
    progress: Progress,
    by_heading: bool = True,
) -> Correction:
    """Fit one walker to the whole group. Then, if `by_heading`, let its parameters vary with the heading."""
    if observed.epsilon < _LEAST_EPSILON_PER_NOISE * observed.noise.largest:
        reason = "ε is too small for the noise, so jitter counts as turns"
        return Correction.undetermined(reason, settings.sectors)
    noise = with_slow_sway(observed.moving.walk, observed.noise)
    if noise is not observed.noise:
        epsilon = max(observed.epsilon, EPSILON_PER_NOISE * noise.largest)
        observed = _with_noise(replace(observed, epsilon=epsilon), noise)
    added = missing_noise(observed.moving.walk, noise.correlation) if noise.largest > noise.grid else None
    if added:
        walk = replace(observed.walk, xy=with_noise(observed.walk.xy, added, rng))
        observed = _with_noise(
            replace(observed, walk=walk), Noise(noise.largest, noise.largest, noise.correlation)
        )

    # Vertices added to hold ε follow the noise, and would blur what the mean cosine says about g.
    segments = segment(observed.moving, observed.epsilon, hold=False)
    whole = int(np.count_nonzero(~segments.censored))
    if whole < FEWEST_SEGMENTS:
        return Correction.undetermined(_too_few(whole), settings.sectors)
    replica = Replica(replace(observed, segments=segments), settings)
    fit = fit_walker(replica, bool(added), rng, progress)
    fitted = noise_of(fit.parameters, noise.grid)
    if added:
        quiet = fitted.largest * min(noise.x, noise.y) / noise.largest
        fitted = replace(fitted, x=quiet) if added.x else replace(fitted, y=quiet)
    correction = _correction(replica, fit, by_heading, rng, progress)
    return replace(
        correction, noise=fitted if fit.fits else None, epsilon=observed.epsilon, evened=bool(added)
    )


def _with_noise(observed: Observed, noise: Noise) -> Observed:
    thresholds = pause_thresholds(observed.walk, noise)
    moving = without_pauses(observed.walk, noise, thresholds)
    return replace(observed, noise=noise, pause_thresholds=thresholds, moving=moving)


def _correction(
    replica: Replica, fit: Fit, by_heading: bool, rng: np.random.Generator, progress: Progress
) -> Correction:
    target = statistics(replica.by_unit.overall.sum(axis=0))
    counts = replica.by_block.by_sector[:, :, 0, 1].sum(axis=0)
    shares = heading_shares(replica.by_unit, fit.simulated, counts >= FEWEST_SEGMENTS / 2)
    effects = segment_effects(replica, fit.simulated)
    if reason := _why_no_walker(replica, fit, target[PERSISTENCE]):
        return replace(_speeds_only(replica, counts, reason), shares=shares, effects=effects)

    overall, response = _overall(replica, fit, target[SPEED])
    if _sway_mimics_curves(noise_of(fit.parameters, 0), replica.observed.noise):
        overall = replace(overall, free_path=None, persistence=None, note=SMOOTH)
    if overall.speed and (overall.free_path or overall.note == BLURRED):
        step = overall.speed.value * replica.observed.walk.usual_interval
        if walker_of(fit.parameters, replica.speeds).free_path < _FEWEST_STEPS_PER_RUN * step:
            overall = replace(overall, free_path=None, persistence=None, note=_SELDOM_SEEN)
    by_sector: tuple[Estimate, ...] = (overall,)
    if not by_heading:
        return Correction(overall, by_sector, response=response)
    if overall.persistence or (len(counts) > 1 and counts.max() >= FEWEST_SEGMENTS):
        reference = nearest_walker(replica, fit, rng, progress)
        if overall.persistence:
            effects = corrected_effects(replica, reference, overall.persistence.value)
        if len(counts) > 1:
            by_sector = _by_sector(replica, fit, reference, counts, target[SPEED])
    elif len(counts) > 1:
        by_sector = tuple(Estimate(note=_too_few(count)) for count in counts)
    if overall.free_path is None:
        by_sector = tuple(replace(s, free_path=None, persistence=None, note=overall.note) for s in by_sector)
    return Correction(overall, by_sector, shares=shares, effects=effects, response=response)


def _why_no_walker(replica: Replica, fit: Fit, mean_cosine: float) -> str:
    sines = np.sin(replica.observed.segments.turn)
    if np.nansum(sines[1:] * sines[:-1]) > _CIRCLING * np.nansum(sines**2):
        return "the path circles, with turn after turn to the same side"
    if fit.fits:
        return ""
    return SMOOTH if max(fit.parameters[PERSISTENCE], mean_cosine) > 0.9 else NO_WALKER


def _sway_mimics_curves(fitted: Noise, measured: Noise) -> bool:
    """The walker fits only by swaying far more, and more slowly, than the ants were seen to."""
    return fitted.correlation > measured.correlation + 0.25 and fitted.overall > 1.2 * measured.overall


def _overall(replica: Replica, fit: Fit, raw_speed: float) -> tuple[Estimate, Response]:
    """`raw_speed` is a logarithm. A smooth path has no hidden corners, so its segments lose no distance."""
    seen, gain = replica.by_unit, fit.gain[:3]
    parameters = np.append(fit.parameters[:2], raw_speed + (0 if fit.smooth else fit.parameters[SPEED]))

    def scatter(sums: Sums) -> Floats:
        return np.nan_to_num(sums.spread(sums.overall, statistics)) @ gain.T

    simulation = scatter(fit.simulated)
    spread, within = (excess(scatter(sums), simulation) for sums in (seen, replica.by_block))
    spread[0] = parameters
    units = freedom(seen.overall[:, 0, 1])
    estimate = estimate_of(spread, within, units, _few_ants(replica))
    if estimate.transport:
        diffusion = spread[:, TRANSPORT] + spread[:, SPEED]
        moving = seen.spread(seen.moving, lambda times: np.log(ratios(times) / 2))
        diffusion[: len(moving)] += moving
        estimate = replace(estimate, diffusion=around(diffusion, units))
    return estimate, Response(parameters, gain, seen.overall, replica.ants, simulation[1:].T @ simulation[1:])


def _by_sector(
    replica: Replica, fit: Fit, reference: Reference, counts: Floats, raw_speed: float
) -> tuple[Estimate, ...]:
    spread, within = (
        sector_parameters(replica, sums, fit, reference, counts >= FEWEST_SEGMENTS / 2)
        for sums in (replica.by_unit, replica.by_block)
    )
    spread[0, :, SPEED] += raw_speed
    weights = replica.by_unit.by_sector[:, :, 0, 1]
    return tuple(
        estimate_of(spread[:, s], within[:, s], freedom(weights[:, s]), _few_ants(replica))
        if count >= FEWEST_SEGMENTS
        else Estimate(note=_too_few(count))
        for s, count in enumerate(counts)
    )


def _speeds_only(replica: Replica, counts: Floats, reason: str) -> Correction:
    """Where no walker fits, the speed along the segments still has an interval."""
    seen = replica.by_unit

    def speed(sums: Floats, count: float) -> Estimate:
        if count < FEWEST_SEGMENTS:
            return Estimate(note=reason)
        spread = seen.spread(sums[:, :3], statistics)[:, SPEED]
        return Estimate(speed=around(spread, freedom(sums[:, 0, 1])), note=reason)

    by_sector = tuple(speed(seen.by_sector[:, s], count) for s, count in enumerate(counts))
    raw = statistics(seen.overall.sum(axis=0))[:3]
    response = Response(raw, np.eye(3, 6), seen.overall, replica.ants, np.zeros((3, 3)))
    return Correction(speed(seen.overall, counts.sum()), by_sector, response=response)


def _few_ants(replica: Replica) -> str:
    few = 1 < replica.ants < _FEWEST_ANTS_FOR_A_NARROW_INTERVAL
    return f"the intervals rest on only {replica.ants} ants" if few else ""


def _too_few(count: float) -> str:
    return f"{count:.0f} whole segments are too few: {FEWEST_SEGMENTS} are needed"
