"""Sentences on the rows that were left out or are of the wrong length."""

from collections.abc import Sequence

from pastetree.arrays import Integers
from pastetree.read.cells.texts import quote
from pastetree.read.grid import Grid
from pastetree.wording import count_text, list_text


def lines_text(lines: Sequence[int]) -> str:
    """Such as "Line 4", "Lines 4 to 9" and "Lines 4, 9 and 12"."""
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"Lines {lines[0]} to {lines[-1]}"
    shown = [*map(str, lines[:5]), *([f"{len(lines) - 5:,} more"] if len(lines) > 5 else [])]
    return f"{'Lines' if len(lines) > 1 else 'Line'} {list_text(shown)}"


def left_out(lines: Sequence[int], first_text: str, why: str) -> str:
    example = f" ({quote(first_text)}{' and so on' if len(lines) > 1 else ''})" if first_text else ""
    return f"{lines_text(lines)}{example} {'were' if len(lines) > 1 else 'was'} left out {why}."


def rows_left_out(grid: Grid, rows: Integers, why: str) -> str:
    first_text = next((cell for cell in grid.row(int(rows[0])) if cell), "")
    return left_out(grid.line[rows].tolist(), first_text, why)


def wrong_length(grid: Grid, rows: Integers, width: int) -> str:
    """The start of a sentence."""
    count = int(grid.n_cells[rows[0]])
    if len(rows) == 1:
        return f"Line {grid.line[rows[0]]} has {count_text(count, 'cell')} where the table has {width}"
    comparison = "more" if count > width else "fewer"
    return f"{lines_text(grid.line[rows].tolist())} have {comparison} cells than the table's {width}"
