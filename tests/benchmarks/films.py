"""Generated recordings, rendered once into the cache folder."""

import pickle
from dataclasses import dataclass, replace

import av

from analysis.output import staged_file
from tests.benchmarks.harness import INPUTS
from tests.scenes import click_on
from tracking.synthetic.render import render
from tracking.synthetic.scene import Scene


@dataclass(frozen=True)
class Film:
    """A scene, played `times` over. At each join the ant leaps back to its start, and must be found again."""

    name: str
    title: str
    scene: Scene
    times: int = 1

    @property
    def frames(self):
        return self.scene.n_frames * self.times

    @property
    def truth(self):
        path = INPUTS / f"benchmark-{self.name}.truth"
        if not path.exists():
            path.write_bytes(pickle.dumps(render(self.scene, path.with_suffix(".mp4"))))
        return pickle.loads(path.read_bytes())

    @property
    def click(self):
        return click_on(self.truth)

    @property
    def path(self):
        assert self.truth
        once = INPUTS / f"benchmark-{self.name}.mp4"
        path = once.with_stem(f"{once.stem}-{self.times}") if self.times > 1 else once
        if not path.exists():
            with staged_file(path) as scratch:
                _repeat(once, scratch, self.scene.seconds, self.times)
        return path


def _repeat(source, target, seconds, times):
    with av.open(str(source)) as first, av.open(str(target), "w", "mp4") as container:
        stream = container.add_stream_from_template(first.streams.video[0])
        for turn in range(times):
            with av.open(str(source)) as given:
                for packet in filter(lambda packet: packet.size, given.demux(video=0)):
                    shift = round(turn * seconds / packet.time_base)
                    packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                    container.mux(packet)


_SMALL = Scene(
    960, 540, 60, seed=13, ant_length_px=14, canvas_mm=(260, 170), noise=1, key_interval=250, crf=26
)
_LONG_GOP = Scene(seconds=10, seed=14, key_interval=250)
_UHD = Scene(3840, 2160, 5, seed=15, ant_length_px=18, key_interval=125, crf=24)

WALK = Film("walk", "1080p, 60 s", Scene(seconds=60, seed=11))
PROTOCOL = Film(
    "protocol",
    "1080p, 147 s with a 72 s walk",
    Scene(seconds=147, brush_s=60, walk_s=72, key_interval=12, seed=12),
)
SMALL = Film("small", "540p, 60 s", _SMALL)
SHORT = Film("short", "540p, 8 s", replace(_SMALL, seconds=8))
SMALL_LONG = Film("small", "540p, 10 min", _SMALL, 10)
CLIP = Film("long-gop", "1080p, 10 s, one key frame", _LONG_GOP)
DIRTY = Film("dirty", "1080p, 10 s, one key frame, with dirt", replace(_LONG_GOP, dirt=10))
LONG_GOP = Film("long-gop", "1080p, 10 min, key frames 10 s apart", _LONG_GOP, 60)
UHD = Film("4k", "4K, 10 s, key frames 5 s apart", _UHD, 2)
