import numpy as np
import pytest

from analysis.errors import AntwalkError
from analysis.tables.foreign.clock import written_times
from analysis.tables.text_table import Columns, Labels


def test_one_date_settles_the_order_of_the_others(tmp_path):
    def seconds(*days):
        labels = {"time": Labels.of([f"{day}/06/2020 10:00:00" for day in days])}
        return written_times(Columns(tmp_path, np.arange(len(days)), {}, labels), "time", None, None)

    t, first_day = seconds(10, 11, 18)
    assert (t / 3600).tolist() == [10, 24 + 10, 8 * 24 + 10] and str(first_day) == "2020-06-10"
    with pytest.raises(AntwalkError, match="ambiguous"):
        seconds(10, 11)
