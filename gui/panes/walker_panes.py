"""The strip of panes that shows one track as a Boltzmann walker, also while it is being tracked."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from analysis.errors import Progress
from analysis.trajectory import Trajectory
from analysis.walker.settings import AnalysisSettings
from gui.panes.controls import Controls
from gui.panes.path_plot import NO_SEGMENTS, PathPlot
from gui.panes.plots import ChartPlot, PolarPlots
from gui.workers import LatestWorker

if TYPE_CHECKING:
    from analysis.walker.results import Analysis
    from gui.panes.drawing import Drawing

LIVE_SHARE_OF_A_CORE = 0.05
_SHORTEST_REST_S = 0.25
_NO_NUMBERS = "Free path, persistence and speed appear here once an ant is tracked."
_NO_PATH = "The ant's path and its straight segments appear here as it is tracked."


@dataclass(frozen=True)
class _Answer:
    drawing: Drawing
    cpu_s: float = 0
    vertex_frames: Sequence[np.ndarray] = ()
    trajectory: Trajectory | None = None
    """That of a raw analysis."""


def _analysed(
    trajectory: Trajectory,
    settings: AnalysisSettings,
    earlier: Analysis | None,
    live: bool,
    preview: bool,
    progress: Progress,
) -> _Answer:
    """`earlier` is of the same trajectory."""
    from analysis.walker.results import analyse, at_epsilon
    from gui.panes.drawing import drawing_of

    began, settings = time.thread_time(), replace(settings, group_by="ant")
    analysis = at_epsilon(earlier, settings, preview) if earlier else None
    drawing = drawing_of(analysis or analyse([trajectory], settings, progress, correct=False), live)
    # By their times, since a resampled track numbers its rows afresh.
    numbers = trajectory.frame.astype(float)
    frames = [np.interp(t, trajectory.t, numbers).round().astype(int) for t in drawing.vertex_times]
    return _Answer(drawing, time.thread_time() - began, frames, trajectory)


def _corrected(analysis: Analysis, progress: Progress) -> _Answer:
    from analysis.walker.results import with_correction
    from gui.panes.drawing import drawing_of

    return _Answer(drawing_of(with_correction(analysis, progress), live=False))


class WalkerPanes(QWidget):
    """Path and segments, length survival, turning angles, polar plots and the current numbers."""

    settings_edited = Signal(object)
    analysed = Signal(object)
    failed = Signal(Exception)
    segments_changed = Signal(object)
    """For each unbroken stretch, an array of the video frames of its vertices."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._trajectory: Trajectory | None = None
        self._settings = AnalysisSettings()
        self._analysis: Analysis | None = None
        self._analysed_track: Trajectory | None = None
        self._live = self._previewing = self._stale = self._warm = False
        self._worker = LatestWorker(self)
        self._worker.done.connect(self._show)
        self._worker.failed.connect(self._fail)
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._catch_up)
        self._build()
        self.controls.previewed.connect(self._preview)
        self.controls.edited.connect(self._edit)

    def _build(self) -> None:
        self.path = PathPlot(
            _NO_PATH,
            "The tracked path (grey), cut into straight segments (blue) at its turns.\n"
            "Click a segment to see it in the video.",
        )
        self.survival = ChartPlot(
            "How far the ant goes between turns appears here after a few segments.",
            "The share of segments longer than each length, on a logarithmic scale.\n"
            "An ant that turns at random moments gives a straight line.",
        )
        self.turns = ChartPlot(
            "How sharply the ant turns appears here after a few turns.",
            "How common each turn is (density per radian), with the law that the walker model expects.\n"
            "The dip at 0° is normal: very slight turns cannot be seen.",
        )
        self.polar = PolarPlots(
            "Whether the ant walks differently uphill, downhill and on the level appears here.",
            "For each direction of travel: the share of the distance walked, the speed, the length of\n"
            "a straight run, and how well the ant keeps its direction at the next turn.\n"
            "Spokes are 95% intervals. Raw values can differ between directions through noise alone.",
        )
        self.numbers = QLabel(_NO_NUMBERS, wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.numbers.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.numbers.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.numbers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.numbers.setMinimumWidth(self.fontMetrics().horizontalAdvance("Raw means of 10,000 segments:"))
        self.numbers.setToolTip(
            "λ, the mean free path, is how far the ant goes between turns.\n"
            "g, the persistence, is the mean cosine of its turns: 1 is straight on, 0 is any direction.\n"
            "λ/(1−g) is the distance over which it forgets its heading. In brackets: 95% intervals.\n"
            "Report the corrected values. The raw means change with ε, noise and speed."
        )
        self.controls = Controls()
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 4, 6, 4)
        row.setSpacing(8)
        for title, width, widgets in (
            ("Path and segments", 21, (self.path, self.controls)),
            ("Length survival", 17, (self.survival,)),
            ("Turning angles", 17, (self.turns,)),
            ("By heading", 32, (self.polar,)),
            ("Walker", 16, (self.numbers, self.controls.protocol)),
        ):
            column = QVBoxLayout()
            column.setSpacing(3)
            column.addWidget(QLabel(f"<b>{title}</b>"))
            for widget in widgets:
                column.addWidget(widget, stretch=widget is widgets[0])
            row.addLayout(column, width)

    @property
    def analysis(self) -> Analysis | None:
        """The one on show."""
        return self._analysis

    @property
    def busy(self) -> bool:
        """Whether a newer result is on its way."""
        return self._worker.busy or self._stale

    def show_trajectory(self, trajectory: Trajectory | None, live: bool) -> None:
        """Show a track. While `live`, call this as often as it grows: only raw values are worked out."""
        growing = live and self._live and self._trajectory is not None
        unit = self._trajectory.unit if self._trajectory is not None else None
        if trajectory is not None and trajectory is self._trajectory and live == self._live:
            return
        self._trajectory, self._live = trajectory, live
        if trajectory is None or trajectory.unit != unit:
            self._clear()
        if trajectory is None:
            return
        if growing and trajectory.unit == unit:
            self._stale = True
            self._catch_up()
        else:
            self._submit()

    def set_settings(self, settings: AnalysisSettings) -> None:
        self.controls.show_settings(settings)
        if settings != self._settings or self._previewing:
            self._settings, self._previewing = settings, False
            self._submit()

    def close_workers(self) -> None:
        self._rest.stop()
        self._trajectory, self._stale = None, False
        self._worker.close()

    def _preview(self, settings: AnalysisSettings) -> None:
        dragging = self._previewing
        self._settings, self._previewing = settings, True
        self._submit(interrupt=not dragging)

    def _edit(self, settings: AnalysisSettings) -> None:
        self.set_settings(settings)
        self.settings_edited.emit(settings)

    def _catch_up(self) -> None:
        if self._stale and not self._worker.busy and not self._rest.isActive():
            self._submit()

    def _submit(self, interrupt: bool = True) -> None:
        self._stale = False
        if self._trajectory is not None:
            earlier = self._analysis if self._analysed_track is self._trajectory else None
            job = partial(_analysed, self._trajectory, self._settings, earlier, self._live, self._previewing)
            self._worker.submit(job, interrupt)

    def _show(self, answer: _Answer) -> None:
        began = time.thread_time()
        drawing = answer.drawing
        self._analysis = analysis = drawing.analysis
        self.path.show_path(drawing.points, drawing.vertices, drawing.segments, drawing.unit)
        self.survival.show_chart(drawing.survival)
        self.turns.show_chart(drawing.turns)
        up = "uphill" if analysis.unit == "m" else "up"
        self.polar.show_roses(
            drawing.roses, "release" if analysis.settings.headings_from == "release" else up
        )
        self.numbers.setText(drawing.numbers)
        noise = analysis.groups[0].noise.overall if analysis.groups else None
        self.controls.show_track(analysis.unit, analysis.epsilon, noise)
        if not (self._live or self._previewing or analysis.corrected):
            self._worker.submit(partial(_corrected, analysis))
        if not analysis.corrected:
            self._analysed_track = answer.trajectory
            self.segments_changed.emit(answer.vertex_frames)
        self.analysed.emit(analysis)
        if self._live:
            self.repaint()  # now, so that its cost is counted
            cost = answer.cpu_s * self._warm + time.thread_time() - began
            self._rest.start(round(1000 * max(cost / LIVE_SHARE_OF_A_CORE, _SHORTEST_REST_S)))
        self._warm |= bool(analysis.groups)  # the first analysis also loads or compiles the fast loops

    def _fail(self, error: Exception) -> None:
        self._clear()
        self._rest.start(round(4000 * _SHORTEST_REST_S))
        self.failed.emit(error)

    def _clear(self) -> None:
        self._worker.cancel()
        self._rest.stop()
        self._analysis, self._analysed_track, self._stale = None, None, False
        self.path.show_path(np.empty((0, 2)), np.empty((0, 2)), NO_SEGMENTS, "")
        self.survival.show_chart(None)
        self.turns.show_chart(None)
        self.polar.show_roses((), "")
        self.numbers.setText(_NO_NUMBERS)
        self.controls.show_track(None if self._trajectory is None else self._trajectory.unit)
        self.segments_changed.emit([])
