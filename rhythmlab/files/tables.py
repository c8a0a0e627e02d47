"""Tables as people save them: any separator, a title on top, decimal commas, units in headings."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from os import PathLike
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import ArrayLike

from rhythmlab.errors import RhythmLabError
from rhythmlab.files.reading import MAX_VALUES, decode

MAX_ROWS = 1_000_000
HEADER_WITHIN = 50
"""How many rows may stand above the header."""
PER_SECOND = {"s": 1, "ms": 1000}
_UNITS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], "s"),
    **dict.fromkeys(["ms", "msec", "millis", "millisecond", "milliseconds"], "ms"),
    **dict.fromkeys(["beat", "beats"], "beat"),
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .xlsx, .ods and .xls files begin.
_BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_PLAIN = re.compile(r"-?[0-9]{1,20}(\.[0-9]*)?")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a thousand, or a little over one?
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?([1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d*)([{mark}]\d*)?([eE][-+]?\d+)?", re.ASCII
    )
    for mark, group in (".,", ",.")
}
_PLAIN_SIGNS = str.maketrans("−\u00a0\u202f０１２３４５６７８９．－", "-  0123456789.-")  # noqa: RUF001


Name = str | re.Pattern[str]
"""What a column is called: a heading in any spelling, or a pattern for `Heading.name`."""


class Heading(NamedTuple):
    """What a column's heading says."""

    name: str
    """Its letters and digits in lower case, without the unit. A unit alone names a "time"."""
    unit: str
    """One of "s", "ms" and "beat", or "" if it names none."""

    @classmethod
    def of(cls, text: str) -> "Heading":
        """Split a heading into its name and its unit.

        >>> Heading.of("Tap time (ms)"), Heading.of("student_id")
        (Heading(name='taptime', unit='ms'), Heading(name='studentid', unit=''))
        """
        *words, last = re.findall(r"[^\W_]+", text[:100].lower()) or [""]
        joined = re.fullmatch(r"(.+)(ms|secs?|seconds|beats?)", last)  # As in timeMs.
        if joined and last not in _UNITS:
            words, last = [*words, joined[1]], joined[2]
        if last not in _UNITS:
            return cls("".join([*words, last]), "")
        return cls("".join(word for word in words if word != "in") or "time", _UNITS[last])

    def is_called(self, name: Name) -> bool:
        """Whether this is the column `name`. A name with no unit fits every unit."""
        if not isinstance(name, str):
            return name.fullmatch(self.name) is not None
        wanted = Heading.of(name)
        return bool(self.name) and wanted in (self, (self.name, ""))


@dataclass(frozen=True)
class Table:
    """The rows under a header. Column names are in lower case, and cells are trimmed text."""

    columns: list[str]
    rows: list[list[str]]
    lines: list[int]
    """The line of the file on which each row stands."""
    separator: str = ","
    file: str | PathLike[str] | None = None
    has_title: bool = False
    """Whether any text stands above the header."""

    def find(self, *names: Name) -> list[str]:
        """The columns that have one of `names`, in the order of the file."""
        return [one for one in self.columns if any(map(Heading.of(one).is_called, names))]

    def text(self, row: int, column: str) -> str:
        """A cell's text, or "" if it is blank or there is no such column."""
        cell = self.rows[row][self.columns.index(column)] if column in self.columns else ""
        return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell

    def number(self, row: int, column: str) -> float:
        """A cell's number, or NaN if it is blank or there is no such column."""
        cell = self.text(row, column)
        if not cell:
            return math.nan
        if _PLAIN.fullmatch(cell) and (cell[-4:-3] != "." or self._either_marks == "."):
            return float(cell)
        cell = cell.removeprefix("'").translate(_PLAIN_SIGNS)
        if cell.lower() in _BLANKS:
            return math.nan
        marks = self._either_marks if _EITHER.fullmatch(cell) else ".,"
        problem = "is not a number. Write one such as 6.5"
        if not marks:
            problem = "may be thousands or a decimal. Use a decimal point and no thousands mark"
        for mark in marks:
            found = _SPELLINGS[mark].fullmatch(cell)
            if found and (found[1] or (found[2] or "")[1:]):
                whole, fraction = re.sub(r"\D", "", found[1]), (found[2] or "")[1:]
                value = float(f"{whole}.{fraction}{found[3] or ''}")
                if math.isfinite(value):
                    return -value if cell[0] == "-" else value
        raise RhythmLabError(f"the {column} {cell[:40]!r} {problem}.", self.file, self.lines[row])

    def numbers(self, column: str) -> list[float]:
        """A whole column's numbers, with NaN for blanks."""
        return [self.number(row, column) for row in range(len(self.rows))]

    def key(self, row: int, columns: Iterable[str]) -> tuple[str, ...]:
        """These cells of a row, to group rows by. Two ways to type one letter are the same."""
        return tuple(normalize("NFKC", self.text(row, column)) for column in columns)

    def labels(self, rows: Sequence[int], but: Collection[str]) -> dict[str, str | float]:
        """The other columns that have one value in all these rows. An ID such as 007 stays text."""
        labels: dict[str, str | float] = {}
        for column in filter(None, self.columns):
            cells = set() if column in but else {self.text(row, column) for row in rows}
            text = cells.pop() if len(cells) == 1 else ""
            if re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", text):
                labels[column] = float(text) if "." in text else int(text)
            elif text and not text.startswith("["):
                labels[column] = {"True": True, "False": False}.get(text, text)
        return labels

    @cached_property
    def _either_marks(self) -> str:
        """The decimal mark for cells such as 1,234, going by the other cells; "" if unclear."""
        cells = {cell for row in self.rows for cell in row if "." in cell or "," in cell}
        unclear = {cell for cell in cells if _EITHER.fullmatch(cell)}
        used = {cell[-4] for cell in unclear}
        sure = {m for cell in cells - unclear for m in ".," if _SPELLINGS[m].fullmatch(cell)}
        if len(sure) == 1:
            is_grouped = any("." in cell and "," in cell for cell in cells)
            return sure.pop() if used == sure or is_grouped else ""
        hundreds = (len(cell) == 3 and cell.isdecimal() for row in self.rows for cell in row)
        if used == {"."} and self.separator == ";" and any(hundreds):
            return ""  # 981 and 1.532 may well be milliseconds, as a German spreadsheet shows them.
        return used.pop() if used == {"."} or (used == {","} and self.separator == ";") else ""


def read_table(
    data: bytes,
    wanted: Collection[Name],
    file: str | PathLike[str] | None = None,
    encoding: str | None = None,
    *,
    cure: str = "",
) -> Table:
    r"""The table whose header names one of the `wanted` columns.

    `cure` says what to do if there is no such header, in place of a list of the wanted names.

    >>> read_table(b"My song\n\nBeat;Type\n6,5;jump\n", ["beat"]).numbers("beat")
    [6.5]
    """
    if data.startswith(_WORKBOOKS):
        raise RhythmLabError("is a spreadsheet's workbook or a zip. Save the sheet as CSV.", file)
    text = decode(data, file, encoding=encoding)
    headers = [
        (sum(map(bool, cells)), -line, separator)
        for separator in ",;\t|"
        for line, cells in islice(_rows(text, separator, file), HEADER_WITHIN)
        if any(_is_wanted(cell, wanted) for cell in cells)
    ]
    if not headers:
        names = " or ".join(name for name in wanted if isinstance(name, str))
        cure = cure or f"Start it with a row that names a column {names}."
        raise RhythmLabError(f"has no header. {cure}", file)
    _, above, separator = max(headers, key=lambda header: header[:2])
    rows = (row for row in _rows(text, separator, file) if row[0] >= -above)
    columns = [_column_name(cell) for cell in next(rows)[1]]
    for name, times in Counter(columns).items():
        if times > 1 and _is_wanted(name, wanted):
            raise RhythmLabError(f"has two columns {name!r}. Remove one.", file, -above)
    table = Table(columns, [], [], separator, file, next(_rows(text, separator, file))[0] < -above)
    most_rows = min(MAX_ROWS, MAX_VALUES // len(columns))
    for line, cells in rows:
        if len(table.rows) == most_rows:
            raise RhythmLabError(f"has over {most_rows:,} rows, the limit. Split it.", file, line)
        if any(cells[len(columns) :]):
            raise RhythmLabError(
                f"this row has more cells than the header's {len(columns)}. "
                "Write decimals with a point, such as 6.5, or name the extra column.",
                file,
                line,
            )
        if cells[0].lower() != columns[0] or [_column_name(cell) for cell in cells] != columns:
            table.rows.append(cells + [""] * (len(columns) - len(cells)))
            table.lines.append(line)
    if table.rows and "\n" in "".join(table.rows[-1]) and text.count('"') % 2:
        raise RhythmLabError('a " opens here and never closes. Remove it.', file, table.lines[-1])
    return table


def likely_unit(times: ArrayLike) -> str:
    """The unit of notes' or taps' times, going by their spacing: "s", "ms", or "" if unclear.

    No beat lasts 50 seconds, or 20 milliseconds. Blanks (NaN) are ignored.

    >>> likely_unit([0.5, 1.0, 1.5]), likely_unit([500, 1000, 1500]), likely_unit([30, 60, 90])
    ('s', 'ms', '')
    """
    moments = np.unique(np.asarray(times, dtype=float))
    moments = moments[np.isfinite(moments)]
    gaps = np.diff(moments)
    if len(gaps) == 0:
        return ""
    # In a log of onsets and taps, half of the gaps are far shorter than a beat.
    usual = np.quantile(gaps, 0.75) if len(gaps) > 4 else gaps.min()
    if usual >= 50:
        return "ms"
    return "s" if 0.02 < usual < 20 else ""


def write_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """A CSV file in which no text can become a spreadsheet's formula. NaN and None are blank."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_cell, row) for row in (header, *rows))
    text = out.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark.


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return None if isinstance(value, float) and math.isnan(value) else value


def _is_wanted(cell: str, wanted: Collection[Name]) -> bool:
    has_letters = any(map(str.isalpha, cell[:100]))
    return has_letters and any(map(Heading.of(cell).is_called, wanted))


def _column_name(cell: str) -> str:
    return cell.lstrip("\ufeff#").strip().lower()


def _rows(
    text: str, separator: str, file: str | PathLike[str] | None
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise RhythmLabError(f"is not a table ({error}). Save it as CSV.", file, line) from None
