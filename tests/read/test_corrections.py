"""A corrected table is the table that the corrected text gives."""

import random

import pytest

from pastetree import InputError, parse_table
from pastetree.read.corrections import Correction, corrected, corrections_from
from pastetree.read.reading import Reading


def text_of(rows):
    return "\n".join("\t".join(row) for row in rows)


@pytest.mark.parametrize("seed", range(40))
def test_as_if_it_had_been_pasted_so(seed):
    draw = random.Random(seed)
    rows = [["size", "tree", "day"], *([f"{row}.5", "oak", f"2024-03-{row + 1:02}"] for row in range(12))]
    table, corrections = parse_table(text_of(rows)), []
    for _ in range(5):
        row, column = draw.randrange(len(rows) - 1), draw.randrange(3)
        action = draw.choice(["set", "set", "delete-row", "add-row"])
        if action == "delete-row":
            corrections.append(Correction(action, row))
            del rows[row + 1]
            continue
        if action == "add-row":
            corrections.append(Correction(action))
            rows.append(["", "", ""])
            row = len(rows) - 2
        rows[row + 1][column] = draw.choice([["7", "-1.25"], ["elm", "OAK"], ["2020-01-01"]][column])
        corrections.append(Correction("set", row, column, rows[row + 1][column]))
    assert corrected(table, corrections, Reading()).to_dict() == parse_table(text_of(rows), keep_rows=True).to_dict()


def test_mending_the_last_word_makes_a_column_of_numbers():
    table = parse_table("size,tree\n1,oak\ntwo,elm\nthree,ash")
    mended = corrected(table, [Correction("set", 1, 0, "2"), Correction("set", 2, 0, "3")], Reading())
    assert (table.kinds["size"], mended.to_dict()["size"]) == ("category", [1, 2, 3])


@pytest.mark.parametrize(
    "listed", [None, [{"action": "set"}], [{"action": "delete-row", "row": "1"}], [{"action": []}]]
)
def test_damaged_corrections(listed):
    with pytest.raises(InputError, match="cannot be read"):
        corrections_from(listed)
