from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from tests.tracking.video.clips import (
    assert_exact,
    filtered,
    numbered,
    write,
    write_interlaced,
)
from tests.tracking.video.field_coded import write_field_coded
from tracking.video.frame import Frame
from tracking.video.geometry import Geometry
from tracking.video.options import VideoOptions
from tracking.video.reader import Video

BOTH = VideoOptions(both_fields=True)
LOSSLESS = {"crf": "0"}
FORMATS = ["yuv420p", "yuvj420p", "yuv422p", "yuv444p", "yuv411p", "yuv420p10le", "yuv444p12le", "yuyv422"]
FORMATS += ["nv12", "gray", "gray16le", "rgb24", "bgr24", "bgra", "gbrp", "rgb48le"]


def smooth(width=256, height=192):
    x, y = np.meshgrid(np.linspace(0, 1, width), np.linspace(0, 1, height))
    return (np.dstack([30 + 190 * x, 40 + 170 * y, 210 - 90 * (x + y)])).astype(np.uint8)


def spot(x, y, width=96, height=64, stretch=1.0):
    """A light Gaussian spot at a displayed position, in a picture whose pixels are `stretch` times wide."""
    xs, ys = np.meshgrid((np.arange(width) + 0.5) * stretch - 0.5, np.arange(height))
    grey = 40 + 200 * np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / 18)
    return np.dstack([np.rint(grey).astype(np.uint8)] * 3)


def whole(frame, step=1):
    return frame.window(0, 0, *frame.grid_size(step), step)


def assert_centred(frame, x, y):
    for grey, step in [
        (whole(frame)[..., 1], 1),
        (frame.rgb()[..., 1], 1),
        (frame.grey(), 1),
        (frame.grey(2), 2),
    ]:
        moments = cv2.moments(np.maximum(grey - np.median(grey) - 3, 0))
        centre = step * moments["m10"] / moments["m00"], step * moments["m01"] / moments["m00"]
        assert centre == pytest.approx((x, y), abs=0.02)


@pytest.mark.parametrize("name", FORMATS)
def test_a_window_equals_that_slice_of_a_larger_one(name):
    random = np.random.default_rng(4)
    for _ in range(30):
        width, height = random.integers(40, 80, 2).tolist()
        width += width % 2 * (name == "yuyv422")
        noise = random.integers(0, 256, (height, width, 3), np.uint8)
        picture = av.VideoFrame.from_ndarray(noise, "rgb24").reformat(format=name)
        aspect, turns = random.choice([1, 1, 4 / 3, 8 / 9]), random.random(3) < 0.25
        geometry = Geometry(width, height, aspect, *turns.tolist())
        field = random.choice([None, None, 0, 1])
        frame = Frame(0, 0.0, picture, geometry, field)
        assert frame.rgb().shape == (frame.height, frame.width, 3)
        if aspect == 1 and field is None:
            assert np.abs(frame.rgb().astype(int) - whole(frame)).max() <= 2
        for step in (1, 2, 3):
            large, size = whole(frame, step), np.array(frame.grid_size(step))
            assert np.array_equal(large, whole(frame)[::step, ::step])
            assert frame.grey(step).shape == large.shape[:2]
            assert np.abs(frame.grey(step).astype(int) - frame.grey()[::step, ::step]).max() <= 1
            for _ in range(4):
                x, y = random.integers(0, size)
                w, h = random.integers(1, size - [x, y] + 1)
                window = frame.window(x, y, w, h, step)
                assert window.flags.c_contiguous
                assert window.dtype == np.uint8
                assert np.array_equal(window, large[y : y + h, x : x + w])


@pytest.mark.parametrize(
    ("suffix", "codec", "name", "colourspace", "colour_range"),
    [
        ("mp4", "libx264", "yuv420p", 1, 1),
        ("mp4", "libx264", "yuv420p", 1, 2),
        ("mp4", "libx264", "yuv420p", 5, 1),
        ("mp4", "libx264", "yuv420p", 5, 2),
        ("mp4", "libx264", "yuv420p10le", 9, 1),
        ("mkv", "ffv1", "yuv422p10le", 1, 2),
        ("avi", "rawvideo", "yuyv422", 5, 1),
        ("avi", "rawvideo", "bgr24", 5, 2),
        ("mov", "png", "rgb24", 5, 2),
    ],
)
def test_colours_come_back(tmp_path, suffix, codec, name, colourspace, colour_range):
    truth = smooth()
    picture = av.VideoFrame.from_ndarray(truth, "rgb24").reformat(
        format=name, dst_colorspace=colourspace, dst_color_range=colour_range
    )
    context = {"colorspace": colourspace, "color_range": colour_range} if "yuv" in name else {}
    options = LOSSLESS if codec == "libx264" else {}
    path = write(tmp_path / f"a.{suffix}", [picture], codec, options, pix_fmt=name, context=context)
    with Video(path) as video, av.open(str(path)) as container:
        frame = video.frame(0)
        accurate = "flags=accurate_rnd+full_chroma_int+neighbor:in_chroma_loc=center"
        theirs = filtered(next(container.decode()), ("scale", accurate), ("format", "rgb24")).to_ndarray()
    for ours in (whole(frame), frame.rgb()):
        assert np.abs(ours.astype(int) - theirs).max() <= 2
        assert np.abs(ours.astype(int) - truth).mean() < 1.2


@pytest.mark.parametrize("name", ["gray", "gray16le", "yuv420p", "yuv444p"])
def test_grey_video_of_odd_size(tmp_path, name):
    truth = spot(20.3, 11.6, 45, 31)
    with Video(write(tmp_path / "a.mkv", [truth], "ffv1", pix_fmt=name)) as video:
        assert (video.width, video.height) == (45, 31)
        assert np.abs(whole(video.frame(0)).astype(int) - truth).max() <= 1


def test_paletted_video(tmp_path):
    random = np.random.default_rng(5)
    palette = random.integers(0, 256, (256, 4), np.uint8)
    palette[:, 0] = 255
    entries = random.integers(0, 256, (32, 48), np.uint8)
    picture = av.VideoFrame.from_ndarray((entries, palette), "pal8")
    with Video(write(tmp_path / "a.mov", [picture], "png", pix_fmt="pal8")) as video:
        assert np.array_equal(whole(video.frame(0)), palette[entries, 1:])


def test_an_avi_stored_bottom_up(tmp_path):
    truth = smooth(48, 32)
    path = write(tmp_path / "a.avi", [truth[::-1].copy()], "rawvideo", pix_fmt="bgr24")
    data = bytearray(path.read_bytes())
    place = data.index(b"strf") + 16
    data[place : place + 4] = (32).to_bytes(4, "little")
    path.write_bytes(data)
    with Video(path) as video:
        assert np.array_equal(whole(video.frame(0)), truth)


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_rotation_and_flips(tmp_path, turns, mirrored):
    stored = smooth(96, 64)
    shown = np.rot90(stored, turns)[:, :: -1 if mirrored else 1]
    with Video(write(tmp_path / "a.mp4", [stored], options=LOSSLESS, turn=(90 * turns, mirrored))) as video:
        assert (video.height, video.width) == shown.shape[:2]
        for ours in (whole(video.frame(0)), video.frame(0).rgb()):
            assert np.abs(ours.astype(int) - shown).mean() < 2


@pytest.mark.parametrize("aspect", [Fraction(4, 3), Fraction(7, 8), Fraction(2)])
@pytest.mark.parametrize("turn", [0, 90])
def test_non_square_pixels_put_a_spot_where_it_was(tmp_path, aspect, turn):
    stored, context = spot(50.3, 30.7, stretch=float(aspect)), {"sample_aspect_ratio": aspect}
    with Video(write(tmp_path / "a.mp4", [stored], options=LOSSLESS, context=context, turn=(turn,))) as video:
        assert (video.width, video.height)[:: -1 if turn else 1] == (96 * aspect, 64)
        assert_centred(video.frame(0), *((30.7, float(96 * aspect) - 1 - 50.3) if turn else (50.3, 30.7)))


@pytest.mark.parametrize("top_first", [True, False])
@pytest.mark.parametrize(("suffix", "aspect"), [("mts", Fraction(4, 3)), ("mp4", Fraction(1))])
def test_fields_come_in_order_and_in_place(tmp_path, top_first, suffix, aspect):
    walk = [(20.2 + 4.3 * n, 20.4 + 1.7 * n) for n in range(12)]
    instants = [spot(x, y, stretch=float(aspect)) for x, y in walk]
    path = write_interlaced(
        tmp_path / f"a.{suffix}", instants, top_first, LOSSLESS, context={"sample_aspect_ratio": aspect}
    )
    for options, every in [(VideoOptions(), 2), (BOTH, 1)]:
        with Video(path, options) as video:
            assert video.interlaced
            assert (video.height, video.rate) == (64, pytest.approx(50 / every))
            assert video.times == pytest.approx(np.arange(0, 12, every) / 50)
            for frame, place in zip(video.frames(), walk[::every], strict=True):
                assert_centred(frame, *place)


def test_each_field_has_its_own_colour(tmp_path):
    colours = [(200, 40, 40), (40, 40, 200)]
    path = write_interlaced(tmp_path / "a.mts", [np.full((64, 96, 3), c, np.uint8) for c in colours * 12])
    for frame, colour in zip(Video(path, BOTH).frames(), colours * 12, strict=True):
        assert np.abs(np.stack([whole(frame), frame.rgb()]) - np.array(colour)).max() <= 3


def test_both_fields_with_a_true_rate_and_on_progressive_video(tmp_path):
    instants = [numbered(n) for n in range(30)]
    with Video(write_interlaced(tmp_path / "a.mts", instants), VideoOptions(100, both_fields=True)) as video:
        assert_exact(video, range(30))
        assert video.times == pytest.approx(np.arange(30) / 200)
    assert len(Video(write(tmp_path / "b.mp4", instants), BOTH)) == 30


@pytest.mark.parametrize("top_first", [True, False])
@pytest.mark.parametrize(("paired", "whole_frames"), [(False, ()), (True, ()), (False, (3, 4, 14))])
@pytest.mark.parametrize("suffix", ["mts", "mp4"])
def test_field_coded_streams(tmp_path, top_first, paired, whole_frames, suffix):
    instants = [numbered(n)[..., 0] for n in range(40)]
    path = write_field_coded(tmp_path / f"a.{suffix}", instants, top_first, paired, whole_frames)
    for options, every in [(VideoOptions(), 2), (BOTH, 1)]:
        with Video(path, options) as video:
            assert_exact(video, range(0, 40, every))
            assert video.times == pytest.approx(np.arange(0, 40, every) / 50)
            assert video.key_frames.tolist() == [n // every for n in range(0, 40, 12)]
            assert not video.problems
