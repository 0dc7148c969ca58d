"""How many threads this process decodes with, and a sign that it is getting on."""

threads = 0
"""For each decoder that is opened from now on. With 0, it may use every core."""
reads = 0
"""Packets and images read so far. It only matters that this changes."""
