import pickle
from dataclasses import replace
from itertools import product

import msgspec
import numpy as np
import pytest

from analysis.colony.counts import FOLDS, Grid
from analysis.colony.example import ExampleColony
from analysis.colony.model import em, table
from analysis.colony.model.analyse import analyse_colonies
from analysis.colony.model.zone import compare_zone
from analysis.colony.results import UNDETERMINED
from analysis.colony.settings import ColonySettings
from analysis.errors import AntwalkError, Cancelled
from tests.colonies import Roamers, counted, counts_of, drawn_counts, weight_error

QUICK = ColonySettings(pooling=1, starts=3, resamples=0)


def drawn(seed=0, **design):
    return drawn_counts(np.random.default_rng(seed), **design)


def fitted(counts, **settings):
    return analyse_colonies([counts], replace(QUICK, **settings)).colonies[0]


@pytest.mark.parametrize("behaviours", [2, 3, 4])
@pytest.mark.parametrize(
    "colony", [ExampleColony(ants=20, days=2, period_s=14_400, bout_s=900), Roamers(ants=20, days=2)]
)
def test_the_defaults_recover_colonies_with_correlated_movement(colony, behaviours, tmp_path):
    counts, truth = counted(replace(colony, behaviours=behaviours), tmp_path)
    (fit,) = analyse_colonies([counts], ColonySettings(resamples=0)).colonies
    assert len(fit.names) == behaviours and fit.converged
    assert weight_error(fit.weights, truth) < 0.01


@pytest.mark.parametrize("behaviours", [1, 2])
def test_a_slow_walk_does_not_cut_a_ground_in_pieces(behaviours, tmp_path):
    colony = Roamers(
        behaviours, ants=16, days=3, step_s=60, memory_s=3600, bout_s=20_000, seed=20_000 + behaviours
    )
    fit = fitted(counted(colony, tmp_path)[0], pooling=4)
    assert len(fit.names) == behaviours < fit.curve.most and fit.curve.slow
    assert any("not settled, because an ant crosses" in note for note in fit.notes)
    assert not any("there is only one" in note for note in fit.notes)


def test_strong_generalists_give_their_behaviours_and_weights(tmp_path):
    counts, truth = counted(Roamers(ants=16, days=3, concentration=20), tmp_path)
    fit = fitted(counts, pooling=8)
    assert len(fit.names) == 3 and not fit.curve.slow and weight_error(fit.weights, truth) < 0.01


def test_labels_maps_and_chances_match_the_truth():
    counts, words, weights = drawn(positions=2000)
    fit = fitted(counts, behaviours=3)
    places = words.reshape(3, -1, 2).sum(axis=2)
    time = (weights.sum(axis=0)[:, None] * places).reshape(3, -1)
    assert fit.names == ("N", "I", "F") and fit.weights == pytest.approx(weights, abs=0.06)
    assert fit.active_chance == pytest.approx([0.2, 0.4, 0.6], abs=0.02)
    assert fit.area_chance == pytest.approx(np.array([[1, 0], [0.5, 0.5], [0, 1]]), abs=0.02)
    assert np.abs(fit.behaviour_chance - time / time.sum(axis=0)).mean() < 0.02
    assert fit.shares == pytest.approx(weights.mean(axis=0), abs=0.02)
    assert fit.time.sum() == pytest.approx(counts.weight.sum())
    assert np.all(abs(np.nansum(fit.top_places(share=0.8), axis=1) - 0.84) < 0.04)
    nest, foraging = fit.maps(fit.top_places(most=12))
    assert np.isfinite(nest[0, 0]).all() and np.isfinite(foraging[2, -1]).all()


@pytest.mark.parametrize(
    ("behaviours", "areas", "names"),
    [(2, None, ("N", "F")), (4, None, ("N", "I1", "I2", "F")), (3, ("",), ("B1", "B2", "B3"))],
)
def test_names_and_order_do_not_depend_on_the_start(behaviours, areas, names):
    counts, _, weights = drawn(behaviours=behaviours, **({"areas": areas} if areas else {}))
    first, second = (fitted(counts, behaviours=behaviours, seed=seed) for seed in (1, 2))
    assert first.names == names and first.weights == pytest.approx(second.weights, abs=0.02)
    if behaviours < 4:
        assert np.mean((first.weights - weights) ** 2) < 0.002


def test_pooling_keeps_areas_and_activity_apart():
    grids = Grid("nest", 0, 0, 1, 3, 2), Grid("foraging", 0, 0, 1, 1, 3)
    pooled = table.pools(grids, np.arange(18), 2).indices
    assert list(pooled[::2] // 2) == [0, 0, 1, 0, 0, 1, 2, 2, 3] and list(pooled % 2) == [0, 1] * 9


def test_true_behaviours_are_stable_and_spare_ones_are_not():
    counts = drawn(behaviours=2)[0]
    true, spare = (fitted(counts, behaviours=k, resamples=5) for k in (2, 4))
    assert true.stability.verdicts == ("stable", "stable") and true.stability.starts_agreeing == 3
    assert true.stability.map_across_ants.min() > 0.9
    assert "stable" not in spare.stability.verdicts and any("unstable" in note for note in spare.notes)


def test_colonies_keep_their_own_k_and_pool_sequences_where_they_agree():
    counts = [
        replace(drawn(i, behaviours=k)[0], colony=name)
        for i, (name, k) in enumerate(zip("abcd", (3, 2, 3, 1), strict=True))
    ]
    found = analyse_colonies(counts, QUICK)
    assert [len(fit.names) for fit in found.colonies] == [3, 2, 3, 1] and found.curve.units == 80
    assert [sequences.colonies for sequences in found.sequences] == [("a", "c"), ("b",)]
    assert "K = 2 in colony “b”; K = 3 in colonies “a” and “c”" in found.notes[0]
    assert np.array_equal(fitted(counts[2], behaviours=3).weights, found.colonies[2].weights)


def test_the_result_does_not_depend_on_the_cores(monkeypatch):
    counts, results = drawn(ants=6)[0], []
    for cores in 1, 4:
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        results.append(pickle.dumps(analyse_colonies([counts], ColonySettings(resamples=2))))
    assert results[0] == results[1]


def test_a_large_colony_is_sampled_but_every_ant_day_is_fitted(monkeypatch):
    monkeypatch.setattr(table, "SAMPLE_ENTRIES", 1)
    counts, _, weights = drawn(ants=60, days=10, side=3)
    fit = fitted(counts, resamples=2)
    assert np.mean((fit.weights - weights) ** 2) < 0.002 and fit.stability.verdicts == ("stable",) * 3


def test_progress_rises_to_one_and_cancels():
    counts, shares = drawn()[0], []
    analyse_colonies([counts, counts], replace(QUICK, behaviours=2), shares.append)
    assert shares == sorted(shares) and shares[-1] == 1

    def cancel(share):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        analyse_colonies([counts], QUICK, cancel)


def test_a_fit_that_stops_early_says_so(monkeypatch):
    monkeypatch.setattr(em, "MOST_CYCLES", 2)
    fit = fitted(drawn()[0], behaviours=3)
    assert not fit.converged and any("not converged" in note for note in fit.notes)


def test_ant_days_with_little_data_are_marked():
    dense = np.ones((6, 4, FOLDS)) * [[9], [1], [1], [1]]
    dense[3:] = dense[3:, ::-1]
    dense[1] *= 0.1
    dense[4, :, 1:] = 0
    dense[4] *= 100
    counts = counts_of(dense, (Grid("", 0, 0, 1, 2, 1),), days=3)
    fit = fitted(counts, behaviours=2)
    assert fit.dominant_by_day.tolist() == [[0, UNDETERMINED, 0], [1, UNDETERMINED, 1]]
    assert "2 of 6 ant-days" in fit.notes[0]
    assert list(compare_zone(counts, fit, "", [(0, 0), (1, 0), (1, 1)]).ant_days) == [0, 2, 3, 5]


@pytest.mark.parametrize("behaviours", [None, 3])
def test_one_position_a_day_determines_nothing(behaviours):
    rng, dense = np.random.default_rng(0), np.zeros((200, 50, FOLDS))
    dense[np.arange(200), 2 * rng.integers(25, size=200), np.arange(200) % FOLDS] = 1
    counts = counts_of(dense, (Grid("", 0, 0, 1, 5, 5),), days=10, has_activity=False)
    found = analyse_colonies([counts], ColonySettings(behaviours))
    (fit,) = found.colonies
    assert len(fit.names) == (behaviours or 1) and not fit.determined.any() and len(fit.notes) == 2
    assert fit.curve is None and not found.sequences and np.isnan(fit.active_chance).all()
    assert set(fit.stability.verdicts) == {"not tested"}
    assert np.isnan(compare_zone(counts, fit, "", [(0, 0), (3, 0), (3, 3)]).mean_squared_error)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("behaviours", "smoothing"), [(None, 0.1), (3, 0.0), (None, 0.0)])
def test_tiny_colonies_give_honest_results(behaviours, smoothing):
    rng = np.random.default_rng(0)
    for ants, days, cells, rate in product((1, 3), (1, 2), (1, 3), (0.1, 9)):
        dense = rng.poisson(rate, (ants * days, 2 * cells, FOLDS)) * (np.arange(2 * cells) % 2 == 0)[:, None]
        dense[0, 0, 0] += 1
        counts = counts_of(dense, (Grid("", 0, 0, 1, cells, 1),), days)
        settings = ColonySettings(behaviours, smoothing, starts=2, resamples=2)
        (fit,) = analyse_colonies([counts], settings).colonies
        assert len(fit.names) <= min(cells, ants * days)
        assert fit.notes or (behaviours == cells == ants * days and fit.determined.all())
        assert np.allclose(fit.weights.sum(axis=1), 1) and np.allclose(fit.place_chance.sum(axis=1), 1)
        assert fit.curve is None or np.isfinite(fit.curve.score).all()


@pytest.mark.parametrize(
    "wrong",
    [
        {"behaviours": 0},
        {"behaviours": 8},
        {"smoothing": -1},
        {"smoothing": np.nan},
        {"pooling": 0},
        {"starts": 0},
        {"seed": -1},
    ],
)
def test_settings_out_of_range_are_refused(wrong):
    with pytest.raises(AntwalkError, match="must be"):
        fitted(drawn()[0], **wrong)


def test_settings_survive_json_and_no_positions_are_refused():
    assert msgspec.json.decode(msgspec.json.encode(QUICK), type=ColonySettings) == QUICK
    for nothing in [], [counts_of(np.zeros((1, 2, FOLDS)), (Grid("", 0, 0, 1, 1, 1),))]:
        with pytest.raises(AntwalkError, match=r"no (colony|positions)"):
            analyse_colonies(nothing, QUICK)


def test_notes_on_many_colonies_count_them():
    rng = np.random.default_rng(0)
    colonies = [
        replace(drawn_counts(rng, k, ants=10, days=1, side=3)[0], colony=str(i))
        for i, k in enumerate([1, 2, 2, 2])
    ]
    notes = " ".join(analyse_colonies(colonies, ColonySettings(starts=1, resamples=0, pooling=1)).notes)
    assert "(K = 1 in colony “0”; K = 2 in 3 colonies)" in notes and "no sequences in 3 colonies:" in notes
