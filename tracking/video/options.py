"""Which files are recordings, and the choices in reading one. Quick to import."""

from dataclasses import dataclass
from pathlib import Path

from analysis.errors import AntwalkError
from analysis.words import natural

VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".3gp", ".avi", ".mts", ".m2ts", ".m2t", ".ts", ".mkv", ".webm", ".wmv"),
    *(".asf", ".mpg", ".mpeg", ".mod", ".flv", ".mxf", ".dv", ".h264", ".264", ".h265", ".hevc", ".mjpeg"),
)
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".pgm", ".ppm", ".webp")


class RateUnknown(AntwalkError):
    """The recording holds no times, so `VideoOptions.fps` must be given."""


@dataclass(frozen=True)
class VideoOptions:
    fps: float | None = None
    """The true rate of the stored frames, per second. It replaces the timestamps."""
    both_fields: bool = False
    """Read each field of interlaced video as a frame, not just the first of each pair."""


def is_image(path: Path) -> bool:
    """Hidden files, such as the `._` companions that macOS writes, do not count."""
    return path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".")


def is_video(path: Path) -> bool:
    """Whether this is named like a video file, or is a folder of images."""
    if path.is_dir():
        return any(map(is_image, path.iterdir()))
    return path.suffix.lower() in VIDEO_SUFFIXES


def natural_order(path: Path) -> list[str | int]:
    return natural(str(path).casefold())[0]
