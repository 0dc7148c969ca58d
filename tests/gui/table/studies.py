"""Studies of any size, whose videos are empty files and whose tracks are made up."""

import datetime

import av
import numpy as np

from analysis.trajectory import Metadata, Status
from tracking.calibration import Calibration
from tracking.colour.settings import Appearance, Click, MaskSettings
from tracking.points import POINT
from tracking.study.model import Arena, Recording, Track, VideoFile
from tracking.study.store import Study

CORNERS = Calibration(((40, 30), (440, 30), (440, 330), (40, 330)), (160, 120))
MASK = MaskSettings((200, 200, 200), Appearance((20, 20, 20), 12, 4))
FRAMES = 100


def generated_study(folder, count):
    """Recording n is lost in n % 10 of its 100 frames. Every fifth is not set up."""
    folder.mkdir(parents=True, exist_ok=True)
    recordings = []
    for n in range(count):
        day = datetime.date(2012, 5, 1) + datetime.timedelta(n // 30)
        metadata = Metadata((0, 20, 30, 45, 60)[n % 5], "ABC"[n % 3], 26, 50, day, str(n % 30 + 1))
        (path := folder / f"{metadata.colony}_{day}_ant{n + 1}.mp4").touch()
        marks = {"click": Click(0, 100, 100), "settings": MASK} if n % 5 != 4 else {}
        arena = Arena(calibration=CORNERS if marks else None, tracks=(Track(metadata=metadata, **marks),))
        recordings.append(
            Recording(path.stem, (VideoFile(str(path), str(n)),), (480, 360), FRAMES, arenas=(arena,))
        )
    with Study(folder / "study.antwalk", create=True) as study:
        study._db.execute("PRAGMA synchronous = OFF")
        study.apply(added=recordings)
        for n, recording in enumerate(recordings):
            if recording.stop:
                study.extend_run(recording, range(FRAMES), {recording.tracks[0].id: _points(n % 10)}, "", ())
    return folder / "study.antwalk"


def _points(lost):
    points = np.zeros(FRAMES, POINT)
    points["frame"] = frames = np.arange(FRAMES)
    points["t"], points["x"], points["y"] = frames / 25, 100 + frames, 100 + 10 * np.sin(frames / 9)
    points["status"], points["confidence"], points["size"] = Status.TRACKED, 1, 1
    gap = points[50 : 50 + lost]
    gap["status"], gap["x"], gap["y"] = Status.LOST, np.nan, np.nan
    return points


def write_parts(folder, *counts, width=64):
    """One film in several files. Its frame n is all of the grey 10 n."""
    paths, first = [], 0
    for number, count in enumerate(counts, 1):
        paths.append(folder / f"part{number}.mkv")
        with av.open(str(paths[-1]), "w") as container:
            stream = container.add_stream("ffv1", 25, width=width, height=48, pix_fmt="yuv444p")
            for n in range(first, first := first + count):
                picture = av.VideoFrame.from_ndarray(np.full((48, width, 3), 10 * n, np.uint8))
                container.mux(stream.encode(picture))
            container.mux(stream.encode())
    return paths
