"""Estimates and tests in words."""

from collections.abc import Callable, Sequence

from analysis.walker.estimates import Interval
from analysis.walker.results import Analysis, Group
from analysis.words import joined

LEVEL = 0.05
MOST_GROUPS_IN_WORDS = 8
MOST_ROWS_SHOWN = 45
HOLM = "Holm S (1979) A simple sequentially rejective multiple test procedure. Scand J Stat 6: 65–70."


def field_of(analysis: Analysis) -> str:
    return analysis.settings.group_by.strip().lower()


def short_name(analysis: Analysis, group: Group) -> str:
    known = field_of(analysis) == "inclination" and group.metadata[0].inclination_deg is not None
    return group.name + "°" * known


def opening(analysis: Analysis, group: Group) -> str:
    """The start of a sentence about one group."""
    if len(analysis.groups) == 1:
        return "The ant" if len(group.ants) == 1 else f"The {len(group.ants)} ants"
    return f"{field_of(analysis).capitalize()} {short_name(analysis, group)}"


def with_limits(interval: Interval, text: Callable[[float], str], unit: str = "") -> str:
    return f"{text(interval.value)}{unit} (95 %: {text(interval.low)} to {text(interval.high)})"


def ratio_text(ratio: Interval, of: str) -> str:
    """Such as "1.20 times `of` (95 %: 1.10 to 1.31)", with a third decimal where the interval is narrow."""
    decimals = 3 if ratio.high - ratio.low < 0.05 else 2
    return with_limits(ratio, lambda v: f"{v:.{decimals}f}" if 0.1 <= v < 100 else f"{v:.2g}", f" times {of}")


def signed_text(value: float) -> str:
    return f"{value:+.2f}".replace("-0.00", "+0.00").replace("+0.00", "0.00").replace("-", "−")


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def listed(names: Sequence[str], most: int = 6) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return joined(names)


def limits(interval: Interval | None) -> tuple[float | None, float | None, float | None]:
    return (interval.value, interval.low, interval.high) if interval else (None, None, None)
