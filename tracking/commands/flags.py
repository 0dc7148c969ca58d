"""The kinds of value that flags take, and the flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from analysis.errors import AntwalkError

PATH = click.Path(path_type=Path)
METADATA = {
    "inclination": "Of the arena, in degrees.",
    "colony": "The colony's name.",
    "temperature": "In °C.",
    "humidity": "In per cent.",
    "date": "Of the recording, such as 2012-06-15.",
    "individual": "The ant's number or name.",
}


class Numbers(click.ParamType):
    """A list of numbers with commas between them, or one number, which may have a decimal comma."""

    name = "numbers"

    def __init__(self, count: int = 1, limits: tuple[float, float] | None = None) -> None:
        self.count, self.limits = count, limits

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from analysis.tables.metadata import parse_number

        parts = [value] if self.count == 1 else value.split(";" if ";" in value else ",")
        if len(parts) != self.count:
            self.fail(f"{value!r} must be {self.count} numbers with commas between them", param, ctx)
        try:
            numbers = tuple(map(parse_number, parts))
        except AntwalkError as error:
            self.fail(str(error), param, ctx)
        if self.limits and not self.limits[0] <= numbers[0] <= self.limits[1]:
            self.fail("must be from {:g} to {:g}".format(*self.limits), param, ctx)
        return numbers[0] if self.count == 1 else numbers


class Outline(click.ParamType):
    """Two opposite corners of a rectangle, or three or more corners of a polygon."""

    name = "X1,Y1,X2,Y2..."

    def __init__(self, include: bool = True) -> None:
        self.include = include

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from tracking.regions import Region

        count = max((value.count(";") or value.count(",")) + 1, 4) // 2 * 2
        return Region.through(Numbers(count).convert(value, param, ctx), self.include)


def metadata_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name, text in reversed(METADATA.items()):
        command = click.option(f"--{name}", default="", help=text)(command)
    return command


def corner_options(command: Callable[..., Any]) -> Callable[..., Any]:
    order = "Uphill-left, uphill-right, downhill-right, downhill-left."
    corners = click.option("--corners", type=Numbers(8), metavar="X1,Y1,...,X4,Y4", help=order)
    size = click.option("--size", type=Numbers(2), metavar="W,H", help="Between the corners, in millimetres.")
    return corners(size(command))


def named_values(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [value.partition("=") for value in values]
    if not all(name.strip() and sign for name, sign, _ in pairs):
        raise click.BadParameter("write NAME=VALUE")
    return {name: text for name, _, text in pairs}


def count_or_all(ctx: click.Context, param: click.Parameter, value: Any) -> int | None:
    return None if value.lower() == "all" else click.IntRange(1).convert(value, param, ctx)


def one_of(*words: str) -> click.Choice:
    return click.Choice(words, case_sensitive=False)


fps_option = click.option("--fps", type=Numbers(), metavar="HZ", help="The true frame rate.")
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace output files that exist.")
paths_argument = click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
folder_option = click.option(
    "-o", "--output", required=True, type=PATH, metavar="DIR", help="Where to write."
)
