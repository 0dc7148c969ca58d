"""What a study holds. Every value is frozen, so an edit is a new recording in place of the old one."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import msgspec

from analysis.trajectory import Metadata
from tracking.calibration import Calibration
from tracking.colour.settings import Click, MaskSettings
from tracking.follow.target import Target
from tracking.regions import Region
from tracking.review.corrections import Correction, fixes
from tracking.review.suspects import Suspect
from tracking.video.options import VideoOptions, is_image

NO_SCALE = "It has no scale"
"""How a batch's note about corners that it could not use begins."""
_FINGERPRINT_BYTES = 1 << 16


def digest(*values: object) -> str:
    """Through JSON and back with every number a float, so that 40 and 40.0 are the same setting."""
    plain = json.loads(msgspec.json.encode(values, enc_hook=float), parse_int=float)
    return hashlib.sha256(repr(plain).encode()).hexdigest()[:32]


def _new_id() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True)
class Track:
    """One animal. It can be tracked once it has a click and settings."""

    id: str = field(default_factory=_new_id)
    metadata: Metadata = field(default_factory=Metadata)
    click: Click | None = None
    settings: MaskSettings | None = None
    start: int | None = None
    """The first frame. None is the frame of the click."""
    end: int | None = None
    """The last frame. None is the end of the video."""
    release: Click | None = None
    """Where the animal was found at its proposed start, before the click."""
    corrections: tuple[Correction, ...] = ()
    approved: tuple[Suspect, ...] = ()
    """Doubtful stretches that the user has looked at and left as they are."""
    excluded: str | None = None
    """Why the animal is left out of every analysis and export."""

    @property
    def ready(self) -> bool:
        return self.click is not None and self.settings is not None

    @property
    def length_px(self) -> float:
        """The animal's length. The paper's preset does not measure it, and has room for a quarter window."""
        if self.settings is None:
            return 0
        return self.settings.animal.length if self.settings.animal else self.settings.window / 4

    @property
    def first_frame(self) -> int:
        if self.start is not None:
            return self.start
        return self.click.frame if self.click else 0


@dataclass(frozen=True)
class Arena:
    id: str = field(default_factory=_new_id)
    calibration: Calibration | None = None
    tracks: tuple[Track, ...] = field(default_factory=lambda: (Track(),))
    regions: tuple[Region, ...] = ()
    template: Calibration | None = None
    """For an arena with no calibration yet: a batch looks for the corners, and takes the rest from this."""

    @property
    def given_scale(self) -> Calibration | None:
        """For its size and lens. Only `calibration` has this recording's own corners."""
        return self.calibration or self.template


@dataclass(frozen=True)
class VideoFile:
    path: str
    """Absolute here, and relative to the study in its file."""
    fingerprint: str
    """Tells the same video under another name."""

    @classmethod
    def at(cls, path: Path) -> Self:
        summed = hashlib.sha256()
        if path.is_dir():
            images = sorted(filter(is_image, path.iterdir()))
            summed.update(repr([(image.name, image.stat().st_size) for image in images]).encode())
            for image in images[:: max(len(images) // 2, 1)]:
                summed.update(cls.at(image).fingerprint.encode())
        else:
            size = path.stat().st_size
            summed.update(str(size).encode())
            with path.open("rb") as file:
                for offset in (0, size // 2, max(size - _FINGERPRINT_BYTES, 0)):
                    file.seek(offset)
                    summed.update(file.read(_FINGERPRINT_BYTES))
        return cls(str(path.resolve()), summed.hexdigest()[:32])

    def is_gone(self) -> bool:
        """Whether its path leads to nothing that can be read, or to another video."""
        try:
            return not self.is_at(Path(self.path))
        except OSError:
            return True

    def is_at(self, path: Path) -> bool:
        """A study of format 1 knows a folder of images by its files' names and sizes alone."""
        listing = sorted((f.name, f.stat().st_size) for f in path.iterdir()) if path.is_dir() else None
        by_listing = hashlib.sha256(repr(listing).encode()).hexdigest()[:32]
        return self.fingerprint in (self.at(path).fingerprint, by_listing)


@dataclass(frozen=True)
class Recording:
    name: str
    files: tuple[VideoFile, ...]
    picture: tuple[int, int]
    """Width and height in pixels, kept so that results do not need the video."""
    frames: int
    options: VideoOptions = field(default_factory=VideoOptions)
    arenas: tuple[Arena, ...] = field(default_factory=lambda: (Arena(),))
    id: str = field(default_factory=_new_id)
    notes: tuple[str, ...] = ()
    """What a batch doubted when it set the recording up, until the user has reviewed it."""
    origin: tuple[str, ...] = ()
    """One of these marks tells the same animal of the same table, even if it is edited or read otherwise."""

    @property
    def paths(self) -> Sequence[Path]:
        return [Path(file.path) for file in self.files]

    @property
    def fingerprints(self) -> tuple[str, ...]:
        return tuple(file.fingerprint for file in self.files)

    @property
    def tracks(self) -> tuple[Track, ...]:
        return tuple(track for arena in self.arenas for track in arena.tracks)

    @property
    def included(self) -> bool:
        return any(track.excluded is None for arena in self.arenas for track in arena.tracks)

    @property
    def scaled(self) -> bool:
        return all(arena.calibration for arena in self.arenas)

    @property
    def awaits_corners(self) -> bool:
        return any(arena.template and not arena.calibration for arena in self.arenas)

    @property
    def open_notes(self) -> tuple[str, ...]:
        """The notes, but for those about a lack of scale that has been mended since."""
        mended = self.notes and all(arena.given_scale for arena in self.arenas)
        return tuple(note for note in self.notes if NO_SCALE not in note) if mended else self.notes

    @property
    def stop(self) -> int:
        """The frame before which tracking ends."""
        ends = (self.frames if t.end is None else min(t.end + 1, self.frames) for t in self.tracks if t.ready)
        return max(ends, default=0)

    def name_of(self, track: Track) -> str:
        """In the results. Several animals are numbered from 1."""
        ids = [each.id for each in self.tracks]
        return self.name if len(ids) == 1 else f"{self.name}-{ids.index(track.id) + 1}"

    def arena_of(self, track: Track) -> Arena:
        return next(arena for arena in self.arenas if any(t.id == track.id for t in arena.tracks))

    def with_arena(self, arena: Arena) -> Self:
        """Put `arena` in place of the one with its id."""
        return replace(self, arenas=tuple(arena if a.id == arena.id else a for a in self.arenas))

    def with_track(self, track: Track) -> Self:
        """Put `track` in place of the one with its id."""
        arena = self.arena_of(track)
        tracks = tuple(track if t.id == track.id else t for t in arena.tracks)
        return self.with_arena(replace(arena, tracks=tracks))

    def targets(self) -> dict[str, Target]:
        """What the tracker is to follow, by track id."""
        return {
            track.id: Target(
                track.click,
                track.settings,
                min(track.first_frame, track.click.frame, (track.release or track.click).frame),
                arena.regions,
                (*filter(None, [track.release]), *fixes(track.corrections)),
            )
            for arena in self.arenas
            for track in arena.tracks
            if track.click and track.settings
        }

    def tracking_key(self) -> str:
        """A digest of all that the tracker's positions depend on. Equal keys give equal points."""
        return digest(self.fingerprints, self.options, self.targets())
