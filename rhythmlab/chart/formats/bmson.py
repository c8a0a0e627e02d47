"""bmson, the JSON successor of BMS: version 1.0, and the 0.21 before it."""

import json
import re
from typing import Any

from rhythmlab.chart.columns import MAX_LANES
from rhythmlab.chart.formats.bms_layout import (
    HOLD,
    MINE,
    TAP,
    BeatChart,
    Placed,
    beat_layout,
    fitting_layout,
    rank_of_percent,
)
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import ChartFile
from rhythmlab.files.reading import WESTERN, parse_json

LAYOUTS = {
    "beat-5k": beat_layout(5, players=1),
    "beat-7k": beat_layout(7, players=1),
    "beat-10k": beat_layout(5, players=2),
    "beat-14k": beat_layout(7, players=2),
    "keyboard-24k": list(range(1, 27)),
    "keyboard-24k-double": list(range(1, 53)),
}
OLD_NAMES = {
    "initBPM": "init_bpm",
    "soundChannel": "sound_channels",
    "bpmNotes": "bpm_events",
    "stopNotes": "stop_events",
}


def read(file: ChartFile) -> list[Chart]:
    """The one chart of a .bmson file."""
    file.code_pages = WESTERN
    file.limit((file.text.count("{") + file.text.count("[")) // 2)
    try:
        song = _renamed(parse_json(file.text))
        info = _renamed(song["info"])
        resolution = abs(file.number(info.get("resolution") or 240, "the resolution")) or 240
        in_beats, modes = _beat_chart(file, song, info, resolution)
        hint = str(info.get("mode_hint", "beat-7k"))
        meta, layout = _meta(info, hint), _layout(hint, in_beats.used_keys())
        charged = {place for place, mode in modes.items() if mode in (2, 3)}
        if len(charged) < len(modes):
            in_beats.charge_notes = charged
        elif charged:
            meta["ln_mode"] = int(min(modes.values()))
        fields = {"title": "title", "artist": "artist", "name": "chart_name"}
        details = {ours: str(info.get(theirs) or "") for ours, theirs in fields.items()}
    except json.JSONDecodeError as error:
        message = f"is cut short, or not JSON ({error.msg}). Get a new copy."
        raise file.error(message, error.lineno) from None
    except RecursionError:
        raise file.error("is nested too deep, or not JSON. Get a new copy.") from None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise file.error(f"is not a bmson chart: {cause}. Save it again in its editor.") from None
    return [in_beats.chart(file, layout, meta=meta, **details)]


def _meta(info: dict[str, Any], hint: str) -> dict[str, str | float]:
    meta: dict[str, str | float] = {"format": "bmson"}
    if hint.startswith(("popn", "keyboard")):
        meta["mode"] = "pms" if hint.startswith("popn") else "keyboard"
    level, rank = info.get("level"), info.get("judge_rank", 100)
    if isinstance(level, int | float) and abs(level) < 1e9:
        meta["level"] = level
    if isinstance(rank, int | float) and 0 <= rank < 10_000:
        # It is a percentage, but old files hold a #RANK.
        meta["rank"] = rank if rank < 5 else rank_of_percent(rank, hint.startswith("popn"))
    return meta


def _beat_chart(
    file: ChartFile, song: dict[str, Any], info: dict[str, Any], resolution: float
) -> tuple[BeatChart, dict[tuple[int, float], int]]:
    """The song, and each hold's type by its key and beat: 1 is plain, and 2 and 3 are charged."""

    def events(name: str, key: str) -> list[tuple[float, float]]:
        return [
            (file.number(e["y"], "y") / resolution, file.number(e.get(key, e.get("v")), key))
            for e in song.get(name) or ()
        ]

    in_beats = BeatChart(file.tempo(info["init_bpm"]), scroll=events("scroll_events", "rate"))
    tempo, stops = events("bpm_events", "bpm"), events("stop_events", "duration")
    if any(bpm <= 0 for _, bpm in tempo) or any(size < 0 for _, size in stops):
        file.fault("a tempo of 0 or less, or a negative stop, is passed over. Write one above 0.")
    in_beats.tempo = {beat: file.tempo(bpm) for beat, bpm in tempo if bpm > 0}
    in_beats.stops = [(beat, pulses / resolution) for beat, pulses in stops if pulses > 0]
    placed: dict[tuple[int, float], Placed] = {}
    modes = {}
    for channel in song["sound_channels"]:
        name = str(channel.get("name") or "")
        notes = sorted(channel.get("notes") or (), key=lambda note: float(note["y"]))
        file.limit(len(placed) + len(notes))
        for index, note in enumerate(notes):
            beat, length = note["y"] / resolution, (note.get("l") or 0) / resolution
            if name and (index == 0 or not note.get("c")):  # With "c", the sound runs on.
                in_beats.sounds.append((beat, name))
            if (key := int(note.get("x") or 0)) > 0 and not note.get("up"):
                if length > 0:
                    placed[key, beat] = Placed(beat, HOLD, beat + length)
                    modes[key, beat] = note.get("t") or info.get("ln_type") or 1
                else:  # Notes of several channels in one place are one note with many sounds.
                    placed.setdefault((key, beat), Placed(beat, TAP))
    for (key, _), note in placed.items():
        in_beats.keys[key].append(note)
    for channel in song.get("mine_channels") or ():
        for mine in channel.get("notes") or ():
            if (key := int(mine.get("x") or 0)) > 0:
                in_beats.keys[key].append(Placed(mine["y"] / resolution, MINE))
    return in_beats, modes


def _layout(hint: str, used: set[int]) -> list[int]:
    """The hinted keyboard, or a larger one if the notes need it."""
    if hint in LAYOUTS and used <= set(LAYOUTS[hint]):
        return LAYOUTS[hint]
    if hint.startswith("beat") and max(used, default=0) <= 16:
        return fitting_layout(used)
    hinted = re.search(r"-(\d{1,2})k", hint)
    keys = max(int(hinted[1]) if hinted else 1, *used, 1)
    if keys > MAX_LANES:
        raise ValueError(f"a note is in lane {keys}, past the limit of {MAX_LANES}")
    return list(range(1, keys + 1))


def _renamed(record: Any) -> dict[str, Any]:
    return {OLD_NAMES.get(key, key): value for key, value in record.items()}
