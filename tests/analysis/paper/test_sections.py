"""The sections, for the data that they were made for and for data that cannot support them."""

import pickle
import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from matplotlib.figure import Figure

from analysis.document import walker_sections
from analysis.errors import Cancelled
from analysis.paper import sections as paper
from analysis.publication.canvas import Canvas
from analysis.publication.figures import ScreenColours, render_plot
from analysis.tables.sources import read_trajectories
from analysis.trajectory import Metadata, Trajectory
from analysis.walker.results import analyse
from analysis.walker.settings import AnalysisSettings
from tests.walkers import PAPER_LIKE, Ants, released_ants

PROTOCOL = AnalysisSettings(start_radius=0.01, exit_radius=0.2, walkers=2000)


def paper_sections(*given):
    return list(paper.paper_sections(*given))


def plots_of(sections):
    return {plot.name: plot for section in sections for plot in section.plots}


def tables_of(sections):
    return {
        table.name: [dict(zip(table.columns, row, strict=True)) for row in table.rows]
        for section in sections
        for table in section.tables
    }


def drawn(plot, width_mm=89):
    canvas = Canvas(Figure(layout="constrained"), width_mm)
    pickle.loads(pickle.dumps(plot)).draw(canvas)
    return canvas


def words_of(sections):
    """All the text, after checking that each section says something and that no panel is empty."""
    words = []
    for section in sections:
        assert section.findings
        words += [*section.findings, section.methods, *(" ".join(table.columns) for table in section.tables)]
        for plot in section.plots:
            for axes in drawn(plot).figure.axes:
                assert any(np.isfinite(line.get_xydata()).all(axis=1).any() for line in axes.lines), plot.name
                words += [axes.get_xlabel(), axes.get_ylabel(), axes.get_title()]
    text = "\n".join(words)
    assert not re.search(r"\b(nan|inf|None)\b", text)
    return text


@pytest.fixture(scope="module")
def tracks():
    return [
        *released_ants(Ants(speed=20, speed_spread=0.2), 20),
        *released_ants(replace(PAPER_LIKE[60], speed=14), 20, 0, 60),
    ]


@pytest.fixture(scope="module")
def analysis(tracks):
    return analyse(tracks, PROTOCOL)


@pytest.fixture(scope="module")
def sections(analysis):
    return paper_sections(analysis)


def test_the_papers_findings_appear_on_the_slope_only(sections):
    tables, text = tables_of(sections), words_of(sections)
    level, steep = (row for row in tables["heading-axes"] if row["unit"] == "ants")
    assert level["p"] > 0.05 and steep["p"] < 0.001
    assert steep["mean_axis_deg"] == pytest.approx(90, abs=10)
    assert "0°: no common axis" in text and "60°: the ants keep to an axis" in text
    assert "Speed differs between the groups" in text
    assert np.median([row["speed_m_s"] for row in tables["ants"][:20]]) == pytest.approx(0.02, rel=0.1)
    assert all(row["kuiper_p"] > 0.05 and row["n_walkers"] == 2000 for row in tables["exit-heading-tests"])
    predicted = {row["heading_deg"]: row["density_per_rad"] for row in tables["predicted-exit-headings"][48:]}
    assert predicted[90] + predicted[270] > 2 * (predicted[0] + predicted[180])
    assert {name.split("-")[1] for name in plots_of(sections) if "figure" in name} == {*"1234678", "s1", "s2"}


def test_the_figures_come_in_the_papers_order(tracks):
    sections = walker_sections(analyse(tracks[:3], PROTOCOL, correct=False))
    numbers = [name.split("-")[1] for name in plots_of(sections) if re.match(r"figure-s?\d", name)]
    assert numbers == [*"12345678", "s1", "s2"]


def test_each_ant_has_a_row_with_its_metadata_gaps_and_raw_means():
    # Runs of 20 mm at 10 mm/s, which turn 60° to the left and to the right by turns.
    headings = np.repeat(np.radians([0, 60] * 10), 50)
    xy = np.cumsum(0.0004 * np.column_stack([np.cos(headings), np.sin(headings)]), axis=0)
    broken = xy.copy()
    broken[401:650] = np.nan
    own = (("colony", "mine"), ("diet", "sugar"))
    ants = [
        Trajectory.from_positions(np.arange(1000) / 25, path, name, metadata=metadata)
        for name, path, metadata in (("whole", xy, Metadata(30, "A", own=own)), ("gap", broken, Metadata(30)))
    ]
    analysis = analyse(ants, AnalysisSettings(epsilon=1e-4, walkers=200), correct=False)
    whole, gap = tables_of(islice(walker_sections(analysis), 6))["ants"]
    assert [whole[name] for name in ("inclination_deg", "colony", "own_colony", "diet")] == [
        30,
        "A",
        "mine",
        "sugar",
    ]
    assert (gap["diet"], gap["date"], gap["n_points"], whole["gap_share"]) == (None, None, 751, 0)
    assert (gap["time_in_gaps_s"], gap["gap_share"]) == pytest.approx((10, 0.25), rel=0.01)
    assert (whole["mean_segment_m"], whole["mean_cos"]) == pytest.approx((0.02, 0.5), rel=0.02)


def test_no_curve_of_displacement_leaves_its_panel(tracks):
    plot = plots_of(islice(walker_sections(analyse(tracks[:1], PROTOCOL, correct=False)), 7))
    (axes,) = drawn(plot["figure-4-displacement"]).figure.axes
    assert max(line.get_ydata().max() for line in axes.lines) <= axes.get_ylim()[1]


def test_artificial_walks_are_recovered_at_the_ants_own_noise(sections, analysis):
    tables = tables_of(sections)
    rows = {row["estimate"]: row for row in tables["recovery"]}
    for name, tolerance in (("raw, no noise", 0.1), ("corrected", 0.25)):
        assert rows[name]["lambda_m"] == pytest.approx(rows["truth"]["lambda_m"], rel=tolerance)
        assert rows[name]["g"] == pytest.approx(rows["truth"]["g"], abs=0.08)
    sweep = [row for row in tables["sensitivity"] if row["varied"] == "epsilon"][:6]
    assert sweep[0]["noise_m"] == pytest.approx(0.0002, rel=0.1)
    assert analysis.epsilon in [row["epsilon_m"] for row in sweep]
    assert np.all(np.diff([row["mean_segment_m"] for row in sweep]) > 0)


def test_a_linked_point_leads_to_where_its_ant_was_at_that_time(sections, tracks):
    by_name, plots = {track.name: track for track in tracks}, plots_of(sections)

    def position(ant, t):
        track = by_name[ant]
        return [1000 * np.interp(t, track.t, axis - axis[0]) for axis in track.xy.T]

    for name in ("figure-1-paths", "figure-2-segments"):
        timed = [links for links in drawn(plots[name]).links if links.t is not None]
        assert timed
        for links in timed:
            there = np.array([position(*each) for each in zip(links.ants, links.t, strict=True)])
            assert np.nanmax(np.hypot(*(there - links.xy).T)) < 3
    for links in drawn(plots["figure-8-exit-headings"]).links:
        x, y = np.array([position(*each) for each in zip(links.ants, links.t, strict=True)]).T
        assert np.arctan2(y, x) % (2 * np.pi) == pytest.approx(links.xy[:, 0], abs=0.01)
    for name in ("figure-3-speed-time-length", "exit-times"):
        assert set(render_plot(plots[name], 700, 1, ScreenColours()).ants) == set(by_name)
    assert all(len(links.t) == len(links.xy) > 0 for links in drawn(plots["figure-6-survival"]).links)


def test_results_repeat_on_one_core(sections, analysis, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    assert tables_of(paper_sections(analysis)) == tables_of(sections)


def test_it_can_be_cancelled_while_it_simulates(analysis):
    def progress(share):
        if share > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        paper_sections(replace(analysis, settings=replace(PROTOCOL, walkers=10_000_000)), progress)


def test_one_short_track_in_pixels_gets_reasons_and_no_millimetres():
    t = np.arange(40) / 25
    xy = np.column_stack([50 * t, 0 * t]) + np.random.default_rng(0).normal(0, 0.1, (40, 2))
    sections = paper_sections(analyse([Trajectory.from_positions(t, xy, "$x^$", "px")], correct=False))
    text = words_of(sections)
    assert not re.search(r"\bmm\b|_m\b|_m_s\b", text)
    for reason in (
        "No exit radius was set",
        "no prediction",
        "not checked",
        "no curves",
        "no displacement curve",
    ):
        assert reason in text


def test_headings_from_the_release_point_with_gaps_and_ants_that_stay_inside():
    tracks = released_ants(Ants(), 12)
    for track in tracks:
        track.xy[np.arange(len(track)) % 300 > 290] = np.nan
    cut = [track.rows(slice(1200)) for track in tracks]
    sections = paper_sections(analyse(cut, replace(PROTOCOL, headings_from="release"), correct=False))
    text = words_of(sections)
    assert "Homeward" in text and "Uphill" not in text and "Figure 8 is left out" in text
    assert "figure-8-exit-headings" not in plots_of(sections) and "exit-times" in plots_of(sections)
    assert "Gaps take up 3 %" in text
    stayed = sum(np.nanmax(np.hypot(*(track.xy - track.xy[0]).T)) < 0.2 for track in cut)
    assert stayed and f"Not seen to cross the exit circle: {stayed} of 12" in text


def test_many_groups_are_all_in_the_tables_though_no_ant_exits():
    settings = replace(PROTOCOL, group_by="ant")
    sections = paper_sections(analyse(released_ants(Ants(edge=100), 32), settings, correct=False))
    assert "32 groups: no prediction, as no ant was seen to cross" in words_of(sections)
    assert len(tables_of(sections)["ants"]) == len(tables_of(sections)["spread-along-axes"]) == 32
    assert "the 6 with most segments" in plots_of(sections)["figure-1-paths"].caption


def test_the_real_tracks_keep_their_published_path_lengths(shared_data):
    tracks = read_trajectories([shared_data / "khuong" / "Incline1"])
    rows = tables_of(paper_sections(analyse(tracks, AnalysisSettings(walkers=500), correct=False)))["ants"]
    assert sorted(row["tracked_path_m"] for row in rows) == pytest.approx([0.339967, 0.737625], rel=0.03)
