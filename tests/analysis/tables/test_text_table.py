import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from analysis.tables import quick_text
from analysis.tables.text_table import TextTable


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", "."), (" ", ".")])
def test_a_table_of_many_blocks_reads_as_in_pandas(monkeypatch, separator, decimal):
    monkeypatch.setattr(quick_text, "_BLOCK_BYTES", 500)
    monkeypatch.setattr(TextTable, "_read_any", None)
    rng = np.random.default_rng(0)
    x = np.where(rng.random(999) < 0.2, np.nan, rng.normal(size=999))
    truth = pd.DataFrame({"ant": np.sort(rng.choice(["a", "b;c", "é,d"], 999)), "x": x, "other": 1})
    truth.to_csv(text := io.StringIO(), sep=separator, decimal=decimal, index=False, na_rep="NA")
    columns = TextTable(Path("t.csv"), text.getvalue().encode()).columns(2, list(truth), ["x"], ["ant"])
    np.testing.assert_array_equal(columns.numbers["x"], x)
    values, codes = columns.labels["ant"]
    assert [values[code] for code in codes] == truth.ant.tolist()
    assert columns.lines.tolist() == list(range(2, 1001))
