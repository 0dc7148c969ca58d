"""The flags that say how to read tables of tracks."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

import click

from analysis.tables.options import LENGTH_UNITS, SECONDS, Y_AXES, Chosen, ReadOptions
from tracking.commands.flags import Numbers, fps_option, one_of


def _chosen(ctx: click.Context, param: click.Parameter, names: tuple[str, ...]) -> Chosen:
    return tuple(name for name in names if name.lower() != "none") if names else None


def _column(role: str, text: str) -> Callable[..., Any]:
    return click.option(f"--{role}-column", multiple=True, callback=_chosen, metavar="COLUMN", help=text)


_OPTIONS = (
    fps_option,
    click.option("--scale", type=Numbers(), metavar="MM_PER_UNIT", help="For tracks with no scale."),
    click.option("--y-axis", type=one_of(*Y_AXES), help="Which way y grows in another program's table."),
    _column("time", "By name, by number from 1, or none."),
    _column("frame", "Frames need --fps unless there are times too."),
    _column("x", "Repeat it, and --y-column, for each animal."),
    _column("y", "One for each --x-column."),
    _column("animal", "Repeat it if several columns name the animal."),
    _column("likelihood", "How sure each point is, from 0 to 1."),
    click.option("--time-unit", type=one_of(*SECONDS), help="In place of the header's (s)."),
    click.option("--length-unit", type=one_of(*LENGTH_UNITS), help="In place of the header's (px)."),
    click.option("--body-part", metavar="NAME|all", help="Which to follow (the most central)."),
    click.option(
        "--likelihood", type=Numbers(limits=(0, 1)), metavar="P", help="Below it, a point is a gap."
    ),
    click.option("--hold/--no-hold", default=None, help="Missing rows mean a still animal (or are gaps)."),
    click.option("--sheet", metavar="NAME", help="One sheet of a workbook (all with tracks)."),
    click.option("--no-details", is_flag=True, help="Ignore the columns of colony, date and so on."),
)


def table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def read_options(flags: Mapping[str, Any]) -> ReadOptions:
    renamed = {**flags, "scale_mm": flags["scale"], "details": not flags["no_details"]}
    return ReadOptions(**{field.name: renamed[field.name] for field in fields(ReadOptions)})
