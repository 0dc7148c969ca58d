"""Small generated recordings, and tracking them in one call."""

from dataclasses import replace

import av
import numpy as np

from tracking.colour.settings import Click
from tracking.colour.setup import settings_from_click
from tracking.follow.target import Target
from tracking.follow.tracker import Tracker
from tracking.footage import Footage
from tracking.points import POINT, positions
from tracking.synthetic.scene import Scene
from tracking.video.options import VideoOptions

SMALL = Scene(width=480, height=360, canvas_mm=(170, 170), seconds=4)


def small(**changes):
    return replace(SMALL, **changes)


def click_on(truth, animal=0, frame=0):
    return Click(frame, *np.rint(truth.xy_px[animal, frame]).tolist())


def follow_all(path, clicks, preset="default", stop=None, options=None):
    with Footage(path, options or VideoOptions(), kept_bytes=0) as footage:
        targets = {
            str(i): Target(click, settings_from_click(footage, click, preset), click.frame)
            for i, click in enumerate(clicks)
        }
        rows = [step.rows for step in Tracker(footage, targets).steps(stop or len(footage.video))]
    return [np.array(list(column), POINT) for column in zip(*rows, strict=True)]


def follow(path, click, preset="default", stop=None):
    return follow_all(path, [click], preset, stop)[0]


def errors(points, truth_px):
    """Pixels from the truth in each tracked frame, NaN where lost."""
    return np.hypot(*(positions(points) - truth_px[points["frame"]]).T)


def write_lossless(path, pictures, fps=25, key_interval=12):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("ffv1", fps, {"g": str(key_interval)})
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        stream.codec_context.pix_fmt = "bgr0"
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    return path


def disc_pictures(path_px, colour=(30, 25, 20), background=(200, 200, 190), radius=3, size=(160, 120)):
    """A soft disc at each position, or no disc where the position is NaN, with a little noise."""
    rng = np.random.default_rng(0)
    y, x = np.indices(size[::-1])
    pictures = []
    for px, py in path_px:
        cover = np.nan_to_num(np.clip(radius + 0.5 - np.hypot(x - px, y - py), 0, 1))[..., None]
        picture = cover * colour + (1 - cover) * background + rng.normal(0, 1, (*x.shape, 1))
        pictures.append(picture.round().clip(0, 255).astype(np.uint8))
    return pictures
