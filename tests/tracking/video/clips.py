"""Small generated videos in which every frame shows its own number."""

from fractions import Fraction

import av
import av.filter
import numpy as np

WIDTH, HEIGHT, BITS = 96, 64, 12
B_FRAMES = {"x264-params": "keyint=12:bframes=3:b-adapt=0:scenecut=0"}
OPEN_GOP = {"x264-params": "keyint=12:bframes=3:b-adapt=0:scenecut=0:open-gop=1"}
_TEXTURE = np.random.default_rng(0).integers(60, 200, (HEIGHT // 2, WIDTH))


def numbered(number):
    """Grey RGB: the number in binary bars above, and a drifting texture below."""
    grey = np.empty((HEIGHT, WIDTH), np.uint8)
    grey[: HEIGHT // 2] = np.repeat(40 + 170 * (number >> np.arange(BITS) & 1), WIDTH // BITS)
    grey[HEIGHT // 2 :] = np.roll(_TEXTURE, number, 1)
    return np.dstack([grey] * 3)


def number_in(frame):
    bars = frame.window(0, 4, WIDTH, 20).reshape(20, BITS, -1).mean((0, 2))
    return int((bars > 125) @ (1 << np.arange(BITS)))


def write(path, pictures, codec="libx264", options=None, *, rate=25, stamps=None, tick=None, **more):
    """Encode RGB arrays or frames. `stamps` count in `tick`s, which are frame periods by default."""
    frames = [av.VideoFrame.from_ndarray(p, "rgb24") if isinstance(p, np.ndarray) else p for p in pictures]
    tick = tick or 1 / Fraction(rate)
    with av.open(f"file:{path}", "w", format=more.get("format"), options=more.get("muxer")) as container:
        stream = container.add_stream(codec, rate, options=dict(options or {}))
        stream.codec_context.width, stream.codec_context.height = frames[0].width, frames[0].height
        stream.codec_context.pix_fmt = more.get("pix_fmt", "yuv420p")
        stream.codec_context.time_base = tick
        stream.codec_context.thread_count = 1
        for name, value in more.get("context", {}).items():
            setattr(stream.codec_context, name, value)
        if "turn" in more:
            stream.set_display_rotation(*more["turn"])
        for number, frame in enumerate(frames):
            frame.pts, frame.time_base = int(number if stamps is None else stamps[number]), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_numbered(path, count=50, codec="libx264", options=B_FRAMES, first=0, **more):
    return write(path, map(numbered, range(first, first + count)), codec, options, **more)


def remux(source, target, keep=lambda number: True, shift=0):
    """Copy some packets, earlier by `shift` ticks, as a cutting tool does."""
    with av.open(str(source)) as old, av.open(str(target), "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        for number, packet in enumerate(old.demux(video=0)):
            if packet.size and keep(number):
                packet.pts, packet.dts, packet.stream = packet.pts - shift, packet.dts - shift, stream
                new.mux(packet)
    return target


def packet_spans(path):
    with av.open(str(path)) as container:
        return [(p.pos, p.size, p.is_keyframe) for p in container.demux(video=0) if p.size]


def filtered(frame, *filters):
    """A frame through FFmpeg's filters, each given as a name and its arguments."""
    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=frame.width, height=frame.height, format=frame.format, time_base=Fraction(1)
    )
    graph.link_nodes(source, *(graph.add(*each) for each in filters), graph.add("buffersink")).configure()
    graph.push(frame)
    return graph.pull()


def woven(first, second, top_first):
    """An interlaced 4:2:0 frame from the RGB pictures of two instants."""
    top, bottom = (first, second) if top_first else (second, first)
    height, width = first.shape[:2]
    planes = np.empty((height * 3 // 2, width), np.uint8)
    for field, picture in enumerate((top, bottom)):
        lines = av.VideoFrame.from_ndarray(picture[field::2].copy(), "rgb24").to_ndarray(format="yuv420p")
        planes[field:height:2] = lines[: height // 2]
        planes[height:].reshape(-1, width // 2)[field::2] = lines[height // 2 :].reshape(-1, width // 2)
    frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
    return filtered(frame, ("setfield", "tff" if top_first else "bff"))


def write_interlaced(path, instants, top_first=True, options=B_FRAMES, **more):
    frames = [woven(a, b, top_first) for a, b in zip(instants[::2], instants[1::2], strict=True)]
    options = {"flags": "+ildct+ilme", "crf": "4", **options}
    return write(path, frames, "libx264", options, **more)


def assert_exact(video, numbers):
    """Playing, jumping, stepping back and sampling all give these pictures, to the bit."""
    played = list(video.frames())
    assert [number_in(frame) for frame in played] == list(numbers)
    assert [frame.index for frame in played] == list(range(len(video)))
    assert [frame.time for frame in played] == video.times.tolist()

    def same(frame, index):
        return frame.index == index and np.array_equal(frame.grey(), played[index].grey())

    for index in range(len(video)):
        assert same(next(video.frames(index)), index)
    order = np.random.default_rng(1).permutation(len(video))
    for index in order:
        assert same(video.frame(index), index)
    for indices in (video.key_frames, np.sort(order[:9])):
        assert all(same(*pair) for pair in zip(video.sample(indices), indices, strict=True))
