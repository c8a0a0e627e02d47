"""bmson, the JSON successor of BMS: version 1.0, and the 0.21 before it."""

import math
import re
from typing import Any

import orjson

from rhythmlab.chart.columns import MAX_LANES
from rhythmlab.chart.formats.bms_layout import Score, beat_layout, fitting_layout, rank_of_percent
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import ChartFile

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
    file.limit((file.text.count("{") + file.text.count("[")) // 2)
    try:
        song = _renamed(orjson.loads(file.text))
        info = _renamed(song["info"])
        score = _score(file, song, info)
        meta: dict[str, str | float] = {"format": "bmson"}
        if isinstance(info.get("level"), int | float):
            meta["level"] = info["level"]
        if isinstance(rank := info.get("judge_rank"), int | float) and 0 <= rank < 10_000:
            meta["rank"] = rank if rank < 5 else rank_of_percent(rank)  # Old files hold a #RANK.
        layout = _layout(str(info.get("mode_hint", "beat-7k")), {key for key, _ in score.ends})
        fields = {"title": "title", "artist": "artist", "name": "chart_name"}
        details = {ours: str(info.get(theirs) or "") for ours, theirs in fields.items()}
    except orjson.JSONDecodeError as error:
        message = f"is cut short, or not JSON ({error.msg}). Get a new copy."
        raise file.error(message, error.lineno) from None
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise file.error(f"is not a bmson chart: {cause}. Save it again in its editor.") from None
    return [score.chart(file, layout, meta=meta, **details)]


def _score(file: ChartFile, song: dict[str, Any], info: dict[str, Any]) -> Score:
    resolution = abs(file.number(info.get("resolution") or 240, "the resolution")) or 240

    def events(name: str, key: str) -> list[tuple[float, float]]:
        return [
            (file.number(e["y"], "y") / resolution, file.number(e.get(key, e.get("v")), key))
            for e in song.get(name) or ()
        ]

    score = Score(file.tempo(info["init_bpm"]), scroll=events("scroll_events", "rate"))
    tempo, stops = events("bpm_events", "bpm"), events("stop_events", "duration")
    if any(size < 0 for _, size in tempo + stops):
        file.fault("a negative tempo or stop is passed over. Write one above 0.")
    score.tempo = {beat: file.tempo(bpm) for beat, bpm in tempo if bpm >= 0}
    score.stops = [(beat, pulses / resolution) for beat, pulses in stops if pulses > 0]
    for channel in song["sound_channels"]:
        name = str(channel.get("name") or "")
        notes = sorted(channel.get("notes") or (), key=lambda note: float(note["y"]))
        file.limit(len(score.ends) + len(notes))
        for index, note in enumerate(notes):
            beat, length = note["y"] / resolution, (note.get("l") or 0) / resolution
            if name and (index == 0 or not note.get("c")):  # With "c", the sound runs on.
                score.sounds.append((beat, name))
            if (key := int(note.get("x") or 0)) > 0 and not note.get("up"):
                if length > 0:
                    score.ends[key, beat] = beat + length
                else:  # Notes of several channels in one place are one note with many sounds.
                    score.ends.setdefault((key, beat), math.nan)
    for channel in song.get("mine_channels") or ():
        score.mines += [(int(mine["x"]), mine["y"] / resolution) for mine in channel["notes"]]
    return score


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
