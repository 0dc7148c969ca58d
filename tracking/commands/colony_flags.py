"""The flags of `antwalk colony`."""

import re
from collections.abc import Callable
from typing import Any

import click

from tracking.commands.flags import PATH, Numbers, one_of

_SECONDS = {"s(ec(ond)?s?)?": 1, "min(ute)?s?": 60, "h(ours?)?": 3600, "d(ays?)?": 86_400}


class Duration(click.ParamType):
    """Seconds, from a number with its unit. A bare number could mean any of them."""

    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        for unit, seconds in _SECONDS.items():
            if found := re.fullmatch(rf"(.*\d)\s*{unit}", value.strip().lower()):
                return Numbers().convert(found[1], param, ctx) * seconds
        raise click.BadParameter(f"{value!r} needs a number and its unit, as in 30s, 10min, 2h or 1d")


class Corners(click.ParamType):
    """Two opposite corners of a rectangle, or three or more corners of a polygon, in any unit."""

    name = "X1,Y1,X2,Y2..."

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        count = max((value.count(";") or value.count(",")) + 1, 4) // 2 * 2
        numbers = Numbers(count).convert(value, param, ctx)
        x, y = numbers[::2], numbers[1::2]
        if count == 4:
            x, y = (*x, *x[::-1]), (y[0], y[0], y[1], y[1])
        return tuple(zip(x, y, strict=True))


class Automatic(click.ParamType):
    """None for `auto`, or else a value of the given kind."""

    name = "auto or a number"

    def __init__(self, kind: click.ParamType) -> None:
        self.kind = kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return None if value.strip().lower() == "auto" else self.kind.convert(value, param, ctx)


def _column(role: str, text: str, multiple: bool = False) -> Callable[..., Any]:
    return click.option(f"--{role}-column", multiple=multiple, metavar="NAME", help=text)


def _each(flag: str, text: str, **kind: Any) -> Callable[..., Any]:
    return click.option(flag, multiple=True, help=text, **kind)


_AREA = one_of("nest", "foraging")
_OPTIONS = (
    click.option("--behaviours", type=Automatic(click.INT), metavar="auto|K", help="How many, from 1 to 7."),
    click.option(
        "--cell", type=Automatic(Numbers()), metavar="auto|SIZE", help="In the table's unit; mm in a study."
    ),
    click.option("--period", type=Duration(), help="Each gets its own mixture, such as 10min (1d)."),
    click.option("--still", type=Duration(), help="An ant still for longer is inactive (1min)."),
    click.option(
        "--tolerance", type=Automatic(Numbers()), metavar="auto|SIZE", help="How far a still ant may stray."
    ),
    click.option("--hold", is_flag=True, help="Hold the last position, if rows come only on movement."),
    click.option("--location-only", is_flag=True, help="Ignore activity."),
    click.option("--unread", default="", metavar="TEXT", help="Leave out the ants with this in their name."),
    _column("colony", "Repeat it if several name the colony; none for no column.", multiple=True),
    _column("ant", "Or '(file name)', for a file to each ant."),
    _column("time", "Seconds, or a date and time."),
    _column("day", "A day's number, or a date."),
    _column("x", "Without a header, 'column 2' and so on."),
    _column("y", "As for x."),
    _column("area", "It holds nest or foraging."),
    click.option("--smoothing", type=Numbers(), metavar="ALPHA", help="Added to every count (0.1)."),
    click.option(
        "--pooling",
        type=Automatic(click.INT),
        metavar="auto|N",
        help="Fit on N × N cells. 1 is the paper's fit.",
    ),
    click.option("--starts", type=int, metavar="N", help="Of the fit (8)."),
    click.option("--resamples", type=int, metavar="N", help="Of the ants, for stability (10)."),
    click.option("--least-positions", type=int, metavar="N", help="To determine a mixture (20)."),
    click.option("--seed", type=int, metavar="N", help="For the starts and resamples."),
    _each("--zone", "A rectangle or polygon, such as the brood pile. Repeat it for more.", type=Corners()),
    _each("--zone-name", "This and the next three: once for all zones, or once for each.", metavar="NAME"),
    _each("--zone-area", "(nest)", type=_AREA),
    _each("--zone-colony", "(every one)", metavar="NAME"),
    _each("--zone-behaviour", "To compare with (the nearest).", metavar="NAME"),
    _each("--picture", "To draw the maps on. Repeat it for more.", type=PATH, metavar="FILE"),
    _each(
        "--picture-edges",
        "x at its left and right, y at its bottom and top.",
        type=Numbers(4),
        metavar="L,R,B,T",
    ),
    _each("--picture-area", "(nest)", type=_AREA),
    _each("--picture-colony", "(every one)", metavar="NAME"),
    _each("--follow", "An ant for Figure 8. Repeat it for more.", metavar="ANT"),
    _each("--follow-colony", "(every one that has the ant)", metavar="NAME"),
    click.option("--y-down", is_flag=True, help="Draw y downwards, as in a camera's picture."),
    click.option("--unit", default="", metavar="NAME", help="Of a table's x and y, for the axes."),
    click.option("--figure-columns", type=click.Choice([1, 2]), default=2, help="89 or 183 mm wide (2)."),
    click.option("--tables-only", is_flag=True, help="No figures and no report."),
)


def colony_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
