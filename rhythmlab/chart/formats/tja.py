"""Taiko's .tja. Where a course branches, we follow the normal branch."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rhythmlab.chart import timing
from rhythmlab.chart.model import Chart
from rhythmlab.chart.music_data import MusicData
from rhythmlab.chart.source import ChartFile
from rhythmlab.files.reading import JAPANESE

Row = tuple[int, str]
"""A line's number and its text."""

COURSES = ("Easy", "Normal", "Hard", "Oni", "Ura", "Tower", "Dan")
NOTES = {"1": (0, ""), "2": (1, ""), "3": (0, "big"), "4": (1, "big")}
NOTES |= {"A": (0, "big"), "B": (1, "big"), "G": (0, "big")}
LONG_NOTES = {"5": "roll", "6": "big roll", "H": "roll", "I": "roll"}
LONG_NOTES |= {"7": "balloon", "9": "balloon", "D": "balloon"}
END, MINE, HIDDEN = "8", "C", "F"
_COMMAND = re.compile(r"#([A-Za-z]*)\s*(.*)")
_SYMBOLS = {"0", *NOTES, *LONG_NOTES, END, MINE, HIDDEN}
_ROW_STARTS = {*"#,", *_SYMBOLS}
_NEXT_SONG = ("TITLE", "SUBTITLE", "GENRE", "WAVE", "SCOREINIT", "SCOREDIFF", "LEVEL")
_TIMED = ("#BPMCHANGE", "#MEASURE", "#DELAY", "#SCROLL")


def read(file: ChartFile) -> list[Chart]:
    """Every course of a .tja file. A two-player course gives a chart for each player.

    So does each song of a course that has several, since each has its own music.
    """
    file.code_pages = JAPANESE
    headers: dict[str, Row] = {}
    charts: list[Chart] = []
    start, player = None, ""
    rows: list[Row] = []
    text = re.sub(r"//.*", "", file.text)
    file.limit(text.count(","))
    file.count_changes(text.count("#"))
    for line, row in enumerate(map(str.strip, text.split("\n")), 1):
        if not row:
            continue
        if row[0] == "#" and (word := row.upper()).startswith(("#START", "#END")):
            if start is not None:
                name = f"{_course_name(headers)} {player}".strip()
                with file.one_chart(name, start):
                    charts += _course(file, headers, rows, name)
            start, player, rows = line if word[1] == "S" else None, word[6:].strip(), []
        elif ":" in row and row[0].isalpha():
            key, _, value = row.partition(":")
            headers[key.strip().upper()] = (line, value.strip())
        elif start is not None and row[0] in _ROW_STARTS:
            rows.append((line, row))
        elif start is not None:
            file.fault("this line is passed over. Start a remark with //.", line)
    if start is not None:
        with file.one_chart(_course_name(headers), start):
            raise file.error("is cut short: this #START has no #END. Get a new copy.", start)
    after = text[text.rfind("#END") :]
    if charts and not text.endswith("\n") and re.search(r"\nCOURSE|\n#(S|ST|STA|STAR)?$", after):
        raise file.cut_short()  # Another course was beginning.
    return charts


@dataclass
class Position:
    """Follows a course's commands. Time runs back under a negative tempo or delay."""

    file: ChartFile
    bpm: float
    time: float
    beat: float = 0.0
    measure: float = 4.0
    tempo: list[tuple[float, float]] = field(default_factory=list)
    delays: list[tuple[float, float]] = field(default_factory=list)
    scroll: list[tuple[float, float]] = field(default_factory=list)
    first_measure: float = 4.0
    runs: list[tuple[float, float, int, int]] = field(default_factory=list)
    """For each run of symbols: its start time, seconds per symbol, length and line."""
    symbols: list[str] = field(default_factory=list)

    def play(self, measure: list[Row], count: int) -> None:
        """Go through one measure: its commands, and the `count` symbols that share it evenly."""
        if not count:
            measure, count = [*measure, (0, "0")], 1
        for line, row in measure:
            if row[0] == "#":
                self.apply(line, row)
                continue
            step = self.measure * 60 / self.bpm / count
            self.runs.append((self.time, step, len(row), line))
            self.symbols.append(row)
            self.time += step * len(row)
            self.beat += abs(self.measure) * len(row) / count

    def apply(self, line: int, row: str) -> None:
        name, value = _COMMAND.findall(row)[0]
        if not value or (name == "MEASURE" and "/" not in value):
            self.file.fault(f"#{name[:20]} is passed over. Write its whole value after it.", line)
        elif name == "DELAY":
            self.delays.append((self.beat, _number(self.file, value, "the delay", line) or 0.0))
            self.time += self.delays[-1][1]
        elif name == "SCROLL":
            self.scroll.append((self.time, _speed(value)))
        else:
            if name == "BPMCHANGE":
                bpm = _number(self.file, value, "the tempo", line)
                if bpm == 0:
                    self.file.fault("a tempo of 0 is passed over. Use #DELAY for a pause.", line)
                self.bpm = _signed_tempo(self.file, line, bpm) if bpm else self.bpm
            elif name == "MEASURE":
                over, under = (_number(self.file, n, "#MEASURE", line) for n in value.split("/", 1))
                if over is None or not under:
                    self.file.fault("#MEASURE is passed over. Write a fraction such as 3/4.", line)
                    return
                self.measure = 4 * over / under
                self.first_measure = self.first_measure if self.beat else self.measure
            self.tempo.append((self.beat, self.bpm if self.measure >= 0 else -self.bpm))


def _course_name(headers: dict[str, Row]) -> str:
    course = headers.get("COURSE", (0, ""))[1].capitalize().replace("Edit", "Ura") or "Oni"
    return dict(zip("0123456", COURSES, strict=True)).get(course, course)


def _course(
    file: ChartFile, headers: dict[str, Row], rows: list[Row], name: str
) -> Iterator[Chart]:
    """The chart of each song in a course. Tempo, measure and speed carry over to the next song."""
    line, tempo = headers.get("BPM", (0, ""))
    bpm = _number(file, tempo or "120", "the tempo", line)
    line_of_offset, offset = headers.get("OFFSET", (0, ""))
    first_beat = -(_number(file, offset or "0", "OFFSET", line_of_offset) or 0.0)
    speed = _speed(headers.get("HEADSCROLL", (0, ""))[1])
    position = Position(file, _signed_tempo(file, line, tempo if bpm is None else bpm), first_beat)
    songs = _songs(headers, rows)
    for number, (song_headers, song_rows) in enumerate(songs, 1):
        bpm, measure = position.bpm, position.measure
        position = Position(file, bpm, first_beat, measure=measure, scroll=[(first_beat, speed)])
        _play(position, song_rows)
        speed = position.scroll[-1][1]
        if len(songs) == 1 or "".join(position.symbols).strip("0"):
            music_data = timing.from_beats(
                bpm, position.tempo, position.delays, (), first_beat, position.first_measure
            )
            own_name = name if len(songs) == 1 else f"{name} {number - 1}".removesuffix(" 0")
            yield _chart(position, song_headers, music_data, own_name)


def _songs(headers: dict[str, Row], rows: list[Row]) -> list[tuple[dict[str, Row], list[Row]]]:
    """The headers and rows before the first #NEXTSONG, and after each one."""
    songs: list[tuple[dict[str, Row], list[Row]]] = [(headers, [])]
    for line, row in rows:
        if row[0] == "#" and row[:9].upper() == "#NEXTSONG":
            values = [value.replace("\\,", ",").strip() for value in re.split(r"(?<!\\),", row[9:])]
            given = zip(_NEXT_SONG, values, strict=False)
            songs.append((headers | {key: (line, value) for key, value in given}, []))
        else:
            songs[-1][1].append((line, row))
    return songs


def _play(position: Position, rows: list[Row]) -> None:
    measure: list[Row] = []
    count = 0
    for line, row in _normal_branch(rows):
        if row[0] == "#":
            if (command := row.upper()).startswith(_TIMED):
                measure.append((line, command))
            continue
        *closed, rest = "".join(row.split()).split(",")
        for symbols in closed:
            position.play([*measure, (line, symbols)] if symbols else measure, count + len(symbols))
            measure, count = [], 0
        if closed and not _SYMBOLS.issuperset(rest):
            position.file.fault("what follows the comma is passed over. Start it with //.", line)
        elif rest:
            measure.append((line, rest))
            count += len(rest)
    position.play(measure, count)
    if count:
        position.play([], 0)  # So that the last run is always an empty one, at #END.


def _chart(position: Position, headers: dict[str, Row], music_data: MusicData, name: str) -> Chart:
    def text(key: str) -> str:
        return headers[key][1] if key in headers else ""

    file = position.file
    meta: dict[str, str | float] = {"format": "tja", "mode": "taiko"}
    if re.fullmatch(r"\d{1,9}", text("LEVEL")):
        meta["level"] = int(text("LEVEL"))
    return file.chart(
        **_notes(file, position),
        lanes=2,
        stage="drum",
        music_data=music_data,
        scroll=timing.scroll_changes(position.scroll),
        title=text("TITLE"),
        artist=text("SUBTITLE").lstrip("-+"),
        name=name,
        music=file.music(text("WAVE"), headers.get("WAVE", (None,))[0]),
        meta=meta,
    )


def _table(values: dict[str, Any], default: Any, dtype: type) -> Any:
    """`values` as an array that a symbol's byte can index."""
    return np.array([values.get(chr(code), default) for code in range(128)], dtype=dtype)


_LANES = _table({symbol: lane for symbol, (lane, _) in NOTES.items()}, -1, int)
_KINDS = _table({symbol: kind for symbol, (_, kind) in NOTES.items()} | LONG_NOTES, "", object)


def _notes(file: ChartFile, position: Position) -> dict[str, Any]:
    """The columns of the notes that `position` went past, and the mines."""
    data = np.frombuffer("".join(position.symbols).encode("ascii", "replace"), np.uint8)
    file.limit(np.count_nonzero(data != ord("0")))
    starts, steps, lengths, lines = np.array(position.runs).T
    cells, run_ends = np.flatnonzero(data != ord("0")), lengths.cumsum()
    run = run_ends.searchsorted(cells, "right")
    time = starts[run] + steps[run] * (cells - (run_ends - lengths)[run])
    codes, line = data[cells], lines[run]
    lane, end = _LANES[codes], np.full(len(cells), np.nan)
    symbols, times = codes.tobytes().decode(), np.append(time, starts[-1])
    mines, after = [], 0
    for i in np.flatnonzero(lane < 0).tolist():
        symbol = symbols[i]
        if symbol in LONG_NOTES and i >= after:
            # More starts belong to the same note. Any other symbol ends it, and so does #END.
            after = i + 1
            while symbols[after : after + 1] in LONG_NOTES:
                after += 1
            lane[i], end[i] = 0, max(times[after], time[i])
            if not symbols.startswith(END, after):
                file.fault("this roll or balloon never ends. Close it with an 8.", int(line[i]))
        elif symbol == MINE:
            mines.append((float(time[i]), 0))
        elif symbol not in _SYMBOLS:
            file.fault(f"{symbol!r} is no kind of note. Write 0 to 9.", int(line[i]))
    kept = lane >= 0
    columns = {"time": time[kept], "lane": lane[kept], "end": end[kept], "line": line[kept]}
    return columns | {"kind": _KINDS[codes[kept]].tolist(), "mines": tuple(sorted(mines))}


def _normal_branch(rows: list[Row]) -> Iterator[Row]:
    """The rows outside branches, and in each the easiest branch that is written."""
    branches: dict[str, list[Row]] = {}
    current: list[Row] | None = None
    for row in [*rows, (0, "#BRANCHEND")]:
        word = row[1].upper() if row[1][0] == "#" else ""
        if word in ("#N", "#E", "#M"):
            current = branches.setdefault(word, [])
        elif word.startswith(("#BRANCHSTART", "#BRANCHEND")):
            yield from branches.get("#N") or branches.get("#E") or branches.get("#M", [])
            branches, current = {}, None
        elif current is None:
            yield row
        else:
            current.append(row)


def _signed_tempo(file: ChartFile, line: int, value: str | float) -> float:
    bpm = file.number(value, "the tempo", line)
    file.tempo(abs(bpm), line)
    return bpm


def _number(file: ChartFile, value: str, what: str, line: int) -> float | None:
    """Authors write decimal commas, and end a command with a comma as if it were a measure."""
    return file.leading_number(value.rstrip(", ").replace(",", "."), what, line)


def _speed(value: str) -> float:
    """A scroll speed. It may be complex, such as 1+2i, to scroll at a slant."""
    real = re.match(r"[-+]?(\d+\.?\d*|\.\d+)", value)
    return float(real[0]) if real else 1.0
