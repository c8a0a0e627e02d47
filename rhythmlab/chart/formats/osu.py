"""osu!'s .osu: mania as lanes, taiko as the drum, standard as circles, and catch as a rhythm."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import md5
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart import timing
from rhythmlab.chart.columns import Numbers
from rhythmlab.chart.curves import CURVE, Curve
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import ChartFile, KeySound
from rhythmlab.files.reading import WESTERN

MODES = {0: "standard", 1: "taiko", 2: "catch", 3: "mania"}
CIRCLE, SLIDER, NEW_COMBO, SPINNER, HOLD = 1, 2, 4, 8, 128  # Bits of an object's type.
WHISTLE, FINISH, CLAP = 2, 4, 8  # Bits of its hit sound.
_SECTION = re.compile(r"\n[ \t]*\[(\w+)\][ \t]*(?=\n|$)")
_SAMPLE = re.compile(r'\n(?:Sample|5),(-?\d{1,9})[^,\n]*,\w*,"([^"\n]+)"(?:,(\d{1,3}))?')
"""A sound in the storyboard: its time, file and volume."""
_HIT_SAMPLE = re.compile(r":(\d{1,3}):([^:,]+\.\w+)\s*$")
"""The end of an object that has a sound of its own: its volume and file."""
LARGEST = 2**31 - 1
"""The game passes over a line with a larger number."""


@dataclass
class Section:
    """The rows under a [heading] that are not blank or comments, and their lines."""

    rows: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


class Fields:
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
        if key not in self.values:
            return default
        number = self.file.number_or_none(self.text(key), key, self.values[key][1])
        return default if number is None else number


class TimingPoints:
    """Points that set the tempo, and points that scale the speed until the next point."""

    def __init__(self, file: ChartFile, section: Section, offset_ms: float, mode: str) -> None:
        self.is_standard = mode == "standard"
        file.count_changes(len(section.rows))
        tempos: dict[float, tuple[float, float, int]] = {}
        volumes: dict[float, float] = {}
        has_ticks: dict[float, bool] = {}
        speeds, meters = {}, []
        for row, line in zip(section.rows, section.lines, strict=True):
            fields = row.split(",", 7)
            try:
                time, beat_ms = (float(fields[0]) + offset_ms) / 1000, float(fields[1])
            except (ValueError, IndexError):
                time = beat_ms = math.inf
            sets_tempo = len(fields) < 7 or not fields[6].startswith("0")
            if (
                not math.isfinite(time)
                or math.isinf(beat_ms)
                or (sets_tempo and math.isnan(beat_ms))
            ):
                file.fault("this timing point is passed over. Write time,beatLength.", line)
                continue
            percent = fields[5].strip() if len(fields) > 5 else ""
            volumes[time] = float(percent) / 100 if percent.isdecimal() else 1.0
            has_ticks[time] = has_ticks.get(time, True) and not math.isnan(beat_ms)
            if beat_ms < 0 or not sets_tempo:
                speeds[time] = min(max(-100 / beat_ms, 0.01), 10.0) if beat_ms < 0 else 1.0
            elif time not in tempos:  # Of two at one time, the game keeps the first.
                tempos[time] = (time, 60_000 / beat_ms if beat_ms else math.inf, line)
                meters += fields[2:3]
        if speeds and not tempos:
            file.fault("no point sets a tempo, so it is 60 BPM. Write a beat length above 0.", line)
            tempos[min(speeds)] = (min(speeds), 60, line)
        self.tempos, self._volumes = sorted(tempos.values()), sorted(volumes.items())
        self._has_ticks = sorted(has_ticks.items())
        self.scroll = timing.scroll_changes((dict.fromkeys(tempos, 1.0) | speeds).items())
        meter = file.number_or_none(meters[0] or "4", "the meter") if meters else None
        self.music_data = timing.from_times(file, self.tempos, meter or 4)

    def volume(self, times: Numbers) -> Numbers:
        """How loud hit sounds are at `times`, unless they have a volume of their own."""
        return _in_force(self._volumes, times + 0.005, self._volumes[0][1] if self._volumes else 1)

    def seconds_per_beat(self, times: Numbers) -> Numbers:
        """How long sliders that start at `times` take over one beat's worth of their length."""
        beats = [(time, min(max(60 / bpm, 0.006), 60)) for time, bpm, _ in self.tempos]
        return _in_force(beats, times, beats[0][1] if beats else 1.0) / self.speed(times)

    def speed(self, times: Numbers) -> Numbers:
        """How much faster than usual sliders are that start at `times`."""
        speed = np.maximum(_in_force(self.scroll, times, 1.0), 0.1)
        # The game's 32 bits decide whether a tick or an end falls in one millisecond or the next.
        return 100 / (100 / speed).astype(np.float32).astype(float) if self.is_standard else speed

    def has_ticks(self, times: Numbers) -> Numbers:
        """1 or 0. A beat length of NaN takes the ticks off sliders."""
        return _in_force(self._has_ticks, times, True)


def _in_force(changes: Sequence[tuple[float, float]], times: Numbers, first: float) -> Numbers:
    """At each time, the value of the latest of some (time, value), or else `first`."""
    starts, values = np.array([(-math.inf, first), *changes]).T
    return np.asarray(values[np.searchsorted(starts, times, "right") - 1])


def read(file: ChartFile) -> list[Chart]:
    """The one chart of an .osu file."""
    file.code_pages = WESTERN
    sections = _sections(file)
    settings, objects = Fields(file, sections), sections["HitObjects"]
    heading = re.search(r"osu file format v(\d{1,3})", file.text[:200])
    version = int(heading[1]) if heading else 14
    offset_ms = 24 if version < 5 else 0  # As the game shifts its oldest maps.
    mode = MODES.get(int(settings.number("Mode", 0)))
    if mode is None:
        raise file.error("there is no such Mode. Write 0, 1, 2 or 3.", settings.values["Mode"][1])
    points = TimingPoints(file, sections["TimingPoints"], offset_ms, mode)

    x, time_ms, types, sound_bits, extent = _columns(file, objects)
    time, types = (time_ms + offset_ms) / 1000, types.astype(np.int64)
    end = np.maximum((extent + offset_ms) / 1000, time)
    pixels_per_beat = 100 * min(max(settings.number("SliderMultiplier", 1.4), 0.4), 3.6)
    sliders = np.flatnonzero(types == SLIDER)
    starts = time[sliders]
    end[sliders] = starts + extent[sliders] / pixels_per_beat * points.seconds_per_beat(starts)

    od = settings.number("OverallDifficulty", 5)
    meta: dict[str, Any] = {"format": "osu", "mode": mode, "od": od, "md5": hashes(file.data)}
    layout = _layout(mode, settings, x, types, sound_bits.astype(np.int64))
    if mode == "standard":
        meta |= {"cs": settings.number("CircleSize", 5), "ar": settings.number("ApproachRate", od)}
        meta |= {"stack_leniency": settings.number("StackLeniency", 0.7), "version": version}
        apart = pixels_per_beat / min(max(settings.number("SliderTickRate", 1), 0.5), 8)
        tick_pixels = np.full(len(time), np.nan)
        speed = points.speed(starts) if version >= 8 else 1
        tick_pixels[sliders] = apart * speed * points.has_ticks(starts)
        end[types == HOLD] = np.nan
        layout |= _places(objects, types, extent, tick_pixels, is_whole=version < 128)
    chart = file.chart(
        time,
        end=end,
        line=objects.lines,
        **layout,
        music_data=points.music_data,
        scroll=points.scroll if mode in ("mania", "taiko") else (),
        title=settings.text("Title") or settings.text("TitleUnicode"),
        artist=settings.text("Artist") or settings.text("ArtistUnicode"),
        name=settings.text("Version"),
        **_audio(file, settings, objects, time, points),
        meta=meta | ({"offset_ms": offset_ms} if offset_ms else {}),
    )
    return [chart]


def hashes(data: bytes) -> str:
    """The MD5s by which a replay may name this file: as it is, and with either line ending."""
    unix = data.replace(b"\r\n", b"\n")
    spellings = dict.fromkeys([data, unix.replace(b"\n", b"\r\n"), unix])
    return " ".join(md5(spelling, usedforsecurity=False).hexdigest() for spelling in spellings)


def _layout(
    mode: str, settings: Fields, x: Numbers, types: NDArray[np.int64], sounds: NDArray[np.int64]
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


def _places(
    objects: Section, types: NDArray[np.int64], extent: Numbers, ticks: Numbers, is_whole: bool
) -> dict[str, Any]:
    """What makes a chart one of circles: see `playfield.py`. Its lanes serve only the runner."""
    rows = [row.split(",", 7) for row in objects.rows]
    x, y, bits = (np.array([float(row[column]) for row in rows]) for column in (0, 1, 3))
    is_slider = types == SLIDER
    curves, slides = [""] * len(rows), np.full(len(rows), np.nan)
    for row in np.flatnonzero(is_slider).tolist():
        curves[row], slides[row] = rows[row][5].strip(), max(int(float(rows[row][6])), 1)
    if is_whole:  # Only lazer's own format has fractions of a pixel.
        x, y, curves = np.trunc(x), np.trunc(y), re.sub(r"\.\d+", "", "\n".join(curves)).split("\n")
    extra = {"x": x, "y": y, "new_combo": bits.astype(int) & NEW_COMBO > 0, "curve": curves}
    extra |= {"slides": slides, "pixels": extent / slides, "tick_pixels": ticks}
    kinds = np.select([is_slider, types == SPINNER], ["slider", "spinner"], "")
    return {"stage": "circles", "kind": kinds.tolist(), "extra": extra}


def _audio(
    file: ChartFile, settings: Fields, objects: Section, time: Numbers, points: TimingPoints
) -> dict[str, Any]:
    """The music, and the key sounds if there is no music or most notes have one."""
    name, line = settings.values.get("AudioFilename", ("", None))
    music = None if name.lower() == "virtual" else file.music(name, line)
    named: list[KeySound] = []
    if "." in "".join(objects.rows):  # Few charts name any file.
        for row, seconds, usual in zip(objects.rows, time, points.volume(time), strict=True):
            if "." in row[-6:] and (sample := _HIT_SAMPLE.search(row)):
                named.append((float(seconds), sample[2], int(sample[1]) / 100 or float(usual)))
    if music and 2 * len(named) < len(time):
        return {"music": music}
    for ms, sound, volume in _SAMPLE.findall(file.text):
        named.append((int(ms) / 1000, sound, int(volume or 100) / 100))
    return {"music": music, "sounds": file.sounds(named)}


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


def _columns(file: ChartFile, objects: Section) -> Numbers:
    """The x, time, type, hit sound and extent of every object, as five columns.

    The extent is the end of a hold or spinner in ms, a slider's length in pixels, or NaN.
    As in the game, a line that cannot be read is passed over: it is removed from `objects`.
    """
    rows = objects.rows
    file.limit(len(rows))
    if not rows:
        raise file.error("has no notes under [HitObjects]. Get a new copy, or add some.")
    may_be_cut = file.text.endswith(rows[-1])
    if may_be_cut and _is_shortest(rows[-1], rows[-200:-1]):
        raise file.cut_short()
    table = np.full((len(rows), 6), np.nan)
    try:
        table[:, :5] = np.loadtxt(rows, delimiter=",", usecols=range(5), comments=None, ndmin=2)
    except ValueError:
        table[:, :5] = [_leading_numbers(row) for row in rows]
    is_read = (abs(table[:, :5]) <= LARGEST).all(axis=1)
    table = np.delete(table, 1, axis=1)
    bits = np.where(is_read, table[:, 2], 0).astype(np.int64) & (CIRCLE | SLIDER | SPINNER | HOLD)
    table[:, 2] = types = bits & -bits  # The lowest bit decides.
    long = np.flatnonzero(types > CIRCLE)
    table[long, 4] = [
        _extent(rows[i], kind) for i, kind in zip(long.tolist(), types[long].tolist(), strict=True)
    ]
    is_read &= (types == CIRCLE) | (abs(table[:, 4]) <= LARGEST)
    if is_read.all():
        return table.T
    if may_be_cut and not is_read[-1]:
        raise file.cut_short()
    problem = "this object cannot be read, and is passed over. Write x,y,time,type,hitSound."
    if not is_read.any():
        raise file.error(problem, objects.lines[0])
    for row in np.flatnonzero(~is_read)[:1000]:
        file.loss(problem, objects.lines[row])
    objects.rows = list(compress(rows, is_read))
    objects.lines = list(compress(objects.lines, is_read))
    return table.T.compress(is_read, axis=1)


def _is_shortest(last: str, earlier: list[str]) -> bool:
    """Whether `last` has fewer values than every earlier object of its type, of several."""

    def values(row: str) -> int:
        return row.count(",") + (0 if "|" in row else row.count(":"))  # A slider's path varies.

    kind = last.split(",", 4)[3:4]
    alike = [values(row) for row in earlier if row.split(",", 4)[3:4] == kind]
    return len(alike) >= 5 and values(last) < min(alike)


def _leading_numbers(row: str) -> list[float]:
    fields = row.split(",", 5)
    try:
        return [float(fields[index]) for index in range(5)]
    except (ValueError, IndexError):
        return [math.nan] * 5


def _extent(row: str, kind: int) -> float:
    fields = row.split(",", 8)
    try:
        if kind == SLIDER:
            return _slider_pixels(fields)
        if kind == HOLD and (len(fields) < 6 or not fields[5]):
            return float(fields[2])
        return float(fields[5].partition(":")[0])  # A hold's end is joined to its sounds.
    except (ValueError, IndexError, OverflowError):
        return math.nan


def _slider_pixels(fields: list[str]) -> float:
    """How far a slider's ball travels, repeats included."""
    pixels = float("".join(fields[7:8]) or 0)
    curve = fields[5].strip()
    if not CURVE.fullmatch(curve):
        raise ValueError("not a curve")
    words = curve.rsplit("|", 2)
    if pixels <= 0 or len(words) == 1 or words[-1] == words[-2]:  # The path may be shorter.
        pixels = Curve(complex(float(fields[0]), float(fields[1])), curve, max(pixels, 0)).length
    return pixels * max(int(float(fields[6])), 1)
