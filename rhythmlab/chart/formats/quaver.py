"""Quaver's .qua, which is YAML. The game leaves out every value that is zero."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from rhythmlab.chart import timing
from rhythmlab.chart.columns import Numbers
from rhythmlab.chart.model import Chart
from rhythmlab.chart.music_data import MusicData
from rhythmlab.chart.source import ChartFile, KeySound
from rhythmlab.files.reading import WESTERN

MAX_DEPTH = 20
MAX_LANE = 11
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # The game reads past these, but not YAML.
MODE_NUMBERS = {"1": "Keys4", "2": "Keys7"}


@dataclass
class Records:
    """One of the file's lists: each record's plain values as text, and its line."""

    rows: list[dict[str, str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    parents: list[dict[str, str]] = field(default_factory=list)
    """For each record, the one that holds its list."""

    def numbers(self, file: ChartFile, key: str) -> Numbers:
        records = zip(self.rows, self.lines, strict=True)
        return np.array([file.number(row.get(key) or 0, key, line) for row, line in records])

    def seconds(self, file: ChartFile, key: str = "StartTime") -> Numbers:
        return self.numbers(file, key) / 1000


def read(file: ChartFile) -> list[Chart]:
    """The one chart of a .qua file."""
    file.code_pages = WESTERN
    header, lists = _parse(file)
    mode = header.get("Mode", "")
    keys = re.fullmatch(r"Keys([1-9]\d?)", MODE_NUMBERS.get(mode, mode))
    if keys is None or not lists["HitObjects"].rows:
        raise file.error(
            "needs a Mode, such as Keys4, and HitObjects: it is cut short, or no Quaver chart. "
            "Get a new copy."
        )
    has_scratch = header.get("HasScratchKey", "").lower() == "true"
    lanes, objects = int(keys[1]) + has_scratch, lists["HitObjects"]
    time, end = objects.seconds(file), objects.seconds(file, "EndTime")
    if not file.text.endswith("\n") and (0 < end[-1] < time[-1] or _is_unfinished(lists)):
        raise file.cut_short()
    lane = objects.numbers(file, "Lane")
    for row in np.flatnonzero((lane < 1) | (lane > lanes)):
        problem = f"this note needs a Lane from 1 to {lanes}."
        if not 1 <= lane[row] <= MAX_LANE:
            raise file.error(problem, objects.lines[row])
        file.fault(f"{problem} It is put in the last.", objects.lines[row])  # Mode was changed.
        lane[row] = lanes
    is_note = _are_notes(file, objects)
    for row in np.flatnonzero(~is_note & (end > time))[:100]:
        file.fault("a long mine counts only at its start.", objects.lines[row])
    mines = zip(time[~is_note].tolist(), (lane[~is_note] - 1).astype(int).tolist(), strict=True)

    points = lists["TimingPoints"]
    bpms = [_tempo(file, *point) for point in zip(points.rows, points.lines, strict=True)]
    tempos = list(zip(points.seconds(file).tolist(), bpms, points.lines, strict=True))
    is_triple = bool(points.rows) and points.rows[0].get("Signature") in ("Triple", "3")
    music_data = timing.from_times(file, tempos, 3 if is_triple else 4)
    chart = file.chart(
        time[is_note],
        lane[is_note] - 1,
        np.where(end > 0, np.maximum(end, time), np.nan)[is_note],
        np.array(objects.lines)[is_note],
        lanes=lanes,
        stage="lanes",
        music_data=music_data,
        mines=tuple(sorted(mines)),
        scroll=_scroll(file, header, lists, music_data, float(time.max())),
        title=header.get("Title", ""),
        artist=header.get("Artist", ""),
        name=header.get("DifficultyName", ""),
        music=file.music(header.get("AudioFile", "")),
        sounds=file.sounds(_key_sounds(file, lists)),
        meta={"format": "qua"} | ({"scratch": str(lanes - 1)} if has_scratch else {}),
    )
    return [chart]


def _are_notes(file: ChartFile, objects: Records) -> NDArray[np.bool_]:
    """False for each mine."""
    types = [row.get("Type", "").lower() for row in objects.rows]
    for unknown in set(types) - {"", "normal", "0", "mine", "1"}:
        line = objects.lines[types.index(unknown)]
        file.loss(f"the Type {unknown[:40]!r} is read as a note. Write Normal or Mine.", line)
    return np.array([word not in ("mine", "1") for word in types])


def _is_unfinished(lists: dict[str, Records]) -> bool:
    """Whether the last note lacks a value, or the KeySounds that the game writes for every note."""
    *earlier, last = lists["HitObjects"].rows
    is_blank = any("" in row.values() for row in [last, *lists["HitObjects/KeySounds"].rows[-1:]])
    all_have_sounds = len(earlier) >= 5 and all("KeySounds" in note for note in earlier)
    return is_blank or (all_have_sounds and "KeySounds" not in last)


def _key_sounds(file: ChartFile, lists: dict[str, Records]) -> Iterator[KeySound]:
    """Each sound that a note makes, or that plays by itself."""
    paths = {
        str(n): row.get("Path", "") for n, row in enumerate(lists["CustomAudioSamples"].rows, 1)
    }
    effects, of_notes = lists["SoundEffects"], lists["HitObjects/KeySounds"]
    for sounds, timed in (
        (effects, effects),
        (of_notes, Records(of_notes.parents, of_notes.lines)),
    ):
        for time, sound in zip(timed.seconds(file).tolist(), sounds.rows, strict=True):
            # The game takes a volume that is left out for 100.
            volume = file.number_or_none(sound.get("Volume") or "0", "Volume") or 100
            yield time, paths.get(sound.get("Sample", ""), ""), volume / 100


def _tempo(file: ChartFile, row: dict[str, str], line: int) -> float:
    bpm = row.get("Bpm") or "0"
    if bpm.lower().lstrip("+-.") in ("inf", "infinity", "nan"):
        return math.inf
    return abs(file.number(bpm, "Bpm", line))


def _scroll(
    file: ChartFile, header: dict[str, str], lists: dict[str, Records], music: MusicData, end: float
) -> tuple[tuple[float, float], ...]:
    """The default timing group's speeds, with those that every group shares."""
    points = lists["TimingPoints"].seconds(file).tolist()
    speeds: dict[float, float] = {}
    for changes in (lists["SliderVelocities"], lists["TimingGroups/$Global/ScrollVelocities"]):
        times, multipliers = changes.seconds(file), changes.numbers(file, "Multiplier")
        speeds.update(zip(times.tolist(), multipliers.tolist(), strict=True))
    if header.get("BPMDoesNotAffectScrollVelocity", "").lower() != "true":
        return timing.scroll_changes((dict.fromkeys(points, 1.0) | speeds).items())
    # Our speeds multiply the tempo, so divide it out.
    speed = file.number(header.get("InitialScrollVelocity") or 0, "InitialScrollVelocity")
    speed, main, scaled = speed if speeds else speed or 1.0, music.main_bpm(end), []
    for time in sorted({0.0, *points, *speeds}):
        speed = speeds.get(time, speed)
        scaled.append((time, speed * main / music.bpm_at(time + 1e-6)))
    return timing.scroll_changes(scaled)


def _parse(file: ChartFile) -> tuple[dict[str, str], dict[str, Records]]:
    """The plain values at the top, and each list's records by its path: "HitObjects/KeySounds".

    Reading YAML's events builds no tree. That is several times faster than loading it, and no
    alias or nesting can blow it up.
    """
    file.limit(file.text.count(",") // 2)
    header: dict[str, str] = {}
    lists: dict[str, Records] = defaultdict(Records)
    targets: list[dict[str, str] | None] = []  # Where the values of each open collection go.
    paths = [""]
    target, key = None, None
    parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        for event in iter(parser(_CONTROL.sub("", file.text)).get_event, None):
            kind = type(event)
            if kind is yaml.ScalarEvent:
                if key is None:
                    key = event.value
                else:
                    if target is not None:
                        target[key] = event.value
                    key = None
                continue
            if kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                if target is not None and target is not header and key:
                    target[key] = "a list"
                targets.append(target)
                paths.append(f"{paths[-1]}/{key:.100}".lstrip("/") if key else paths[-1])
                depth, target = len(targets), None
                if depth == 1:
                    target = header
                elif depth in (3, 5) and kind is yaml.MappingStartEvent:
                    records = lists[paths[-1]]
                    records.parents.append(targets[-2] or {})
                    target = {}
                    records.rows.append(target)
                    records.lines.append(event.start_mark.line + 1)
                    if len(records.rows) % 10_000 == 0:
                        file.limit(len(records.rows))
                elif depth > MAX_DEPTH:
                    message = f"is nested over {MAX_DEPTH} deep. Save it again in Quaver."
                    raise file.error(message, event.start_mark.line + 1)
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                if paths.pop() == "HitObjects" and key is not None and len(targets) == 2:
                    raise file.cut_short()
                target = targets.pop()
            key = None
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", "not text")
        message = f"is cut short, or not YAML ({cause}). Get a new copy."
        raise file.error(message, mark.line + 1 if mark else None) from None
    return {key: value for key, value in header.items() if value != "~"}, lists  # YAML's null.
