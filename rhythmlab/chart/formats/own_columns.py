"""The columns of our own format, under the names and in the units that people give them."""

import re
from dataclasses import replace
from difflib import get_close_matches

from rhythmlab.chart.source import ChartFile
from rhythmlab.chart.spreadsheet import Table

GROUPS = (("beat", "time"), ("type", "lane"), ("length", "end"), ("interval",), ("kind",))
"""Columns that say the same thing in different ways."""
OTHER_NAMES = {
    "time": ("times", "start", "start time", "starttime", "onset", "onset time", "timestamp"),
    "beat": ("beats",),
    "lane": ("column", "lanes"),
    "length": ("duration", "hold", "hold length", "hold time", "hold duration", "len"),
    "end": ("end time", "endtime", "time end", "stop", "stop time", "hold end", "release", "until"),
}
UNITS = {
    "s": ("s", "sec", "secs", "second", "seconds"),
    "ms": ("ms", "msec", "millis", "millisecond", "milliseconds"),
    "beat": ("beat", "beats"),
}
_NAMES = {other: name for name, others in OTHER_NAMES.items() for other in others}
_NAMES |= {name: name for group in GROUPS for name in group}
_UNITS = {word: unit for unit, words in UNITS.items() for word in words}


def understand(heading: str) -> tuple[str, str]:
    """The column that a heading means, or "", and the unit that it names, or "".

    >>> understand("time (ms)"), understand("end_time"), understand("start beat"), understand("x")
    (('time', 'ms'), ('end', ''), ('beat', 'beat'), ('', ''))
    """
    words = re.findall(r"[^\W_]+", heading[:100])
    unit = _UNITS[words.pop()] if words and words[-1] in _UNITS else ""
    name = _NAMES.get(" ".join(words).removesuffix(" in"), "" if words or not unit else "time")
    return "beat" if (name, unit) == ("time", "beat") else name, unit


def with_usual_names(file: ChartFile, table: Table) -> tuple[Table, dict[str, str]]:
    """`table` with our names for its columns, and the unit of each that names one.

    Another name counts only where ours is absent. Otherwise it is a column of the user's own.
    """
    columns, units = list(table.columns), {}
    for group in GROUPS:
        if not set(group) & set(columns):
            for index, heading in enumerate(table.columns):
                name, unit = understand(heading)
                if name in group and not (name in ("length", "end") and _has_words(table, heading)):
                    columns[index], units[name] = name, unit
        for name in group:
            if columns.count(name) > 1:
                raise file.error(f"has two columns for {name!r}. Remove or rename one.")
    absent = [name for group in GROUPS if not set(group) & set(columns) for name in group]
    for heading in columns:
        # A misspelt column would have no effect, and nobody would notice.
        if heading not in _NAMES and (near := get_close_matches(heading, absent, n=1, cutoff=0.75)):
            raise file.error(f"has a column {heading!r}. Name it {near[0]!r}.")
    if "type" in absent:
        raise file.error("has no type column. Add one that says jump, slide or strike.")
    return replace(table, columns=columns), units


def _has_words(table: Table, heading: str) -> bool:
    cells = (table.text(row, heading) for row in range(len(table.rows)))
    return any(len(cell) > 2 and cell.isalpha() and cell.lower() != "nan" for cell in cells)
