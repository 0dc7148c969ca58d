"""How many threads this process decodes with, and a sign that it is getting on."""

from analysis.side_by_side import CORES

_BURST_PIXELS, _LONGEST_BURST = 9_000_000, 16

threads = 0
"""For each decoder that is opened from now on. With 0, it may use every core."""
reads = 0
"""Packets and images read so far. It only matters that this changes."""


def burst(pixels: int) -> int:
    """How many pictures of this size to decode in a row.

    Decoding drives the caller's code out of the processor's caches, so the two take long turns.
    """
    return min(max(_BURST_PIXELS // max(pixels, 1), 1), _LONGEST_BURST)


def threads_for(pixels: int) -> int:
    """Enough to have a whole burst under way while the caller has its turn. With 0, FFmpeg chooses."""
    return burst(pixels) if burst(pixels) > CORES else 0
