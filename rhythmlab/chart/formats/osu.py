"""osu!'s .osu: mania as lanes, taiko as the drum, and standard as a tap rhythm on the runner."""

import math
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from hashlib import md5
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart import timing
from rhythmlab.chart.columns import Numbers
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import ChartFile

MODES = {0: "standard", 1: "taiko", 2: "catch", 3: "mania"}
CIRCLE, SLIDER, SPINNER, HOLD = 1, 2, 8, 128  # Bits of an object's type.
WHISTLE, FINISH, CLAP = 2, 4, 8  # Bits of its hit sound.
_SECTION = re.compile(r"\n[ \t]*\[(\w+)\][ \t]*(?=\n|$)")
_SAMPLE = re.compile(r'\n(?:Sample|5),(-?\d{1,9})[^,\n]*,\w*,"([^"\n]+)"')  # In the storyboard.


@dataclass
class Section:
    """The rows under a [heading] that are not blank or comments, and their lines."""

    rows: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


class Settings:
    """The `Key: value` rows of the file."""

    def __init__(self, file: ChartFile, sections: dict[str, Section]) -> None:
        self.file = file
        self.values = {
            key.strip(): (value.strip(), line)
            for name in ("General", "Metadata", "Difficulty")
            for row, line in zip(sections[name].rows, sections[name].lines, strict=True)
            for key, _, value in [row.partition(":")]
        }

    def text(self, key: str) -> str:
        return self.values[key][0] if key in self.values else ""

    def number(self, key: str, default: float) -> float:
        value, line = self.values.get(key, (default, None))
        return self.file.number(value, key, line)


class TimingPoints:
    """Points that set the tempo, and points that scale the speed until the next point."""

    def __init__(self, file: ChartFile, section: Section, offset_ms: float) -> None:
        self.tempos: list[tuple[float, float, int]] = []
        file.count_changes(len(section.rows))
        speeds, meters = {}, []
        for row, line in zip(section.rows, section.lines, strict=True):
            fields = [*row.split(",", 7), ""]
            time = (file.number(fields[0], "the point's time", line) + offset_ms) / 1000
            is_gimmick = fields[1].strip("+- ").lower() in ("nan", "infinity", "∞")
            beat_ms = -100 if is_gimmick else file.number(fields[1], "the beat length", line)
            if beat_ms < 0 or fields[6:7] == ["0"]:
                speeds[time] = min(max(-100 / beat_ms, 0.01), 10.0) if beat_ms < 0 else 1.0
            else:
                self.tempos.append((time, 60_000 / beat_ms if beat_ms else math.inf, line))
                meters.append(fields[2])
        if speeds and not self.tempos:
            raise file.error("no point sets a tempo. Write a beat length above 0.", line)
        self.tempos.sort(key=lambda point: point[0])
        self.scroll = timing.scroll_changes(({t: 1.0 for t, *_ in self.tempos} | speeds).items())
        meter = file.number(meters[0] or 4, "the meter", self.tempos[0][2]) if meters else 4
        self.music_data = timing.from_times(file, self.tempos, meter)

    def seconds_per_beat(self, time: float) -> float:
        """How long a slider that starts at `time` takes over one beat's worth of its length."""
        tempo = max(bisect_right(self.tempos, (time, math.inf)) - 1, 0)
        speed = bisect_right(self.scroll, (time, math.inf)) - 1
        seconds = min(max(60 / self.tempos[tempo][1], 0.006), 60) if self.tempos else 1.0
        return seconds / (max(self.scroll[speed][1], 0.1) if speed >= 0 else 1)


def read(file: ChartFile) -> list[Chart]:
    """The one chart of an .osu file."""
    sections = _sections(file)
    settings, objects = Settings(file, sections), sections["HitObjects"]
    version = re.search(r"osu file format v(\d{1,3})", file.text[:200])
    offset_ms = 24 if version and int(version[1]) < 5 else 0  # As the game shifts its oldest maps.
    points = TimingPoints(file, sections["TimingPoints"], offset_ms)
    mode = MODES.get(int(settings.number("Mode", 0)))
    if mode is None:
        raise file.error("there is no such Mode. Write 0, 1, 2 or 3.", settings.values["Mode"][1])

    x, time_ms, type_bits, sound_bits = _leading_numbers(file, objects)
    time, types = (time_ms + offset_ms) / 1000, type_bits.astype(np.int64)
    types[types & CIRCLE > 0] = CIRCLE
    end = np.full(len(time), np.nan)
    timed = np.flatnonzero(types & (SPINNER | HOLD))
    end[timed] = np.maximum((_end_times(file, objects, timed) + offset_ms) / 1000, time[timed])
    pixels_per_beat = 100 * min(max(settings.number("SliderMultiplier", 1.4), 0.4), 3.6)
    for row in np.flatnonzero(types & SLIDER).tolist():
        beats = _slider_pixels(file, objects.rows[row], objects.lines[row]) / pixels_per_beat
        end[row] = time[row] + beats * points.seconds_per_beat(float(time[row]))

    od = settings.number("OverallDifficulty", 5)
    chart = file.chart(
        time,
        end=end,
        line=objects.lines,
        **_layout(mode, settings, x, types, sound_bits.astype(np.int64)),
        music_data=points.music_data,
        scroll=points.scroll if mode in ("mania", "taiko") else (),
        title=settings.text("Title") or settings.text("TitleUnicode"),
        artist=settings.text("Artist") or settings.text("ArtistUnicode"),
        name=settings.text("Version"),
        **_audio(file, settings, objects, time),
        meta={"format": "osu", "mode": mode, "od": od, "md5": hashes(file.data)},
    )
    return [chart]


def hashes(data: bytes) -> str:
    """The MD5s by which a replay may name this file: as it is, and with either line ending."""
    unix = data.replace(b"\r\n", b"\n")
    spellings = dict.fromkeys([data, unix.replace(b"\n", b"\r\n"), unix])
    return " ".join(md5(spelling, usedforsecurity=False).hexdigest() for spelling in spellings)


def _layout(
    mode: str, settings: Settings, x: Numbers, types: NDArray[np.int64], sounds: NDArray[np.int64]
) -> dict[str, Any]:
    """The stage, and each note's lane and kind."""
    is_rim = sounds & (WHISTLE | CLAP) > 0
    if mode == "mania":
        keys = round(settings.number("CircleSize", 5))
        if not 1 <= keys <= 20:
            line = settings.values["CircleSize"][1]
            raise settings.file.error("CircleSize is the number of keys. Write 1 to 20.", line)
        return {"stage": "lanes", "lanes": keys, "lane": (x * keys // 512).clip(0, keys - 1)}
    if mode == "taiko":
        kinds = np.array(["", "big", "roll", "big roll", "balloon"])
        which = np.where(types & SPINNER, 4, (types & SLIDER) + (sounds & FINISH > 0))
        lane = (is_rim & (which < 2)).astype(int)
        return {"stage": "drum", "lanes": 2, "lane": lane, "kind": kinds[which].tolist()}
    # Slide under what lasts; strike what the mapper stressed; jump the rest.
    lane = np.where(types & (SLIDER | SPINNER), 1, np.where(is_rim, 2, 0))
    return {"stage": "runner", "lanes": 3, "lane": lane}


def _audio(file: ChartFile, settings: Settings, objects: Section, time: Numbers) -> dict[str, Any]:
    """The music or, if it is called "virtual", the key sounds that the song is made of."""
    name, line = settings.values.get("AudioFilename", ("", None))
    if name.lower() != "virtual":
        return {"music": file.music(name, line)}
    names = [(int(ms) / 1000, sound) for ms, sound in _SAMPLE.findall(file.text)]
    for seconds, row in zip(time.tolist(), objects.rows, strict=True):
        if sample := re.search(r":\d+:([^:,]+\.\w+)$", row.rstrip()):
            names.append((seconds, sample[1]))
    return {"sounds": file.sounds(names)}


def _sections(file: ChartFile) -> dict[str, Section]:
    before, *parts = _SECTION.split("\n" + file.text)
    if "HitObjects" not in parts[::2]:
        raise file.error("has no [HitObjects]: it is cut short, or no osu! chart. Get a new copy.")
    names = ("General", "Metadata", "Difficulty", "TimingPoints", "HitObjects")
    sections = {name: Section() for name in names}
    line = before.count("\n") + 1
    for name, body in zip(parts[::2], parts[1::2], strict=True):
        if name in sections:
            rows = (body if name == "Metadata" else re.sub("//.*", "", body)).split("\n")
            kept = [i for i, row in enumerate(rows) if row.strip()]
            sections[name].rows += [rows[i] for i in kept]
            sections[name].lines += [line + i for i in kept]
        line += body.count("\n") + 1
    return sections


def _leading_numbers(file: ChartFile, objects: Section) -> Numbers:
    """The x, time, type and hit sound of every object, as four columns."""
    rows = objects.rows
    file.limit(len(rows))
    if not rows:
        raise file.error("has no notes under [HitObjects]. Get a new copy, or add some.")
    if file.text.endswith(rows[-1]) and _is_shortest(rows[-1], rows[-200:-1]):
        raise file.cut_short()
    try:
        table = np.loadtxt(rows, delimiter=",", usecols=(0, 2, 3, 4), comments=None, ndmin=2)
    except ValueError:  # Go through it slowly, to find the line.
        table = np.array([_fields(file, *row) for row in zip(rows, objects.lines, strict=True)])
    return table.T


def _is_shortest(last: str, earlier: list[str]) -> bool:
    """Whether `last` has fewer values than every earlier object of its type, of several."""

    def values(row: str) -> int:
        return row.count(",") + (0 if "|" in row else row.count(":"))  # A slider's path varies.

    kind = last.split(",", 4)[3:4]
    alike = [values(row) for row in earlier if row.split(",", 4)[3:4] == kind]
    return len(alike) >= 5 and values(last) < min(alike)


def _fields(file: ChartFile, row: str, line: int) -> list[float]:
    fields = row.split(",", 5)
    if len(fields) < 5:
        raise file.error("this object is cut short. Write x,y,time,type,hitSound.", line)
    names = {0: "x", 2: "the time", 3: "the type", 4: "the hit sound"}
    return [file.number(fields[index], name, line) for index, name in names.items()]


def _end_times(file: ChartFile, objects: Section, rows: NDArray[np.intp]) -> Numbers:
    """The end, in ms, of these holds and spinners. A hold's is glued to its samples by a colon."""
    texts = [(objects.rows[row] + ",").split(",", 6)[5].partition(":")[0] for row in rows.tolist()]
    return file.numbers(texts, "the end time", np.take(objects.lines, rows))


def _slider_pixels(file: ChartFile, row: str, line: int) -> float:
    """How far a slider's ball travels, repeats included."""
    x, y, _, _, _, path, spans, length, *_ = [*row.split(",", 8), "", "", ""]
    pixels = file.number(length or 0, "the slider's length", line)
    if pixels <= 0:  # The path decides. Straight lines between its points come near enough.
        corners = [(x, y), *(point.partition(":")[::2] for point in path.split("|")[1:])]
        points = [[file.number(v, "a slider's point", line) for v in xy] for xy in corners]
        pixels = sum(math.dist(*pair) for pair in pairwise(points))
    return pixels * max(file.number(spans, "the slider's repeat count", line), 1)
