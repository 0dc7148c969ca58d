"""The Explore page: one colony's maps and zone above, and its ants below, all linked."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from analysis.colony.results import ZoneComparison
from analysis.colony.scenery import Scenery, Zone
from analysis.errors import Progress
from gui.colony.actions import ColonyActions
from gui.colony.explore.ant_panes import ChartPane, SimplexPane, WeightsPane, ZonePane
from gui.colony.explore.colony import Colony
from gui.colony.explore.map_pane import ALIGN, DRAW
from gui.colony.explore.maps import Maps
from gui.colony.explore.pane import Titled
from gui.colony.notebook import Notebook
from gui.colony.steps import Fitted
from gui.model.session import Session
from gui.shell.preferences import Preferences
from gui.shell.theme import dot
from gui.shell.widgets import button, configured, label, plain_tip
from gui.workers import LatestWorker

_NO_ZONE = "Choose Zone, and outline a place such as the brood pile, to see whether a behaviour matches it."
_GUIDES = {
    DRAW: "Drag round the place, or click its corners and then the first one again. Esc stops.",
    ALIGN: "Drag the picture to move it, and its corners to stretch it, until it fits the map. Esc ends.",
    "zone": "Drag the zone, a corner, or the middle of a side. A right click removes a corner.",
    "": "Point at anything to read it. The wheel zooms, and a double click shows the whole plot.",
}


def _compare(colony: Colony, zone: Zone, area: str, progress: Progress) -> tuple[Colony, ZoneComparison]:
    from analysis.colony.model.zone import compare_zone

    behaviour = colony.fit.names.index(zone.behaviour) if zone.behaviour else None
    return colony, compare_zone(colony.counts, colony.fit, area, np.array(zone.corners), behaviour)


def _numbers(found: ZoneComparison) -> str:
    error = f"Mean squared error {found.mean_squared_error:.2g}"
    line = f"slope {found.slope:.2f}, intercept {found.intercept:.2f}".replace("-", "−")
    return f"{error}\nSolid: {line}. Dashed: x = y" if np.isfinite(found.slope) else error


def _list(name: str, tip: str, letters: int) -> QComboBox:
    box = configured(QComboBox(minimumContentsLength=letters), accessibleName=name, toolTip=plain_tip(tip))
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


class ExplorePage(QWidget):
    """The colony, the map's colouring and the ant stay chosen from one fit to the next, by their names."""

    colony_shown = Signal()
    colony: Colony

    def __init__(
        self, session: Session, notebook: Notebook, act: ColonyActions, preferences: Preferences
    ) -> None:
        super().__init__()
        self.fitted: Fitted | None = None
        self.ant: int | None = None
        self._session, self._notebook, self._act, self._preferences = session, notebook, act, preferences
        self._scenery, self._ant_name = Scenery(), ("", "")

    def build(self) -> Iterator[None]:
        """A plot at a time, so that the window is never held up for long."""
        session = self._session
        self.zone = ZonePane()
        yield
        self.simplex = SimplexPane()
        yield
        self.chart, self.weights = ChartPane(), WeightsPane()
        yield
        self.maps = Maps(self._notebook, self._act, self._preferences)
        yield
        self._ant_panes = self.zone, self.simplex, self.chart, self.weights
        self.comparer = LatestWorker(self)
        self._lay_out()
        self.comparer.done.connect(self._show_comparison)
        self.comparer.failed.connect(session.failed)
        self.maps.failed.connect(session.failed)
        self.maps.pointed.connect(self._read_out)
        self.maps.zone_moved.connect(lambda zone: self._compare(zone, dragged=True))
        self.colonies.activated.connect(self._show_colony)
        self.colouring.activated.connect(self._show_maps)
        self.against.activated.connect(self._choose_behaviour)
        for pane in self._ant_panes:
            pane.hovered.connect(self._hover)
            pane.picked.connect(
                lambda row: self._choose(None if row is None else int(self.colony.fit.ant[row]))
            )
        for pane in (*self._ant_panes, *self.maps.panes):
            pane.apply_theme()

    def deeds(self) -> dict[QAction, Callable[[], object]]:
        act, maps = self._act, self.maps
        return {
            act.previous_colony: partial(self._step_colony, -1),
            act.next_colony: partial(self._step_colony, 1),
            act.previous_ant: partial(self._step_ant, -1),
            act.next_ant: partial(self._step_ant, 1),
            act.follow: self._follow,
            act.draw: lambda: maps.use(DRAW * act.draw.isChecked()),
            act.align: lambda: maps.use(ALIGN * act.align.isChecked()),
            act.put_down: partial(maps.use, ""),
            act.remove_zone: partial(maps.put_zone, "Remove the zone", None),
            **{action: partial(maps.ask_picture, area) for area, action in enumerate(act.pictures)},
            act.remove_pictures: maps.remove_pictures,
            act.y_down: lambda: self._notebook.edit_scenery("Turn the y axis", y_down=act.y_down.isChecked()),
            act.fit: self._fit,
        }

    def show_fit(self, fitted: Fitted, scenery: Scenery) -> None:
        new_fit, new_scenery = fitted is not self.fitted, scenery != self._scenery
        self.fitted, self._scenery = fitted, scenery
        if new_fit:
            _refill(self.colonies, [fit.colony for fit in fitted.analysis.colonies])
            self._show_colony()
        elif new_scenery:
            self._show_scenery()

    def offer_actions(self) -> None:
        """They are off while the page is out of sight or out of date, which also frees their keys."""
        act, on = self._act, self.isVisible() and self.isEnabled()
        pictured = on and any(self.maps.pictures)
        if not on or (act.align.isChecked() and not pictured):
            self.maps.use("")
        offers = {
            (act.previous_colony, act.next_colony): self.colonies.count() > 1,
            (act.previous_ant, act.next_ant, act.draw, act.pictures[0], act.y_down, act.fit): True,
            (act.follow,): self.ant is not None,
            (act.remove_zone,): on and self.maps.zone,
            (act.pictures[1],): on and len(self.colony.fit.grids) > 1,
            (act.align, act.remove_pictures): pictured,
        }
        for actions, offered in offers.items():
            for action in actions:
                action.setEnabled(bool(on and offered))
        act.y_down.setChecked(self._scenery.y_down)
        act.follow.setChecked(self.ant is not None and self._ant_name in self._scenery.followed)

    def close_workers(self) -> None:
        self.comparer.close()
        self.maps.loader.close()

    def _lay_out(self) -> None:
        act = self._act
        self.colonies = _list("Colony", "The colony on show. Each has behaviours of its own.", 12)
        self.colouring = _list(
            "Map",
            "All behaviours colours each cell by whose time is spent there, p(z | x). One behaviour shows "
            "its top places, which hold 90 % of its time. Cells with less time are fainter.",
            11,
        )
        self.against = _list("Behaviour", "The behaviour whose weight is compared with the zone.", 7)
        self._legend = QLabel()
        self.readout = label(role="quiet")
        self.readout.setContentsMargins(8, 2, 8, 3)
        for line in (self._legend, self.readout):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        tools = QHBoxLayout()
        tools.setContentsMargins(8, 4, 8, 3)
        tools.setSpacing(5)
        for widget in (label("Colony"), self.colonies, label(" Map"), self.colouring, self._legend):
            tools.addWidget(widget, widget is self._legend)
        for action in (act.draw, act.remove_zone, act.align, act.remove_pictures, act.y_down):
            tools.addWidget(button(action, text=action.isCheckable() and action is not act.y_down))
        self.zone_box, self._simplex_box = Titled(self.zone, self.against), Titled(self.simplex)
        self._chart_box, self.ant_box = Titled(self.chart), Titled(self.weights, button(act.follow))
        self.zone_box.title.setText("Zone against weight")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(1)
        column.addLayout(tools)
        above = {self.maps: 7, self.zone_box: 3}
        for shares in (above, {self._simplex_box: 3, self._chart_box: 4, self.ant_box: 3}):
            column.addLayout(row := QHBoxLayout(), 1)
            for part, share in shares.items():
                row.addWidget(part, share)
        column.addWidget(self.readout)

    def _show_colony(self) -> None:
        assert self.fitted
        place = self.colonies.currentIndex()
        self.colony = colony = Colony(self.fitted.counted.counts[place], self.fitted.analysis.colonies[place])
        fit, period = colony.fit, colony.period
        _refill(self.colouring, ["All behaviours", *(f"Top places of {name}" for name in fit.names)])
        _refill(self.against, ["Best match", *fit.names])
        for z, colour in enumerate(colony.colours, 1):
            self.colouring.setItemIcon(z, dot(QColor(colour)))
        keys = zip(fit.names, colony.colours, fit.shares, strict=True)
        words = "&nbsp;<font color={1}>■</font> {0}" + " {2:.0%}" * (len(fit.names) <= 5)
        self._legend.setText(" ".join(words.format(*key) for key in keys))
        self._legend.setToolTip(plain_tip(f"Shares of the colony's time: {colony.shares_text(fit.shares)}"))
        self._simplex_box.title.setText(
            f"Ant-{period}s" + f", from the first {period} down" * (len(fit.names) == 2)
        )
        self._chart_box.title.setText(f"Each ant's main behaviour, by {period}")
        self._chart_box.title.setToolTip("Grey is too little data to tell. Blank is not seen")
        for pane in (self.simplex, self.chart, self.weights):
            pane.show_colony(colony)
        self.zone.show_comparison(colony, None, " ")
        self.zone_box.say("")
        self.maps.use("")
        self._show_scenery()
        same = self._ant_name[0] == fit.colony and self._ant_name[1] in fit.ants
        self._choose(fit.ants.index(self._ant_name[1]) if same else None)
        self.colony_shown.emit()

    def _show_maps(self) -> None:
        chosen = self.colouring.currentIndex()
        self.maps.show_colony(self.colony, chosen - 1 if chosen else None, self._scenery)

    def _show_scenery(self) -> None:
        self._show_maps()
        laid = self.maps.zone
        self.against.setEnabled(bool(laid))
        self.against.setCurrentIndex(
            self.against.findText(laid[0].behaviour) if laid and laid[0].behaviour else 0
        )
        self._compare(laid[0] if laid else None)
        self._read_out("")

    def _compare(self, zone: Zone | None, dragged: bool = False) -> None:
        if zone and (laid := self.maps.zone) and zone.behaviour in (None, *self.colony.fit.names):
            self.comparer.submit(partial(_compare, self.colony, zone, laid[1].area), interrupt=not dragged)
            return
        self.comparer.cancel()
        gone = zone and f"There is no behaviour {zone.behaviour} now. Choose another in the list above."
        self.zone.show_comparison(self.colony, None, gone or _NO_ZONE)
        self.zone_box.say("")

    def _show_comparison(self, answer: tuple[Colony, ZoneComparison]) -> None:
        colony, found = answer
        empty = len(found.share) and not found.share.any()
        self.zone.show_comparison(colony, found, "No ant with weights was in this zone." * bool(empty))
        self.zone_box.say("" if self.zone.hint else _numbers(found))

    def _choose_behaviour(self, place: int) -> None:
        if laid := self.maps.zone:
            behaviour = self.against.itemText(place) if place else None
            self.maps.put_zone("Choose the zone's behaviour", replace(laid[0], behaviour=behaviour))

    def _choose(self, ant: int | None) -> None:
        fit = self.colony.fit
        self.ant, self._ant_name = ant, (fit.colony, "" if ant is None else fit.ants[ant])
        self.ant_box.title.setText("One ant" if ant is None else self.colony.ant_text(ant))
        for pane in self._ant_panes:
            pane.show_ant(ant)
        self.offer_actions()

    def _fit(self) -> None:
        for pane in (*self._ant_panes, *self.maps.panes):
            pane.fit()

    def _follow(self) -> None:
        others = tuple(each for each in self._scenery.followed if each != self._ant_name)
        followed = (*others, self._ant_name) if self._act.follow.isChecked() else others
        self._notebook.edit_scenery("Choose the report's ants", followed=followed)

    def _step_colony(self, by: int) -> None:
        self.colonies.setCurrentIndex((self.colonies.currentIndex() + by) % self.colonies.count())
        self._show_colony()

    def _step_ant(self, by: int) -> None:
        order = self.colony.order.tolist()
        self._choose(order[0 if self.ant is None else (order.index(self.ant) + by) % len(order)])

    def _hover(self, ant_day: int | None) -> None:
        for pane in self._ant_panes:
            pane.mark(ant_day)
        self._read_out("" if ant_day is None else self.colony.ant_day_text(ant_day))

    def _read_out(self, text: str) -> None:
        tool = DRAW * self._act.draw.isChecked() + ALIGN * self._act.align.isChecked()
        idle = _GUIDES["zone" if self.against.isEnabled() and self.maps.underMouse() else ""]
        self.readout.setText(_GUIDES[tool] if tool else text or idle)


def _refill(box: QComboBox, texts: list[str]) -> None:
    chosen = box.currentText()
    box.clear()
    box.addItems(texts)
    box.setCurrentIndex(texts.index(chosen) if chosen in texts else 0)
