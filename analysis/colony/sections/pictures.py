"""The user's pictures of the nest and the foraging area."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from analysis.colony.scenery import Picture

_UNREADABLE = (OSError, ValueError, Image.DecompressionBombError)


def grey_pixels(path: str, side: int) -> NDArray[np.float32]:
    """Upright, and at most `side` pixels each way."""
    with Image.open(path) as image:
        image.draft(None, (side, side))
        grey = ImageOps.exif_transpose(image).convert("F")
    grey.thumbnail((side, side))
    return np.asarray(grey)


def picture_fault(picture: Picture, thorough: bool = False) -> str:
    """Why it cannot be drawn, or nothing. Unless `thorough`, only the file's start is read."""
    if (edges := picture.edges) and (edges[0] == edges[1] or edges[2] == edges[3]):
        return f"{picture.path}: its opposite edges must differ"
    try:
        with Image.open(picture.path) as image:
            if thorough:
                image.load()
    except _UNREADABLE as error:
        return f"{picture.path}: {getattr(error, 'strerror', None) or 'cannot be read as a picture'}"
    return ""
