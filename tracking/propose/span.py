"""When the walk starts and ends, found among the key frames without decoding the idle parts."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import chain
from typing import NamedTuple

import numpy as np

from analysis.errors import Progress
from tracking.colour.settings import Click
from tracking.colour.spots import Body
from tracking.follow.kept import Rewind
from tracking.follow.target import Target
from tracking.follow.tracker import STEPPING_OFF_S, followers_for, step_together
from tracking.footage import Footage
from tracking.propose.lookout import Footing, Lookout
from tracking.propose.solitude import Motion

Inside = Callable[[float, float], bool]

_BEYOND_S = (2, 6, 15)  # a hand may hide the animal at the supposed start or end, so look this far past them
_BRUSH_LENGTHS = 3  # how far the ant wanders on the brush
_BESET, _BESET_FRAMES = 0.3, 3  # the share of the walk, and the fewest frames that show it
_BLINK, _STRIDE = 3, 1.5  # frames and animal lengths: no break in a trail


class Seen(NamedTuple):
    body: Body
    footing: Footing
    motion: Motion

    @property
    def alone(self) -> bool:
        return self.motion is Motion.ALONE

    @property
    def free(self) -> bool:
        return self.alone and not self.footing.by_something

    @property
    def dirt(self) -> bool:
        return self.motion is Motion.NONE and not self.footing.by_something


class Census:
    """The animals in those frames that have been looked at. It looks only `within` these."""

    def __init__(self, footage: Footage, lookout: Lookout, within: range) -> None:
        self._footage, self._lookout, self.within = footage, lookout, within
        self.frames: dict[int, list[Seen]] = {}

    def look_at(self, indices: Iterable[int]) -> None:
        wanted = {index for index in indices if index in self.within} - set(self.frames)
        self.frames |= {index: [] for index in wanted}
        for frame in self._footage.stills(wanted):
            self.frames[frame.index] = [
                Seen(body, self._lookout.footing(frame, body), self._lookout.motion(frame, body))
                for body in self._lookout.animals(frame)
            ]

    def walking(self, inside: Inside) -> dict[int, list[Seen]]:
        """By frame, in order: the animals in the arena, leaving out one that has not yet left the brush."""
        seen = {
            i: [self._put_to_vote(s) for s in self.frames[i] if inside(s.body.x, s.body.y)]
            for i in sorted(self.frames)
        }
        reach = _BRUSH_LENGTHS * self._lookout.length
        sightings = [(i, s) for i, all_ in seen.items() for s in all_]
        perched = [(i, s.body) for i, s in sightings if s.alone and s.footing.perched]

        def off(index: int, one: Seen) -> bool:
            """At the rim of a brush that lies still, an ant seems free, until it is seen on the brush."""
            return one.free and not any(i > index and one.body.distance(b.x, b.y) < reach for i, b in perched)

        free = next((i for i, s in sightings if off(i, s)), None)
        doubtful = [(i, s) for i, s in sightings if not off(i, s)]

        def still(index: int, one: Seen) -> bool:
            """One that is not free, but somewhere else each time, is walking in or along a shadow."""
            return any(i != index and one.body.distance(s.body.x, s.body.y) < reach for i, s in doubtful)

        lone = [(i, s) for i, s in sightings if len(seen[i]) == 1 and s.alone and not s.footing.on_something]

        def held(index: int, one: Seen) -> bool:
            """One that was on the floor elsewhere before has only walked into a shadow."""
            walked = any(i < index and one.body.distance(s.body.x, s.body.y) > reach for i, s in lone)
            carried = one.footing.on_something and not one.alone
            return one.footing.perched or (not walked and (carried or still(index, one)))

        last_held = max((i for i, s in doubtful if (free is None or i < free) and held(i, s)), default=-1)
        return {
            i: [s for s in all_ if i > last_held and (s.alone or not still(i, s))] for i, all_ in seen.items()
        }

    def beset(self, inside: Inside, animals: int, first: int, last: int) -> bool:
        """Whether, for much of this stretch, the arena shows more than so many animals, and not all alone.

        A hand that stays so long passes for the floor, and a follower may go over to its marks.
        """
        looked = [index for index in sorted(self.frames) if first <= index <= last]
        seen = ([s for s in self.frames[i] if not s.dirt and inside(s.body.x, s.body.y)] for i in looked)
        beset = np.array([len(all_) > animals and not all(s.alone for s in all_) for all_ in seen], float)
        frames = np.diff(looked) @ (beset[1:] + beset[:-1]) / 2
        return bool(beset.sum() >= _BESET_FRAMES and frames > _BESET * (last - first))

    def _put_to_vote(self, one: Seen) -> Seen:
        """What rests in one place is one thing, and is alone if at least half of its sightings are."""
        reach, everything = self._lookout.length / 3, chain(*self.frames.values())
        votes = [s.alone for s in everything if one.body.distance(s.body.x, s.body.y) < reach]
        alone = 2 * sum(votes) >= len(votes) + (not one.alone)
        return one if alone == one.alone else one._replace(motion=Motion.ALONE if alone else Motion.CARRIED)

    def close_in(self, arenas: Sequence[Inside], progress: Progress) -> None:
        """Look at key frames until each arena's first and last with a walker have an idle one beside."""
        for turn in range(1000):
            progress(turn / (turn + 4))
            wanted = {i for inside in arenas for i in self._next_looks(self.walking(inside))} - set(
                self.frames
            )
            if not wanted:
                return
            self.look_at(wanted)

    def _next_looks(self, walking: Mapping[int, Sequence[Seen]]) -> Iterable[int]:
        keys, times = self._footage.video.key_frames, self._footage.video.times
        keys = keys[(keys >= self.within.start) & (keys < self.within.stop)]
        present = [index for index, bodies in walking.items() if bodies]
        if not present:
            return
        for edge, way in ((present[0], -1), (present[-1], 1)):
            beyond = keys[(keys - edge) * way > 0][::way]
            unknown = next((n for n, key in enumerate(beyond.tolist()) if key in walking), len(beyond))
            if unknown:
                yield int(beyond[unknown // 2])
            elif len(beyond):
                away = np.abs(times[beyond] - times[edge])
                looked = away[[key in walking for key in beyond.tolist()]]
                for seconds in _BEYOND_S:
                    if not (np.abs(looked - seconds) < seconds / 2).any():
                        yield int(beyond[np.abs(away - seconds).argmin()])


class _Trail:
    """Where an animal is known to have been. A follower that has lost it may go on with a mark on a hand."""

    def __init__(self, lookout: Lookout, known: Click) -> None:
        self._lookout, self._last = lookout, known
        self._refused: Body | None = None

    def leads_to(self, playback: Rewind, index: int, body: Body) -> bool:
        """Whether this is the same animal: it is next to its last place, or else it is alone."""
        last, near = self._last, _STRIDE * self._lookout.length
        if abs(index - last.frame) > _BLINK or body.distance(last.x, last.y) > near:
            if self._refused and self._refused.distance(body.x, body.y) < near:
                return False
            frame = playback.decode(index)
            if not (frame and self._lookout.motion(frame, body) is Motion.ALONE):
                self._refused = body
                return False
        self._last = Click(index, body.x, body.y)
        return True


def first_steps(
    footage: Footage, lookout: Lookout, targets: Sequence[Target], idle: int, earliest: int
) -> list[tuple[int, Click]]:
    """Follow the animals backwards from their clicks to the start of each, and its first position.

    Frame `idle` is the last that is known to have no walker, or −1. None starts before frame `earliest`.
    """
    firsts = [target.click for target in targets]
    followers = followers_for(footage, targets)
    second = max(round(footage.video.rate), 2)
    recent: list[deque[Click]] = [deque([first], second) for first in firsts]
    before = footage.stills([idle] * (idle >= 0))  # what lay there then as well is the brush
    trails = [_Trail(lookout, first) for first in firsts]
    going = set(range(len(targets)))

    def by_brush(i: int, place: Click) -> bool:
        body = followers[i].memory.posed(place.x, place.y, 0)
        return any(lookout.footing(frame, body).by_something for frame in before)

    with closing(Rewind(footage.video)) as playback:
        for index in range(targets[0].click.frame - 1, earliest - 1, -1):
            finds = step_together(followers, playback, index, index + 1)
            for i in list(going):
                find, view = finds[i], playback.view(index)
                if find is None or view is None or not trails[i].leads_to(playback, index, find.body):
                    if index <= idle or (index <= idle + second and by_brush(i, firsts[i])):
                        going.remove(i)
                    continue
                then = (lookout.footing(frame, find.body) for frame in before)
                if lookout.footing(view, find.body).on_something:
                    going -= {i} if index <= idle or any(f.on_something for f in then) else set()
                    continue
                firsts[i] = Click(index, find.body.x, find.body.y)
                recent[i].append(firsts[i])
                later = recent[i][0]
                still = len(recent[i]) == second and find.body.distance(later.x, later.y) < lookout.length
                if still and (index <= idle or by_brush(i, recent[i][second // 2])):  # on the brush's tip
                    firsts[i] = later
                    going.remove(i)
            if not going:
                break
        starts = [first.frame for first in firsts]
        for i, first in enumerate(firsts):
            body = followers[i].memory.posed(first.x, first.y, 0)
            if (view := playback.view(first.frame)) and lookout.footing(view, body).by_something:
                starts[i] = max(first.frame - round(STEPPING_OFF_S * second), earliest)
    return list(zip(starts, firsts, strict=True))


def last_step(
    footage: Footage, lookout: Lookout, target: Target, last: Click, idle: int, inside: Inside
) -> Click | None:
    """Follow an animal on from `last` to its last place in the arena. None if it stays to the video's end.

    Frame `idle` is the next that is known to have no animal.
    """
    (follower,) = followers_for(footage, [target])
    follower.memory.place(last.x, last.y)
    trail = _Trail(lookout, last)
    with closing(Rewind(footage.video)) as playback:
        for index in range(last.frame + 1, len(footage.video)):
            (find,) = step_together([follower], playback, index, index - 1)
            if find and trail.leads_to(playback, index, find.body) and inside(find.body.x, find.body.y):
                last = Click(index, find.body.x, find.body.y)
            elif index >= idle:
                break
    return None if last.frame == len(footage.video) - 1 else last
