"""A worker whose decoder goes wrong in the way that the video's name says."""

import os
import time
from pathlib import Path

from tracking.batch import worker
from tracking.video.reader import Video

play = Video.frames


def frames(video, *arguments):
    path = Path(video.paths[0])
    for frame in play(video, *arguments):
        if path.stem == "slow":
            time.sleep(0.02)
        elif frame.index == 20:
            if path.stem == "crash" or (path.stem == "once" and not path.with_suffix(".crashed").exists()):
                path.with_suffix(".crashed").touch()
                os._exit(9)
            if path.stem == "hang":
                time.sleep(600)
            if path.stem == "bug":
                raise ZeroDivisionError("two\nlines")
            if path.stem == "unplugged":
                path.unlink()
                video.problems.append("the rest is unreadable")
                return
        yield frame


Video.frames, worker._PIECE_S = frames, 0
worker.main()
