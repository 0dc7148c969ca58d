"""What belongs to the camera: its lens, and the fields of interlaced video."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from analysis.errors import AntwalkError, Progress
from gui.model.results import Result, Results
from gui.model.session import Session
from gui.workers import LatestWorker
from tracking.colour.settings import Click
from tracking.lens import Lens
from tracking.review.corrections import Correction
from tracking.study.model import Recording, Track


def lens_of(recording: Recording) -> Lens | None:
    scales = (arena.given_scale for arena in recording.arenas)
    return next((scale.lens for scale in scales if scale and scale.lens), None)


def in_fields(track: Track) -> Track:
    """Frame n becomes field 2n. An interpolation keeps its two ends, and a cut takes in second fields."""

    def click(old: Click | None) -> Click | None:
        return old and replace(old, frame=2 * old.frame)

    def correction(old: Correction) -> Correction:
        before, after = {"interpolate": (1, 1), "cut": (0, 1)}.get(old.kind, (0, 0))
        return replace(old, first=2 * old.first - before, last=2 * old.last + after)

    return replace(
        track,
        click=click(track.click),
        release=click(track.release),
        start=track.start and 2 * track.start,
        end=track.end and 2 * track.end,
        corrections=tuple(map(correction, track.corrections)),
    )


def in_frames(track: Track, result: Result) -> Track:
    """Second fields go. What was pinned to one moves along the track to the next frame, if that is known."""

    def along(old: Click) -> Click | None:
        point = result.position(old.frame + 1) if old.frame % 2 else (old.x, old.y)
        return Click((old.frame + 1) // 2, *point) if point else None

    def click(old: Click | None) -> Click | None:
        return old and (along(old) or replace(old, frame=old.frame // 2))

    def correction(old: Correction) -> Correction | None:
        if old.kind == "retrack":
            new = along(Click(old.first, old.x, old.y))
            return Correction("retrack", new.frame, new.frame, new.x, new.y) if new else None
        first, last = (old.first + 1) // 2, old.last // 2
        return replace(old, first=first, last=last) if first <= last else None

    halved = replace(
        track,
        click=click(track.click),
        release=click(track.release),
        start=track.start and (track.start + 1) // 2,
        corrections=tuple(filter(None, map(correction, track.corrections))),
    )
    return replace(halved, end=track.end and max(track.end // 2, halved.first_frame))


class Camera(QObject):
    changed = Signal()
    """`busy` changed."""

    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(session)
        self._lenses: dict[tuple[int, int], tuple[str, Lens]] | None = None
        session.listed.connect(self._forget_lenses)
        session.revised.connect(self._notice_lenses)
        self._session, self._results = session, results
        self._worker = LatestWorker(self)
        self._worker.done.connect(self._apply)
        self._worker.failed.connect(self._fail)
        session.leaving.connect(self._worker.cancel)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def known_lens(self) -> tuple[str, Lens] | None:
        """The study's latest lens that fits this picture, with the name of its recording."""
        current = self._session.recording
        if self._lenses is None:
            recordings = self._session.recordings.values()
            self._lenses = {r.picture: (r.name, lens) for r in recordings if (lens := lens_of(r))}
        return self._lenses.get(current.picture) if current else None

    def _forget_lenses(self) -> None:
        self._lenses = None

    def _notice_lenses(self, pairs: list[tuple[Recording, Recording]]) -> None:
        if any(lens_of(recording) for pair in pairs for recording in pair):
            self._forget_lenses()

    def measure_lens(self, paths: Sequence[Path]) -> None:
        def measure(recording: Recording) -> Callable[[Recording], None]:
            from tracking.lens import lens_from_checkerboard

            return partial(self.set_lens, lens_from_checkerboard(paths, recording.picture))

        self._submit(measure)

    def set_lens(self, lens: Lens | None, recording: Recording | None = None) -> None:
        """For every calibrated arena."""
        if not (recording := recording or self._session.recording):
            return
        try:
            for arena in recording.arenas:
                calibration = arena.calibration and replace(arena.calibration, lens=lens)
                template = arena.template and replace(arena.template, lens=lens)
                recording = recording.with_arena(replace(arena, calibration=calibration, template=template))
        except AntwalkError as error:
            self._session.failed.emit(error)
        else:
            self._session.edit("Correct the lens" if lens else "Remove the lens correction", recording)

    def read_both_fields(self, both: bool) -> None:
        def count(recording: Recording) -> Callable[[Recording], None]:
            from tracking.video.reader import Video

            with Video(recording.paths, replace(recording.options, both_fields=both)) as video:
                if len(video) == recording.frames:
                    raise AntwalkError(f"{recording.name}: not all of its files are interlaced")
                return partial(self._renumber, both, len(video))

        self._submit(count)

    def close(self) -> None:
        self._worker.close()

    def _renumber(self, both: bool, frames: int, old: Recording) -> None:
        if old.options.both_fields == both:
            return
        new = replace(old, frames=frames, options=replace(old.options, both_fields=both))
        for track in old.tracks:
            new = new.with_track(in_fields(track) if both else in_frames(track, self._results.of(track)))
        self._session.edit("Read both fields" if both else "Read one field", new)
        if gone := sum(
            len(a.corrections) - len(b.corrections) for a, b in zip(old.tracks, new.tracks, strict=True)
        ):
            self._session.said.emit(
                f"Corrections to second fields went with them: {gone}. Undo restores them."
            )

    def _submit(self, work: Callable[[Recording], Callable[[Recording], None]]) -> None:
        """`work` is slow, and returns the edit to make to the recording as it is by then."""
        if recording := self._session.recording:

            def job(_: Progress) -> object:
                return recording.id, work(recording)

            self._worker.submit(job)
            self.changed.emit()

    def _apply(self, answer: tuple[str, Callable[[Recording], None]]) -> None:
        if recording := self._session.recordings.get(answer[0]):
            answer[1](recording)
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.changed.emit()
        self._session.failed.emit(error)
