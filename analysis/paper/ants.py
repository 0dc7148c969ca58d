"""One row for each ant, for the user's own statistics."""

from collections.abc import Mapping, Sequence

import numpy as np

from analysis.paper.measures.orientation import reach
from analysis.paper.measures.passages import Passages
from analysis.paper.wording import columns, known
from analysis.publication.content import Cell, Table
from analysis.trajectory import Floats, Metadata
from analysis.walker.results import Analysis, Group
from analysis.walker.statistics import ratios, tally

_KNOWN = "group ant inclination_deg colony temperature_c humidity_pct date individual"
_MEASURED = (
    "n_points n_segments speed_{u}_s raw_speed_{u}_s mean_segment_{u} mean_cos time_moving_s time_stopped_s "
    "time_in_gaps_s gap_share tracked_path_{u} exited residence_s path_length_{u} exit_heading_deg "
    "mean_abs_x_{u} mean_abs_y_{u}"
)
_CAPTION = (
    "Mean segment and mean cosine are raw: they depend on the ant's speed and noise, and on ε. Where exited "
    "is 0, residence time and path length are lower bounds. Residence time includes gaps in the track, and "
    "path lengths do not."
)


def ant_table(analysis: Analysis, passed: Mapping[Group, Passages]) -> Table:
    """The user's own fields come last. One that has the name of another column gets `own_` before it."""
    own = sorted({name for group in passed for each in group.metadata for name, _ in each.own})
    names = columns(analysis, f"{_KNOWN} {_MEASURED}")
    for name in own:
        heading = name
        while heading in names or (heading != name and heading in own):
            heading = f"own_{heading}"
        names.append(heading)
    rows = [
        (group.name, ant, *_metadata(each), *map(known, values), *map(dict(each.own).get, own))
        for group, ants in passed.items()
        for ant, each, values in zip(group.ants, group.metadata, _measures(group, ants).tolist(), strict=True)
    ]
    title = "One row for each ant, with its metadata, speed, gaps and raw means"
    return Table("ants", title, _CAPTION, names, rows, shown=False)


def _metadata(ant: Metadata) -> Sequence[Cell]:
    date = ant.date.isoformat() if ant.date else None
    return ant.inclination_deg, ant.colony, ant.temperature_c, ant.humidity_pct, date, ant.individual


def _measures(group: Group, ants: Passages) -> Floats:
    walk, segments, count, k = group.observed.walk, group.segments, len(group.ants), ants.corners
    (in_gaps, in_all), spread = walk.gaps(), reach(group)
    length, cosine, _ = ratios(tally(segments, segments.ant, count)).T[:3]
    return np.column_stack([
        *(np.bincount(walk.ant), np.bincount(segments.ant, minlength=count)),
        *(ants.speed * k, ants.speed, length, cosine),
        *(ants.moving_s, ants.stopped_s, in_gaps, in_gaps / in_all, ants.distance * k),
        *(ants.left, ants.residence, ants.length * k, np.degrees(ants.heading) % 360, spread.x, spread.y),
    ])  # fmt: skip
