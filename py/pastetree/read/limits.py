"""How much is read. Anything larger is refused before it can exhaust the memory."""

from pastetree.errors import InputError

MEGABYTE = 2**20
MOST_BYTES = 500 * MEGABYTE
MOST_ROWS = 5_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 50_000_000
DEEPEST_NESTING = 30


def check_bytes(count: int, most: int = MOST_BYTES, what: str = "This table") -> None:
    if count > most:
        raise InputError(f"{what} is larger than {most // MEGABYTE:,} MB, the most that can be read. Use part of it.")


def check_extent(n_rows: int, n_columns: int, n_cells: int) -> None:
    limits = (("rows", n_rows, MOST_ROWS), ("columns", n_columns, MOST_COLUMNS), ("cells", n_cells, MOST_CELLS))
    for noun, count, most in limits:
        if count > most:
            raise InputError(f"This table has more than {most:,} {noun}, the most that can be read. Use part of it.")
