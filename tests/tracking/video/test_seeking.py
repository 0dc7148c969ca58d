from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction

import av
import numpy as np
import psutil
import pytest

from analysis.errors import AntwalkError
from tests.tracking.video.clips import B_FRAMES, OPEN_GOP, assert_exact, number_in, remux, write_numbered
from tracking.video import effort, index, reader
from tracking.video.decoder import Decoder
from tracking.video.files import open_video
from tracking.video.options import RateUnknown, VideoOptions
from tracking.video.reader import Video

MPEG = {"bf": "2", "g": "12", "qmax": "4"}
X265 = {"x265-params": "keyint=12:min-keyint=12:bframes=3:b-adapt=0:log-level=none:pools=none"}
KINDS = [
    *[(suffix, "libx264", B_FRAMES) for suffix in ("mp4", "mov", "mts", "mkv", "avi", "flv")],
    *[(suffix, "libx264", OPEN_GOP) for suffix in ("mp4", "mts", "mkv", "avi")],
    *[(suffix, "libx265", X265) for suffix in ("mp4", "ts")],
    *[(suffix, "mpeg2video", MPEG) for suffix in ("mpg", "mts", "avi")],
    ("mp4", "libx264", {"x264-params": "keyint=12:intra-refresh=1:bframes=0:scenecut=0"}),
    ("avi", "libx264", {"bf": "0", "g": "12"}),
    ("avi", "mpeg4", MPEG),
    ("avi", "mjpeg", {"strict": "-1"}),
    ("avi", "rawvideo", {}),
    ("wmv", "wmv2", {"g": "12", "qmax": "4"}),
    ("wmv", "libx264", B_FRAMES),
    ("webm", "libvpx-vp9", {"g": "12", "cpu-used": "8"}),
]


@pytest.fixture
def decoded(monkeypatch):
    """The numbers of the packets that are handed to any decoder."""
    numbers, decode = [], Decoder.decode

    def watch(self, packets):
        return decode(self, (numbers.append(pair[0]) or pair for pair in packets))

    monkeypatch.setattr(Decoder, "decode", watch)
    return numbers


@pytest.mark.parametrize(("suffix", "codec", "options"), KINDS)
def test_every_way_to_a_frame_gives_that_frame(tmp_path, suffix, codec, options):
    with Video(write_numbered(tmp_path / f"a.{suffix}", 50, codec, options)) as video:
        assert_exact(video, range(50))
        assert video.times == pytest.approx(np.arange(50) / 25)
        assert video.rate == pytest.approx(25)
        assert len(video.key_frames) >= 4
        assert not video.problems
        assert not video.interlaced


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "mts"])
def test_variable_rate_and_a_late_first_timestamp(tmp_path, suffix):
    stamps = 1480 + np.cumsum(np.random.default_rng(2).choice([20, 33, 40, 250], 40))
    with Video(write_numbered(tmp_path / f"a.{suffix}", 40, stamps=stamps, tick=Fraction(1, 1000))) as video:
        assert video.times == pytest.approx((stamps - stamps[0]) / 1000)
        assert_exact(video, range(40))


def test_frames_that_an_avi_recorder_dropped_leave_a_gap_in_time(tmp_path):
    stamps = np.r_[0:10, 14:30]
    with Video(write_numbered(tmp_path / "a.avi", 26, "mpeg4", {}, stamps=stamps)) as video:
        assert video.times == pytest.approx(stamps / 25)
        assert_exact(video, range(26))


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_an_hour_at_29_97_does_not_drift(tmp_path, suffix):
    rate, count = Fraction(30000, 1001), 107_892
    with av.open(str(write_numbered(tmp_path / "one.mp4", 1))) as one:
        data = bytes(next(one.demux()))
        with av.open(str(tmp_path / f"hour.{suffix}"), "w") as hour:
            stream = hour.add_stream_from_template(one.streams[0])
            for number in range(count):
                packet = av.Packet(data if number == 0 else b"\0\0\0\2\x09\xf0")
                packet.stream, packet.time_base, packet.is_keyframe = stream, 1 / rate, number == 0
                packet.pts = packet.dts = number
                hour.mux(packet)
    video = Video(tmp_path / f"hour.{suffix}")
    assert np.abs(video.times - np.arange(count) / float(rate)).max() < 0.00051


def test_a_transport_stream_whose_clock_wraps(tmp_path):
    stamps = 2**33 // 3600 - 60 + np.arange(100)
    with Video(write_numbered(tmp_path / "a.mts", 100, stamps=stamps)) as video:
        assert video.times == pytest.approx(np.arange(100) / 25)
        assert_exact(video, range(100))


@pytest.mark.parametrize("cut", [5, 17])
def test_a_trimmed_mp4_hides_what_its_edit_list_hides(tmp_path, cut):
    path = remux(write_numbered(tmp_path / "a.mp4"), tmp_path / "b.mp4", shift=cut * 512)
    with av.open(str(path)) as container:
        assert container.streams[0].frames == 50
    with Video(path) as video:
        assert_exact(video, range(cut, 50))
        assert video.times[0] == 0
        assert not video.problems


def test_a_wrong_count_in_the_header_is_ignored(tmp_path):
    path = write_numbered(tmp_path / "a.avi", 30, "mpeg4", MPEG)
    data = bytearray(path.read_bytes())
    place = data.index(b"strh") + 40
    data[place : place + 4] = (999).to_bytes(4, "little")
    path.write_bytes(data)
    with Video(path) as video:
        assert_exact(video, range(30))


@pytest.mark.parametrize("flags", ["faststart", "negative_cts_offsets", "frag_keyframe", "dash+global_sidx"])
def test_mp4_layouts(tmp_path, flags):
    with Video(write_numbered(tmp_path / "a.mp4", muxer={"movflags": flags})) as video:
        assert_exact(video, range(50))
        assert video.times == pytest.approx(np.arange(50) / 25)


def assert_table_equals_scan(path):
    container, stream = open_video([path])
    with container:
        table = index.read_mp4_table(path, container, stream)
    container, stream = open_video([path])
    with container:
        assert np.array_equal(table, index.scan(container, stream))


def test_an_mp4s_own_tables_say_what_its_packets_say(tmp_path):
    stamps = np.cumsum(np.random.default_rng(3).integers(1, 4, 90))
    path = write_numbered(tmp_path / "a.mp4", 90, options=OPEN_GOP, stamps=stamps)
    assert_table_equals_scan(path)
    assert_table_equals_scan(remux(path, tmp_path / "trimmed.mp4", shift=8 * 512))


@pytest.mark.parametrize(
    ("suffix", "codec", "options"), [("h264", "libx264", B_FRAMES), ("hevc", "libx265", X265)]
)
def test_a_bare_stream_needs_a_rate(tmp_path, suffix, codec, options):
    path = write_numbered(tmp_path / f"a.{suffix}", 50, codec, options)
    with pytest.raises(RateUnknown, match=path.name):
        Video(path)
    with Video(path, VideoOptions(fps=10)) as video:
        assert_exact(video, range(50))


def test_the_true_rate_replaces_the_timestamps(tmp_path):
    path = write_numbered(tmp_path / "a.mp4", 10)
    with Video(path, VideoOptions(fps=0.5)) as video:
        assert (video.rate, video.frame(7).time, video.times[-1]) == (0.5, 14, 18)
    for fps in (0, -1, float("nan"), float("inf")):
        with pytest.raises(AntwalkError, match="frame rate"):
            Video(path, VideoOptions(fps=fps))


def test_a_single_frame_and_ranges(tmp_path):
    with Video(write_numbered(tmp_path / "one.mp4", 1)) as video:
        assert (len(video), video.rate, number_in(video.frame(0))) == (1, 25, 0)
    with Video(write_numbered(tmp_path / "a.mp4", 20)) as video:
        assert [number_in(frame) for frame in video.frames(13, 16)] == [13, 14, 15]
        assert [frame.index for frame in video.frames(18, 99)] == [18, 19]
        assert not [*video.frames(20), *video.frames(5, 5), *video.sample([])]
        for outside in (-1, 20):
            with pytest.raises(AntwalkError, match="no frame"):
                video.frame(outside)


@pytest.mark.parametrize("suffix", ["mp4", "mts", "avi"])
def test_sampling_key_frames_decodes_nothing_else(tmp_path, decoded, suffix):
    video = Video(write_numbered(tmp_path / f"a.{suffix}", options=OPEN_GOP))
    decoded.clear()
    assert [number_in(frame) for frame in video.sample(video.key_frames)] == [0, 12, 24, 36, 48]
    assert len(decoded) == 5


def test_stepping_decodes_each_packet_once(tmp_path, decoded):
    with Video(write_numbered(tmp_path / "a.mp4", options={"g": "250"})) as video:
        for order in (range(50), range(49, -1, -1)):
            video.close()
            decoded.clear()
            assert [number_in(video.frame(i)) for i in order] == list(order)
            assert len(decoded) == 50


def test_a_short_clip_is_not_decoded_again_after_sampling(tmp_path):
    with Video(write_numbered(tmp_path / "a.mp4", options={"g": "250", "sc_threshold": "0"})) as video:
        assert [number_in(frame) for frame in video.sample([20, 49])] == [20, 49]
        reads = effort.reads
        assert [number_in(frame) for frame in video.sample([5, 30])] == [5, 30]
        assert [number_in(frame) for frame in video.frames()] == list(range(50))
        assert effort.reads == reads


def test_jumps_are_exact_when_the_cache_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "CACHE_BYTES", 40_000)
    with Video(write_numbered(tmp_path / "a.mts", options=OPEN_GOP)) as video:
        assert_exact(video, range(50))
        assert 0 < len(video._cache) <= 4


def test_many_threads_at_once(tmp_path):
    def work(seed):
        jumps = np.random.default_rng(seed).integers(0, 50, 30)
        played = [number_in(frame) for frame in video.frames(seed)]
        return played == list(range(seed, 50)) and all(number_in(video.frame(i)) == i for i in jumps)

    with Video(write_numbered(tmp_path / "a.mts")) as video, ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(8)))


def test_closing_frees_the_file_and_leaves_frames_valid(tmp_path):
    path = write_numbered(tmp_path / "a.mp4")
    with Video(path) as video, closing(video.frames(3)) as playing, closing(video.sample([12, 30])) as some:
        kept = [next(playing), video.frame(20), next(some)]
        assert str(path) in [file.path for file in psutil.Process().open_files()]
    assert str(path) not in [file.path for file in psutil.Process().open_files()]
    assert [number_in(frame) for frame in kept] == [3, 20, 12]


@pytest.mark.parametrize(
    "name",
    ["ant_petri_dish.mp4", "mouse.mp4", "flies_pair_arena.mp4", "flies_in_tubes.mp4", "empty_chamber.wmv"],
)
def test_real_recordings_have_the_frames_that_decode(shared_data, name):
    path = shared_data / "videos" / name
    with av.open(str(path)) as container, Video(path) as video:
        times = []
        for number, picture in enumerate(container.decode(video=0)):
            times.append(picture.time)
            if number % 997 == 260:
                assert np.array_equal(video.frame(number).grey(), picture.to_ndarray()[: video.height])
        assert video.times == pytest.approx(np.array(times) - times[0])
        assert video.frame(len(video) - 1).time == video.times[-1]
        assert not video.problems
    if path.suffix == ".mp4":
        assert_table_equals_scan(path)


@pytest.mark.parametrize("tables", ["", ":cqm4=" + ",".join(map(str, range(8, 24)))])
def test_h264_in_avi_is_put_in_order_without_decoding_it_all(tmp_path, decoded, tables):
    options = {"x264-params": f"keyint=150:bframes=3:b-adapt=0:scenecut=0:open-gop=1{tables}"}
    video = Video(write_numbered(tmp_path / "a.avi", 200, options=options))
    assert len(decoded) < 60
    assert [number_in(frame) for frame in video.frames()] == list(range(200))


@pytest.mark.parametrize("suffix", ["mkv", "mts", "mov", "avi"])
def test_sound_during_a_pause_is_not_taken_for_damage(tmp_path, suffix):
    stamps = np.r_[0:20, 70:100]
    silent = write_numbered(tmp_path / f"silent.{suffix}", 50, "mpeg2video", {"g": "12"}, stamps=stamps)
    with av.open(str(silent)) as old, av.open(str(tmp_path / f"a.{suffix}"), "w") as new:
        sound, picture = new.add_stream("ac3", 48000), new.add_stream_from_template(old.streams[0])
        picture.time_base = Fraction(1, 25)
        samples = av.AudioFrame.from_ndarray(np.zeros((2, 4 * 48000), np.float32), "fltp", "stereo")
        samples.sample_rate, samples.pts = 48000, 0
        new.mux(sound.encode(samples))
        for packet, stamp in zip(old.demux(), stamps.tolist(), strict=False):
            packet.stream, packet.time_base, packet.pts, packet.dts = picture, Fraction(1, 25), stamp, stamp
            packet.duration = 1
            new.mux(packet)
    with Video(tmp_path / f"a.{suffix}") as video:
        assert_exact(video, range(50))
        assert video.times == pytest.approx(stamps / 25)
        assert not video.problems
