"""Boltzmann walkers (Algorithms 2 and 4 of Khuong et al. 2013), as a camera and a tracker would see them."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from analysis.segmentation.compiled import loop
from analysis.segmentation.noise import Noise
from analysis.segmentation.walk import Flags, Indices
from analysis.trajectory import Floats, Trajectory

_MOST_CONCENTRATION = 0.9999


@dataclass(frozen=True)
class Walker:
    """Each value is one number, or one for each heading sector, anticlockwise from uphill."""

    free_path: float | Floats
    """λ, the mean length of a straight run."""
    persistence: float | Floats
    """g, the mean cosine of the turn that ends a run."""
    speed: float | Floats
    steering: float | Floats = 0.0
    """The mean sine of that turn: positive for a walker that prefers to turn left."""


@dataclass(frozen=True, eq=False)
class Trials:
    """Walkers released one after another, as the ants were."""

    released: Flags
    """The rows at which a new walker is released, besides those at which one passes the exit radius."""
    start_radius: float = 0.0
    exit_radius: float = math.inf
    from_release: bool = False
    """The walker's sectors start from the direction back to its release point."""


def walk_positions(walker: Walker, walked_s: Floats, rng: np.random.Generator) -> Floats:
    """Where the walker is after each of the rising times spent walking, starting from (0, 0)."""
    return walk_trials(walker, walked_s, Trials(np.zeros(len(walked_s), bool)), rng)[0]


def walk_trials(
    walker: Walker, walked_s: Floats, trials: Trials, rng: np.random.Generator
) -> tuple[Floats, Indices]:
    """Positions from the release point, and each row's trial, or −1 before it reaches the start radius."""
    values = np.atleast_1d(walker.free_path, walker.persistence, walker.speed, walker.steering)
    path, g, speed, sine = np.array(np.broadcast_arrays(*values), np.float64)
    concentration = np.minimum(np.hypot(g, sine), _MOST_CONCENTRATION)
    by_sector = np.array([path, concentration, speed, np.arctan2(sine, g)])
    xy, trial = np.empty((len(walked_s), 2)), np.empty(len(walked_s), np.int64)
    times = np.ascontiguousarray(walked_s, np.float64)
    radii = (float(trials.start_radius), float(trials.exit_radius))
    _walk(by_sector, times, trials.released, *radii, trials.from_release, rng, xy, trial)
    return xy, trial


def with_noise(xy: Floats, noise: Noise, rng: np.random.Generator) -> Floats:
    """Add Gaussian, first-order autoregressive noise, and round to the noise's grid."""
    jitter = rng.standard_normal(xy.shape)
    _correlate(jitter, float(noise.correlation))
    jitter[:, 0] *= noise.x  # by column, as NumPy is slow along rows of two
    jitter[:, 1] *= noise.y
    seen = xy + jitter
    return np.round(seen / noise.grid) * noise.grid if noise.grid else seen


def simulate(
    walker: Walker, noise: Noise, points: int, rng: np.random.Generator, rate_hz: float = 25.0
) -> Trajectory:
    """A walker that never pauses, sampled at a steady rate. Lengths are metres."""
    t = np.arange(points) / rate_hz
    return Trajectory.from_positions(t, with_noise(walk_positions(walker, t, rng), noise, rng), "walker")


@partial(loop, allocates=True)
def _walk(
    by_sector: Floats,
    times: Floats,
    released: Flags,
    start_radius: float,
    exit_radius: float,
    from_release: bool,
    rng: np.random.Generator,
    xy: Floats,
    trial: Indices,
) -> None:
    sectors = by_sector.shape[1]
    i = number = 0
    while i < len(times):
        x = y = farthest = 0.0
        first, now, heading = i, times[i] if i else 0.0, 2 * math.pi * rng.random()
        over = False
        while not over:
            zero = math.atan2(-y, -x) if from_release else math.pi / 2
            sector = math.floor((heading - zero) / (2 * math.pi) * sectors + 0.5) % sectors
            free_path, g, speed = by_sector[0, sector], by_sector[1, sector], by_sector[2, sector]
            duration = -math.log(1 - rng.random()) * free_path / speed
            vx, vy = speed * math.cos(heading), speed * math.sin(heading)
            while not over and times[i] <= now + duration:
                xy[i, 0], xy[i, 1] = x + vx * (times[i] - now), y + vy * (times[i] - now)
                farthest = max(farthest, xy[i, 0] ** 2 + xy[i, 1] ** 2)
                over = i > first and (released[i] or farthest > exit_radius**2)
                if not over:
                    trial[i] = number if farthest >= start_radius**2 else -1
                    i += 1
                    over = i == len(times)
            x, y, now = x + vx * duration, y + vy * duration, now + duration
            heading += by_sector[3, sector]
            heading += 2 * math.atan((1 - g) / (1 + g) * math.tan(math.pi * (rng.random() - 0.5)))
        number += 1


@loop
def _correlate(jitter: Floats, correlation: float) -> None:
    fresh = math.sqrt(1 - correlation**2)
    for i in range(1, len(jitter)):
        for axis in range(2):
            jitter[i, axis] = correlation * jitter[i - 1, axis] + fresh * jitter[i, axis]
