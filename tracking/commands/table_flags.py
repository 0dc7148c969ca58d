"""The flags that say how to read tables of tracks."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import click

from tracking.commands.flags import Numbers, fps_option

if TYPE_CHECKING:
    from analysis.tables.rows import ReadOptions


def table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    scale = click.option("--scale", type=Numbers(), metavar="MM_PER_UNIT", help="For tracks with no scale.")
    return fps_option(scale(command))


def read_options(flags: Mapping[str, Any]) -> "ReadOptions":
    from analysis.tables.rows import ReadOptions

    return ReadOptions(flags["fps"], flags["scale"])
