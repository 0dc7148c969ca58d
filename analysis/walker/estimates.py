"""The walker's parameters as they are reported."""

from dataclasses import dataclass, field

from analysis.segmentation.noise import Noise
from analysis.trajectory import Floats


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95 % interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Estimate:
    """Parameters corrected for the bias of segmentation. None is undetermined, and `note` says why."""

    free_path: Interval | None = None
    persistence: Interval | None = None
    speed: Interval | None = None
    """While moving."""
    transport: Interval | None = None
    """λ / (1 − g), the distance over which the ant forgets its heading. Often known where λ and g are not."""
    note: str = ""
    diffusion: Interval | None = None
    """Half the transport length times the speed with pauses. For a whole group only."""


@dataclass(frozen=True, eq=False)
class HeadingEffects:
    """How the walk depends on the heading, beyond what noise, speed and geometry explain.

    Rows are the `WAVES`; columns the logarithm of λ, g, the logarithm of the speed, and steering towards the
    wave's crest. Each value is an amplitude: half the difference between crest and trough.
    """

    amplitude: Floats
    error: Floats
    """Standard errors."""
    freedom: float
    corrected: bool
    """If not, λ and g are undetermined, and the segments' mean length and cosine stand in for them."""


@dataclass(frozen=True, eq=False)
class Response:
    """How a group's parameters follow its statistics, which gives them for any part of the group."""

    parameters: Floats
    """The logarithm of the transport length, g, and the logarithm of the speed."""
    gain: Floats
    by_unit: Floats
    """The overall sums of each ant, or of each block where `ants` is 1."""
    ants: int
    simulation: Floats
    """The covariance that the simulation's own scatter adds to the parameters."""


@dataclass(frozen=True)
class Correction:
    overall: Estimate
    by_sector: tuple[Estimate, ...]
    noise: Noise | None = None
    """The noise of the fitted walker, which the ant's turns do not inflate."""
    shares: tuple[Interval | None, ...] = ()
    """Of the distance walked in each sector, with the effects of noise and geometry taken out."""
    epsilon: float | None = None
    """The one that ants and walkers were compared at: the group's, unless slow sway called for more."""
    evened: bool = False
    """Noise was added to the quieter axis first."""
    effects: HeadingEffects | None = field(default=None, compare=False)
    response: Response | None = field(default=None, compare=False)

    @classmethod
    def undetermined(cls, reason: str, sectors: int) -> Correction:
        return cls(Estimate(note=reason), (Estimate(note=reason),) * sectors)
