"""One pass over a recording, following every clicked animal."""

import math
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import combinations
from typing import NamedTuple

import msgspec

from analysis.trajectory import Status
from tracking.colour.settings import MaskSettings
from tracking.colour.tone import Tone
from tracking.follow.follower import Follower
from tracking.follow.kept import Playback
from tracking.follow.memory import PARTING, Find, Memory, untangle
from tracking.follow.target import Target
from tracking.footage import Footage
from tracking.video.frame import Frame

STEPPING_OFF_S = 0.25

Row = tuple[int, float, float, float, int, float, float, bool]
"""The fields of `tracking.points.POINT`."""


class Step(NamedTuple):
    frame: Frame | None
    """None if the frame is unreadable, or did not have to be decoded."""
    rows: list[Row]
    """One for each target."""


class Tracker:
    """`checkpoint()` between two steps is the whole state: a tracker made from it goes on identically."""

    def __init__(self, footage: Footage, named: Mapping[str, Target], checkpoint: str | None = None) -> None:
        self.names, targets = list(named), list(named.values())
        self.first_frame = self.next_frame = min(target.start for target in targets)
        self._footage = footage
        self._fixes = [{fix.frame: fix for fix in (target.click, *target.fixes)} for target in targets]
        # Just before its first known place the animal is stepping off the brush, whose tip may pass for it.
        self._begins = [
            min(fixes)
            if 0 <= min(fixes) - target.start <= STEPPING_OFF_S * footage.video.rate + 1 and target.fixes
            else target.start
            for target, fixes in zip(targets, self._fixes, strict=True)
        ]
        if checkpoint:
            self.next_frame, memories = msgspec.json.decode(checkpoint, type=tuple[int, list[Memory]])
            self._followers = followers_for(footage, targets, memories)
        else:
            self._followers = followers_for(footage, targets)
            for follower, target in zip(self._followers, targets, strict=True):
                follower.memory.missed = target.click.frame - target.start  # until its click, it is sought

    def checkpoint(self) -> str:
        return msgspec.json.encode((self.next_frame, [f.memory for f in self._followers])).decode()

    def steps(self, stop: int) -> Generator[Step]:
        """Follow up to just before frame `stop`, with one step for every frame."""
        times = self._footage.video.times
        with closing(self._footage.playback()) as playback:
            for index in range(self.next_frame, stop):
                followers = []
                for begin, fixes, follower in zip(self._begins, self._fixes, self._followers, strict=True):
                    if fix := fixes.get(index):
                        follower.memory.place(fix.x, fix.y)
                    followers.append(follower if begin <= index else None)
                finds = step_together(followers, playback, index, index - 1)
                self.next_frame, time = index + 1, times.item(index)
                yield Step(playback.decoded(index), [_row(index, time, find) for find in finds])


def followers_for(
    footage: Footage, targets: Sequence[Target], memories: Sequence[Memory] | None = None
) -> list[Follower]:
    """Followers that have these memories, or else have just met each animal at its click."""
    clicks = tuple(target.click for target in targets)
    followers = []
    for i, (click, settings, _, regions, _) in enumerate(targets):
        kind = next(t.settings for t in targets if t.settings == settings or _alike(t.settings, settings))
        memory = memories[i] if memories else Memory(click.x, click.y)
        follower = Follower(
            footage.mask(settings, clicks, regions), memory, partial(footage.scout, kind, clicks)
        )
        if not memories:
            follower.meet(footage.clicked_frame(click), click.x, click.y)
        followers.append(follower)
    return followers


def step_together(
    followers: Sequence[Follower | None], playback: Playback, index: int, last: int
) -> list[Find | None]:
    """Move each follower from frame `last` to frame `index`. None is an animal that is not followed yet."""
    view = playback.view(index)
    expected = [f.memory.expected() if f else None for f in followers] if len(followers) > 1 else []
    finds: list[Find | None] = []
    for i, follower in enumerate(followers):
        if follower and view:
            others = [body for j, body in enumerate(expected) if body and j != i]
            finds.append(find := follower.step(view, others, partial(playback.view, last)))
            if expected and find and not expected[i]:
                expected[i] = find.body  # found again, so not to be taken by another that is lost
        else:
            finds.append(None)
            if follower:
                follower.memory.remember(None)
    if expected:
        _flag_both(followers, finds)
        for a, b in combinations([f.memory for f in followers if f and f.memory.parted], 2):
            untangle(a, b)
    return finds


def _flag_both(followers: Sequence[Follower | None], finds: list[Find | None]) -> None:
    """Each animal judges a meeting in its own window. If one has met the other, so has the other."""
    met = [
        find.body
        for f, find in zip(followers, finds, strict=True)
        if f and find and f.memory.parted == PARTING
    ]
    for i, (follower, find) in enumerate(zip(followers, finds, strict=True)):
        if (
            follower
            and find
            and any(
                b.distance(find.body.x, find.body.y) < (b.axes[0] + follower.memory.length) * 0.6 for b in met
            )
        ):
            follower.memory.parted, follower.memory.parted_size = PARTING, 0
            finds[i] = find._replace(meeting=True)


def _alike(a: MaskSettings, b: MaskSettings) -> bool:
    """Whether one search of the picture serves both animals."""
    if a.animal is None or b.animal is None:
        return False
    first, second = Tone.of(a), Tone.of(b)
    ratios = (a.animal.length / b.animal.length, a.animal.width / b.animal.width, first.depth / second.depth)
    return first.polarity == second.polarity != 0 and all(1 / 1.5 < ratio < 1.5 for ratio in ratios)


def _row(frame: int, time: float, find: Find | None) -> Row:
    if find is None:
        return frame, time, math.nan, math.nan, Status.LOST, 0, math.nan, False
    return frame, time, find.body.x, find.body.y, Status.TRACKED, find.confidence, find.size, find.meeting
