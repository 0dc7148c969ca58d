"""Counts and lists in sentences, and the order of names."""

import re
from collections.abc import Sequence


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:,.0f} {noun if round(count) == 1 else plural or noun + 's'}"


def joined(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def listed(names: Sequence[object], most: int = 5) -> str:
    """As in "a, b and 7 more"."""
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + rest


def natural(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts ant2 before ant10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", name))], name
