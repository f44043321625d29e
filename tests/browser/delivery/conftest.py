"""The runtime without the interface: see helpers/bare_page."""

import pytest

from helpers.hosting import Site
from helpers.pyodide import build_bare_site


@pytest.fixture(scope="session")
def first_edition(tmp_path_factory):
    return build_bare_site(tmp_path_factory.mktemp("first"), edition=1)


@pytest.fixture(scope="session")
def second_edition(tmp_path_factory):
    return build_bare_site(tmp_path_factory.mktemp("second"), edition=2)


@pytest.fixture
def bare_site(first_edition):
    with Site(first_edition) as served:
        yield served
