"""The Study view: buttons and filters, a line that counts the states, and the table."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QMenu, QSizePolicy, QVBoxLayout, QWidget

from analysis.tables.metadata import field_name
from analysis.words import counted
from gui.model.study_guide import Deed, bears_on_next_step
from gui.model.workspace import Workspace
from gui.shell import dialogs
from gui.shell.menus import fill_menu
from gui.shell.preferences import Preferences
from gui.shell.widgets import button, configured, label
from gui.study.table.actions import TableActions
from gui.study.table.banners import Banner, UnreadBanner
from gui.study.table.cell_edits import CellEdits
from gui.study.table.columns import NAME
from gui.study.table.forms import TextForm
from gui.study.table.grid import Grid
from gui.study.table.model import Animal, Key, StudyModel
from gui.study.table.row_edits import RowEdits
from gui.study.table.states import MARKS, mark
from tracking.study.model import Recording

_COUNT_MS = 200


class StudyView(QWidget):
    picked = Signal(str, str)
    """The ids of a recording and a track that are wanted in the Track view."""

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        preferences: Preferences,
        steps: Mapping[Deed, QAction],
        remove: QAction,
    ) -> None:
        """`steps` are the window's actions that the guide leads to, and `remove` is for a row's menu."""
        super().__init__()
        self._window, self._session, self._remove = window, workspace.session, remove
        self.act = TableActions(window)
        self.table = table = StudyModel(workspace)
        self.grid = grid = Grid(table)
        self.cells, self.rows = CellEdits(grid), RowEdits(window, workspace, preferences)
        self._left_at: Key | None = None
        self._counter = QTimer(self, singleShot=True, interval=_COUNT_MS)
        self._counter.timeout.connect(self._count)
        self._workspace = workspace
        self._steps: dict[Deed, QAction] = {**steps, "relink": self.act.relink, "names": self.act.from_names}
        self.guide, self.unread = Banner(), UnreadBanner(workspace.session)
        self.go = self.guide.add_button("", "Take this step (Ctrl+G)")
        self.go.clicked.connect(self.take_step)
        self._lay_out()
        for action, deed in self._deeds().items():
            action.triggered.connect(lambda _=False, deed=deed: self._do(deed))
        grid.opened.connect(self._open)
        grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        grid.customContextMenuRequested.connect(self._show_menu)
        for signal in (workspace.standings.changed, workspace.batch.changed, workspace.tracker.changed):
            signal.connect(self._restate)
        table.modelReset.connect(self._restate)
        for signal in (grid.selectionModel().selectionChanged, grid.selectionModel().currentChanged):
            signal.connect(self._offer)
        self._session.changed.connect(self._offer)
        self._session.revised.connect(self._notice_edits)
        self._session.confirming.connect(grid.confirm)
        self._session.leaving.connect(self._forget)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(grid.setFocus)
        self.state.activated.connect(self._filter)
        self.setFocusProxy(grid)
        table.relist()

    def chosen(self) -> list[Animal]:
        """The selected rows or, while this is out of sight, the Track view's animal."""
        recording, track = self._session.recording, self._session.track
        if self.isVisible():
            return self.grid.selected_animals()
        return [(recording, track)] if recording and track else []

    def remove_chosen(self) -> None:
        self._session.confirming.emit()
        chosen = self.chosen()
        recordings = list({recording.id: recording for recording, _ in chosen}.values())
        remove = partial(self._session.remove, recordings)
        if self.isVisible() and (others := sum(len(each.tracks) for each in recordings) - len(chosen)):
            question = (
                f"This removes whole recordings, and so also {counted(others, 'animal')} that you did not "
                "select. To leave out single animals, exclude them."
            )
            dialogs.ask(self._window, question, "Remove", remove)
        else:
            remove()

    def take_step(self) -> None:
        """The one that the view on show names."""
        self._session.confirming.emit()
        step = self._workspace.study_guide.next_step(None if self.isVisible() else self._session.recording)
        if step.recording and step.deed == "copy":
            self.rows.copy_setup([step.recording])
        elif step.recording:
            self.picked.emit(step.recording.id, step.recording.tracks[0].id)
        elif step.deed:
            self._steps[step.deed].trigger()

    def showEvent(self, event: QShowEvent) -> None:
        if (key := self._on_show()) and (key != self._left_at or not self.grid.currentIndex().isValid()):
            self.grid.go_to(key)
        self._count()
        self._offer()

    def hideEvent(self, event: QHideEvent) -> None:
        self._left_at = self._on_show()
        self._offer()

    def _on_show(self) -> Key | None:
        recording, track = self._session.recording, self._session.track
        return (recording.id, track.id) if recording and track else None

    def _deeds(self) -> dict[QAction, Callable[[], object]]:
        act, grid, cells, rows = self.act, self.grid, self.cells, self.rows
        selected = grid.selected_recordings
        return {
            act.open: self._open,
            act.edit: grid.type_in,
            act.rename: partial(grid.type_in, NAME),
            act.copy: cells.copy,
            act.paste: cells.paste,
            act.fill_down: cells.fill_down,
            act.clear: cells.clear,
            act.select_all: grid.selectAll,
            act.filter: self.search.setFocus,
            act.from_names: lambda: rows.fill_from_names(selected()),
            act.from_sheet: lambda: rows.fill_from_sheet(selected()),
            act.save_sheet: lambda: rows.save_sheet(self.table.own.names),
            act.add_field: self._add_field,
            act.rename_field: self._rename_field,
            act.remove_field: lambda: self.table.own.remove(self._own_field()),
            act.copy_setup: lambda: rows.copy_setup(selected()),
            act.join: lambda: rows.join(selected()),
            act.split: lambda: rows.split(selected()),
            act.exclude: lambda: rows.exclude(self.chosen()),
            act.include: lambda: rows.include(self.chosen()),
            act.relink: rows.relink,
        }

    def _do(self, deed: Callable[[], object]) -> None:
        self._session.confirming.emit()
        deed()

    def _lay_out(self) -> None:
        act = self.act
        self.search = configured(QLineEdit(placeholderText="Filter"), toolTip=act.filter.toolTip())
        configured(self.search, clearButtonEnabled=True, acceptDrops=False, maximumWidth=220, minimumWidth=90)
        self.state = configured(
            QComboBox(), toolTip="Show only the rows with this status", maxVisibleItems=20
        )
        self.state.addItem("Any status", "")
        for name in list(MARKS)[:-1]:
            self.state.addItem(mark(name), name.capitalize(), name)
        self.summary = label()
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.relink = button(act.relink)
        top, second = QHBoxLayout(), QHBoxLayout()
        groups = (
            (self._steps["track"], self._steps["review"]),
            (act.from_names, act.from_sheet, act.add_field, act.fill_down),
            (act.copy_setup, act.exclude),
        )
        for group in groups:
            for action in group:
                top.addWidget(button(action))
            top.addSpacing(12)
        top.addWidget(self.relink)
        top.addStretch()
        for widget in (self.summary, self.search, self.state):
            second.addWidget(widget, widget is self.summary)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.guide)
        layout.addWidget(self.unread)
        for row in (top, second):
            row.setContentsMargins(8, 6 * (row is top), 8, 6)
            row.setSpacing(6)
            layout.addLayout(row)
        layout.addWidget(self.grid, 1)

    def _show_menu(self, place: QPoint) -> None:
        act, menu = self.act, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fields = [[act.rename_field, act.remove_field]] * bool(self._own_field())
        rows = [[act.exclude, act.include], [act.copy_setup, act.join, act.split], [act.rename, self._remove]]
        fill_menu(menu, [[act.open], act.edit_menu[0], *fields, *rows])
        menu.popup(self.grid.viewport().mapToGlobal(place))

    def _open(self) -> None:
        if animal := self.grid.current_animal():
            self.picked.emit(animal[0].id, animal[1].id)

    def _own_field(self) -> str:
        """The current column's, if that is one of the user's own."""
        column = self.grid.currentIndex().column()
        name = self.table.columns[column].field if column >= 0 else ""
        return name if name in self.table.own.names else ""

    def _add_field(self) -> None:
        def add(typed: str) -> None:
            self.table.own.add(typed)
            column = [each.field for each in self.table.columns].index(field_name(typed))
            self.grid.scrollTo(self.table.index(max(self.grid.rowAt(0), 0), column))

        question = "What is the new field called? For example: diet, observer, body length."
        dialogs.present(TextForm(self._window, "Add a field", question, add))

    def _rename_field(self) -> None:
        old = self._own_field()
        then = partial(self.table.own.rename, old)
        dialogs.present(
            TextForm(self._window, "Rename the field", f"What is {old} to be called?", then, [old])
        )

    def _filter(self) -> None:
        self.grid.confirm()
        self.table.filter_by(self.search.text(), self.state.currentData())

    def _forget(self) -> None:
        with QSignalBlocker(self.search):
            self.search.clear()
        self.state.setCurrentIndex(0)
        self.grid.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._filter()

    def _notice_edits(self, pairs: list[tuple[Recording, Recording]]) -> None:
        """Only what bears on the next step has the study counted afresh, which takes time in a large one."""
        self.grid.viewport().update()
        if bears_on_next_step(pairs):
            self._restate()

    def _restate(self) -> None:
        self._offer()
        if self.isVisible():
            self.grid.viewport().update()
            if not self._counter.isActive():
                self._counter.start()

    def _count(self) -> None:
        counts, shown = self.table.counts(), len(self.table.keys)
        whole = counted(counts.total(), "animal")
        states = " · ".join(f"{counts[name]} {name}" for name in MARKS if counts[name])
        filtered = f"Showing {shown} of " * (shown < counts.total())
        self.summary.setText(f"{filtered}{whole}: {states}" if counts else "")
        self.summary.setToolTip(self.summary.text())
        self.relink.setVisible(bool(counts["video missing"]))
        step = self._workspace.study_guide.next_step()
        self.guide.text.setText(step.text)
        self.go.setText(step.verb)
        self.go.setVisible(bool(step.deed))

    def _offer(self) -> None:
        act, here, track = self.act, self.isVisible(), self._session.track
        some = here and self.grid.selectionModel().hasSelection()
        current = here and self.grid.currentIndex().isValid()
        offers = {
            (act.open, act.edit, act.rename): current,
            (act.copy, act.paste, act.fill_down, act.clear, act.join, act.split): some,
            (act.select_all, act.filter, act.add_field): here and track,
            (act.from_names, act.from_sheet, act.save_sheet, act.copy_setup, act.relink): track,
            (act.rename_field, act.remove_field): here and self._own_field(),
            (act.exclude,): some if here else track,
            (act.include,): some if here else track and track.excluded is not None,
        }
        for actions, offered in offers.items():
            for action in actions:
                action.setEnabled(bool(offered))
