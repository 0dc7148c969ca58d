"""The lines above the table: what to do next, and which files could not be read."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton

from analysis.errors import AntwalkError
from analysis.words import counted
from gui.model.session import Session
from gui.shell.widgets import configured, label, plain_tip
from tracking.study.unread import Unread

_NAMED, _IN_TIP = 3, 40


class Banner(QFrame):
    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setObjectName("guide")
        self.text = label(role=role, wrap=True)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(8, 4, 8, 4)
        self._row.addWidget(self.text, 1)
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 8)

    def add_button(self, text: str, tip: str) -> QToolButton:
        button = configured(QToolButton(), text=text, toolTip=tip, focusPolicy=Qt.FocusPolicy.TabFocus)
        self._row.addWidget(button)
        return button


class UnreadBanner(Banner):
    """It stays, also in later sittings, until the files open or the user does without them."""

    wanted = Signal(list)
    """The paths to open again."""

    def __init__(self, session: Session) -> None:
        super().__init__("error")
        self._session, self._unread = session, Unread()
        self.again = self.add_button("Try again", "Open them again, once you have copied them afresh")
        self.dismiss = self.add_button("Do without", "Stop reminding me of these files")
        self.again.clicked.connect(lambda: self.wanted.emit([*map(Path, self._unread.causes)]))
        self.dismiss.clicked.connect(self._forget)
        session.settings_changed.connect(self.reread)
        self.hide()

    def reread(self) -> None:
        try:
            self._unread = self._session.study.settings(Unread)
        except AntwalkError as error:
            self._session.tell_of(error)
        causes = self._unread.causes
        named = [f"{Path(path).name} ({cause})" for path, cause in list(causes.items())[:_NAMED]]
        more = f"; and {len(causes) - _NAMED} more" * (len(causes) > _NAMED)
        self.text.setText(f"{counted(len(causes), 'file')} could not be added: {'; '.join(named)}{more}.")
        self.text.setToolTip(plain_tip("\n".join(map(": ".join, list(causes.items())[:_IN_TIP]))))
        self.setVisible(bool(causes))

    def _forget(self) -> None:
        try:
            self._session.study.edit_settings(self._unread, Unread())
        except AntwalkError as error:
            self._session.failed.emit(error)
        self.reread()
