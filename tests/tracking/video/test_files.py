import shutil
import wave
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from analysis.errors import AntwalkError
from tests.tracking.video.clips import (
    B_FRAMES,
    OPEN_GOP,
    assert_exact,
    number_in,
    numbered,
    packet_spans,
    remux,
    write,
    write_numbered,
)
from tracking.video.options import RateUnknown, VideoOptions, is_video
from tracking.video.reader import Video


@pytest.mark.parametrize("suffix", ["mp4", "mts", "avi"])
def test_separate_files_are_joined_in_the_order_given(tmp_path, suffix):
    paths = [write_numbered(tmp_path / f"{9 - n}.{suffix}", 17, first=17 * n) for n in range(3)]
    with Video(paths) as video:
        assert_exact(video, range(51))
        assert video.times == pytest.approx(np.arange(51) / 25)


@pytest.mark.parametrize(("where", "overlap"), [(22, 0), (28, 0), (22.5, 0), (24, 12)])
def test_a_camcorders_split_loses_and_doubles_no_frame(tmp_path, where, overlap):
    whole = write_numbered(tmp_path / "whole.mts", 60, options=B_FRAMES if overlap else OPEN_GOP)
    data, spans = whole.read_bytes(), packet_spans(whole)
    extra = 192 * (where % 1 > 0)
    paths = [tmp_path / "00000.MTS", tmp_path / "00001.MTS"]
    paths[0].write_bytes(data[: spans[int(where)][0] + extra])
    paths[1].write_bytes(data[spans[int(where) - overlap][0] + extra :])
    with Video(paths) as video:
        assert_exact(video, range(60))
        assert video.times == pytest.approx(np.arange(60) / 25)
        assert not video.problems


def test_clips_glued_into_one_transport_stream(tmp_path):
    clips = [write_numbered(tmp_path / f"{n}.mts", 20, first=20 * n).read_bytes() for n in range(3)]
    (tmp_path / "all.mts").write_bytes(b"".join(clips))
    with Video(tmp_path / "all.mts") as video:
        assert_exact(video, range(60))
        assert video.times == pytest.approx(np.arange(60) / 25)


def test_files_of_different_sizes_are_not_joined(tmp_path):
    paths = [write_numbered(tmp_path / "a.mp4", 3), write(tmp_path / "b.mp4", [numbered(0)[:32]])]
    with pytest.raises(AntwalkError, match=r"b\.mp4.*96 × 32.*96 × 64"):
        Video(paths)


def test_a_stream_that_begins_between_key_frames(tmp_path):
    whole = write_numbered(tmp_path / "a.mts", options=OPEN_GOP)
    with Video(remux(whole, tmp_path / "b.mts", keep=lambda number: number >= 4)) as video:
        assert_exact(video, range(12, 50))
        assert "8 frames before the first key frame" in video.problems[0]


@pytest.mark.parametrize(
    ("name", "codec", "options", "muxer"),
    [
        ("a.mp4", "libx264", B_FRAMES, {"movflags": "faststart"}),
        ("a.mts", "libx264", B_FRAMES, None),
        ("a.mkv", "libx264", B_FRAMES, None),
        ("a.avi", "mpeg4", {"g": "12"}, None),
        ("a.wmv", "wmv2", {"g": "12"}, {"packet_size": "200"}),
    ],
)
def test_a_truncated_file_gives_what_it_holds(tmp_path, name, codec, options, muxer):
    path = write_numbered(tmp_path / name, 100, codec, options, muxer=muxer)
    sound = [frame.grey() for frame in Video(path).frames()]
    place, size, _ = packet_spans(path)[70]
    path.write_bytes(path.read_bytes()[: place + size // 2])
    with Video(path) as video:
        frames = list(video.frames())
        assert 60 <= len(frames) <= len(video) <= 72
        assert all(np.array_equal(frame.grey(), sound[round(frame.time * 25)]) for frame in frames)
        assert video.problems[0] == f"{name}: the file is cut short, so its end is missing"


@pytest.mark.parametrize("packet", [0, 24, 25, 27, 29, 59])
@pytest.mark.parametrize("kind", ["whole", "half"])
def test_damaged_frames_are_left_out_and_the_rest_keep_their_numbers(tmp_path, packet, kind):
    path = write_numbered(tmp_path / "a.mp4", 60, options={**B_FRAMES, "coder": "0", "crf": "12"})
    sound = [frame.grey() for frame in Video(path).frames()]
    place, size, _ = packet_spans(path)[packet]
    start = place if kind == "whole" else place + size * 2 // 3
    data = bytearray(path.read_bytes())
    data[start : place + size] = bytes(place + size - start)
    path.write_bytes(data)
    with Video(path) as video:
        frames = {frame.index: frame for frame in video.frames()}
        assert len(video) == 60
        assert 45 <= len(frames) < 60
        assert all(np.array_equal(frame.grey(), sound[index]) for index, frame in frames.items())
        noted = list(video.problems)
        assert noted
        assert all(line.startswith("a.mp4: frame") for line in noted)
        for index in range(59, -1, -1):
            if index in frames:
                assert number_in(video.frame(index)) == index
            else:
                with pytest.raises(AntwalkError, match="unreadable"):
                    video.frame(index)
        assert [frame.index for frame in video.sample(range(0, 60, 3))] == [i for i in frames if i % 3 == 0]
        assert video.problems == noted


@pytest.mark.parametrize(
    "name", ["fourmi été 蟻.mp4", "50%d %03d.mp4", "concat:a.mp4", "12:30 a|b?#.MP4", "-.mp4"]
)
def test_any_name_is_a_local_file(tmp_path, monkeypatch, name):
    shutil.move(write_numbered(tmp_path / "plain.mp4", 5), tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert is_video(Path(name))
    assert [number_in(frame) for frame in Video(Path(name)).frames()] == list(range(5))


def write_sound(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000))


def write_sound_mp4(path):
    write_sound(path.with_suffix(".wav"))
    with av.open(str(path.with_suffix(".wav"))) as old, av.open(str(path), "w") as new:
        stream = new.add_stream("aac", 8000)
        for frame in [*old.decode(audio=0), None]:
            new.mux(stream.encode(frame))


def write_playlist(path):
    write_numbered(path.with_name("other.mp4"), 3)
    path.write_text("ffconcat version 1.0\nfile other.mp4\n")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (Path.touch, "empty"),
        (Path.mkdir, "no images"),
        (lambda path: path.write_text("frame,x,y\n" * 500), "not a video"),
        (lambda path: path.write_bytes(np.random.default_rng(0).bytes(20000)), "not a video"),
        (lambda path: path.write_bytes(write_numbered(path).read_bytes()[:3000]), "damaged"),
        (write_sound, "not a video"),
        (write_sound_mp4, "no video"),
        (write_playlist, "not a video"),
    ],
)
def test_what_is_not_a_video_is_refused_in_one_line(tmp_path, make, cause):
    make(tmp_path / "bad.mp4")
    with pytest.raises(AntwalkError, match=rf"^[^\n]*bad\.mp4: [^\n]*{cause}[^\n]*$"):
        Video(tmp_path / "bad.mp4")


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "série 100%"
    folder.mkdir()
    for number in range(12):
        suffix = ["png", "JPG", "tif"][number % 3]
        picture = numbered(number)[..., 0].astype(np.uint16) * 257 if suffix == "tif" else numbered(number)
        cv2.imencode(f".{suffix}", picture)[1].tofile(folder / f"ant{number}.{suffix}")
    (folder / "._ant0.png").write_text("a macOS companion")
    (folder / "notes.txt").write_text("not an image")
    return folder


def test_images_are_read_in_natural_order_at_a_given_rate(folder):
    assert is_video(folder)
    assert not is_video(folder.parent)
    with pytest.raises(RateUnknown):
        Video(folder)
    for paths in (folder, sorted(folder.glob("ant*"))):
        with Video(paths, VideoOptions(fps=4)) as video:
            assert_exact(video, range(12))
            assert video.times[-1] == 2.75


def test_unreadable_images_are_named_and_keep_their_places(folder):
    (folder / "ant0.png").write_bytes(b"")
    cv2.imencode(".png", numbered(6)[:32])[1].tofile(folder / "ant6.png")
    with Video(folder, VideoOptions(fps=4)) as video:
        assert [(f.index, number_in(f)) for f in video.frames()] == [(n, n) for n in range(12) if n % 6]
        assert [line.split(":")[0] for line in video.problems] == ["ant0.png", "ant6.png"]


@pytest.mark.parametrize("suffix", ["mts", "mkv", "avi"])
def test_a_hole_in_the_file_shifts_no_time(tmp_path, suffix):
    codec, options = ("mjpeg", {"strict": "-1"}) if suffix == "avi" else ("libx264", B_FRAMES)
    path = write_numbered(tmp_path / f"a.{suffix}", 96, codec, options)
    sound = [frame.grey() for frame in Video(path).frames()]
    spans, data = packet_spans(path), bytearray(path.read_bytes())
    start, stop = spans[37][0], spans[42][0]
    data[start:stop] = bytes(stop - start)
    path.write_bytes(data)
    with Video(path) as video:
        frames = list(video.frames())
        assert 72 <= len(frames) < 96
        assert frames[-1].time == pytest.approx(95 / 25)
        assert all(np.array_equal(frame.grey(), sound[round(frame.time * 25)]) for frame in frames)
        assert video.problems


def test_tags_that_are_not_utf8_do_not_keep_a_video_shut(tmp_path):
    path = write_numbered(tmp_path / "a.avi", 5, "mpeg4", None)
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"caf\xe9"))
    with Video(path) as video:
        assert_exact(video, range(5))
