"""What the user can choose about an analysis."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal

from analysis.errors import AntwalkError

GROUP_FIELDS = ("inclination", "colony", "temperature", "humidity", "date", "individual", "ant")
LENGTHS = ("epsilon", "start_radius", "exit_radius", "wall_margin")
PAPER_START_RADIUS_M = 0.010
PAPER_EXIT_RADIUS_M = 0.200
PAPER_RATE_HZ = 25.0
MOST_SECTORS = 72
MOST_WALKERS = 10_000_000


@dataclass(frozen=True)
class AnalysisSettings:
    """Lengths are in the trajectories' unit."""

    STORED_AS: ClassVar[str] = "analysis"

    epsilon: float | None = None
    """How far a point may lie from its segment. None takes it from the measured noise."""
    start_radius: float | None = None
    """The path is dropped until the ant is this far from its first position."""
    exit_radius: float | None = None
    """The path ends when the ant is this far from its first position."""
    group_by: str = "inclination"
    """One of `GROUP_FIELDS` or of the user's own fields, in any letter case."""
    sectors: int = 8
    seed: int = 0
    scale_epsilon: bool = False
    """The paper's ε c₀ / c, where c is a group's speed and c₀ that of the first group."""
    rate_hz: float | None = None
    """Tracks filmed faster than this are resampled to it."""
    wall_margin: float | None = None
    """Walking within this distance of the wall is left out."""
    headings_from: Literal["uphill", "release"] = "uphill"
    """With "release", the direction back to the release point takes the place of uphill in the sectors."""
    weighting: Literal["segments", "ants"] = "segments"
    """Which of them weigh equally in a group's means."""
    walkers: int = 100_000
    """How many are simulated for each group's predictions."""

    def check(self) -> None:
        """Raise `AntwalkError` unless an analysis can run with these settings."""
        lengths = {
            "ε": self.epsilon,
            "The exit radius": self.exit_radius,
            "The wall margin": self.wall_margin,
        }
        for name, length in lengths.items():
            if length is not None and not 0 < length < math.inf:
                raise AntwalkError(f"{name} must be a length above zero.")
        if not 0 <= (self.start_radius or 0) < (self.exit_radius or math.inf):
            raise AntwalkError("The start radius must be zero or more, and less than the exit radius.")
        if not 1 <= self.sectors <= MOST_SECTORS:
            raise AntwalkError(f"The number of heading sectors must be from 1 to {MOST_SECTORS}.")
        if self.seed < 0:
            raise AntwalkError("The seed must be zero or more.")
        if self.rate_hz is not None and not 0 < self.rate_hz < math.inf:
            raise AntwalkError("The rate to resample to must be above zero.")
        if self.headings_from not in ("uphill", "release"):
            raise AntwalkError(f"Headings are measured from uphill or release, not {self.headings_from!r}.")
        if self.weighting not in ("segments", "ants"):
            raise AntwalkError(f"Either segments or ants weigh equally, not {self.weighting!r}.")
        if not 1 <= self.walkers <= MOST_WALKERS:
            raise AntwalkError(f"The number of simulated walkers must be from 1 to {MOST_WALKERS:,}.")
