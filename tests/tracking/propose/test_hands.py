"""A hand that stays in the picture: the proposal is the true ant, or there is none."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.scenes import write_lossless
from tracking.footage import Footage
from tracking.propose.proposal import NoAnimal, propose
from tracking.regions import Region
from tracking.study.model import Arena
from tracking.study.recordings import new_recording

FRAMES = 50
WALK = np.linspace((25, 215), (230, 200), FRAMES)
FLOOR, DARK = (205, 200, 190), (35, 30, 25)


def dot(picture, place):
    cv2.ellipse(picture, (tuple(place), (9, 4), 20), DARK, -1, cv2.LINE_AA)


def sleeve(picture, index):
    """Spotted, and ending in a hand whose brush has a dark tip. It sways, and never leaves."""
    x, y = round(170 + 30 * math.sin(index / 7)), round(70 + 14 * math.cos(index / 5))
    cv2.line(picture, (x, y), (x - 90, y + 20), (190, 160, 110), 3)
    dot(picture, (x - 93, y + 21))
    cv2.circle(picture, (x, y), 28, (220, 175, 150), -1)
    cv2.rectangle(picture, (x + 20, y - 35), (400, y + 35), (190, 195, 205), -1)
    for dx, dy in np.random.default_rng(1).uniform((32, -26), (140, 26), (9, 2)):
        dot(picture, (x + dx, y + dy))


def still_brush(picture, _):
    cv2.line(picture, (0, 120), (60, 120), (140, 32, 28), 8)
    cv2.ellipse(picture, ((75, 120), (44, 20), 0), (200, 155, 90), -1)


def film(folder, prop, path=None):
    pictures = [np.full((240, 320, 3), FLOOR, np.uint8) for _ in range(FRAMES)]
    for index, picture in enumerate(pictures):
        prop(picture, index)
        if path is not None:
            dot(picture, path[index])
    return Footage(write_lossless(folder / "a.mkv", pictures, key_interval=6))


def test_spots_on_a_sleeve_and_a_brushs_tip_are_no_animals(tmp_path):
    with film(tmp_path, sleeve) as footage, pytest.raises(NoAnimal):
        propose(footage, new_recording(footage.video))


def test_an_ant_among_such_marks_needs_a_click(tmp_path):
    with film(tmp_path, sleeve, WALK) as footage, pytest.raises(NoAnimal, match="needs a click"):
        propose(footage, new_recording(footage.video))


def test_a_sleeve_outside_the_arena_does_no_harm(tmp_path):
    arena = Arena(regions=(Region.through((0, 160, 320, 240)),))
    with film(tmp_path, sleeve, WALK) as footage:
        recording = replace(new_recording(footage.video), arenas=(arena,))
        (found,) = propose(footage, recording).recording.tracks
    assert math.dist((found.click.x, found.click.y), WALK[found.click.frame]) < 2


def test_the_walk_starts_where_the_ant_leaves_a_brush_that_lies_still(tmp_path):
    path = np.column_stack([75 + 7 * (np.arange(FRAMES) - 20).clip(0), np.full(FRAMES, 120)]).astype(float)
    with film(tmp_path, still_brush, path) as footage:
        (found,) = propose(footage, new_recording(footage.video)).recording.tracks
    assert math.dist((found.click.x, found.click.y), path[found.click.frame]) < 2
    assert 21 <= found.release.frame <= 25
