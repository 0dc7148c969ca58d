"""The two dialogs that fill metadata in: from file names, and from a sheet."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QWidget

from analysis.tables.dates import is_date
from gui.model.session import Session
from gui.shell.preferences import Preferences
from gui.shell.widgets import configured, label, plain_tip
from gui.study.table.fill_form import FillForm
from tracking.study.bulk.fields import ANIMAL, FILE, INDEX
from tracking.study.bulk.filling import Filling, Reading
from tracking.study.bulk.names import PAPER_PATTERN, example_parts, from_names, pattern_from
from tracking.study.bulk.sheet import Sheet, from_sheet
from tracking.study.model import Recording

_PATTERN_TIP = (
    "{colony} is a field, and any other name in braces makes a field of your own. "
    "{} skips a part, * stands for anything, and / for the end of a folder's name."
)


class NamesForm(FillForm):
    """It begins with the last pattern that was used, or the paper's, if the example fits that."""

    def __init__(
        self, parent: QWidget, session: Session, selected: Sequence[Recording], preferences: Preferences
    ) -> None:
        super().__init__(parent, "Fill in from file names", session, selected)
        self._preferences = preferences
        example = (selected or self.recordings)[0]
        self._parts = example_parts(example, self.recordings)
        self.pattern = configured(
            QLineEdit(placeholderText="{colony}_{date}_ant{individual}"), toolTip=plain_tip(_PATTERN_TIP)
        )
        self.paper = QPushButton("The paper's pattern", autoDefault=False)
        self.paper.setToolTip("For names such as 1-A-26-50-20120615-04")
        self.paper.clicked.connect(lambda: self.pattern.setText(PAPER_PATTERN))
        row = QHBoxLayout()
        for widget in (label("Or write the pattern"), self.pattern, self.paper):
            row.addWidget(widget)
        whole = "".join(before + text for before, text in self._parts)
        self.top.addWidget(label(f"Say what each part of “{whole}” is:", wrap=True))
        self.top.addWidget(self.labelling)
        self.top.addLayout(row)
        pieces = [part.text for part in self._parts if part.text]
        dates = [piece for piece in pieces if is_date(piece)][:1]
        labels = ["date" if piece in dates else "" for piece in pieces]
        known = next((p for p in (preferences.text("pattern"), PAPER_PATTERN) if p and _fits(example, p)), "")
        if known == PAPER_PATTERN and len(pieces) >= 6:
            labels = [""] * (len(pieces) - 6) + PAPER_PATTERN[1:-1].split("}-{")
        self.labelling.show_pieces(pieces, labels, self.offers)
        self.pattern.textChanged.connect(lambda _: self.refresh())
        if known:
            self.pattern.setText(known)
        else:
            self.relabel()
        self.refresh()

    def source(self) -> Callable[[Reading], Filling] | None:
        return partial(from_names, self.recordings, text) if (text := self.pattern.text().strip()) else None

    def uses_index(self) -> bool:
        text = " ".join(self.pattern.text().lower().split())
        return INDEX in text or text == "paper"

    def relabel(self) -> None:
        labels = [*self.labelling.labels, ""][: len(self._parts)]
        self.pattern.setText(pattern_from(self._parts, labels, self.recordings) if any(labels) else "")

    def carry_out(self) -> None:
        super().carry_out()
        self._preferences.setValue("pattern", self.pattern.text())


class SheetForm(FillForm):
    def __init__(
        self, parent: QWidget, session: Session, selected: Sequence[Recording], sheet: Sheet
    ) -> None:
        super().__init__(parent, "Fill in from a sheet", session, selected)
        self._sheet = sheet
        words = (
            f"What is in each column of {sheet.path.name}? An empty cell leaves the study's value as it is."
        )
        self.top.addWidget(label(words, wrap=True))
        self.top.addWidget(self.labelling)
        self.labelling.show_pieces(sheet.headings, sheet.fields, [FILE, ANIMAL, *self.offers])
        self.refresh()

    def source(self) -> Callable[[Reading], Filling]:
        return partial(from_sheet, self.recordings, self._sheet, fields=self.labelling.labels)


def _fits(example: Recording, pattern: str) -> bool:
    return bool(from_names([example], pattern).values)
