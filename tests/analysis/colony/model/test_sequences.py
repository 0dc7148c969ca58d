import numpy as np
import pytest

from analysis.colony.model.sequences import analyse_sequences
from tests.colonies import TABLE_6, table_6_sequences

NAMES = "N", "I", "F"


def analysed(*charts):
    return analyse_sequences([np.array(chart) for chart in charts], NAMES, ("test",))


def test_sequences_from_table_6_give_it_back():
    found = analysed(table_6_sequences(np.random.default_rng(0)))
    chain = found.chain
    assert found.orders.chosen == 2 and list(found.orders.tried) == [0, 1, 2, 3, 4, 5]
    assert chain.counts.shape == (9, 3) and chain.counts.sum() == 956 * 9
    assert np.all(abs(chain.chances - TABLE_6[*chain.histories.T]) < 3 * chain.errors)
    top = chain.chances[0, 0]
    assert chain.errors[0, 0] == pytest.approx(np.sqrt(top * (1 - top) / chain.counts[0].sum()), rel=0.15)
    assert found.orders.score[0] == pytest.approx(found.random_score, abs=0.01)


@pytest.mark.parametrize(("switch", "order"), [(None, 0), (0.2, 1)])
def test_simpler_chains_get_their_own_order(switch, order):
    rng = np.random.default_rng(1)
    chart = rng.integers(3, size=(300, 11))
    if switch:
        chart = (chart * (rng.random(chart.shape) < switch)).cumsum(axis=1) % 3
    assert analysed(chart).orders.chosen == order


def test_every_order_is_scored_on_the_same_days_of_held_out_ants():
    chart = np.random.default_rng(2).integers(3, size=(12, 8))
    expected = []
    for order in range(6):
        runs = [(a, tuple(chart[a, d - order : d + 1])) for a in range(12) for d in range(5, 8)]
        scores = []
        for ant, run in runs:
            followers = [other[-1] for a, other in runs if a != ant and other[:-1] == run[:-1]]
            scores.append(np.log10((followers.count(run[-1]) + 0.5) / (len(followers) + 1.5)))
        expected.append(np.mean(scores))
    assert analysed(chart).orders.score == pytest.approx(expected)


def test_missing_days_and_other_ants_break_a_history():
    found = analysed([[0, 0, -1, 2, 2], [1, -1, 1, 1, -1], [-1, 2, -1, -1, -1]], [[0, 1, 0], [1, 1, 1]])
    assert found.commonest == (("I", 2), ("N → ? → F", 1), ("N → I → N", 1))
    first = dict(zip(found.chains[1].histories[:, 0], found.chains[1].counts.tolist(), strict=True))
    assert first == {0: [1, 1, 0], 1: [1, 3, 0], 2: [0, 0, 1]}
    assert found.chains[2].counts.sum() == 2 and found.orders is None
    assert found.loyalty == pytest.approx([0, 1, np.nan], nan_ok=True)
    assert len(found.notes) == 3


def test_ants_that_differ_widen_the_errors():
    chart = np.repeat(np.arange(20)[:, None] % 2, 30, axis=1)
    assert analysed(chart).chains[0].errors[0, 0] == pytest.approx(0.5 / np.sqrt(20))


def test_short_sequences_compare_fewer_orders():
    found = analysed(table_6_sequences(np.random.default_rng(3), days=3))
    assert list(found.orders.tried) == [0, 1, 2] and "above 2" in found.notes[0]
    assert analysed([[0], [1]]) is None
