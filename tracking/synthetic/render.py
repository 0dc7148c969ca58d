"""Filming a scene: paint its layers frame by frame, and compress them as a camera does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
import av.filter
import numpy as np
from numpy.typing import NDArray

from analysis.errors import Progress, no_progress
from analysis.trajectory import Floats
from tracking.synthetic.ant import Ant
from tracking.synthetic.backdrop import Backdrop
from tracking.synthetic.camera import Camera, camera_of, canvas_corners_mm
from tracking.synthetic.dirt import scatter_dirt
from tracking.synthetic.light import Light
from tracking.synthetic.picture import Layer, Picture, SensorNoise
from tracking.synthetic.props import Prop, covering_hand, held_brush
from tracking.synthetic.route import routes_of
from tracking.synthetic.scene import Scene

BT709, LIMITED_RANGE = 1, 1  # FFmpeg's codes


@dataclass(frozen=True, eq=False)
class Truth:
    """What a perfect tracker would find. Pixel (0, 0) is the centre of the top-left pixel."""

    t: Floats
    """Seconds, shape (n,)."""
    xy_px: Floats
    """The centroid of each body, shape (animals, n, 2)."""
    xy_m: Floats
    """The same from the canvas's centre, with +y uphill."""
    visible: NDArray[np.bool_]
    """Wholly in the picture, and under neither a hand nor another ant. Shape (animals, n)."""
    hidden: NDArray[np.bool_]
    """Wholly covered or out of the picture."""
    corners: Floats
    """Pixels: uphill-left, uphill-right, downhill-right, downhill-left."""
    walk: range
    """The first ant's frames from stepping off the brush to crossing the canvas's edge."""
    fields: Truth | None = None
    """For interlaced video, the same for every field. All else is then about each frame's first field."""


def render(scene: Scene, path: Path, progress: Progress = no_progress) -> Truth:
    """Write the scene as H.264, in the container that the path's suffix names."""
    camera, truth = camera_of(scene), truth_of(scene)
    ants = _ants(camera)
    backdrop = Backdrop(camera, scene.random("backdrop"))
    scatter_dirt(backdrop.picture, camera, [ant.route for ant in ants])
    brushes, hands = _props(camera, ants)
    layers: list[Layer] = [backdrop, *brushes, *ants, *hands]
    if scene.fade != 1 or scene.shadow:
        layers.append(Light(camera, ants[0].route if ants else None))
    layers.append(SensorNoise(scene.width * scene.height, scene.noise, scene.random("sensor")))
    _encode(scene, _pictures(scene, layers, truth.t, progress), path)
    return truth


def truth_of(scene: Scene) -> Truth:
    """What `render` returns, without filming."""
    camera = camera_of(scene)
    truth = _truth_at(camera, np.arange(scene.n_frames) / float(scene.fps))
    if not scene.interlaced:
        return truth
    return replace(truth, fields=_truth_at(camera, np.arange(2 * scene.n_frames) / float(2 * scene.fps)))


def _truth_at(camera: Camera, t: Floats) -> Truth:
    scene, ants = camera.scene, _ants(camera)
    xy_mm = np.array([ant.position_mm(t) for ant in ants]).reshape(len(ants), len(t), 2)
    visible, hidden = np.zeros((2, len(ants), len(t)), bool)
    hands = _props(camera, ants)[1]
    for index, ant in enumerate(ants):
        outline_mm = ant.outline_mm(t)
        outline = camera.to_px(outline_mm)
        covers = [~camera.shows(outline), *(hand.cover(outline, t) for hand in hands)]
        cover = np.max(covers + [other.covers(outline_mm, t) for other in ants[index + 1 :]], axis=0)
        visible[index], hidden[index] = cover.max(axis=1) < 0.02, cover.min(axis=1) > 0.98
    walk = range(0)
    if ants:
        on_canvas = (np.abs(xy_mm[0]) <= np.array(scene.canvas_mm) / 2).all(axis=1)
        walk = range(int((t < scene.brush_s).sum()), int(on_canvas.sum()))
    corners = camera.to_px(canvas_corners_mm(scene))
    return Truth(t, camera.to_px(xy_mm), xy_mm / 1000, visible, hidden, corners, walk)


def _ants(camera: Camera) -> list[Ant]:
    sizes = [1, *camera.scene.random("sizes").uniform(0.85, 1.15, camera.scene.ants)]
    routes = routes_of(camera)
    return [
        Ant(route, camera, size * camera.ant_length_mm) for route, size in zip(routes, sizes, strict=False)
    ]


def _props(camera: Camera, ants: Sequence[Ant]) -> tuple[list[Prop], list[Prop]]:
    """What is under the ants, and what is over them."""
    scene, route = camera.scene, ants[0].route if ants else None
    hands = [covering_hand(camera, route, *scene.hand)] if scene.hand else []
    if not (route and scene.brush_s):
        return [], hands
    brush, holder = held_brush(camera, route)
    return [brush], [holder, *hands]


def _pictures(scene: Scene, layers: Sequence[Layer], times: Floats, progress: Progress) -> Iterator[Picture]:
    def painted(t: float) -> Picture:
        picture = Picture(np.empty((scene.height * 3 // 2, scene.width), np.uint8))
        for layer in layers:
            layer.paint(picture, t)
        return picture

    for index, t in enumerate(times):
        picture = painted(t)
        if scene.interlaced:
            picture.weave(painted(t + 0.5 / scene.fps), int(scene.top_field_first))
        yield picture
        progress((index + 1) / len(times))


def _encode(scene: Scene, pictures: Iterable[Picture], path: Path) -> None:
    # "superfast" is the quickest preset that keeps what makes decoding costly: CABAC, deblocking, B-frames.
    options = {
        "preset": "superfast",
        "crf": str(scene.crf),
        "x264-params": f"keyint={scene.key_interval}:scenecut=0:bframes=2:b-adapt=0",
    }
    if scene.interlaced:
        options["flags"] = "+ildct+ilme"
    with av.open(str(path), "w") as container:
        rate = Fraction(scene.fps).limit_denominator(1001)
        stream = container.add_stream("libx264", rate, options)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = scene.width, scene.height, "yuv420p"
        codec.colorspace, codec.color_range = BT709, LIMITED_RANGE
        codec.thread_type = "FRAME"  # one slice to a frame, as cameras write
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_numpy_buffer(picture.buffer, format="yuv420p")
            if scene.interlaced:
                frame = _with_field_order(frame, scene.top_field_first)
                frame.time_base = 1 / rate
            frame.pts = index
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _with_field_order(frame: av.VideoFrame, top_first: bool) -> av.VideoFrame:
    """The encoder reads the order from flags that only a filter can set."""
    graph = av.filter.Graph()
    source = graph.add_buffer(None, frame.width, frame.height, frame.format, time_base=Fraction(1))
    graph.link_nodes(source, graph.add("setfield", "tff" if top_first else "bff"), graph.add("buffersink"))
    graph.vpush(frame)
    return graph.vpull()
