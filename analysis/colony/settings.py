"""What the user can set about the model of a colony's behaviours."""

import math
from dataclasses import dataclass

from analysis.errors import AntwalkError

MOST_BEHAVIOURS = 7
MOST_POOLING = 16
MOST_REPEATS = 1000


@dataclass(frozen=True)
class ColonySettings:
    """None of these changes the counts, so changing them does not read the positions again."""

    behaviours: int | None = None
    """K. None lets each colony's held-out likelihood choose it."""
    smoothing: float = 0.1
    """α: the positions added to every word of every behaviour."""
    pooling: int | None = None
    """The weights are fitted on squares of this many cells a side. None chooses it.

    1 asks for the paper's fit: single cells, and whole ant-days in place of their folds.
    """
    starts: int = 8
    resamples: int = 10
    """Refits to resampled ants, which measure stability. 0 leaves them out."""
    least_positions: int = 20
    """An ant-day with fewer positions is marked as undetermined."""
    seed: int = 0

    def check(self) -> None:
        """Raises `AntwalkError` if a setting is out of range."""
        if self.behaviours is not None and not 1 <= self.behaviours <= MOST_BEHAVIOURS:
            raise AntwalkError(
                f"The number of behaviours must be from 1 to {MOST_BEHAVIOURS}, not {self.behaviours}."
            )
        if not (math.isfinite(self.smoothing) and self.smoothing >= 0):
            raise AntwalkError(f"The smoothing must be a number of 0 or more, not {self.smoothing}.")
        if self.pooling is not None and not 1 <= self.pooling <= MOST_POOLING:
            raise AntwalkError(f"The pooling must be from 1 to {MOST_POOLING} cells, not {self.pooling}.")
        for name, value, least in ("starts", self.starts, 1), ("resamples", self.resamples, 0):
            if not least <= value <= MOST_REPEATS:
                raise AntwalkError(
                    f"The number of {name} must be from {least} to {MOST_REPEATS}, not {value}."
                )
        if self.least_positions < 1:
            raise AntwalkError(f"An ant-day needs at least 1 position, not {self.least_positions}.")
        if self.seed < 0:
            raise AntwalkError(f"The seed must be 0 or more, not {self.seed}.")
