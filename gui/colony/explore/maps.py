"""A colony's maps, and the zone and pictures that the user lays on them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QWidget

from analysis.colony.counts import FORAGING, NEST, Grid
from analysis.colony.scenery import Picture, Scenery, Zone
from analysis.colony.sections.palette import picture_edges, picture_for, zones_for
from analysis.errors import Progress
from analysis.trajectory import Floats
from gui.colony.actions import ColonyActions
from gui.colony.explore.colony import Colony
from gui.colony.explore.map_pane import ALIGN, DRAW, MapPane
from gui.colony.explore.pane import NOTHING, Titled
from gui.colony.notebook import Notebook
from gui.shell.dialogs import present
from gui.shell.preferences import Preferences
from gui.shell.widgets import button
from gui.workers import LatestWorker

_PICTURE_PX = 1400
_TITLES = {NEST: "Nest", FORAGING: "Foraging area", "": "Map"}
_PICTURES = "Pictures (*.png *.jpg *.jpeg *.tif *.tiff *.bmp *.PNG *.JPG *.JPEG *.TIF *.TIFF *.BMP)"


def _load(pictures: list[Picture], progress: Progress) -> dict[str, QImage | str]:
    """By path: each in grey, as the report draws it, or else why it cannot be read."""
    from analysis.colony.sections.pictures import grey_pixels, picture_fault

    loaded: dict[str, QImage | str] = {}
    for picture in pictures:
        if fault := picture_fault(picture, thorough=True):
            loaded[picture.path] = fault
            continue
        grey = grey_pixels(picture.path, _PICTURE_PX)
        levels = np.ascontiguousarray(255 * (grey - grey.min()) / (np.ptp(grey) or 1), np.uint8)
        height, width = levels.shape
        image = QImage(levels.data, width, height, width, QImage.Format.Format_Grayscale8)
        loaded[picture.path] = image.convertToFormat(QImage.Format.Format_RGB32)
    return loaded


class Maps(QWidget):
    """A colony has one zone here, and one picture for each area."""

    pointed = Signal(str)
    zone_moved = Signal(object)
    """The zone as it is being dragged."""
    failed = Signal(Exception)
    colony: Colony

    def __init__(self, notebook: Notebook, act: ColonyActions, preferences: Preferences) -> None:
        super().__init__()
        self._notebook, self._act, self._preferences = notebook, act, preferences
        self._scenery = Scenery()
        self._images: dict[str, QImage | str] = {}
        self.panes = [MapPane(), MapPane()]
        self.titled = [Titled(pane, button(a)) for pane, a in zip(self.panes, act.pictures, strict=True)]
        self.addAction(act.put_down)
        self.loader = LatestWorker(self)
        self.loader.done.connect(self._take_images)
        self.loader.failed.connect(self.failed)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(1)
        for pane, titled in zip(self.panes, self.titled, strict=True):
            row.addWidget(titled, 1)
            pane.place_hovered.connect(partial(self._read_out, pane))
            pane.zone_moved.connect(
                lambda corners, pane=pane: self.zone_moved.emit(self._zone(pane, corners))
            )
            pane.zone_set.connect(partial(self._set_corners, pane))
            pane.picture_set.connect(partial(self._set_edges, pane))

    @property
    def zone(self) -> tuple[Zone, Grid] | None:
        fit = self.colony.fit
        laid = (
            (z, grid) for grid in fit.grids for z in zones_for(self._scenery, fit.colony, grid, fit.grids)
        )
        return next(laid, None)

    @property
    def pictures(self) -> list[Picture | None]:
        """For each area."""
        fit = self.colony.fit
        return [picture_for(self._scenery, fit.colony, grid, fit.grids) for grid in fit.grids]

    def show_colony(self, colony: Colony, behaviour: int | None, scenery: Scenery) -> None:
        self.colony, self._scenery, grids = colony, scenery, colony.fit.grids
        self.titled[1].setVisible(len(grids) > 1)
        for pane, grid, image in zip(self.panes, grids, colony.map_images(behaviour), strict=False):
            pane.show_map(grid, image, scenery.y_down)
            pane.show_zone(np.array(laid[0].corners) if (laid := self.zone) and laid[1] == grid else NOTHING)
        if unread := [each for each in self.pictures if each and each.path not in self._images]:
            self.loader.submit(partial(_load, unread))
        self._show_pictures()

    def use(self, tool: str) -> None:
        """`DRAW`, `ALIGN`, or none."""
        self._act.draw.setChecked(tool == DRAW)
        self._act.align.setChecked(tool == ALIGN)
        self._act.put_down.setEnabled(bool(tool))
        for pane in self.panes:
            pane.use(tool)
        self.pointed.emit("")

    def put_zone(self, text: str, zone: Zone | None) -> None:
        """In place of the one on show."""
        old = self.zone
        kept = [each for each in self._scenery.zones if not old or each != old[0]]
        self._notebook.edit_scenery(text, zones=(*kept, *filter(None, [zone])))

    def ask_picture(self, area: int) -> None:
        dialog = QFileDialog(self, "Load a picture", self._preferences.text("folder", str(Path.home())))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setNameFilters([_PICTURES, "All files (*)"])
        dialog.fileSelected.connect(partial(self._choose_picture, area))
        present(dialog)

    def remove_pictures(self) -> None:
        self._put_picture("Remove the pictures", self.pictures, None)

    def _choose_picture(self, area: int, name: str) -> None:
        """It lies where the one before it lay, so a picture that has moved need not be aligned again."""
        fit, old, path = self.colony.fit, self.pictures[area], str(Path(name).absolute())
        self._images.pop(path, None)
        new = Picture(path, old.edges if old else None, fit.grids[area].area or None, fit.colony)
        self._put_picture("Load a picture", [old], new)
        if new == old:
            self.loader.submit(partial(_load, [new]))
        self.use(ALIGN)

    def _put_picture(self, text: str, old: list[Picture | None], new: Picture | None) -> None:
        kept = [each for each in self._scenery.pictures if each not in old]
        self._notebook.edit_scenery(text, pictures=(*kept, *filter(None, [new])))

    def _set_edges(self, pane: MapPane, edges: Floats) -> None:
        if old := self.pictures[self.panes.index(pane)]:
            self._put_picture("Align the picture", [old], replace(old, edges=tuple(edges.tolist())))

    def _zone(self, pane: MapPane, corners: Floats) -> Zone:
        zone = old[0] if (old := self.zone) else Zone((), colony=self.colony.fit.colony)
        return replace(zone, corners=tuple(map(tuple, corners.tolist())), area=pane.grid.area or None)

    def _set_corners(self, pane: MapPane, corners: Floats) -> None:
        text = "Draw a zone" if self._act.draw.isChecked() else "Change the zone"
        self.use("")
        self.put_zone(text, self._zone(pane, corners))

    def _take_images(self, images: dict[str, QImage | str]) -> None:
        wanted = {each.path for each in self.pictures if each}
        self._images = {path: image for path, image in (self._images | images).items() if path in wanted}
        self._show_pictures()

    def _show_pictures(self) -> None:
        for pane, titled, picture in zip(self.panes, self.titled, self.pictures, strict=False):
            image = self._images.get(picture.path) if picture else None
            edges = picture_edges(picture, pane.grid, self._scenery.y_down) if picture else ()
            pane.show_picture(image if isinstance(image, QImage) else None, np.array(edges))
            titled.title.setText(
                _TITLES[pane.grid.area] + f" ({self._scenery.unit})" * bool(self._scenery.unit)
            )
            titled.say(f"The picture is not shown. {image}" if isinstance(image, str) else "")

    def _read_out(self, pane: MapPane, cell: int | None) -> None:
        if cell is None:
            self.pointed.emit("")
            return
        colony, grid = self.colony, pane.grid
        row, column = divmod(cell, grid.columns)
        shares = colony.fit.maps(colony.place_shares)[self.panes.index(pane)][:, row, column]
        where = f"At x {grid.x0 + (column + 0.5) * grid.cell:.6g}, y {grid.y0 + (row + 0.5) * grid.cell:.6g}"
        found = (
            f"the time is {colony.shares_text(shares)}" if np.isfinite(shares).all() else "no ant was seen"
        )
        self.pointed.emit(f"{where} {found}")
