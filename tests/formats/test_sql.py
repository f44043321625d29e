from datetime import datetime, time

import pytest
import sqlglot
from helpers.databases import Sqlite, duck, mariadb, postgresql
from helpers.generated_trees import forest_cases, tree_cases, wrong_rows
from sqlglot import exp

from pastetree.formats.dialects import DIALECTS
from pastetree.formats.registry import export

CASES = tree_cases(depth=1200) | forest_cases()
SECOND_TIER = pytest.mark.second_tier


@pytest.fixture(scope="module", params=["sqlite", "duckdb", *(pytest.param(name, marks=SECOND_TIER) for name in ("postgresql", "mysql"))])
def engine(request):
    """A database, and the dialects that it must run."""
    if request.param == "mysql":
        with mariadb() as database:
            yield database, ["mysql"]
    elif request.param == "postgresql":
        with postgresql() as database:
            yield database, ["standard", "postgresql"]
    else:
        yield Sqlite() if request.param == "sqlite" else duck(), ["standard", request.param]


@pytest.mark.parametrize("name", CASES)
def test_every_row_gets_the_trees_answer(engine, name):
    (database, dialects), case = engine, CASES[name]
    for dialect in dialects:
        found = database.run(export(case.fit, "sql", dialect=dialect), case.cells())
        assert not wrong_rows(found, case.answers()), dialect
