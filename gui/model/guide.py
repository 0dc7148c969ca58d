"""The next step, in one line."""

from dataclasses import astuple, dataclass

import numpy as np

from gui.model.workspace import Workspace
from tracking.study.model import Recording
from tracking.study.standing import Stage

IN_STUDY = "next_step"
"""The action of a step that the Study view takes."""


@dataclass(frozen=True)
class Step:
    text: str
    action: str = ""
    """The name, in `Actions`, of what takes the step."""


def _proposed(workspace: Workspace) -> Step | None:
    finder = workspace.finder
    if count := len(finder.tracks):
        what = "an ant, its start and end" if count == 1 else f"{count} animals, their starts and ends"
        return Step(f"Found {what}{', and the corners' * bool(finder.corners)}.", "accept")
    if finder.searching:
        clickable = workspace.session.track and not workspace.session.track.ready
        return Step(
            f"Looking for animals… {finder.share:.0%}" + "\nOr click the ant yourself." * bool(clickable),
            "dismiss",
        )
    return None


def _in_study(workspace: Workspace, recording: Recording, stage: Stage) -> Step | None:
    """Once a recording has its scale, or has one on the way, the others come next."""
    recordings = workspace.session.recordings
    if len(recordings) < 2 or not (recording.scaled or recording.awaits_corners):
        return None
    step = workspace.study_guide.next_step(recording)
    if step.deed == "set up" and step.recording:
        return Step(f"Next, mark the arena in {step.recording.name}.", IN_STUDY)
    if step.deed == "copy":
        return Step(step.text, IN_STUDY)
    if step.deed == "track" and (stage is Stage.READY or recording.awaits_corners):
        return Step("Track all the recordings that are left.", IN_STUDY)
    return None


def next_step(workspace: Workspace) -> Step:
    session, player = workspace.session, workspace.player
    recording, track = session.recording, session.track
    if not recording or not track:
        return Step("Open a video, or drop one here.", "open")
    stage = workspace.stage(recording)
    if stage is Stage.TRACKING:
        return Step("Tracking. The panes below fill in as the ant walks.")
    if workspace.batch.is_waiting(recording):
        return Step("Waiting for its turn in the batch.")
    if step := _proposed(workspace):
        return step
    if workspace.finder.found_none:
        return Step(
            "No moving animal was found." + " If you see one, click it." * (not track.ready), "dismiss"
        )
    if not track.ready and stage not in (Stage.NEW, Stage.IMPORTED) and player.footage:
        return Step("Click this arena's animal, or let Antwalk find it.", "find")
    if stage not in (Stage.TRACKED, Stage.IMPORTED):
        if not player.footage and not all(path.exists() for path in recording.paths):
            return Step("The video has moved: open it from where it is now.", "open")
        if not player.footage:
            return Step("The video cannot be read." if player.problem else "Opening the video…")
        if workspace.ant.busy:
            return Step("Looking at the ant…")
        if stage is Stage.NEW:
            return Step("Find a frame that shows the ant, and click the ant.")
        if workspace.tracker.running:
            return Step("Ready. Another recording is being tracked.")
    if stage is Stage.OUTDATED:
        return Step("The settings changed: track again.", "track")
    if stage is Stage.UNFINISHED:
        return Step("The track is not finished.", "track")
    points = workspace.results.current.points
    if stage is Stage.TRACKED and len(points) and np.isfinite(points["x"]).mean() < 0.5:
        return Step("The ant was mostly lost: adjust the mask, or move the end.")
    if workspace.queue.on_show and stage is Stage.TRACKED:
        if workspace.review.suspects:
            return Step("Correct this stretch, or leave it as it is with Y.")
        return Step("Y goes on to the next recording.")
    if workspace.finder.corners:
        return Step("Found the arena's corners. Drag any that is off.", "accept")
    if recording.id not in workspace.review.begun and (count := workspace.review.suspects):
        stretches = "One stretch deserves" if count == 1 else f"{count} stretches deserve"
        return Step(f"{stretches} a look.", "next_suspect")
    if step := _in_study(workspace, recording, stage):
        return step
    if recording.files and not session.calibration:
        later = ", or track in pixels" if stage is Stage.READY else ""
        return Step(f"Mark the arena for a scale{later}.", "corners")
    if stage is Stage.READY:
        return Step("Check the mask, then track.", "track")
    if None in astuple(track.metadata):
        return Step("Fill in this ant's details.", "details")
    return Step("The track is ready to export.", "export")
