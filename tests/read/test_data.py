"""Python's own ways to hold a table."""

from collections import namedtuple
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from pastetree import InputError
from pastetree.read.data import as_table

COLUMNS = {
    "size": [1.0, None, 3.0],
    "tree": ["oak", "elm", None],
    "day": [None, datetime(2024, 3, 1), datetime(2020, 1, 2)],
}
FRAME = pd.DataFrame(COLUMNS)
ROWS = list(zip(*COLUMNS.values(), strict=True))
FORMS = {
    "columns": COLUMNS,
    "frame": FRAME,
    "nullable frame": FRAME.convert_dtypes(),
    "categorical frame": FRAME.astype({"tree": "category"}),
    "shuffled index": FRAME.set_axis([7, 2, 7]),
    "to_dict": FRAME.to_dict(),
    "records": FRAME.to_dict("records"),
    "record array": FRAME.to_records(index=False),
    "named tuples": [namedtuple("Row", COLUMNS)(*row) for row in ROWS],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form):
    assert as_table(FORMS[form]).to_dict() == COLUMNS


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("table.csv", "read_table"),
        ({"a": [1, 2], "b": [1]}, "equally long"),
        ([[1, 2], [3]], "Row 2 has 1"),
        (np.zeros((2, 2, 2)), "2 dimensions"),
        ([], "no rows"),
        (7, "not a table"),
    ],
)
def test_what_is_no_table(data, words):
    with pytest.raises(InputError, match=words):
        as_table(data)
