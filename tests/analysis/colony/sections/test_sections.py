import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import linregress

from analysis.colony.document import colony_sections
from analysis.colony.model.analyse import analyse_colonies
from analysis.colony.scenery import Picture, Scenery, Zone
from analysis.colony.sections import palette
from analysis.colony.sections.subject import Subject, percent
from analysis.colony.settings import ColonySettings
from analysis.publication.tables import readable_columns
from tests.analysis.colony.sections.made import COLUMNS, POSITIONS, colony, names_of, together
from tests.colonies import drawn_counts

LOWER_HALF = ((10, -4), (34, -4), (34, 4), (10, 4))


def sections(*colonies, **scenery):
    return list(colony_sections(*together(*colonies), Scenery(**scenery)))


def frames(found):
    return {t.name: pd.DataFrame(list(t.rows), columns=t.columns) for each in found for t in each.tables}


def prose(found):
    parts = [text for each in found for text in (*each.findings, each.methods)]
    parts += [text for each in found for p in (*each.plots, *each.tables) for text in (p.title, p.caption)]
    shown = (table for each in found for table in each.tables if table.shown)
    return "\n".join(parts + [column.heading for table in shown for column in readable_columns(table)])


def plots(found):
    return [plot.name for each in found for plot in each.plots]


def test_mixtures_hold_every_weight_and_mark_the_undetermined():
    counts, fit = colony()
    tables = frames(sections((counts, fit)))
    mixtures = tables["mixtures"]
    assert list(mixtures.columns[:6]) == ["colony", "ant", "day", "behaviour", "weight", "determined"]
    assert mixtures.day.min() == 1 and list(mixtures.behaviour[:3]) == ["N", "I", "F"]
    assert np.array_equal(mixtures.weight, fit.weights.ravel())
    assert np.array_equal(mixtures.determined[::3] == "true", fit.determined) and not fit.determined.all()
    days = tables["ant-days"]
    assert (days.dominant[~fit.determined] == "").all() and days.simplex_x[~fit.determined].isna().all()
    assert days[days.followed == "true"].ant.nunique() == 3


@pytest.mark.parametrize("others", [0, 1])
def test_an_unsettled_k_is_the_first_thing_said_of_it(others):
    counts, fit = colony()
    doubted = replace(fit, curve=replace(fit.curve, most=6, slow=True))
    found = sections((counts, doubted), *[colony("B")] * others)
    (choice,) = (each for each in found if each.title == "Number of behaviours")
    assert re.match("These data do not settle .* from 3 to 6", choice.findings[0])
    assert "did not settle K" in choice.methods and "chooses" not in prose(found)
    numbers = frames(found)["figure-3-likelihood"].query("colony == 'A' and allowed == 'true'")
    assert list(numbers.n_behaviours) == [3, 4, 5, 6]
    assert "not settle" not in prose(sections(colony()))


def test_places_lie_at_the_centres_of_the_counted_cells():
    counts, fit = colony()
    places = frames(sections((counts, fit)))["places"]
    cell = places[(places.area == "foraging") & (places.x == 17) & (places.y == 1)]
    place = counts.places // 2 + 2 * COLUMNS + 3
    assert cell.n_positions.sum() == counts.weight[counts.word // 2 == place].sum() > 0
    assert np.allclose(places.groupby("behaviour").place_chance.sum(), 1)
    assert np.allclose(places.groupby(["area", "x", "y"]).behaviour_chance.sum(), 1)
    assert places[places.top == "true"].groupby("behaviour").place_chance.sum().between(0.9, 0.93).all()


def test_zones_agree_with_counting_by_hand_alone_and_together():
    pairs = colony("A"), colony("B", seed=1)
    found = sections(*pairs, zones=(Zone(LOWER_HALF, name="brood"),))
    points, zones = frames(found)["figure-5-zone"], frames(found)["zones"]
    inside = [np.bincount(c.ant_day, c.weight * (c.word // 2 < 4 * COLUMNS))[f.determined] for c, f in pairs]
    assert np.allclose(points.zone_share, np.concatenate(inside) / POSITIONS)
    for row in zones.itertuples():
        own = points[points.colony == row.colony] if row.colony else points
        line = linregress(own.weight, own.zone_share)
        assert (row.slope, row.intercept, row.correlation) == pytest.approx(line[:3])
        assert row.mean_squared_error == pytest.approx(((own.weight - own.zone_share) ** 2).mean())
    assert list(zones.colony) == ["A", "B", ""] and set(zones.behaviour) == {"N"}


@pytest.mark.parametrize(
    ("zones", "said"),
    [
        ((), "give --zone"),
        ((Zone(LOWER_HALF, behaviour="B2"),), "the behaviours are N, I and F"),
        ((Zone(((100, 0), (110, 0), (110, 5))),), "check its corners"),
        ((Zone(LOWER_HALF, colony="other"),), "No zone was given for"),
        ((Zone(LOWER_HALF[:2]),), "three corners"),
    ],
)
def test_says_why_there_is_no_figure_5(zones, said):
    found = sections(colony(), zones=zones)
    assert said in prose(found) and "figure-5-zone" not in plots(found)


def test_tables_4_and_6_add_up():
    counts, fit = colony(ants=60, days=9)
    tables = frames(sections((counts, fit)))
    commonest, chain = tables["table-4-sequences"], tables["table-6-transitions"]
    assert commonest.sequence.iloc[-1] == "others" and commonest.share.sum() == pytest.approx(1)
    assert np.allclose(chain.to_N + chain.to_I + chain.to_F, 1)
    chart, steps = fit.dominant_by_day, tables["transitions"].set_index(["history", "next"]).n_transitions
    assert steps["N", "F"] == np.sum((chart[:, :-1] == 0) & (chart[:, 1:] == 2)) > 0


def test_minutes_are_not_called_days_but_names_are_left_alone():
    pairs = [colony(name, ants=12, period_s=600, seed=len(name)) for name in ("sunny day", "B")]
    counts, analysis = together(*pairs)
    analysis = replace(analysis, notes=("None in sunny day: no ant has two determined days.",))
    text = prose(list(colony_sections(counts, analysis, Scenery((Zone(LOWER_HALF),)))))
    assert "5 periods of 10 min" in text and "None in sunny day: no ant has two determined periods" in text
    assert not re.search(r"\bdays?\b", text.replace("sunny day", ""), re.IGNORECASE)


def test_nothing_undetermined_is_drawn_as_a_result():
    counts, fit = colony()
    found = sections((counts, replace(fit, determined=fit.determined & False)), zones=(Zone(LOWER_HALF),))
    assert plots(found) == ["figure-3-likelihood", "figure-4-top-locations", "figure-6-map"]
    assert "None of them has enough data" in prose(found) and "There are no sequences" in prose(found)


def test_many_colonies_keep_the_findings_short_and_every_map():
    found = sections(*(colony(str(i), 1 + i % 3, areas=1, seed=i) for i in range(40)))
    assert max(len(each.findings) for each in found) < 10
    assert len(set(plots(found))) == len(plots(found))
    pages = (p for each in found for p in each.plots if p.name.startswith("figure-4"))
    assert len({panel.floor.title for page in pages for panel in page.draw.keywords["panels"]}) == 40
    assert frames(found)["notes"].colony.nunique() == 40


def test_followed_ants_are_drawn_or_excused():
    found = sections(colony(), followed=(("A", "ant4"), ("A", "nobody")))
    (paths,) = (p for each in found for p in each.plots if p.name == "figure-8-paths")
    assert [panel.title for panel in paths.draw.keywords["panels"]] == ["ant4"]
    assert "“nobody” is not in Figure 8" in prose(found)


def test_a_missing_picture_is_left_out_and_named(tmp_path):
    assert "gone.png" in prose(sections(colony(), pictures=(Picture(str(tmp_path / "gone.png")),)))


def test_notes_that_differ_in_their_words_are_all_told():
    subject = Subject(*together(*(colony(name) for name in "ABCDE")), Scenery())
    notes = [(name, f"Left out {i + 1} rows.") for i, name in enumerate("ABCDE")] + [("C", "It is odd.")]
    assert subject.gathered(notes) == [
        "Colony A: Left out 1 rows. The like holds for 4 more colonies.",
        "Colony C: It is odd.",
    ]


def test_a_part_is_never_rounded_to_nothing_or_to_all():
    assert list(map(percent, (0, 0.005, 0.5, 0.996, 1))) == ["0 %", "under 1 %", "50 %", "over 99 %", "100 %"]


@pytest.mark.parametrize("behaviours", range(2, 8))
def test_each_behaviour_has_its_own_corner_and_colour(behaviours):
    corners = palette.simplex_xy(np.eye(behaviours))
    assert np.allclose(np.hypot(*(corners - np.roll(corners, 1, axis=0)).T), 1)
    for names in names_of(behaviours, 1), names_of(behaviours, 2):
        colours = palette.behaviour_colours(names)
        assert len({*colours, palette.UNDETERMINED_COLOUR}) == behaviours + 1
        assert np.allclose(palette.mixed_colours(np.eye(behaviours), names)[:, :3], palette.rgb(colours))


def test_a_colonys_own_scenery_comes_before_the_common():
    grids = colony()[0].grids
    common, own, outside = Picture("all"), Picture("own", colony="A"), Picture("out", area="foraging")
    scenery = Scenery(pictures=(own, common, outside))
    chosen = [palette.picture_for(scenery, name, grid, grids) for name in "AB" for grid in grids]
    assert chosen == [own, outside, common, outside]


def test_the_methods_give_the_whole_rule_for_k():
    counts = drawn_counts(np.random.default_rng(0), 2, ants=6, days=1, side=3)[0]
    analysis = analyse_colonies([counts], ColonySettings(starts=1, resamples=0, pooling=1))
    text = prose(list(colony_sections([counts], analysis, Scenery())))
    parts = "0.01 nats", "4 %", "two ants each gained 0.2 nats", "90 %", "fewer than 30 independent"
    assert all(part in text for part in parts)
