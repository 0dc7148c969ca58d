"""Frames made ready to draw. This is work for a worker's thread."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

if TYPE_CHECKING:
    from tracking.video.frame import Frame


@dataclass(frozen=True)
class Picture:
    frame: Frame
    image: QImage
    covers: QRectF
    """The part of the frame that the image shows, in pixels whose centres are whole numbers."""


def to_image(rgb: np.ndarray) -> QImage:
    """A copy in the format that Qt draws fastest."""
    rgb = np.ascontiguousarray(rgb)
    height, width = rgb.shape[:2]
    view = QImage(rgb.data, width, height, rgb.strides[0], QImage.Format.Format_RGB888)
    return view.convertToFormat(QImage.Format.Format_RGB32)


def fine_picture(frame: Frame, shrink: int) -> Picture:
    """The frame, with each square of `shrink` pixels averaged."""
    import cv2

    rgb = frame.rgb()
    if shrink > 1:
        size = max(frame.width // shrink, 1), max(frame.height // shrink, 1)
        rgb = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
    return Picture(frame, to_image(rgb), QRectF(-0.5, -0.5, frame.width, frame.height))


def quick_picture(frame: Frame, shrink: int) -> Picture:
    """Every `shrink`-th pixel only, which takes little from the tracker."""
    width, height = frame.grid_size(shrink)
    rgb = frame.window(0, 0, width, height, shrink) if shrink > 1 else frame.rgb()
    return Picture(frame, to_image(rgb), QRectF(-shrink / 2, -shrink / 2, width * shrink, height * shrink))
