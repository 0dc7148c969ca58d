"""Small studies to run batches on."""

from dataclasses import replace

from tests.scenes import click_on, small
from tracking.batch.engine import Batch, pending
from tracking.calibration import Calibration
from tracking.colour.setup import settings_from_click
from tracking.footage import Footage
from tracking.study.model import Arena, Track
from tracking.study.recordings import new_recording
from tracking.study.store import Study
from tracking.synthetic.render import render

SCENES = {
    "plain": small(seconds=4, seed=1),
    "hidden": small(seconds=8, seed=2, dirt=6, hand=(2, 3)),
    "pair": small(seconds=6, seed=3, ants=2, crossings=True),
}


class Film:
    def __init__(self, folder, name):
        self.path, self.scene = folder / f"{name}.mp4", SCENES[name]
        self.truth = render(self.scene, self.path)
        self.calibration = Calibration(tuple(map(tuple, self.truth.corners.tolist())), self.scene.canvas_mm)
        with Footage(self.path) as footage:
            self._recording = new_recording(footage.video)
            self._clicks = [click_on(self.truth, ant) for ant in range(self.scene.ants)]
            self._settings = [settings_from_click(footage, click) for click in self._clicks]

    def recording(self, name, clicked=True, **arena):
        pairs = zip(self._clicks, self._settings, strict=True)
        tracks = tuple(Track(click=c, settings=s) if clicked else Track() for c, s in pairs)
        return replace(self._recording, id=name, name=name, arenas=(Arena(**{"tracks": tracks} | arena),))


def study_of(path, recordings):
    study = Study(path, create=True)
    study.apply(added=recordings)
    return study


def batch_of(study, workers=None, retry=False):
    batch = Batch(study, workers)
    batch.add(recording.id for recording in pending(study, study.recordings(), retry))
    return batch


def saved_points(study):
    """The bytes of each track's points, by recording."""
    saved = {}
    for recording in study.recordings():
        if recording.files and (run := study.run_for(recording)) and not run.outdated:
            points = study.points(run)
            saved[recording.id] = [points[track.id].tobytes() for track in recording.tracks if track.ready]
    return saved
