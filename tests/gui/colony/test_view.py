import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.colony.counting.settings import CountSettings
from analysis.colony.model import analyse
from gui.colony import steps
from tests.gui.analyse.conftest import NEAR, add
from tests.gui.colony.conftest import QUICK, SMALL, confirm_columns, enter, settled
from tests.walkers import released_ants
from tracking.study.colony_work import ColonyWork, read_work


def test_start_up_loads_nothing_of_the_colony_analysis():
    heavy = "'gui.colony.view', 'pyarrow', 'numba', 'pandas', 'pyqtgraph'"
    code = f"import sys, gui.window; sys.exit(' '.join(set(sys.modules) & {{{heavy}}}) or 0)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_example_is_marked_as_generated_and_has_its_brood_zone(launch, monkeypatch):
    monkeypatch.setattr(steps, "example_colony", lambda: SMALL)
    user = launch()
    user.keys("Ctrl+Shift+H")
    view = user.window.views.colony
    user.press(view.welcome.buttons[user.window.views.colony_act.example])
    user.wait(lambda: view.notebook.work.source)
    view.notebook.edit("Be quick", model=QUICK)
    settled(user)
    assert "Generated example" in view.status.text.text() and "generated" in view.notes.toPlainText()
    assert view.explore.zone.comparison.behaviour == 0 and view.explore.zone.comparison.correlation > 0.95
    assert (
        view.settings.fields["cell"].line.placeholderText()
        == f"auto: {view.explore.colony.fit.grids[0].cell:g}"
    )


def test_only_what_a_setting_touches_is_redone_and_it_can_be_undone(opened, runs):
    user, view = opened, settled(opened)
    assert view.settings.fields["seed"].isHidden()
    user.press(view.settings.more)
    enter(user, "smoothing", "0,5")
    assert not view.explore.isEnabled() and "out of date" in view.status.text.text()
    settled(user)
    enter(user, "unit", "mm")
    settled(user)
    assert runs == [model := replace(QUICK, smoothing=0.5)] and view.explore.isEnabled()
    user.pick(view.settings.period_unit, "hours")
    enter(user, "period_s", "48")
    assert settled(user).explore.colony.fit.day.max() == 2
    assert runs[-2:] == [CountSettings(period_s=2 * 86_400), model]
    enter(user, "cell", "-1")
    user.keys("Ctrl+P")
    assert (
        "cannot be read" in user.answer("OK") and "more than 0" in view.settings.fields["cell"].error.text()
    )
    user.press(view.settings.fields["cell"].line)
    user.keys("Esc", *["Ctrl+Z"] * 6)
    assert read_work(user.session.study) == ColonyWork() and view.welcome.isVisible()


def test_the_newest_request_wins_and_stale_results_are_not_published(opened, monkeypatch):
    user, view, real, began = opened, settled(opened), analyse.analyse_colonies, threading.Event()

    def endless(counts, settings, progress):
        while settings.behaviours == 4:
            began.set()
            threading.Event().wait(0.01)
            progress(0.5)
        return real(counts, settings, progress)

    monkeypatch.setattr(analyse, "analyse_colonies", endless)
    user.pick(view.settings.lists["behaviours"], "4")
    user.wait(began.is_set)
    user.press(view.status.cancel)
    assert "Cancelled. Faint" in view.status.text.text() and not view.busy
    assert not any(section.isEnabled() for section in view.document.sections)
    user.keys("Ctrl+P")
    assert not user.dialog().go.isEnabled()
    user.keys("Esc")
    user.pick(view.settings.lists["behaviours"], "2")
    assert settled(user).explore.colony.fit.names == ("N", "F")


def test_publishing_writes_the_fit_on_the_screen(opened, positions, runs, tmp_path, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setattr("analysis.colony.document._SECTIONS", sections_without_slow_figures())
    user, view, folder = opened, settled(opened), tmp_path / "out"
    user.keys("F5", "F7")
    settled(user)
    assert view.document.isVisible() and all(figure.picture for figure in view.document.figures)
    runs.clear()
    user.keys("Ctrl+P")
    user.type(user.dialog().folder, str(folder))
    user.press(user.dialog().go)
    user.answer("Close")
    weights = pd.read_csv(folder / "mixtures.csv").weight
    np.testing.assert_allclose(weights, view.explore.colony.fit.weights.ravel(), atol=1e-5)
    assert {path.stem for path in folder.glob("figures/*.svg")} == {
        f.plot.name for f in view.document.figures
    }
    assert not runs
    replace(SMALL, seed=1).write(positions)
    user.keys("Ctrl+P")
    user.press(user.dialog().go)
    user.wait(lambda: "have changed" in user.dialog().message.text())


def sections_without_slow_figures():
    from analysis.colony import document

    return document.colonies_section, document.individuals_section


def test_work_survives_relaunching_naming_and_moving(opened, launch, positions, tmp_path):
    enter(opened, "cell", "10")
    work = settled(opened).notebook.work
    opened.close()
    user = launch()
    assert settled(user).isVisible() and settled(user).fitter.written and settled(user).notebook.work == work
    user.window.files.save_as(positions.parent / "colony")
    assert user.session.study.settings(ColonyWork).paths == (positions.name,)
    user.close()
    moved = positions.parent.rename(tmp_path / "moved")
    user = launch(moved / "colony.antwalk")
    assert settled(user).fitter.written
    user.close()
    elsewhere = (moved / positions.name).rename(tmp_path / positions.name)
    user = launch()
    assert f"{positions.name} is missing" in settled(user).notice.text.text()
    user.drop(elsewhere)
    view = settled(user)
    user.press(user.dialog().go)
    assert settled(user).fitter.written and view.notebook.work == replace(work, paths=(str(elsewhere),))


def test_the_studys_tracks_are_followed_as_they_change(launch):
    user = launch()
    user.keys("Ctrl+Shift+R")
    view = settled(user)
    assert "No track" in view.notice.text.text()
    view.notebook.edit("Be quick", model=replace(QUICK, behaviours=2))
    recordings = add(user, released_ants(NEAR, 4))
    assert "4 ants" in settled(user).status.text.text() and view.fitter.scenery.unit == "m"
    user.session.remove(recordings[:1])
    assert not view.fitter.written and "3 ants" in settled(user).status.text.text()


def test_columns_that_cannot_be_guessed_are_chosen_after_a_message(launch, tmp_path):
    rows = SMALL.positions().to_pandas().rename(columns={"x": "across", "ant": "who"})
    rows.to_csv(path := tmp_path / "odd.csv", sep=";", index=False)
    user = launch()
    user.keys("Ctrl+Shift+H")
    user.drop(path)
    settled(user)
    dialog = user.dialog()
    assert "holds x" in dialog.problem.text() and not dialog.go.isEnabled() and not user.session.recordings
    user.pick(dialog.boxes["x"], "across")
    settled(user)
    user.pick(dialog.boxes["ant"], "who")
    settled(user)
    assert dialog.verdict.text() == "This gives 9 ants, over 4 days."
    confirm_columns(user)
    view = settled(user)
    enter(user, "cell", "0.001")
    assert "larger cells" in settled(user).notice.text.text() and view.notice.isVisible()
    user.keys("Ctrl+Z")
    assert settled(user).explore.isVisible()


def test_temnothorax_by_clicking(launch, shared_data):
    user = launch()
    user.keys("Ctrl+Shift+H")
    user.drop(shared_data / "tracks" / "temnothorax")
    for deed in ("Hold the last position", "minutes"):
        settled(user)
        assert deed in user.dialog().advice.take.text()
        user.press(user.dialog().advice.take)
    confirm_columns(user)
    counts = settled(user).explore.colony.counts
    assert len(counts.ants) == 28 and counts.settings.hold and counts.day.max() >= 6


def test_chism_by_clicking(launch, shared_data):
    user, path = launch(), shared_data / "tracks" / "chism_nest_positions.csv"
    user.keys("Ctrl+Shift+P")
    user.choose_file(path)
    settled(user)
    user.pick(user.dialog().boxes["part"], "Nest")
    user.dialog().unread.setFocus()
    user.keys("Down")
    user.press(user.dialog().ticks["location_only"])
    confirm_columns(user, replace(QUICK, behaviours=1))
    view, rows = settled(user), pd.read_csv(path).dropna()
    read = rows[~rows.ColorID.str.contains("X")].groupby(["Colony", "Nest"]).ColorID.nunique()
    assert [len(fit.ants) for fit in view.fitter.fitted.analysis.colonies] == read.tolist()
    user.keys("Ctrl+Down")
    assert view.explore.colony.fit.colony == "1 Tube" and "Hold" not in view.advice.advice.deed


def test_a_folder_that_has_grown_is_counted_again_when_it_is_dropped_again(launch, tmp_path):
    SMALL.write(tmp_path / "all.parquet")
    rows = pd.read_parquet(tmp_path / "all.parquet")
    (folder := tmp_path / "positions").mkdir()
    early = rows.ant.isin(rows.ant.unique()[:5])
    rows[early].to_parquet(folder / "a.parquet")
    user = launch()
    user.drop(folder)
    confirm_columns(user)
    assert len(settled(user).fitter.counted.counts[0].ants) == 5
    rows[~early].to_parquet(folder / "b.parquet")
    assert not settled(user).fitter.counted.is_current()
    user.drop(folder)
    settled(user)
    user.press(user.dialog().go)
    assert len(settled(user).fitter.counted.counts[0].ants) == SMALL.ants
