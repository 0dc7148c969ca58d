"""A document that scrolls, and whose sections are replaced one by one while it is being read."""

import time
from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QListWidget, QMenu, QScrollArea, QWidget

from analysis.publication.content import FORMATS, WIDTHS_MM, Plot
from gui.results.document.figure import Figure
from gui.results.document.pages import Look, Page, Picture, picture_of, save_figure
from gui.results.document.section import TOP_MARGIN, SectionView
from gui.shell.dialogs import present
from gui.shell.preferences import Preferences
from gui.shell.widgets import configured, plain_tip
from gui.workers import LatestWorker

_STEP_S = 0.008
_RESIZING_MS = 150
_MARGIN, _NARROWEST, _WIDEST = 22, 300, 1100
_STYLE = """
QLabel[role="caption"] { font-weight: 600; }
QTableView { border: none; border-top: 1px solid palette(mid); border-bottom: 1px solid palette(mid); }
QHeaderView { background: palette(base); }
QHeaderView::section {
    background: palette(base); border: none; border-bottom: 1px solid palette(mid); padding: 3px 4px;
}
"""


class DocumentView(QScrollArea):
    """Its owner places `contents`. Sections that are out of date are faint, and take no clicks."""

    picked = Signal(str, float)
    """An ant, and a time on its clock or NaN."""
    said = Signal(str)
    failed = Signal(Exception)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.sections: list[SectionView] = []
        self._preferences = preferences
        self._steps: deque[Iterator[None]] = deque()
        self._drawing: tuple[Figure, Look] | None = None
        self._anchor = (0, 0, -TOP_MARGIN)
        """The section and block at the top of the view, and how far into it."""
        self._holding = False
        self.contents = configured(QListWidget(), objectName="recordings", accessibleName="Contents")
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.currentRowChanged.connect(self.go_to)
        self.contents.clicked.connect(lambda index: self.go_to(index.row()))
        self.sheet = QWidget()
        self.setWidget(self.sheet)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setStyleSheet(_STYLE)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().valueChanged.connect(self._note_place)
        self._builder, self._pause = QTimer(self, interval=1), QTimer(self, singleShot=True)
        self._builder.timeout.connect(self._build)
        self._pause.timeout.connect(self._draw_next)
        self._painter, self._saver = LatestWorker(self), LatestWorker(self)
        self._painter.done.connect(self._take_picture)
        self._painter.failed.connect(self._take_problem)
        self._saver.done.connect(lambda path: self.said.emit(f"Saved the figure as {path}"))
        self._saver.failed.connect(self.failed)

    @property
    def figures(self) -> list[Figure]:
        return [figure for section in self.sections for figure in section.figures]

    @property
    def busy(self) -> bool:
        return bool(self._steps or self._painter.busy or self._saver.busy or self._undrawn())

    def outdate(self) -> None:
        self._steps.clear()
        for section in self.sections:
            section.setEnabled(False)

    def put(self, place: int, page: Page) -> None:
        """Show the page in place of the section at `place`, or after the last."""
        self._steps.append(self._putting(place, page))
        self._builder.start()

    def end_at(self, count: int) -> None:
        """Drop any further sections."""
        self._steps.append(self._ending(count))
        self._builder.start()

    def go_to(self, place: int) -> None:
        if 0 <= place < len(self.sections):
            self._anchor = (place, 0, -TOP_MARGIN)
            self._arrange()

    def close_workers(self) -> None:
        self._steps.clear()
        self._painter.close()
        self._saver.wait()
        self._saver.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._holding = True
        super().resizeEvent(event)
        self._arrange()
        self._pause.start(_RESIZING_MS)

    def showEvent(self, event: QShowEvent) -> None:
        self._pause.start(0)

    def event(self, event: QEvent) -> bool:
        kinds = (QEvent.Type.PaletteChange, QEvent.Type.DevicePixelRatioChange)
        if event.type() in kinds and self.isVisible():
            self._pause.start(_RESIZING_MS)
        return super().event(event)

    def _build(self) -> None:
        until = time.perf_counter() + _STEP_S
        while self._steps and time.perf_counter() < until:
            if next(self._steps[0], True):
                self._steps.popleft()
                break
        if not self._steps:
            self._builder.stop()

    def _putting(self, place: int, page: Page) -> Iterator[None]:
        if place < len(self.sections) and self.sections[place].page is page:
            self.sections[place].setEnabled(True)
            self._pause.start(0)
            return
        section = SectionView(page, self.sheet, self._width())
        try:
            yield from section.build({figure.plot.name: figure for figure in self.figures})
        except GeneratorExit:
            section.deleteLater()
            raise
        for figure in section.figures:
            figure.picked.connect(self.picked)
            figure.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            figure.customContextMenuRequested.connect(partial(self._offer, figure))
        self._drop(self.sections[place : place + 1])
        self.sections[place : place + 1] = [section]
        self._arrange()
        section.show()
        self._list_contents()
        self._pause.start(0)

    def _ending(self, count: int) -> Iterator[None]:
        yield
        self._drop(self.sections[count:])
        del self.sections[count:]
        self._arrange()
        self._list_contents()

    def _drop(self, sections: list[SectionView]) -> None:
        for section in sections:
            section.hide()
            section.deleteLater()

    def _list_contents(self) -> None:
        with QSignalBlocker(self.contents):
            self.contents.clear()
            for row, section in enumerate(self.sections):
                self.contents.addItem(title := section.page.section.title)
                self.contents.item(row).setToolTip(plain_tip(title))
            self.contents.setCurrentRow(min(self._anchor[0], len(self.sections) - 1))

    def _top_of(self, widget: QWidget) -> int:
        return widget.mapTo(self.sheet, QPoint()).y()

    def _note_place(self, top: int) -> None:
        if self._holding or not self.sections:
            return
        place = max(sum(section.y() <= top + 30 for section in self.sections) - 1, 0)
        tops = [self._top_of(block) for block in self.sections[place].blocks]
        block = max(sum(each <= top for each in tops) - 1, 0)
        self._anchor = (place, block, top - tops[block])
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(place)

    def _width(self) -> int:
        return min(max(self.viewport().width() - 2 * _MARGIN, _NARROWEST), _WIDEST)

    def _arrange(self) -> None:
        """Stack the sections. What is being read stays still, though things above it change size."""
        width, y, self._holding = self._width(), 0, True
        for section in self.sections:
            section.arrange(width)
            section.move((self.viewport().width() - width) // 2, y)
            y += section.height()
        self.sheet.resize(self.viewport().width(), y + _MARGIN)
        place, block, depth = self._anchor
        if place < len(self.sections):
            blocks = self.sections[place].blocks
            self.verticalScrollBar().setValue(self._top_of(blocks[min(block, len(blocks) - 1)]) + depth)
        self._holding = False

    def _look(self) -> Look:
        palette, width = (
            QGuiApplication.palette(),
            self._width(),
        )
        ground, ink = palette.base().color().name(), palette.text().color().name()
        return Look(width, self.devicePixelRatioF(), ground, ink)

    def _undrawn(self) -> list[Figure]:
        look = self._look()
        return [each for each in self.figures if each.isEnabled() and each.look != look and self.isVisible()]

    def _draw_next(self) -> None:
        if self._painter.busy or not (undrawn := self._undrawn()):
            return
        top = self.verticalScrollBar().value()
        bottom = top + self.viewport().height()

        def distance(figure: Figure) -> int:
            y = self._top_of(figure)
            return max(y - bottom, 2 * (top - y - figure.height()), 0)

        self._drawing = figure, look = min(undrawn, key=distance), self._look()
        self._painter.submit(partial(picture_of, figure.plot, look))

    def _take_picture(self, picture: Picture | None, problem: str = "") -> None:
        if self._drawing and self._drawing[0] in self.figures:
            self._drawing[0].show_picture(picture, self._drawing[1], problem)
            self._arrange()
        self._drawing = None
        if not self._pause.isActive():
            self._pause.start(0)

    def _take_problem(self, error: Exception) -> None:
        self._take_picture(None, f"This figure could not be drawn: {error}")
        self.failed.emit(error)

    def _offer(self, figure: Figure, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for columns, words in ((2, "two columns"), (1, "one column")):
            action = menu.addAction(f"Save the figure, {words} wide ({WIDTHS_MM[columns]} mm)…")
            action.triggered.connect(partial(self._ask_path, figure.plot, columns))
        if figure.look and (picture := figure.picture):
            copy = menu.addAction("Copy the picture")
            copy.triggered.connect(lambda: QGuiApplication.clipboard().setImage(picture.image))
        menu.popup(figure.mapToGlobal(place))

    def _ask_path(self, plot: Plot, columns: int) -> None:
        folder = Path(self._preferences.text("figure/folder", str(Path.home())))
        dialog = QFileDialog(self, "Save the figure", str(folder / plot.name))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters([f"{kind.upper()} (*.{kind})" for kind in FORMATS])
        dialog.setDefaultSuffix(FORMATS[0])
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(chosen.split()[0].lower()))
        dialog.fileSelected.connect(lambda name: self._save(plot, Path(name), columns))
        present(dialog)

    def _save(self, plot: Plot, path: Path, columns: int) -> None:
        self._preferences.setValue("figure/folder", str(path.parent))
        self._saver.submit(partial(save_figure, plot, path, columns), interrupt=False)
