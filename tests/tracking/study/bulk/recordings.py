from pathlib import Path

from tracking.study.model import Arena, Recording, Track, VideoFile


def named(*paths, animals=1):
    """Recordings whose videos do not exist."""
    return [
        Recording(
            Path(path).stem,
            (VideoFile(str(Path("/films", path)), path),),
            (640, 480),
            100,
            arenas=(Arena(tracks=tuple(Track() for _ in range(animals))),),
        )
        for path in paths
    ]


def outcome(recordings, filling):
    """For each animal, its values or why it has none."""
    return [filling.values.get(t.id) or filling.failures[t.id] for each in recordings for t in each.tracks]
