"""The models that every view is given."""

from PySide6.QtCore import QObject, Signal

from gui.model.ant import AntSetup
from gui.model.batch import BatchRun
from gui.model.camera import Camera
from gui.model.finder import Finder
from gui.model.player import Player
from gui.model.queue import ReviewQueue
from gui.model.regions import Regions
from gui.model.results import Results
from gui.model.review import Review
from gui.model.session import Session
from gui.model.standings import Standings
from gui.model.study_guide import StudyGuide
from gui.model.tracker import Tracker
from gui.model.tuner import Tuner
from tracking.calibration import Point
from tracking.study.model import Recording, Track
from tracking.study.standing import Stage, stage_of
from tracking.study.store import Study


class Workspace(QObject):
    changed = Signal()
    """Something that decides what the user can do next."""

    def __init__(self, study: Study, parent: QObject) -> None:
        super().__init__(parent)
        self.session = Session(study, self)
        self.standings = Standings(self.session)
        self.player = Player(self.session)
        self.tuner = Tuner(self.session, self.player)
        self.tracker = Tracker(self.session, self.player, self.tuner)
        self.results = Results(self.session, self.tracker, self.tuner)
        self.batch = BatchRun(self.session, self.tracker, self.standings)
        self.study_guide = StudyGuide(self.session, self.standings, self.batch)
        self.finder = Finder(self.session, self.player, self.batch.has)
        self.ant = AntSetup(self.session, self.player, self.finder)
        self.camera = Camera(self.session, self.results)
        self.regions = Regions(self.session)
        self.review = Review(self.session, self.player, self.results)
        self.queue = ReviewQueue(self.session, self.standings, self.player, self.results, self.review)
        self.player.opened.connect(self.changed)
        self.batch.changed.connect(self.finder.give_way)
        for model in (self.session, self.tracker, self.finder, self.ant, self.camera, self.regions):
            model.changed.connect(self.changed)

    @property
    def busy(self) -> bool:
        """With what the user asked for. A search for animals goes on in the background."""
        models = (self.player, self.tuner, self.results, self.ant, self.camera)
        return self.tracker.running or self.finder.placing or any(model.busy for model in models)

    def stage(self, recording: Recording) -> Stage:
        if self.tracker.is_on(recording) or recording.id in self.tracker.taken:
            return Stage.TRACKING
        return stage_of(recording, self.session.run_for(recording) if recording.files else None)

    def place(self, track: Track, frame: int) -> Point | None:
        """Where the animal was found in this frame, or else clicked."""
        click = track.click
        clicked = (click.x, click.y) if click and click.frame == frame else None
        result = self.results.of(track)
        return clicked or result.position(frame) if result.outdated else result.position(frame) or clicked

    def stop(self) -> None:
        """The one recording that is being tracked, or else the batch."""
        (self.tracker if self.tracker.recording else self.batch).stop()

    def close(self) -> None:
        for model in (
            self.batch,
            self.standings,
            self.finder,
            self.tuner,
            self.tracker,
            self.ant,
            self.camera,
            self.results,
            self.player,
        ):
            model.close()
