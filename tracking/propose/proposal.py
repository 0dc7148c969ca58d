"""Setting a recording up with no click."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from analysis.errors import AntwalkError, Progress, no_progress
from tracking.calibration import Point
from tracking.colour.allowed import allows
from tracking.colour.settings import Click, MaskSettings
from tracking.colour.setup import settings_for, settings_from_click
from tracking.follow.target import Target
from tracking.footage import Footage, is_blank
from tracking.propose.corners import propose_corners
from tracking.propose.lookout import Lookout
from tracking.propose.movers import FIRST_LOOK, Mover, evenly, find_movers
from tracking.propose.solitude import Solitude
from tracking.propose.span import Census, Inside, Seen, first_steps, last_step
from tracking.study.model import Arena, Recording, Track

BLANK_START = "The recording begins with blank frames."
_BESET = "the animal cannot be told from marks on a hand or a sleeve, and needs a click"
_FEWEST_KEY_FRAMES = 4
_NEAR_EDGE = 4  # animal lengths


class NoAnimal(AntwalkError):
    """Nothing in the recording moves as an animal does."""


class _Beset(Exception):
    """An arena holds marks that move with a hand for much of the walk."""


@dataclass(frozen=True)
class Proposal:
    recording: Recording
    """With a click, settings, start and end for each animal found. Metadata and calibrations are kept."""
    corners: tuple[Point, ...] | None
    """Of the canvas, from the picture's top left and clockwise, if there is one arena and it shows them."""
    notes: tuple[str, ...]


def propose(
    footage: Footage,
    recording: Recording,
    animals: int | Sequence[int] | None = 1,
    progress: Progress = no_progress,
    within: range | None = None,
) -> Proposal:
    """Find so many animals in each arena, or as many as there are for None, in the frames `within`."""
    whole = range(len(footage.video))
    within = whole if within is None else within
    counts = animals if isinstance(animals, Sequence) else [animals] * len(recording.arenas)
    regions = [partial(allows, arena.regions, recording.picture) for arena in recording.arenas]
    solitude = Solitude()
    movers = find_movers(
        footage, lambda x, y: any(r(x, y) for r in regions), solitude, lambda done: progress(0.4 * done)
    )
    if not movers:
        raise NoAnimal(f"{footage.video.paths[0]}: no moving animal was found")
    typical, first_seen = movers[0], min(mover.click.frame for mover in movers)
    kind = settings_for(typical.sight.background, typical.sight.animal)
    looked = footage.spread(FIRST_LOOK)
    if len(looked) < _FEWEST_KEY_FRAMES:
        looked += evenly(len(footage.video), FIRST_LOOK)
    sighted = [mover.click.frame for mover in movers[:FIRST_LOOK]]
    samples = footage.stills({*sighted, *(index for index in looked if index >= first_seen)})
    samples = [frame for frame in samples if not is_blank(frame)]
    lookout = Lookout(samples, kind, movers, solitude)

    corners = (
        propose_corners(samples, [(m.click.x, m.click.y) for m in movers]) if len(regions) == 1 else None
    )
    insides = [
        _inside(arena, allowed, corners, movers)
        for arena, allowed in zip(recording.arenas, regions, strict=True)
    ]
    census = Census(footage, lookout, within)
    census.look_at({*looked, *sighted})
    if within != whole:
        census.look_at(within[i] for i in evenly(len(within), FIRST_LOOK))
    census.close_in(insides, lambda done: progress(0.4 + 0.4 * done))

    notes: list[str] = []
    why = "something moves, but no animal is seen walking in the arena"
    if any(map(is_blank, footage.stills([0]))):
        notes.append(BLANK_START)
    for number, (arena, inside, count) in enumerate(zip(recording.arenas, insides, counts, strict=True), 1):
        progress(0.8 + 0.2 * (number - 1) / len(insides))
        where = f"Arena {number}" if len(insides) > 1 else "The recording"
        try:
            found, usual = _tracks(footage, lookout, census, kind, arena, inside, count)
        except _Beset:
            notes.append(f"{where}: {_BESET}.")
            why = _BESET
            continue
        if not found:
            notes.append(f"{where}: no moving animal was found.")
        elif len(found) < (count or 1):
            notes.append(f"{where}: only {len(found)} of {count} animals were found.")
        elif usual > len(found):
            notes.append(f"{where} seems to hold {usual} animals; {len(found)} will be followed.")
        if found:
            blank = [Track(metadata=replace(arena.tracks[0].metadata, individual=None)) for _ in found]
            old = [*arena.tracks, *blank]
            tracks = tuple(
                replace(new, id=t.id, metadata=t.metadata) for new, t in zip(found, old, strict=False)
            )
            recording = recording.with_arena(replace(arena, tracks=tracks))
    if not recording.stop:
        raise NoAnimal(f"{footage.video.paths[0]}: {why}")
    return Proposal(recording, corners, tuple(notes))


def _inside(
    arena: Arena, allowed: Inside, corners: Sequence[Point] | None, movers: Sequence[Mover]
) -> Inside:
    """The arena ends at its corners, unless they only mark a sheet for calibration somewhere in it."""
    if arena.calibration and arena.calibration.has_corners:
        corners = arena.calibration.points
    if corners is None:
        return allowed
    outline = np.array(corners, np.float32)

    def inside(x: float, y: float) -> bool:
        return allowed(x, y) and cv2.pointPolygonTest(outline, (x, y), False) >= 0

    here = [inside(m.click.x, m.click.y) for m in movers if allowed(m.click.x, m.click.y)]
    return inside if sum(here) > 0.6 * len(here) else allowed


def _tracks(
    footage: Footage,
    lookout: Lookout,
    census: Census,
    kind: MaskSettings,
    arena: Arena,
    inside: Inside,
    animals: int | None,
) -> tuple[list[Track], int]:
    """The arena's tracks, and how many animals it usually shows."""
    walking = census.walking(inside)
    sighted = [index for index, seen in walking.items() if seen]
    present = {index: bodies for index in sighted if (bodies := [s.body for s in walking[index] if s.alone])}
    if not present:
        return [], 0
    counts = sorted(map(len, present.values()))
    usual = counts[3 * (len(counts) - 1) // 4 + (len(counts) < 4) * (len(counts) > 1)]
    count = min(animals or usual, counts[-1])
    complete = [index for index, bodies in present.items() if len(bodies) >= count]
    frame = min(complete, key=lambda index: _doubt(census.frames[index], walking[index], inside))
    everywhere = [body for bodies in present.values() for body in bodies]
    liveliest = sorted(
        present[frame], key=lambda a: sum(a.distance(b.x, b.y) < lookout.length / 2 for b in everywhere)
    )
    bodies = sorted(liveliest[:count], key=lambda body: (round(body.y / lookout.length / 2), body.x))
    clicks = [Click(frame, round(body.x, 1), round(body.y, 1)) for body in bodies]
    targets = [Target(click, _settings(footage, click, kind), frame, arena.regions) for click in clicks]

    last = max(present)
    end, idle = None, min((i for i in walking if i > max(sighted)), default=None)
    if idle is not None and len(present[last]) == count == 1:
        final = last_step(footage, lookout, targets[0], Click(last, *present[last][0][1:3]), idle, inside)
        # An animal that vanishes in the middle of the arena has not left it: it may only be covered.
        end = final.frame if final and _near_edge(final, inside, footage, lookout.length) else None
    if census.beset(inside, counts[-1], min(present), end or max(census.frames)):
        raise _Beset
    before = max((i for i in walking if i < min(sighted)), default=-1)
    firsts = first_steps(footage, lookout, targets, before, census.within.start)
    tracks = [
        Track(click=target.click, settings=target.settings, start=start, end=end, release=release)
        for target, (start, release) in zip(targets, firsts, strict=True)
    ]
    return tracks, counts[(len(counts) - 1) // 2]


def _doubt(seen: Sequence[Seen], walkers: Sequence[Seen], inside: Inside) -> tuple[bool, bool]:
    """What speaks against a frame for the click: an animal by something, and marks that may pass for one."""
    marks = any(not (s.alone or s.dirt) and inside(s.body.x, s.body.y) for s in seen)
    return any(s.alone and s.footing.by_something for s in walkers), marks


def _near_edge(place: Click, inside: Inside, footage: Footage, length: float) -> bool:
    around = complex(place.x, place.y) + _NEAR_EDGE * length * np.exp(2j * np.pi * np.arange(12) / 12)
    width, height = footage.video.width, footage.video.height
    return not all(0 < z.real < width and 0 < z.imag < height and inside(z.real, z.imag) for z in around)


def _settings(footage: Footage, click: Click, kind: MaskSettings) -> MaskSettings:
    """What a click on this animal gives, unless that takes in something it touches."""
    try:
        own = settings_from_click(footage, click)
    except AntwalkError:
        return kind
    assert own.animal is not None and kind.animal is not None
    return own if 0.6 < own.animal.length / kind.animal.length < 1.6 else kind
