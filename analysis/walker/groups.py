"""Which ants are analysed together."""

from collections import Counter
from collections.abc import Iterable, Sequence

from analysis.errors import AntwalkError
from analysis.tables.metadata import NUMBER, field_name, to_float
from analysis.trajectory import Metadata, Trajectory
from analysis.walker.settings import GROUP_FIELDS

UNKNOWN = "unknown"


def distinct_names(trajectories: Sequence[Trajectory]) -> list[str]:
    """The ants' names, with a number after any that is already taken."""
    taken = {trajectory.name for trajectory in trajectories}
    seen: Counter[str] = Counter()
    names = []
    for trajectory in trajectories:
        name = trajectory.name
        seen[name] += 1
        if seen[name] > 1:
            while (name := f"{trajectory.name} ({seen[trajectory.name]})") in taken:
                seen[trajectory.name] += 1
        names.append(name)
    return names


def group_fields(metadata: Iterable[Metadata]) -> list[str]:
    """What these ants can be grouped by."""
    return list(dict.fromkeys([*GROUP_FIELDS, *sorted({name for each in metadata for name, _ in each.own})]))


def check_grouping(trajectories: Sequence[Trajectory], group_by: str) -> None:
    if field_name(group_by) not in (fields := group_fields(each.metadata for each in trajectories)):
        raise AntwalkError(f"Cannot group by {group_by!r}: choose from {', '.join(fields)}.")


def group_members(
    trajectories: Sequence[Trajectory], names: Sequence[str], group_by: str
) -> dict[str, list[int]]:
    """Each group's name and the places of its ants. Groups are in rising order, the unknown one last."""
    field = field_name(group_by)
    values = [_value(trajectory, name, field) for trajectory, name in zip(trajectories, names, strict=True)]
    if field not in GROUP_FIELDS and all(NUMBER.fullmatch(str(value)) for value in values if value):
        values = [to_float(str(value)) if value else None for value in values]
    groups: dict[str, list[int]] = {}
    for i in sorted(range(len(values)), key=lambda i: (values[i] is None, values[i] or 0)):
        value = values[i]
        label = UNKNOWN if value is None else value if isinstance(value, str) else f"{value + 0.0:.12g}"
        groups.setdefault(label, []).append(i)
    return groups


def _value(trajectory: Trajectory, name: str, field: str) -> str | float | None:
    known = trajectory.metadata
    values: dict[str, str | float | None] = {
        "inclination": known.inclination_deg,
        "colony": (known.colony or "").strip() or None,
        "temperature": known.temperature_c,
        "humidity": known.humidity_pct,
        "date": known.date.isoformat() if known.date else None,
        "individual": (known.individual or "").strip() or None,
        "ant": name or None,
    }
    return values[field] if field in values else dict(known.own).get(field)
