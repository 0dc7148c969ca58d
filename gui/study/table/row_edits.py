"""What can be done to whole recordings: each asks what it needs, and is then one undo step.

What reads files is imported when it is first wanted, on the worker's thread where that can be.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QWidget

from analysis.errors import Progress
from analysis.words import counted
from gui.model.workspace import Workspace
from gui.shell import dialogs
from gui.shell.preferences import Preferences
from gui.study.table.copy_form import CopyForm
from gui.study.table.errands import Errands
from gui.study.table.forms import JoinForm, TextForm
from gui.study.table.model import Animal
from tracking.study.bulk.copying import Copying, copied, on_offer, set_up_of
from tracking.study.bulk.fields import with_exclusion
from tracking.study.bulk.relinking import relinked
from tracking.study.model import Recording
from tracking.video.options import natural_order

if TYPE_CHECKING:
    from tracking.study.bulk.sheet import Sheet

_SHEETS = {
    "Excel workbook (*.xlsx)": ".xlsx",
    "Text with commas (*.csv)": ".csv",
    "Text with tabs (*.tsv)": ".tsv",
}


class RowEdits:
    def __init__(self, window: QWidget, workspace: Workspace, preferences: Preferences) -> None:
        self._window, self._session, self._preferences = window, workspace.session, preferences
        self._standings = workspace.standings
        self.errands = Errands(workspace.session)

    def exclude(self, animals: Sequence[Animal]) -> None:
        earlier = Counter(t.excluded for each in self._all() for t in each.tracks if t.excluded)
        whom = animals[0][0].name_of(animals[0][1]) if len(animals) == 1 else f"these {len(animals)} animals"
        question = f"Why leave {whom} out of every analysis and export? Nothing is deleted."
        reasons = [reason for reason, _ in earlier.most_common()]
        then = partial(self._set_exclusion, "Exclude", animals)
        dialogs.present(TextForm(self._window, "Exclude", question, then, reasons))

    def include(self, animals: Sequence[Animal]) -> None:
        self._set_exclusion("Include", animals, None)

    def fill_from_names(self, selected: Sequence[Recording]) -> None:
        from gui.study.table.fill_sources import NamesForm

        dialogs.present(NamesForm(self._window, self._session, selected, self._preferences))

    def fill_from_sheet(self, selected: Sequence[Recording]) -> None:
        def read(path: Path, recordings: list[Recording], _: Progress) -> Sheet:
            from tracking.study.bulk.sheet import read_sheet

            return read_sheet(path, recordings)

        def show(sheet: Sheet) -> None:
            from gui.study.table.fill_sources import SheetForm

            dialogs.present(SheetForm(self._window, self._session, selected, sheet))

        dialog = self._file_dialog(
            "Fill in from a sheet",
            lambda path: self.errands.run("Reading the sheet…", partial(read, path, self._all()), show),
        )
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters(["Sheets (*.xlsx *.csv *.tsv *.txt *.XLSX *.CSV *.TSV *.TXT)", "All files (*)"])
        dialogs.present(dialog)

    def save_sheet(self, own: Sequence[str]) -> None:
        def write(path: Path, overwrite: bool) -> None:
            def job(_: Progress) -> str:
                from tracking.study.bulk.sheet import write_sheet

                write_sheet(path, recordings, own, overwrite)
                return f"Saved the table as {path}"

            recordings = self._all()
            self.errands.run("Saving the sheet…", job, self._session.said.emit)

        def check(path: Path) -> None:
            if path.suffix.lower() not in (*_SHEETS.values(), ".txt"):
                path = path.with_name(path.name + _SHEETS[dialog.selectedNameFilter()])
            if path.exists():
                dialogs.ask(
                    self._window, f"{path} exists already. Replace it?", "Replace", partial(write, path, True)
                )
            else:
                write(path, False)

        dialog = self._file_dialog("Save the table as a sheet", check)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setNameFilters(list(_SHEETS))
        dialog.selectFile("Recordings")
        dialogs.present(dialog)

    def copy_setup(self, selected: Sequence[Recording]) -> None:
        """It proposes a source that has a scale, was filmed like the selection and is in it, if it can."""

        def end(answer: tuple[list[Recording], list[str]]) -> None:
            changed, refused = answer
            if changed and self.errands.save("Copy a set-up", changed):
                self._session.said.emit(f"Copied the set-up to {counted(len(changed), 'recording')}.")
            if refused:
                dialogs.tell(self._window, [f"Not copied to {line}" for line in refused])

        def copy(source: Recording, targets: list[Recording], what: Copying) -> None:
            self.errands.run("Copying…", partial(copied, source, self._fresh(targets), what), end)

        shown = [self._session.recording] if self._session.recording else []
        alike = {set_up_of(each) for each in selected}
        candidates = sorted(
            {each.id: each for each in (*selected, *shown, *self._all())}.values(),
            key=lambda each: (not each.scaled, set_up_of(each) not in alike),
        )
        if sources := [each for each in candidates if on_offer(each) != Copying()]:
            dialogs.present(CopyForm(self._window, sources, selected, self._all(), copy))
        else:
            dialogs.tell(
                self._window, ["Set one recording up in the Track view first, and then copy from it."]
            )

    def join(self, selected: Sequence[Recording]) -> None:
        def work(parts: list[Recording], _: Progress) -> Recording:
            from tracking.study.bulk.joining import joined

            return joined(parts)

        def end(parts: list[Recording], whole: Recording) -> None:
            if self.errands.save("Join recordings", [whole], removed=parts[1:]):
                ends = [track.end for track in whole.tracks if track.end is not None]
                early = f" Its track is still set to end at frame {min(ends)}." if ends else ""
                self._session.said.emit(f"Joined {len(parts)} recordings as {whole.name}.{early}")

        def begin(keys: list[str]) -> None:
            parts = [self._session.recordings[key] for key in keys]
            self.errands.run("Joining…", partial(work, parts), partial(end, parts))

        if len(selected) < 2:
            dialogs.tell(self._window, ["Select all the parts of the recording first."])
        else:
            ordered = sorted(selected, key=lambda each: natural_order((*each.paths, Path())[0]))
            dialogs.present(JoinForm(self._window, ordered, begin))

    def split(self, selected: Sequence[Recording]) -> None:
        def work(progress: Progress) -> list[list[Recording]]:
            from tracking.study.bulk.joining import split

            return [split(each, progress) for each in [r for r in selected if len(r.files) > 1] or selected]

        def end(groups: list[list[Recording]]) -> None:
            others = [part for parts in groups for part in parts[1:]]
            self.errands.save("Split a recording", [parts[0] for parts in groups], added=others)

        self.errands.run("Splitting…", work, end)

    def relink(self) -> None:
        def end(answer: tuple[list[Recording], list[Recording]]) -> None:
            changed, lacking = answer
            known = ((each.id, self._standings.of(each)) for each in self._all())
            self._standings.reread([key for key, was in known if was and was.missing])  # a disk may be back
            if not self.errands.save("Relink videos", changed):
                return
            found = f"Relinked {counted(len(changed), 'recording')}."
            if lacking:
                dialogs.tell(self._window, [f"{found} Not in that folder:", *(each.name for each in lacking)])
            else:
                self._session.said.emit(found if changed else "No video is missing.")

        dialog = self._file_dialog(
            "The folder that the videos are in now",
            lambda folder: self.errands.run(
                "Looking for the videos…", partial(relinked, self._all(), folder), end
            ),
        )
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialogs.present(dialog)

    def _all(self) -> list[Recording]:
        return list(self._session.recordings.values())

    def _fresh(self, recordings: Sequence[Recording]) -> list[Recording]:
        """As they are now: a batch goes on while a dialog is open."""
        return list(filter(None, map(self._session.recordings.get, dict.fromkeys(r.id for r in recordings))))

    def _set_exclusion(self, verb: str, animals: Sequence[Animal], why: str | None) -> None:
        self._session.confirming.emit()
        recordings, tracks = self._fresh([each for each, _ in animals]), {track.id for _, track in animals}
        self._session.edit_many(
            f"{verb} {counted(len(animals), 'animal')}", with_exclusion(recordings, tracks, why)
        )

    def _file_dialog(self, title: str, then: Callable[[Path], None]) -> QFileDialog:
        dialog = QFileDialog(self._window, title, self._preferences.text("folder", str(Path.home())))
        dialog.fileSelected.connect(lambda name: then(Path(name)))
        return dialog
