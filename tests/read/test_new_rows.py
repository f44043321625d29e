"""Rows for prediction are read as the model's own were, whole or a block at a time."""

import gzip
import io

import numpy as np
import pytest

from pastetree import InputError, parse_table
from pastetree.read import stream
from pastetree.read.matching import match, match_texts
from pastetree.read.reading import Reading

TRAINED = parse_table("Price;Day;Zip;Paid\n1.234,50 €;25/12/2023;00501;Yes\n2,00 €;13/01/2024;10001;No\n")
FIELDS = [column.field for column in TRAINED.columns]


def cells(matched):
    return [
        [field.cell(value) for value in values.tolist()] for field, values in zip(FIELDS, matched.columns, strict=True)
    ]


def test_the_trained_formats_settle_what_the_new_rows_leave_open():
    matched = match(parse_table("paid\tZIP\tday\tprice\nYES \t10001\t01/02/2024\t1.250\n"), FIELDS)
    price, day, code, paid = (column[0] for column in cells(matched))
    assert (price, str(day.date()), code, paid) == (1250, "2024-02-01", "10001", "Yes")


def test_a_typed_case():
    assert cells(match_texts({"Price": "3,5", "Zip": "00501"}, FIELDS)) == [[3.5], [None], ["00501"], [None]]


def test_absent_columns_and_unseen_values_are_named():
    matched = match({"Paid": ["Later"]}, FIELDS, needed=[0, 3])
    assert (matched.missing, matched.unseen) == (("Price",), {"Paid": ("Later",)})


def test_rows_of_another_table_are_refused():
    with pytest.raises(InputError, match="none of the columns"):
        match({"Height": [1.0]}, FIELDS)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_blocks_hold_the_same_rows_as_the_whole(pack, monkeypatch):
    monkeypatch.setattr(stream, "PIECE_BYTES", 1000)
    monkeypatch.setattr(stream, "LONGEST_QUOTED", 100)
    paid = ["Yes", "no", '"Not\r\nyet; ""soon"""']
    lines = [f"{row},50 €;{row % 28 + 1:02}/02/2024;00501;{paid[row % 3]}" for row in range(700)]
    text = "\r\n".join(["Price;Day;Zip;Paid", *lines])
    blocks = list(stream.read_blocks(io.BytesIO(pack(text.encode())), Reading(), FIELDS))
    assert len(blocks) > 10
    found = [match(block, FIELDS).columns for block in blocks]
    for parts, whole in zip(zip(*found, strict=True), match(parse_table(text), FIELDS).columns, strict=True):
        assert np.array_equal(np.concatenate(parts), whole)
