"""The right of the window: the next step, over the pages that set a recording up."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QTabWidget, QToolButton, QVBoxLayout, QWidget

from gui.model.guide import IN_STUDY, Step, next_step
from gui.model.workspace import Workspace
from gui.setup.ant_page import AntPage
from gui.setup.details_page import DetailsPage
from gui.setup.regions_page import RegionsPage
from gui.setup.review_page import ReviewPage
from gui.setup.scale_page import ScalePage
from gui.shell.actions import Actions
from gui.shell.theme import icon
from gui.shell.widgets import Field, button, configured, label
from gui.video.toolbox import Toolbox


class SetupPanel(QWidget):
    study_step_wanted = Signal()

    def __init__(self, workspace: Workspace, toolbox: Toolbox, actions: Actions) -> None:
        super().__init__()
        self._workspace, self._toolbox, self._actions = workspace, toolbox, actions
        self._step = Step("")
        self.guide = label(wrap=True)
        self.go = configured(QToolButton(), icon=icon("arrow-right"), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.go.setAccessibleName("Take the next step")
        self.go.clicked.connect(self.take_step)
        banner = configured(QFrame(), objectName="guide")
        banner.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 10)
        row = QHBoxLayout(banner)
        row.setContentsMargins(8, 3, 6, 3)
        row.addWidget(self.guide, 1)
        self.accept, self.dismiss = button(actions.accept), button(actions.dismiss, text=False)
        for widget in (self.go, self.accept, self.dismiss):
            row.addWidget(widget)
        self.ant, self.scale = AntPage(workspace, actions), ScalePage(workspace, actions)
        self.details = DetailsPage(workspace.session)
        self.regions, self.review = RegionsPage(workspace, actions), ReviewPage(workspace, actions)
        self._pages = (self.ant, self.scale, self.details, self.regions, self.review)
        self.tabs = configured(QTabWidget(), objectName="setup")
        for page, title, tip in (
            (self.ant, "Ant", "What the tracker looks for"),
            (self.scale, "Scale", "From pixels and frames to millimetres and seconds"),
            (self.details, "Details", "What the paper's format needs to know about this ant"),
            (self.regions, "Regions", "Where the tracker looks, if not everywhere"),
            (self.review, "Review", "Go through what is doubtful, and correct it"),
        ):
            scroller = configured(QScrollArea(widgetResizable=True), frameShape=QFrame.Shape.NoFrame)
            scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            scroller.setWidget(page)
            self.tabs.setTabToolTip(self.tabs.addTab(scroller, title), tip)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(banner)
        layout.addWidget(self.tabs, 1)
        self.setMinimumWidth(max(page.minimumSizeHint().width() for page in self._pages) + 12)
        for field in self.findChildren(Field):
            workspace.session.confirming.connect(field.confirm)
            workspace.session.leaving.connect(field.forget)
        for signal in (
            workspace.changed,
            workspace.results.changed,
            workspace.review.changed,
            workspace.session.revised,
            workspace.batch.changed,
            workspace.queue.changed,
            workspace.standings.changed,
            toolbox.changed,
        ):
            signal.connect(self._refresh)
        toolbox.changed.connect(self._follow_tool)
        workspace.ant.changed.connect(self._follow_click)

    def take_step(self) -> None:
        if self._step.action == IN_STUDY:
            self.study_step_wanted.emit()
        elif self._step.action not in ("", "dismiss"):
            getattr(self._actions, self._step.action).trigger()

    def show_page(self, page: QWidget) -> None:
        self.tabs.setCurrentIndex(self._pages.index(page))

    def show_details(self, name: str = "") -> None:
        """Put the cursor in this field, or else in the first empty one."""
        self.show_page(self.details)
        (self.details.fields.get(name) or self.details.first_empty()).setFocus()

    def show_unread(self) -> bool:
        """Enter all typed text. If some cannot be read, go to it and return True."""
        session = self._workspace.session
        session.confirming.emit()
        for page in self._pages:
            for field in page.findChildren(Field):
                for owner in field.unread_for:
                    key, _, animal = owner.partition("/")
                    recording = session.recordings.get(key)
                    if not recording or animal not in ("", *(track.id for track in recording.tracks)):
                        continue
                    session.select(key)
                    if animal:
                        session.select_animal(animal)
                    self.show_page(page)
                    field.setFocus()
                    return True
        return False

    def _follow_click(self) -> None:
        if self._workspace.ant.busy:
            self.show_page(self.ant)

    def _follow_tool(self) -> None:
        if tool := self._toolbox.chosen:
            self.show_page(getattr(self, tool.page))

    def _refresh(self) -> None:
        recording, tool = self._workspace.session.recording, self._toolbox.chosen
        self._step = Step(f"{tool.hint} Esc cancels.") if tool else next_step(self._workspace)
        self.guide.setText(self._step.text)
        self.go.setVisible(self._step.action not in ("", "accept", "dismiss"))
        self.accept.setVisible(self._step.action == "accept")
        self.dismiss.setVisible(self._step.action in ("accept", "dismiss"))
        if self._step.action:
            self.go.setToolTip(getattr(self._actions, self._step.action).toolTip())
        self.tabs.setEnabled(bool(recording))
        for page in (self.ant, self.scale, self.regions, self.review):
            self.tabs.setTabEnabled(self._pages.index(page), not recording or bool(recording.files))
