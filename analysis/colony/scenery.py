"""What the user lays over a colony's maps. None of it changes the fit."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Zone:
    """A part of an area, such as the brood pile, to compare with a behaviour (Figure 5)."""

    corners: tuple[tuple[float, float], ...]
    """In the positions' own coordinates."""
    area: str | None = None
    """None is the nest, or the only area."""
    colony: str | None = None
    """None is every colony that has no zone of its own."""
    behaviour: str | None = None
    """Its name. None is the one that fits the zone best."""
    name: str = "zone"


@dataclass(frozen=True)
class Picture:
    """Of an area, to draw the maps on."""

    path: str
    edges: tuple[float, float, float, float] | None = None
    """x at its left and right, and y at its bottom and top. None stretches it over the grid."""
    area: str | None = None
    colony: str | None = None
    """Both as for `Zone`."""


@dataclass(frozen=True)
class Scenery:
    zones: tuple[Zone, ...] = ()
    pictures: tuple[Picture, ...] = ()
    followed: tuple[tuple[str, str], ...] = ()
    """The colony and name of each ant whose days Figure 8 shows. Without any, typical ones are taken."""
    y_down: bool = False
    """Draw y downwards, as in a camera's picture."""
    unit: str = ""
    """Of the positions, for the axes, if the user has named it."""
