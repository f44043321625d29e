"""Builds of the runtime without the interface (see helpers/bare_page), and files that need the optional readers."""

import openpyxl
import pytest

from helpers.hosting import Site
from helpers.pyodide import build_bare_site
from sitebuild.commands import main


@pytest.fixture(scope="session")
def first_edition(tmp_path_factory):
    return build_bare_site(tmp_path_factory.mktemp("first"), edition=1)


@pytest.fixture(scope="session")
def second_edition(tmp_path_factory):
    return build_bare_site(tmp_path_factory.mktemp("second"), edition=2)


@pytest.fixture(scope="session")
def addressed_build(tmp_path_factory):
    """The real page, in another build than `dist`."""
    out = tmp_path_factory.mktemp("addressed")
    assert main(["--out", str(out), "--address", "https://pastetree.example/trees/"]) == 0
    return out


@pytest.fixture
def bare_site(first_edition):
    with Site(first_edition) as served:
        yield served


@pytest.fixture(scope="session")
def files_for_readers(tmp_path_factory):
    """A workbook and a file in an old encoding, each by a word that its tree must show."""
    folder = tmp_path_factory.mktemp("files")
    book = openpyxl.Workbook()
    for row in [("Größe", "Urteil"), *((size, "groß" if size > 20 else "klein") for size in range(40))]:
        book.active.append(row)
    book.save(folder / "sizes.xlsx")
    russian = "размер;ответ\n" + "1;маленький\n9;большой\n2;маленький\n8;большой\n" * 10
    (folder / "sizes.csv").write_bytes(russian.encode("cp1251"))
    return {"klein": folder / "sizes.xlsx", "большой": folder / "sizes.csv"}
