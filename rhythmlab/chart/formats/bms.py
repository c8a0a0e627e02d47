"""BMS: .bms, .bme, .bml and .pms. Where players disagree, we follow beatoraja."""

import math
import re
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from rhythmlab.chart.formats.bms_layout import Score, fitting_layout, rank_of_percent
from rhythmlab.chart.formats.bms_lines import commands
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import ChartFile

KEYS = {"1": 1, "2": 2, "3": 3, "4": 4, "5": 5, "8": 6, "9": 7, "6": 8}
"""The key that a channel's second digit means. The second player's are 8 higher."""
FREE_ZONE = 17
"""Channel 17, which only the nine buttons of a .pms use as a key."""
SOUND, MEASURE, HEX_TEMPO, TEMPO, STOP, SCROLL = "01", "02", "03", "08", "09", "SC"
TAPS, HOLDS, MINES = "12", "56", "DE"  # A channel's first digit, for each player.
_CHANNEL = re.compile(r"[0-9]{3}\w\w")
_INDEXED = re.compile(r"(WAV|BPM|EXBPM|STOP|SCROLL)(\w\w)", re.IGNORECASE)


class Item(NamedTuple):
    """A two-character code in a channel."""

    beat: float
    code: str
    line: int
    until: float
    """The beat of the next place in its row."""


class Sheet:
    """A file's headers, and the items of each channel in order of beat."""

    def __init__(self, file: ChartFile) -> None:
        self.file = file
        self.headers: dict[str, tuple[str, int]] = {}
        self.hold_ends: set[str] = set()
        rows, lengths = [], [4.0] * 1000
        found = list(commands(file))
        is_base_62 = any(name.upper() == "BASE" and value == "62" for name, value, _ in found)
        cased = str if is_base_62 else str.upper
        for name, value, line in found:
            if _CHANNEL.fullmatch(name) and name[3:] == MEASURE:
                lengths[int(name[:3])] = 4 * file.number(value, "the measure's length", line)
                if lengths[int(name[:3])] <= 0:
                    raise file.error("a measure's length must be above 0, such as 0.75.", line)
            elif _CHANNEL.fullmatch(name):
                rows.append((int(name[:3]), name[3:].upper(), cased(value), line))
            elif indexed := _INDEXED.fullmatch(name):
                kind = indexed[1].upper().removeprefix("EX")
                self.headers[kind + cased(indexed[2])] = (value, line)
            elif name.upper() == "LNOBJ":
                self.hold_ends.add(cased(value))
            else:
                self.headers[name.upper()] = (value, line)
        if not rows:
            raise file.error("has no notes: it is cut short, or no BMS chart. Get a new copy.")
        if _ends_in_mid_row(file.text, [codes for _, _, codes, _ in rows]):
            raise file.cut_short()
        self.channels = self._items(rows, lengths)

    def text(self, name: str) -> str:
        return self.headers.get(name, ("",))[0]

    def values(self, channel: str, header: str) -> list[tuple[float, float, int]]:
        """The beat, number and defining line of each item of a channel that indexes `header`."""
        values = []
        for beat, code, line, _ in self.channels[channel]:
            if header + code in self.headers:
                value, line = self.headers[header + code]
                values.append((beat, self.file.number(value, f"#{header}{code}", line), line))
            else:
                self.file.fault(f"{code} means nothing here. Define #{header}{code}.", line)
        return values

    def _items(
        self, rows: list[tuple[int, str, str, int]], lengths: list[float]
    ) -> dict[str, list[Item]]:
        starts = [0.0, *accumulate(lengths)]
        channels: dict[str, list[Item]] = defaultdict(list)
        count = 0
        for measure, channel, value, line in rows:
            codes = "".join(value.partition("//")[0].split())
            if len(codes) % 2:
                self.file.fault("a character is left over. Write two for each place.", line)
            if not re.fullmatch("[0-9A-Za-z]*", codes):
                self.file.fault("a code is passed over. Write digits and letters, or 00.", line)
            places, start, length = len(codes) // 2, starts[measure], lengths[measure]
            self.file.limit((count := count + len(codes) - codes.count("0")) // 2)
            channels[channel] += [
                Item(start + length * (i / places), code, line, start + length * ((i + 1) / places))
                for i in range(places)
                if (code := codes[2 * i : 2 * i + 2]) != "00" and code.isalnum() and code.isascii()
            ]
        for channel, items in channels.items():
            if channel != SOUND:  # Sounds pile up; elsewhere a later line overwrites an earlier.
                items[:] = sorted({item.beat: item for item in items}.values())
        return channels


def read(file: ChartFile) -> list[Chart]:
    """The one chart of a BMS file."""
    sheet = Sheet(file)
    score = Score(file.tempo(*sheet.headers.get("BPM", (130, None))))
    if "BPM" not in sheet.headers:
        file.fault("has no #BPM, so it starts at 130. Add one.")
    _add_timing(sheet, score)
    sounded = list(sheet.channels[SOUND])
    for player in (0, 1):
        for digit, key in (KEYS | ({} if player else {"7": FREE_ZONE})).items():
            taps, holds, mines = (sheet.channels[c[player] + digit] for c in (TAPS, HOLDS, MINES))
            notes = _notes(sheet, taps, holds)
            sounded += [item for item, _ in notes]
            _add_key(file, score, key + 8 * player, notes, mines)
    names = ((item.beat, sheet.text(f"WAV{item.code}")) for item in sounded)
    score.sounds = [(beat, name) for beat, name in names if name]

    meta: dict[str, str | float] = {"format": "bms"}
    for name, header in (("rank", "RANK"), ("level", "PLAYLEVEL"), ("difficulty", "DIFFICULTY")):
        if re.fullmatch(r"\d{1,9}", sheet.text(header)):
            meta[name] = int(sheet.text(header))
    if re.fullmatch(r"[1-9]\d{0,3}(\.\d+)?", sheet.text("DEFEXRANK")):
        meta["rank"] = rank_of_percent(float(sheet.text("DEFEXRANK")))
    used = {key for key, _ in [*score.ends, *score.mines]}
    if file.path.suffix.lower() == ".pms":
        is_one_sided = used & {6, 7, 8, FREE_ZONE} and not used & {10, 11, 12, 13}
        layout = [1, 2, 3, 4, 5, *([6, 7, 8, FREE_ZONE] if is_one_sided else [10, 11, 12, 13])]
        meta["mode"] = "pms"
    else:
        layout = fitting_layout(used - {FREE_ZONE})
    details = {"title": sheet.text("TITLE"), "artist": sheet.text("ARTIST")}
    return [score.chart(file, layout, name=_name(sheet), meta=meta, **details)]


def _ends_in_mid_row(text: str, rows: list[str]) -> bool:
    """Whether the last line has no line break, and is only the start of a channel's row.

    A row shares its measure among its codes, so one that lost some would move the rest. Editors
    cut a measure into a divisor of 192 places, or else use their odd number more than once.
    """
    last = text[text.rfind("\n") + 1 :].lstrip()
    if re.fullmatch(r"#(\d{1,3}|\d{3}\w\w?:?)?", last):
        return True
    row = re.fullmatch(r"#\d{3}(\w\w):(\w+)", last)
    if row is None or row[1] == MEASURE:
        return False
    size, earlier = len(row[2]), rows[:-1]
    is_unusual = (2 * 192) % size > 0 and len(earlier) >= 20 and size not in map(len, earlier)
    return size % 2 == 1 or is_unusual


def _name(sheet: Sheet) -> str:
    """BMS has no field for it: authors add it to the title in brackets, or as the subtitle."""
    names = {"1": "Beginner", "2": "Normal", "3": "Hyper", "4": "Another", "5": "Insane"}
    bracketed = re.search(r"[\[(]([^\[\]()]+)[\])]$", sheet.text("TITLE"))
    subtitle = sheet.text("SUBTITLE").strip("[]()- ")
    return subtitle or (bracketed[1] if bracketed else names.get(sheet.text("DIFFICULTY"), ""))


def _add_timing(sheet: Sheet, score: Score) -> None:
    for beat, code, line, _ in sheet.channels[HEX_TEMPO]:
        if re.fullmatch("[0-9A-Fa-f]{2}", code):
            score.tempo[beat] = int(code, 16)
        else:
            sheet.file.fault(f"{code} is passed over. Write the tempo in hexadecimal.", line)
    for beat, bpm, line in sheet.values(TEMPO, "BPM"):
        if bpm < 0:
            sheet.file.fault("a negative tempo is passed over. Write one above 0.", line)
        else:
            score.tempo[beat] = sheet.file.tempo(bpm, line)
    score.stops = [(beat, abs(size) / 48) for beat, size, _ in sheet.values(STOP, "STOP")]
    score.scroll = [(beat, speed) for beat, speed, _ in sheet.values(SCROLL, "SCROLL")]


def _add_key(
    file: ChartFile, score: Score, key: int, notes: list[tuple[Item, float]], mines: list[Item]
) -> None:
    """Add one key's notes and mines, but none that falls on a note or inside a hold."""
    spans = [(item.beat, 1 + math.isnan(end), end, item.line) for item, end in notes]
    spans += [(item.beat, 3, math.nan, item.line) for item in mines]
    busy_until = -1.0
    for beat, rank, end, line in sorted(spans):  # On one beat: a hold, a tap, then a mine.
        if beat <= busy_until:
            file.fault("what falls on a note or inside a hold is passed over. Move it.", line)
        elif rank == 3:
            score.mines.append((key, beat))
        else:
            score.ends[key, beat], score.lines[key, beat] = end, line
            busy_until = beat if math.isnan(end) else end


def _notes(sheet: Sheet, taps: list[Item], holds: list[Item]) -> list[tuple[Item, float]]:
    """One key's notes with their end beats, from each of the three ways to write a hold."""
    notes: list[tuple[Item, float]] = []
    for item in taps:
        if item.code not in sheet.hold_ends:
            notes.append((item, math.nan))
        elif notes and math.isnan(notes[-1][1]):
            notes[-1] = (notes[-1][0], item.beat)
        else:
            sheet.file.fault("this #LNOBJ ends no hold. Put a note before it.", item.line)
    if sheet.text("LNTYPE") == "2":  # A hold lasts for as long as its row has no 00.
        runs: list[tuple[Item, float]] = []
        for item in holds:
            head = runs.pop()[0] if runs and item.beat <= runs[-1][1] + 1e-9 else item
            runs.append((head, item.until))
        return notes + runs
    if len(holds) % 2:
        sheet.file.fault("this hold never ends, and is passed over. Add its end.", holds[-1].line)
    return notes + [(head, end.beat) for head, end in zip(holds[::2], holds[1::2], strict=False)]
