"""The straight free paths of a walk, joined end to end."""

from dataclasses import dataclass

import numpy as np

from analysis.segmentation.bottom_up import bottom_up, in_pieces
from analysis.segmentation.pauses import Moving
from analysis.segmentation.vertices import NO_LENGTH, joined, within_epsilon
from analysis.segmentation.walk import Flags, Indices
from analysis.trajectory import Floats


@dataclass(frozen=True, eq=False)
class Segments:
    """One row per segment, in the order walked. Lengths are in the trajectory's unit, angles in radians."""

    ant: Indices
    stretch: Indices
    first_row: Indices
    last_row: Indices
    """The segment's own points, in the walk without its pauses."""
    start: Floats
    end: Floats
    start_t: Floats
    end_t: Floats
    stopped: Floats
    """Seconds spent standing still on the way."""
    length: Floats
    heading: Floats
    """Anticlockwise from +x."""
    turn: Floats
    """At the segment's end, positive to the left. NaN for the last of a stretch."""
    censored: Flags
    """The first or last of a stretch, which the recording cut short."""

    def __len__(self) -> int:
        return len(self.length)

    @property
    def moving_time(self) -> Floats:
        return self.end_t - self.start_t - self.stopped


def segment(moving: Moving, epsilon: float, hold: bool = True, preview: bool = False) -> Segments:
    """Run Algorithm 1, and join neighbouring segments at shared vertices.

    With `hold`, vertices are moved or added so that every point stays within ε. A `preview` of a long
    walk is quicker, and has a few segments too many.
    """
    walk = moving.walk
    sets = (in_pieces if preview else bottom_up)(walk.xy, walk.bounds, epsilon)
    rows, places = joined(walk, *sets, hairpins=hold)
    if hold:
        rows, places = within_epsilon(moving, rows, places, epsilon)
    length = np.hypot(*np.diff(places[:, :2], axis=0).T)
    # A stretch that is a lone point, or is spent standing, has no heading.
    knot = np.flatnonzero((np.diff(rows) > 0) & (length > NO_LENGTH * epsilon))
    first, last, start, end = rows[knot], rows[knot + 1] - 1, places[knot, :2], places[knot + 1, :2]
    source = np.append(moving.source, len(moving.whole))
    reached, left = walk.t[np.minimum(rows, len(walk) - 1)], moving.whole.t[source[rows] - 1]
    passed = left + places[:, 2] * (reached - left)
    stopped = np.append(0, np.cumsum(moving.stopped))

    stretch = walk.stretch[first]
    heading = np.arctan2(end[:, 1] - start[:, 1], end[:, 0] - start[:, 0])
    opens, closes = np.diff(stretch, prepend=-1) != 0, np.diff(stretch, append=-1) != 0
    turn = np.where(closes, np.nan, (np.diff(heading, append=0) + np.pi) % (2 * np.pi) - np.pi)
    return Segments(
        ant=walk.ant[first],
        stretch=stretch,
        first_row=first,
        last_row=last,
        start=start,
        end=end,
        start_t=np.where(opens, reached[knot], passed[knot]),
        end_t=np.where(closes, left[knot + 1], passed[knot + 1]),
        stopped=stopped[last + 1] - stopped[first],
        length=length[knot],
        heading=heading,
        turn=turn,
        censored=opens | closes,
    )
