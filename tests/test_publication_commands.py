"""`antwalk analyze`, `repeat` and `simulate`, as a user runs them."""

import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from analysis.document import publish_walkers
from analysis.publication.content import Destination
from analysis.tables.metadata import with_fields
from analysis.tables.paper_export import export_paper_format
from analysis.tables.sources import read_trajectories
from analysis.walker.settings import AnalysisSettings
from tests.analysis.publication.examples import contents
from tests.studies import import_trajectories
from tests.test_command_line import antwalk
from tests.walkers import study_like_the_papers
from tracking.study.store import Study


@pytest.fixture(scope="module")
def ants():
    return [ant.rows(slice(400)) for ant in study_like_the_papers(ants_per_group=2)[:2]]


@pytest.fixture
def project(ants, tmp_path):
    """A folder with `data` and its quick `results`."""
    folder = tmp_path / "project é"
    export_paper_format(ants, folder / "data")
    assert antwalk("analyze", folder / "data", "-o", folder / "results", "--tables-only", "--seed", 5) == 0
    return folder


def edit_record(folder, edit):
    record = json.loads((folder / "record.json").read_bytes())
    edit(record)
    (folder / "record.json").write_text(json.dumps(record))


def test_a_whole_publication_repeats_byte_for_byte(ants, tmp_path, capsys):
    first, second = tmp_path / "first", tmp_path / "second"
    export_paper_format(ants, tmp_path / "data")
    assert antwalk("analyze", tmp_path / "data", "-o", first, "--walkers", 500, "--figure-columns", 1) == 0
    assert antwalk("repeat", first / "record.json", "-o", second) == 0
    assert "identical to the recorded" in capsys.readouterr().out
    assert contents(first) == contents(second)
    assert {"summary.csv", "segments.csv", "sectors.csv", "report.html"} < set(contents(first))
    assert len(list(first.glob("figures/*.pdf"))) >= 5
    assert [len(ant) for ant in read_trajectories([first / "dataset"])] == [400, 400]


def test_every_setting_has_a_flag(project):
    flags = "--epsilon 0,5 --scale-epsilon --start-radius 1 --exit-radius 200 --wall-margin 0.1 --rate 12,5"
    flags += " --group-by colony --sectors 4 --headings-from Release --weighting ants --walkers 9 --seed 3"
    assert antwalk("analyze", project / "data", "-o", project / "b", "--tables-only", *flags.split()) == 0
    used = json.loads((project / "b/record.json").read_bytes())["recipe"]["settings"]
    assert all(used[name] != default for name, default in vars(AnalysisSettings()).items())
    assert (used["wall_margin"], used["rate_hz"]) == (0.0001, 12.5)


def test_results_and_data_can_move_together_or_apart(project, tmp_path):
    shutil.copy(project / "results/record.json", tmp_path)
    assert antwalk("repeat", tmp_path / "record.json", "-o", tmp_path / "a") == 0
    moved = project.rename(tmp_path / "moved")
    assert antwalk("repeat", moved / "results", "-o", tmp_path / "b") == 0
    assert antwalk("repeat", tmp_path / "b", "-o", tmp_path / "c") == 0


@pytest.mark.parametrize("fault", ["changed", "missing"])
def test_a_changed_input_is_refused_by_name(fault, project, capsys):
    path = project / "data/Incline1.zip"
    path.write_bytes(path.read_bytes() + b"\0") if fault == "changed" else path.unlink()
    assert antwalk("repeat", project / "results", "-o", project / "again") == 1
    assert f"Incline1.zip: {fault}" in capsys.readouterr().err
    assert not (project / "again").exists()


def test_tracks_added_later_stay_out(project, ants):
    later = replace(ants[0].rows(slice(300)), metadata=replace(ants[0].metadata, individual="99"))
    export_paper_format([later], project / "data/later")
    assert antwalk("repeat", project / "results", "-o", project / "again") == 0


def test_other_results_and_versions_are_named(project, capsys):
    edit_record(project / "results", lambda record: record["recipe"]["settings"].update(sectors=4))
    edit_record(project / "results", lambda record: record["versions"].update(numpy="1.0"))
    assert antwalk("repeat", project / "results", "-o", project / "again") == 3
    said = capsys.readouterr()
    assert "sectors.csv" in said.out.splitlines()[-1] and "segments.csv" not in said.out
    assert "and was 1.0" in said.err


def test_results_inside_the_data_folder_repeat(project):
    data = project / "data"
    assert antwalk("analyze", data, "-o", data / "results", "--tables-only") == 0
    assert antwalk("analyze", data, "-o", data / "results", "--tables-only", "--overwrite") == 0
    assert antwalk("repeat", data / "results", "-o", project / "again") == 0


def test_a_study_can_be_edited_and_deleted_afterwards(ants, tmp_path, capsys):
    path = tmp_path / "ants.antwalk"
    with Study(path, create=True) as study:
        recordings = import_trajectories(study, ants)
        assert antwalk("analyze", path, "-o", tmp_path / "results", "--tables-only") == 0
        study.apply(removed=recordings[:1])
        study.edit_settings(AnalysisSettings(), AnalysisSettings(sectors=4))
    assert antwalk("repeat", tmp_path / "results", "-o", tmp_path / "a") == 0
    path.unlink()
    assert antwalk("repeat", tmp_path / "a", "-o", tmp_path / "b") == 0
    assert pd.read_csv(tmp_path / "b/summary.csv").n_ants.sum() == 2
    (tmp_path / "b/tracks.npz").write_bytes(b"other")
    assert antwalk("repeat", tmp_path / "b", "-o", tmp_path / "c") == 1
    assert "tracks.npz: changed" in capsys.readouterr().err


def test_excluded_ants_are_named_with_their_reason_and_own_fields_group(ants, tmp_path):
    path = tmp_path / "ants.antwalk"
    diets = ("10", "9", "9")
    fed = [
        replace(ant, name=f"ant {n}", metadata=with_fields(ant.metadata, {"Sugar": diet}))
        for n, (ant, diet) in enumerate(zip([*ants, ants[0]], diets, strict=True))
    ]
    with Study(path, create=True) as study:
        last = import_trajectories(study, fed)[-1]
        study.edit(last, last.with_track(replace(last.tracks[0], excluded="lost a leg")))
    assert antwalk("analyze", path, "-o", tmp_path / "results", "--tables-only", "--group-by", "SUGAR") == 0
    assert pd.read_csv(tmp_path / "results/summary.csv")[["group", "n_ants"]].values.tolist() == [
        [9, 1],
        [10, 1],
    ]
    assert pd.read_csv(tmp_path / "results/excluded.csv").values.tolist() == [[9, "ant 2", "lost a leg"]]
    assert antwalk("repeat", tmp_path / "results", "-o", tmp_path / "again") == 0
    assert antwalk("export", path, "-o", tmp_path / "paper") == 0
    assert len(read_trajectories([tmp_path / "paper"])) == 2


def test_simulate_takes_its_parameters_from_flags(tmp_path):
    flags = "--lambda 10 --g 0,6 --speed 20 --noise 0 --rate 10 --walkers 3 --duration 30 --seed 1"
    assert antwalk("simulate", "-o", tmp_path, *flags.split()) == 0
    walkers = read_trajectories([tmp_path])
    assert len(walkers) == 3
    steps = pd.DataFrame(walkers[0].xy).diff().pow(2).sum(axis=1).pow(0.5)
    assert (walkers[0].t[1], steps.median()) == pytest.approx((0.1, 0.002))


def analysed_ants(folder):
    return pd.read_csv(folder / "summary.csv").n_ants.sum()


def test_a_new_export_leaves_no_zip_of_an_inclination_that_has_gone(project):
    assert antwalk("export", project / "data", "-o", out := project / "out") == 0
    assert antwalk("export", project / "data", "-o", out, "--inclination", 45, "--overwrite") == 0
    assert [track.metadata.inclination_deg for track in read_trajectories([out])] == [45, 45]
    assert (out / "Incline1.zip.old").exists()


def test_a_deleted_track_does_not_come_back_from_results_beside_it(ants, tmp_path):
    for number, ant in enumerate(ants):
        export_paper_format([ant], tmp_path / str(number))
    publish_walkers(ants, AnalysisSettings(walkers=200), Destination(tmp_path / "results"))
    shutil.rmtree(tmp_path / "0")
    assert len(read_trajectories([tmp_path])) == 1
    assert len(read_trajectories([tmp_path / "results"])) == 2


def test_a_study_counts_once_beside_its_export_and_keeps_its_settings_with_a_scale(ants, project):
    with Study(path := project / "a.antwalk", create=True) as study:
        import_trajectories(study, ants)
        study.edit_settings(AnalysisSettings(), AnalysisSettings(group_by="ant"))
    copy = shutil.copy(path, project / "b.antwalk")
    assert antwalk("analyze", path, copy, project / "data", "-o", project / "all", "--tables-only") == 0
    assert analysed_ants(project / "all") == 2
    assert antwalk("analyze", path, "-o", project / "scaled", "--scale", 0.2, "--tables-only") == 0
    assert len(pd.read_csv(project / "scaled/summary.csv")) == 2
