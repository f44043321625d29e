"""Typing cells and a formula into LibreOffice Calc, and reading what it calculates."""

import csv
import re
import subprocess
from datetime import datetime, time

import openpyxl

LANGUAGES = {"en-US": 1033, "de-DE": 1031}
_SETTINGS = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N"><prop oor:name="ooSetupSystemLocale"><value>{}</value></prop></item>
</oor:items>"""


def typed_in(cell, locale):
    """What a person would type for a value."""
    if isinstance(cell, float | datetime | time):
        return str(cell).replace(".", "," if locale == "de-DE" else ".")
    if isinstance(cell, bool) and locale == "de-DE":
        return "WAHR" if cell else "FALSCH"
    return "" if cell is None else str(cell)


def filled_down(formula, row):
    return re.sub(r'"[^"]*"|\b([A-Z]{1,3})2\b', lambda found: f"{found[1]}{row}" if found[1] else found[0], formula)


def calculate(sheets, folder, locale="en-US"):
    """By name, the formula's value in each row. A sheet is a formula and its rows of texts, from A2 down."""
    (folder / "profile/user").mkdir(parents=True)
    (folder / "profile/user/registrymodifications.xcu").write_text(_SETTINGS.format(locale))
    paths = {name: folder / f"{index}.csv" for index, name in enumerate(sheets)}
    for name, (formula, rows) in sheets.items():
        with paths[name].open("w", encoding="utf-8", newline="") as file:
            filled = ([*row, filled_down(formula, number)] for number, row in enumerate(rows, 2))
            csv.writer(file, delimiter="\t").writerows([["names"], *filled])
    # Tabs, quotes, UTF-8, from line 1; quoted cells are not forced to be text, and dates and amounts are recognised.
    reading = f"--infilter=CSV:9,34,76,1,,{LANGUAGES[locale]},false,true"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", reading, "--convert-to", "xlsx", "--outdir", folder, *paths.values()]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return {name: _last_column(path.with_suffix(".xlsx")) for name, path in paths.items()}


def _last_column(path):
    sheet = openpyxl.load_workbook(path, data_only=True).active
    return [row[-1] for row in sheet.iter_rows(min_row=2, values_only=True)]
