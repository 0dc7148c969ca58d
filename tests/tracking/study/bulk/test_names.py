import datetime
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import AntwalkError
from analysis.tables.dates import read_dates
from analysis.tables.paper_export import export_paper_format
from analysis.tables.sources import read_trajectories
from analysis.trajectory import Metadata, Trajectory
from tests.tracking.study.bulk.recordings import named, outcome
from tracking.study.bulk.filling import Reading, parse_degrees
from tracking.study.bulk.names import example_parts, from_names, pattern_from


def read(pattern, *names, **reading):
    recordings = named(*names)
    return outcome(recordings, from_names(recordings, pattern, Reading(**reading)))


def test_published_names_say_what_the_published_files_say(shared_data):
    for track in read_trajectories([shared_data / "khuong" / "Incline1"]):
        recordings = named(f"{Path(track.name).name}.MTS")
        filling = from_names(recordings, "paper")
        assert filling.applied(recordings)[0].tracks[0].metadata == track.metadata
        assert filling.notes == ("Inclination indices are read as 1 = 0°.",)


def test_the_names_of_an_export_read_back(tmp_path):
    metadata = Metadata(45, "B2", -2.5, 47.5, datetime.date(2012, 3, 4), "7")
    export_paper_format([Trajectory.from_positions(np.arange(2.0), np.eye(2), metadata=metadata)], tmp_path)
    recordings = named(zipfile.ZipFile(tmp_path / "Incline4.zip").namelist()[0])
    assert from_names(recordings, "paper").applied(recordings)[0].tracks[0].metadata == metadata


def test_an_index_needs_a_known_angle():
    assert "index '6'" in read("paper", "6-A-26-50-20120615-04.mp4")[0]
    assert (
        read("paper", "6-A-26-50-20120615-04.mp4", degrees=parse_degrees("6 = 12,5°"))[0]["inclination"]
        == "12.5"
    )
    with pytest.raises(AntwalkError):
        parse_degrees("1 = 0; 1 = 20")


@pytest.mark.parametrize(
    ("pattern", "name", "expected"),
    [
        ("{colony}_{date}_ant{individual}", "é_2012_06_15_ANT04.MP4", "é 2012-06-15 04"),
        ("{Diet}/{colony}{individual}.mp4", "x/sugar/AB12.mov", "sugar AB 12"),
        ("*_{temperature}_{}", "a_b_-2,5C_take.mp4", "-2.5"),
        ("{colony}*", "A.mp4", "A"),
        ("*ant{individual}_*", "big ant7_b.mp4", "7"),
        ("({colony})+{individual}", "(A)+1.mp4", "A 1"),
        ("{colony}_{individual}", "A_1_2.mp4", "the name does not fit the pattern"),
        ("*_{colony}_*", "a_b_c_d.mp4", "the name fits the pattern in more than one way"),
        ("{colony}{individual}", "A1B2.mp4", "the name fits the pattern in more than one way"),
        ("{colony}_{humidity}", "A_150.mp4", "humidity: '150' is not a number from 0 to 100 %"),
    ],
)
def test_patterns(pattern, name, expected):
    (found,) = read(pattern, name)
    assert (found if isinstance(found, str) else " ".join(found.values())) == expected


@pytest.mark.parametrize(
    "pattern", ["", "ant", "{colony", "{a}_{A}", "{inclination}_{inclination index}", "{file}"]
)
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(AntwalkError):
        read(pattern, "a.mp4")


def test_a_date_is_settled_by_the_set_or_the_user_and_never_guessed():
    assert "2012-03-04 or 2012-04-03" in read("{date}", "03-04-2012.mp4")[0]
    assert "could be" in read("{date}", "03-04-2012.mp4", "2012-04-13.mp4", "13-Apr-2012.mp4")[0]
    assert "could be" in read("{date}", "03-04-2012.mp4", "13-04-2012.mp4", "04-13-2012.mp4")[0]
    assert read("{date}", "03-04-2012.mp4", "13-04-2012.mp4")[0] == {"date": "2012-04-03"}
    told = read("{date}", "03-04-2012.mp4", "13-04-2012.mp4", date_order="month-day-year")
    assert told[0] == {"date": "2012-03-04"} and "not a date in the order" in told[1]


@given(
    st.lists(st.dates(datetime.date(1990, 1, 1), datetime.date(2030, 1, 1)), min_size=1, max_size=4),
    st.sampled_from(
        ["%d.%m.%Y", "%m/%d/%y", "%y%m%d", "%d%m%Y", "%Y%m%d", "%d-%b-%y", "%B %d, %Y", "%d/%m/%Y 00:00"]
    ),
)
def test_a_date_is_right_or_refused(dates, spelling):
    found = read_dates(date.strftime(spelling) for date in dates)
    for date in dates:
        assert (answer := found[date.strftime(spelling)]) == date or "could be" in str(answer)


def test_labelling_the_parts_of_one_name_reads_the_others():
    recordings = named("sugar/colonyA 2012-06-15 ant04 (2).mp4", "no food/colonyB 2012-07-01 ant112 (1).mp4")
    parts = example_parts(recordings[0], recordings)
    assert [part.text for part in parts] == ["sugar", "colony", "A", "2012-06-15", "ant", "04", "2", ""]
    labels = ["", "", "colony", "date", "", "individual", "", ""]
    assert pattern_from(parts, labels, recordings) == "colony{colony} {date} ant{individual} ({})"
    pattern = pattern_from(parts, ["diet", *labels[1:]], recordings)
    expected = {"diet": "no food", "colony": "B", "date": "2012-07-01", "individual": "112"}
    assert outcome(recordings, from_names(recordings, pattern))[1] == expected


def test_several_animals_are_not_made_one_individual():
    recordings = named("A_4.mp4", animals=2)
    assert outcome(recordings, from_names(recordings, "{colony}_{individual}")) == [{"colony": "A"}] * 2
