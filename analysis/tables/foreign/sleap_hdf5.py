"""SLEAP's analysis HDF5 file, presented as the table that SLEAP's CSV would be."""

import io
import json
import math
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from analysis.errors import AntwalkError
from analysis.tables.options import NotATrack
from analysis.tables.text_table import HEAD_ROWS, Columns, Labels, Row
from analysis.trajectory import Floats

MAX_NUMBERS = 250_000_000
_AXES = {"tracks": ["track", "xy", "node", "frame"], "point_scores": ["track", "node", "frame"]}


class PoseTable:
    """A row for each track and frame, from the track's first position to its last."""

    def __init__(self, path: Path, data: bytes) -> None:
        import h5py

        self.path = path
        try:
            with h5py.File(io.BytesIO(data)) as file:
                if not isinstance(file.get("tracks"), h5py.Dataset) or "node_names" not in file:
                    raise NotATrack(path, "is not SLEAP's analysis HDF5", "export the tracks as CSV")
                xy = self._array(file, "tracks")
                scores = self._array(file, "point_scores") if "point_scores" in file else xy[:, 0] * np.nan
                nodes, tracks = (_names(file.get(key, [])) for key in ("node_names", "track_names"))
            tracks = tracks or [str(number) for number in range(len(xy))]
            if xy.shape[:3] != (len(tracks), 2, len(nodes)) or scores.shape != xy[:, 0].shape:
                raise ValueError("its arrays do not fit together")
        except (OSError, ValueError, TypeError, KeyError, RuntimeError) as error:
            raise AntwalkError(f"{path}: not an HDF5 file, or a damaged one") from error
        seen = np.logical_or.reduce(np.isfinite(xy[:, 0]), axis=1)
        inside = np.logical_or.accumulate(seen, 1) & np.logical_or.accumulate(seen[:, ::-1], 1)[:, ::-1]
        self._track, self._frame = np.nonzero(inside)
        self._tracks = tracks
        self._planes = [plane[:, i] for i in range(len(nodes)) for plane in (xy[:, 0], xy[:, 1], scores)]
        names = [f"{node}.{what}" for node in nodes for what in ("x", "y", "score")]
        self.head = [Row(0, ["track", "frame_idx", *names])]
        for row, (track, frame) in enumerate(zip(self._track[:HEAD_ROWS], self._frame, strict=False), 1):
            numbers = (f"{plane[track, frame]:.6g}" for plane in self._planes)
            self.head.append(Row(row, [tracks[track], str(frame), *numbers]))

    def _array(self, file: Any, key: str) -> Floats:
        stored = file[key]
        if math.prod(stored.shape) > MAX_NUMBERS:
            raise AntwalkError(f"{self.path}: past the limit of {MAX_NUMBERS:,} numbers: export it as CSV")
        axes = json.loads(stored.attrs["dims"]) if "dims" in stored.attrs else _AXES[key]
        return np.asarray(stored, float).transpose([axes.index(axis) for axis in _AXES[key]])

    def columns(
        self,
        line: int,
        names: Sequence[str],
        numbers: Collection[str],
        labels: Collection[str],
        finite: bool = True,
    ) -> Columns:
        def values(column: int) -> Floats:
            if column < 2:
                return (self._track, self._frame)[column].astype(float)
            return self._planes[column - 2][self._track, self._frame]

        def texts(column: int) -> Labels:
            if column == 0:
                return Labels(self._tracks, self._track)
            return Labels.of([f"{value:g}" for value in values(column)])

        return Columns(
            self.path,
            np.arange(len(self._frame)) + 1,
            {name: values(names.index(name)) for name in numbers},
            {name: texts(names.index(name)) for name in labels},
        )


def _names(stored: Any) -> list[str]:
    return [name.decode(errors="replace") if isinstance(name, bytes) else str(name) for name in stored[:]]
