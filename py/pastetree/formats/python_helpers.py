"""The functions that an exported module carries, by name, each with the imports that it needs."""

HELPERS = {
    "_number": (
        ["import math", "import re"],
        r'''
def _number(cell, changes=()):
    """NaN, which fails every comparison, for a blank or a mark such as NA."""
    if isinstance(cell, str):
        for old, new in changes:
            cell = cell.replace(old, new)
        # A comma groups digits where it can, and is otherwise a decimal mark.
        cell = re.sub(r",(?=(\d\d,)*\d{3}(?!\d))", "", cell).replace(",", ".").strip()
        if cell.endswith("-"):  # As ledgers write it.
            cell = "-" + cell[:-1]
    try:
        number = cell.total_seconds() if hasattr(cell, "total_seconds") else float(cell)
    except (TypeError, ValueError):
        return math.nan
    return number if math.isfinite(number) else math.nan
''',
    ),
    "_seconds": (
        ["import math", "from datetime import datetime, timezone"],
        '''
def _seconds(cell, layout="", blanks=()):
    """A date as seconds since 1970, a time of day as seconds since midnight, and a blank as NaN."""
    text = str(cell).strip()
    if text in blanks or text.startswith("#") or not any(map(str.isdigit, text)):
        return math.nan
    try:
        moment = datetime.strptime(text, layout)
        if "%y" not in layout.lower():
            moment = moment.replace(year=1970)
    except ValueError:
        hours, colon, _ = text.partition(":")
        is_time = colon and len(hours) <= 2
        moment = datetime.fromisoformat("1970-01-01 " + "0" * (2 - len(hours)) + text if is_time else text)
    return (moment - datetime(1970, 1, 1, tzinfo=moment.tzinfo and timezone.utc)).total_seconds()
''',
    ),
    "_text": (
        ["import re", "import unicodedata"],
        r'''
def _text(cell, keep=()):
    """Without outer spaces or hidden characters, and empty for a blank."""
    if not isinstance(cell, str):
        text = str(cell)
        return "" if text in ("None", "nan", "NaT", "<NA>") else text.removesuffix(".0")
    if cell in keep:
        return cell
    visible = re.sub("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]", "", cell)
    return unicodedata.normalize("NFC", visible).replace("\u00a0", " ").strip()
''',
    ),
    "_code": (
        [],
        '''
def _code(cell, width):
    """With the leading zeros that a code loses when it is held as a number."""
    return cell if isinstance(cell, str) or not _text(cell) else _text(cell).zfill(width)
''',
    ),
    "_category": (
        ["import unicodedata"],
        '''
def _category(cell):
    """The same for texts that differ only in letter case, letter width, spaces or a full stop after a word."""
    text = " ".join(unicodedata.normalize("NFKC", _text(cell)).casefold().split())
    return text[:-1] if text.endswith(".") and text[-2:-1].isalpha() else text
''',
    ),
    "_average": (
        [],
        """
def _average(values):
    total = 0.0
    for value in values:
        total += value / len(values)
    return total
""",
    ),
    "_date": (
        ["from datetime import datetime, timedelta"],
        """
def _date(seconds):
    return datetime(1970, 1, 1) + timedelta(seconds=seconds)
""",
    ),
    "_vote": (
        [],
        '''
def _vote(votes):
    """The class with the highest average share or, given costs, the lowest expected cost. A tie goes to the first."""
    merits = shares = [_average(column) for column in zip(*votes)]
    if COSTS:
        merits = [-sum(share * cost for share, cost in zip(shares, column)) for column in zip(*COSTS)]
    best = max(merits)
    return next(label for label, merit in zip(CLASSES, merits) if merit >= best - 1e-12 * abs(best))
''',
    ),
}
