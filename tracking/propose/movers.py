"""Finding what the animal looks like, from what moves between a few frames of the recording."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from analysis.errors import Progress
from tracking.colour.clutter import Box, centred_box
from tracking.colour.settings import Click
from tracking.colour.setup import Sight, sight_at
from tracking.colour.tone import Bytes, Tone
from tracking.footage import Footage, is_blank
from tracking.propose.solitude import Motion, Solitude
from tracking.video.frame import Frame

FIRST_LOOK = 9
_CLOSEST_LOOK_S = 2.0
_FAINTEST = 10  # levels of 255
_TRIES, _SIGHTS_PER_FRAME = 6, 3
_SURE, _OUTVOTED = 3, 0.25  # after so many sights of one kind, a change this much fainter cannot outvote it
_ELBOW_ROOM = 0.075  # of the picture's shorter side
_CROWD = 5  # so many times a change's own area, within that room
_LIGHT_GRID = (32, 18)


class Mover(NamedTuple):
    click: Click
    sight: Sight


class _Change(NamedTuple):
    x: int
    y: int
    size: int
    crowded: bool


def find_movers(
    footage: Footage, allowed: Callable[[float, float], bool], solitude: Solitude, progress: Progress
) -> list[Mover]:
    """Sights of one kind of animal, each at a new place, the most typical first. Empty if none moves."""
    movers: list[Mover] = []
    followed: list[Mover] = []

    def look_at(indices: Sequence[int]) -> list[Mover]:
        frames = [frame for frame in footage.stills(indices) if not is_blank(frame)]
        known = {mover.click.frame for mover in movers}
        if len(frames) > 1:
            movers.extend(
                mover for mover in _movers(frames, allowed, solitude) if mover.click.frame not in known
            )
        return _commonest_kind(movers)

    rounds = list(_rounds(footage))
    for done, indices in enumerate(rounds):
        progress(done / len(rounds))
        if best := look_at(indices):
            return best
        # A short walk may show in one frame only: look at the seconds around it.
        for mover in sorted(set(movers) - set(followed), key=lambda m: (-_weight(m), m.click.frame))[:2]:
            followed.append(mover)
            if best := look_at(_around(footage, mover.click.frame)):
                return best
    return []


def evenly(frames: int, count: int) -> list[int]:
    return np.linspace(0, frames - 1, count).round().astype(int).tolist()


def _around(footage: Footage, frame: int) -> list[int]:
    times, keys = footage.video.times, footage.video.key_frames
    near = keys[np.abs(times[keys] - times[frame]) < 2 * _CLOSEST_LOOK_S]
    among = near if len(near) > 3 else np.arange(len(times))
    moments = times[frame] + _CLOSEST_LOOK_S * np.linspace(-1.5, 1.5, 7)
    return among[np.abs(times[among] - moments[:, None]).argmin(axis=1)].tolist()


def _rounds(footage: Footage) -> Iterator[list[int]]:
    """Sets of frames that each span the recording: a few key frames, and in the end one every two seconds."""
    video = footage.video
    if len(video.key_frames) > 2:
        yield footage.spread(FIRST_LOOK)
    count = min(max(round(video.times[-1] / _CLOSEST_LOOK_S), FIRST_LOOK), len(video))
    indices = footage.spread(count) if len(video.key_frames) >= count else evenly(len(video), count)
    sets = math.ceil(count / 16)
    yield from (indices[i::sets] for i in range(sets))
    yield [indices[0], indices[len(indices) // 2], indices[-1]]  # far apart, for a slow animal


def _movers(
    frames: Sequence[Frame], allowed: Callable[[float, float], bool], solitude: Solitude
) -> list[Mover]:
    """In the order of the frames, and in each the strongest change first."""
    step = math.ceil(max(frames[0].width, frames[0].height) / 2600)
    greys = [np.ascontiguousarray(frame.grey(step)) for frame in frames]
    light = np.median([_light(grey) for grey in greys], axis=0)
    greys = [_relit(grey, light) for grey in greys]
    usuals, changes = [], []
    for i, grey in enumerate(greys):
        # Only its neighbours in time say what is usual, as a hand may be there for most of the recording.
        middle = min(max(i, 1), len(greys) - 2)
        usuals.append(median_of_three(*greys[middle - 1 : middle + 2]) if len(greys) > 2 else greys[1 - i])
        places = [place for place in _changes(grey, usuals[i], step) if allowed(place.x, place.y)]
        changes += [(rank, i, *place) for rank, place in enumerate(places[:_TRIES])]
    found: list[list[Mover]] = [[] for _ in frames]
    faintest = 0.0
    for _, i, x, y, size, crowded in sorted(changes):
        change = int(greys[i][y // step, x // step]) - int(usuals[i][y // step, x // step])
        if abs(change) < faintest or (faintest and crowded) or len(found[i]) == _SIGHTS_PER_FRAME:
            continue
        sight = sight_at(frames[i], x, y, 1 if change > 0 else -1, 12 * size + 30)
        if (
            sight
            and _is_whole(sight, frames[i])
            and _is_new(sight, greys[i], usuals[i], step)
            and solitude.motion(frames[i], sight, frames) is Motion.ALONE
        ):
            found[i].append(Mover(Click(frames[i].index, sight.x, sight.y), sight))
            if len(kind := _commonest_kind([*chain(*found)])) >= _SURE:
                faintest = _OUTVOTED * min(mover.sight.depth for mover in kind)
    return [*chain(*found)]


def _light(grey: Bytes) -> np.ndarray:
    return cv2.resize(grey[::4, ::4], _LIGHT_GRID, interpolation=cv2.INTER_AREA) + np.float32(8)


def _relit(grey: Bytes, light: np.ndarray) -> Bytes:
    """The picture under the usual light, smoothed against noise."""
    gain = cv2.medianBlur((64 * light / _light(grey)).round().clip(1, 255).astype(np.uint8), 5)
    return np.asarray(cv2.blur(cv2.multiply(grey, cv2.resize(gain, grey.shape[::-1]), scale=1 / 64), (2, 2)))


def median_of_three(a: Bytes, b: Bytes, c: Bytes) -> Bytes:
    return np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))


def _changes(grey: Bytes, usual: Bytes, step: int) -> list[_Change]:
    """Each patch that differs from the usual picture, the strongest first.

    One in a crowd counts for less, or the marks on a hand would take all the tries.
    """
    change = cv2.absdiff(grey, usual)
    threshold = max(_FAINTEST, 8 * float(change[::8, ::8].mean(dtype=np.float32).clip(0, 3)))
    changed = (change > threshold).view(np.uint8)
    found = []
    for outline in cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = x, y, w, h = Box(*cv2.boundingRect(outline))
        if w * h >= 4 and max(w, h) < min(grey.shape) / 2.5:
            _, peak, _, (column, row) = cv2.minMaxLoc(change[box.slices])
            around = box.grown(max(3 * w, 3 * h, round(_ELBOW_ROOM * min(grey.shape))), grey.shape[::-1])
            crowd = cv2.countNonZero(changed[around.slices]) / cv2.countNonZero(changed[box.slices]) / _CROWD
            strength = peak * (cv2.contourArea(outline) + w + h) ** 0.25 / max(crowd, 1)
            found.append(
                (strength, _Change((x + column) * step, (y + row) * step, max(w, h) * step, crowd > 1))
            )
    return [place for _, place in sorted(found, reverse=True)]


def _is_whole(sight: Sight, frame: Frame) -> bool:
    """What the picture's edge cuts may be the tip of something larger, such as a finger."""
    return min(sight.x, sight.y, frame.width - sight.x, frame.height - sight.y) > sight.animal.length / 2


def _is_new(sight: Sight, grey: Bytes, usual: Bytes, step: int) -> bool:
    """Whether the spot is missing from the usual picture. Dirt that flickers or shifts is not."""
    side = round(sight.animal.length / step) + 4
    around = centred_box(sight.x, sight.y, side, step, grey.shape[::-1]).slices
    sign = Tone(sight.background, sight.animal.colour).polarity
    now, usually = (sign * picture[around].astype(np.float32) for picture in (grey, usual))
    floor = np.percentile(now, 20)
    body = now > (floor + now.max()) / 2
    if not body.any():
        return False
    nudged = cv2.dilate(usually, np.ones((3, 3), np.uint8))
    return bool((now - nudged)[body].mean() > 0.4 * (now[body].mean() - floor))


def _commonest_kind(movers: Sequence[Mover]) -> list[Mover]:
    kinds = [_at_new_places([b for b in movers if _alike(a.sight, b.sight)]) for a in movers]
    kinds = [kind for kind in kinds if len(kind) > 1]
    if not kinds:
        return []
    best = max(kinds, key=lambda kind: sum(map(_weight, kind)))
    typical = float(np.median([mover.sight.area for mover in best]))
    return sorted(best, key=lambda mover: abs(math.log(mover.sight.area / typical)))


def _weight(mover: Mover) -> float:
    return mover.sight.depth**2 * mover.sight.area**0.5


def _at_new_places(movers: Sequence[Mover]) -> list[Mover]:
    """One for each frame that shows a new place. The marks on a trembling hand are no evidence of walking."""
    new: dict[int, Mover] = {}
    for mover in movers:
        earlier = (other.sight for other in movers if other.click.frame < mover.click.frame)
        sight = mover.sight
        if all(math.dist((s.x, s.y), (sight.x, sight.y)) > sight.animal.length for s in earlier):
            new.setdefault(mover.click.frame, mover)
    return list(new.values())


def _alike(a: Sight, b: Sight) -> bool:
    polarities = {Tone(sight.background, sight.animal.colour).polarity for sight in (a, b)}
    return len(polarities) == 1 and 1 / 2.2 < a.area / b.area < 2.2 and 1 / 2.2 < a.depth / b.depth < 2.2
