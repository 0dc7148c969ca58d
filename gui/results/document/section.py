"""One section: its title, findings, figures and tables."""

from collections.abc import Iterator, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QToolButton, QWidget

from gui.results.document.figure import Figure
from gui.results.document.pages import Page
from gui.results.document.table import TableView
from gui.shell.theme import icon
from gui.shell.widgets import configured, label

TOP_MARGIN = 14
_CLOSE, _APART = 7, 16
_FINDINGS_AT_ONCE = 20


def _text(text: str, role: str = "") -> QLabel:
    widget = label(text.replace(" %", "\N{NO-BREAK SPACE}%"), role, wrap=True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    return widget


def _heading_of(table: TableView, title: str) -> QWidget:
    copy = configured(QToolButton(autoRaise=True), icon=icon("content-copy"), text="Copy")
    copy.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    copy.setToolTip("Copy the table as it is shown. Publish writes it with all its digits")
    copy.clicked.connect(table.copy_all)
    row = QHBoxLayout(heading := QWidget())
    row.setContentsMargins(0, 0, 0, 0)
    row.addWidget(_text(title, "caption"), 1)
    row.addWidget(copy)
    return heading


class SectionView(QWidget):
    """It stacks its blocks itself, since a Qt layout would wrap all text again for each new figure."""

    def __init__(self, page: Page, parent: QWidget, width: int) -> None:
        super().__init__(parent)
        self.page = page
        self.figures: list[Figure] = []
        self.tables: list[TableView] = []
        self.blocks: list[QWidget] = []
        self._gaps: list[int] = []
        self.resize(width, 0)
        self.hide()

    def build(self, earlier: Mapping[str, Figure]) -> Iterator[None]:
        """In small steps. `earlier` has the figures that these replace, by name."""
        section = self.page.section
        self._add(_text(section.title, "title"), TOP_MARGIN)
        for first in range(0, len(section.findings), _FINDINGS_AT_ONCE):
            yield
            text = "\n\n".join(section.findings[first : first + _FINDINGS_AT_ONCE])
            self._add(_text(text), _APART if first else _CLOSE)
        for plot in section.plots:
            yield
            self.figures.append(Figure(plot, earlier.get(plot.name)))
            self._add(_text(plot.title, "caption"), _APART)
            self._add(self.figures[-1])
            self._add(_text(plot.caption, "quiet"))
        for table, columns in self.page.tables:
            yield
            self.tables.append(view := TableView(table.title, columns))
            self._add(_heading_of(view, table.title), _APART)
            self._add(view, 2)
            yield from view.fill()
            if table.caption:
                self._add(_text(table.caption, "quiet"))

    def arrange(self, width: int) -> None:
        y = 0
        for block, gap in zip(self.blocks, self._gaps, strict=True):
            if block.width() != width:
                self._fit(block, width)
            block.move(0, y + gap)
            y += gap + block.height()
        self.resize(width, y + _APART)

    def _add(self, block: QWidget, gap: int = _CLOSE) -> None:
        block.setParent(self)
        block.ensurePolished()
        self._fit(block, self.width())
        self.blocks.append(block)
        self._gaps.append(gap)

    def _fit(self, block: QWidget, width: int) -> None:
        if isinstance(block, TableView):
            block.fit(width)
        else:
            block.resize(width, block.heightForWidth(width) if block.hasHeightForWidth() else block.height())
