"""Writing an .osu: standard for circles, taiko for the drum, and mania for everything else."""

import math
import re
from dataclasses import replace

import numpy as np

from rhythmlab.chart.checksums import BLANK, signed
from rhythmlab.chart.formats.osu import CIRCLE, CLAP, FINISH, HOLD, NEW_COMBO, SLIDER, SPINNER
from rhythmlab.chart.model import Chart
from rhythmlab.chart.playfield import COLUMNS, flipped, playfield_of
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.saving import safe_name
from rhythmlab.files.zips import zipped

MAX_KEYS = 18
DRUM_KINDS = ("", "big", "roll", "big roll", "balloon")
Point = tuple[float, float, float]
"""A time in ms, with the tempo and the speed from then on."""


def write(chart: Chart, music: str) -> tuple[dict[str, bytes], list[str]]:
    """The .osu, and what it cannot hold."""
    if chart.lanes > MAX_KEYS:
        raise RhythmLabError(
            f"osu! has at most {MAX_KEYS} keys, not {chart.lanes}. Save chart.folded(10) instead."
        )
    is_drum = chart.layout == "drum" and chart.lanes <= 2
    title, artist, name = (" ".join(t.split()) for t in (chart.title, chart.artist, chart.name))
    points = _points(chart)
    sections = {
        "General": [
            f"AudioFilename: {' '.join(music.splitlines())}",
            f"Mode: {1 if is_drum else 3}",
        ],
        "Metadata": [f"Title:{title}", f"Artist:{artist}", "Creator:", f"Version:{name}"],
        "Difficulty": [
            "HPDrainRate:5",
            f"CircleSize:{_keys(chart)}",
            f"OverallDifficulty:{_od(chart):g}",
            "SliderMultiplier:1",
        ],
        "TimingPoints": _timing_rows(points, chart.music_data.beats_per_measure),
        "HitObjects": _drum_rows(chart, points) if is_drum else _key_rows(chart),
    }
    if chart.layout == "circles":
        _make_standard(sections, chart)
    lines = ["osu file format v14", f"// {BLANK}"]
    for heading, rows in sections.items():
        lines += ["", f"[{heading}]", *rows]
    data = "\r\n".join([*lines, ""]).encode(errors="replace")
    return {".osu": signed(data)}, _dropped(chart, is_drum)


def as_osz(chart: Chart, osu: bytes, music: str) -> bytes:
    """A zip of the .osu and its music, which osu! imports."""
    members = {safe_name(f"{chart.title} [{chart.name or 'Normal'}].osu"): osu}
    if chart.music is not None:
        members[music] = chart.music.read()
    return signed(zipped(members, compress=False, comment=BLANK.encode()))


def _make_standard(sections: dict[str, list[str]], chart: Chart) -> None:
    """Each slider gets a timing point whose speed makes it last as long as it does here."""
    field, objects, tick_rates = playfield_of(chart), [], []
    speeds = {}
    for row, target in enumerate(field.targets):
        own = {name: column[row] for name, column in chart.extra.items()}
        ms, bits = round(target.time), NEW_COMBO if own.get("new_combo") == 1 else 0
        head = _flipped(chart, "{:.0f}:{:.0f}".format(*np.nan_to_num([own["x"], own["y"]])))
        start, sound = f"{head.replace(':', ',')},{ms}", CLAP if chart.lane[row] == 2 else 0
        if target.kind == "spinner":
            objects.append(f"{start},{SPINNER | bits},0,{round(target.end)},0:0:0:0:")
        elif target.curve and target.curve.length and target.end > target.time:
            beats = (target.end - target.time) / 60_000 * chart.music_data.bpm_at(ms / 1000)
            pixels_per_beat = target.slides * target.curve.length / beats
            speeds[ms / 1000] = pixels_per_beat / 200
            if own.get("tick_pixels", 0) > 0:
                tick_rates.append(pixels_per_beat / own["tick_pixels"])
            path = f"{_flipped(chart, own['curve'])},{target.slides},{target.curve.length:.12g}"
            objects.append(f"{start},{SLIDER | bits},{sound},{path}")
        else:
            objects.append(f"{start},{CIRCLE | bits},{sound},0:0:0:0:")
    points = _points(replace(chart, scroll=tuple(speeds.items())))
    sections["TimingPoints"] = _timing_rows(points, chart.music_data.beats_per_measure)
    sections["HitObjects"] = objects
    sections["General"][1:] = ["Mode: 0", f"StackLeniency: {chart.meta.get('stack_leniency', 0.7)}"]
    sections["Difficulty"][1] = f"CircleSize:{chart.meta.get('cs', 4)}"
    sections["Difficulty"][3:] = [
        f"ApproachRate:{np.interp(field.approach_ms, (450, 1200, 1800), (10, 5, 0)):.4g}",
        "SliderMultiplier:2",
        f"SliderTickRate:{np.median(tick_rates or [1]):.4g}",
    ]


def _flipped(chart: Chart, points: str) -> str:
    """Points that are written x:y, turned over as a mod has turned the chart."""

    def turned(written: re.Match[str]) -> str:
        point = flipped(chart, complex(*map(float, written.groups())))
        return f"{point.real:g}:{point.imag:g}"

    return re.sub(r"(-?[\d.]+):(-?[\d.]+)", turned, points) if chart.meta.get("flip") else points


def _keys(chart: Chart) -> int:
    """Over ten keys are two equal halves in the game, which would merge two lanes of eleven."""
    return chart.lanes + chart.lanes % 2 if chart.lanes > 10 else chart.lanes


def _od(chart: Chart) -> float:
    od = chart.meta.get("od")
    return od if isinstance(od, int | float) else 5


def _points(chart: Chart) -> list[Point]:
    """A point wherever the tempo or the speed changes, or the beat starts again after a stop."""
    music, speeds = chart.music_data, dict(chart.scroll)
    times = {music.first_beat, *(music.time_at(beat) for beat, _ in music.tempo)}
    times |= {music.time_at(beat) + seconds for beat, seconds in music.stops}
    points, speed = [], 1.0
    for time in sorted(times | speeds.keys()):
        speed = min(max(speeds.get(time, speed), 0.01), 10)
        ms = round(time * 1000, 6)  # As it is written, or a roll that starts here would miss it.
        points.append((ms, music.bpm_at(time) * (1 if time in times else -1), speed))
    return points


def _timing_rows(points: list[Point], meter: int) -> list[str]:
    rows = []
    for ms, bpm, speed in points:
        if bpm > 0:
            rows.append(f"{ms:.12g},{60_000 / bpm:.15g},{meter},0,0,100,1,0")
        if bpm < 0 or speed != 1:
            rows.append(f"{ms:.12g},{-100 / speed:.15g},{meter},0,0,100,0,0")
    return rows


def _key_rows(chart: Chart) -> list[str]:
    rows = []
    for time, lane, end in zip(chart.time, chart.lane, chart.end, strict=True):
        start = f"{int((lane + 0.5) * 512 / _keys(chart))},192,{round(time * 1000)}"
        rest = f"{CIRCLE},0," if math.isnan(end) else f"{HOLD},0,{round(end * 1000)}:"
        rows.append(f"{start},{rest}0:0:0:0:")
    return rows


def _drum_rows(chart: Chart, points: list[Point]) -> list[str]:
    rows, starts = [], np.array([ms for ms, _, _ in points])
    for time, lane, end, kind in zip(chart.time, chart.lane, chart.end, chart.kind, strict=True):
        ms, sound = round(time * 1000), CLAP * lane + (FINISH if kind.startswith("big") else 0)
        if math.isnan(end):
            rows.append(f"256,192,{ms},{CIRCLE},{sound},0:0:0:0:")
        elif kind == "balloon":
            rows.append(f"256,192,{ms},{SPINNER},0,{round(end * 1000)},0:0:0:0:")
        else:  # A roll is a slider, which lasts as long as its length takes at this speed.
            index = int(starts.searchsorted(ms, "right")) - 1
            bpm, speed = abs(points[max(index, 0)][1]), points[index][2] if index >= 0 else 1
            pixels = (end - ms / 1000) * min(max(bpm, 1), 10_000) / 60 * 100 * max(speed, 0.1)
            rows.append(f"256,192,{ms},{SLIDER},{sound},L|356:192,1,{max(pixels, 1e-6):.12g}")
    return rows


def _dropped(chart: Chart, is_drum: bool) -> list[str]:
    ms = np.concatenate([chart.time, chart.end]) * 1000
    is_standard = chart.layout == "circles"
    kept = DRUM_KINDS if is_drum else ("", "slider", "spinner") if is_standard else ("",)
    kinds = sum(kind not in kept for kind in chart.kind)
    counts = {
        "mines": len(chart.mines),
        "kinds of note (they become plain notes and holds)": kinds,
        "intervals of single notes": np.isfinite(chart.interval).sum(),
        "stops and warps (the notes keep their times)": len(
            chart.music_data.stops + chart.music_data.warps
        ),
        "scroll speeds outside 0.01 to 10": sum(not 0.01 <= x <= 10 for _, x in chart.scroll),
        "fractions of a millisecond (times are rounded)": (abs(ms - ms.round()) > 1e-6).sum(),
        "turntables (they become keys)": len(chart.scratch),
    }
    dropped = [f"{count} {what}" for what, count in counts.items() if count]
    if is_standard:
        return dropped + [f"the column {name!r}" for name in chart.extra if name not in COLUMNS]
    if chart.stage != ("drum" if is_drum else "lanes") or _keys(chart) != chart.lanes:
        dropped.append(f"the {chart.stage} stage (it becomes {_keys(chart)}-key mania)")
    dropped += [f"the column {name!r}" for name in chart.extra]
    return dropped + [f"the {key}" for key in ("level", "rank", "ln_mode") if key in chart.meta]
