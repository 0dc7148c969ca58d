"""The list in which tracks are ticked for the analysis, by group."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from analysis.walker.groups import UNKNOWN, group_members
from gui.model.session import Session
from gui.results.catalogue import UNTICKED, Catalogue, Entry
from gui.shell import theme
from gui.shell.widgets import configured, label, plain_tip

_ENTRY = Qt.ItemDataRole.UserRole
_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_FEW = 12
_SUFFIXES = {"inclination": "°", "temperature": " °C", "humidity": " %"}


def _group_title(field: str, value: str) -> str:
    if field in ("ant", "date") and value != UNKNOWN:
        return value
    return f"{field.title()} {value}{_SUFFIXES.get(field, '') * (value != UNKNOWN)}"


class TracksPanel(QWidget):
    picked = Signal(object)
    """An entry that was double-clicked."""

    def __init__(self, session: Session, catalogue: Catalogue) -> None:
        super().__init__()
        self._session, self._catalogue = session, catalogue
        self._listed: tuple[object, ...] = ()
        self._items: dict[str, QTreeWidgetItem] = {}
        self._open: dict[str, bool] = {}
        self._heading = label(role="heading")
        self.all = configured(QToolButton(autoRaise=True), text="All", toolTip="Tick every track")
        self.none = configured(QToolButton(autoRaise=True), text="None", toolTip="Tick no track")
        self.all.clicked.connect(lambda: catalogue.tick_only(self._items))
        self.none.clicked.connect(lambda: catalogue.tick_only(()))
        buttons = QHBoxLayout(self._heading)
        buttons.setContentsMargins(0, 0, 0, 0)
        buttons.setSpacing(0)
        buttons.addStretch()
        buttons.addWidget(self.all)
        buttons.addWidget(self.none)
        self.unit = configured(QComboBox(), toolTip="Millimetres and pixels are never analysed together")
        self.unit.addItem("Tracks with a scale", "m")
        self.unit.addItem("Tracks in pixels", "px")
        self.unit.activated.connect(lambda: catalogue.prefer(self.unit.currentData()))
        self.tree = configured(QTreeWidget(), headerHidden=True, uniformRowHeights=True, indentation=14)
        self.tree.setAccessibleName("Tracks")
        self.tree.setFrameShape(QTreeWidget.Shape.NoFrame)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.tree.setToolTip("Tick the tracks to analyse. Double-click one to see it")
        self._ticking = QTimer(self, singleShot=True)  # a group's tick changes each of its rows
        self._ticking.timeout.connect(self._take_ticks)
        self.tree.itemChanged.connect(lambda: self._ticking.start(0))
        self.tree.itemDoubleClicked.connect(self._pick)
        for signal in (self.tree.itemExpanded, self.tree.itemCollapsed):
            signal.connect(lambda item: self._open.update({item.data(1, _ENTRY): item.isExpanded()}))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for widget in (self._heading, self.unit, self.tree):
            layout.addWidget(widget)
        catalogue.changed.connect(self._refresh)
        session.settings_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        catalogue = self._catalogue
        field = self._session.analysis_settings(catalogue.unit).group_by.strip().lower()
        chosen = {entry.key for entry in catalogue.chosen}
        self._heading.setText(f"Tracks: {len(chosen)} of {len(catalogue.entries)}")
        self.unit.setVisible(len(catalogue.units) > 1)
        self.unit.setCurrentIndex(self.unit.findData(catalogue.unit))
        left_out = {why: entries for why, entries in catalogue.left_out.items() if why != UNTICKED}
        with QSignalBlocker(self.tree):
            if self._listed != (listed := (catalogue.entries, left_out, catalogue.unit, field)):
                self._listed, place = listed, self.tree.verticalScrollBar().value()
                self._relist(left_out, field)
                self.tree.doItemsLayout()
                self.tree.verticalScrollBar().setValue(place)
            for key, item in self._items.items():
                item.setCheckState(0, _TICKED if key in chosen else _CLEAR)
        self.all.setEnabled(len(chosen) < len(self._items))
        self.none.setEnabled(bool(chosen))

    def _relist(self, left_out: dict[str, list[Entry]], field: str) -> None:
        self._items.clear()
        self.tree.clear()
        for reason, entries in left_out.items():
            group = self._add_group(f"Left out: {reason}", entries, ticks=False)
            group.setIcon(0, theme.dot(theme.ORANGE))
            group.setToolTip(0, plain_tip(f"{group.text(0)}. Double-click a track to go to it."))
        offered = self._catalogue.on_offer
        paths = [entry.trajectory for entry in offered if entry.trajectory is not None]
        for name, places in group_members(paths, [entry.name for entry in offered], field).items():
            self._add_group(_group_title(field, name), [offered[i] for i in places], ticks=True)

    def _add_group(self, title: str, entries: list[Entry], ticks: bool) -> QTreeWidgetItem:
        """A group of one ant that bears its name is a single row."""
        single = ticks and [title] == [entry.name for entry in entries]
        group = QTreeWidgetItem([title if single else f"{title} ({len(entries)})"])
        for entry in entries:
            item = group if single else QTreeWidgetItem(group, [entry.name])
            item.setData(0, _ENTRY, entry.key)
            if ticks:
                item.setCheckState(0, _TICKED)
                self._items[entry.key] = item
        if ticks and not single:
            group.setFlags(group.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        group.setData(1, _ENTRY, title)
        self.tree.addTopLevelItem(group)
        if not single:
            group.setExpanded(self._open.get(title, len(self._catalogue.entries) <= _FEW))
        return group

    def _take_ticks(self) -> None:
        self._catalogue.tick_only([key for key, item in self._items.items() if item.checkState(0) == _TICKED])

    def _pick(self, item: QTreeWidgetItem) -> None:
        key = item.data(0, _ENTRY)
        if entry := next((entry for entry in self._catalogue.entries if entry.key == key), None):
            self.picked.emit(entry)
