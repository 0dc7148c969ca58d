"""The flags of `antwalk colony`."""

from collections.abc import Callable
from typing import Any

import click


def colony_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return click.option("--behaviours", default="auto", metavar="auto|K")(command)
