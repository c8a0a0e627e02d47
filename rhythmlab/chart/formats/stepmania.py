"""StepMania's .sm and .ssc."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from rhythmlab.chart.formats.stepmania_notes import LIFT, MINE, ROLL, TAP, pair_holds, read_cells
from rhythmlab.chart.formats.stepmania_timing import NO_TAG, Tag, Tags, Timing, version_of
from rhythmlab.chart.model import AudioFile, Chart
from rhythmlab.chart.source import AUDIO_SUFFIXES, ChartFile

SUFFIXES = (".sm", ".ssc")
STEPS_TYPES = {
    "dance-threepanel": 3,
    "dance-single": 4,
    "pump-single": 5,
    "dance-solo": 6,
    "kb7-single": 7,
    "dance-double": 8,
    "pnm-nine": 9,
    "pump-double": 10,
    "bm-double5": 12,
    "bm-double7": 16,
}
"""The game's usual style for each number of lanes."""
SM_FIELDS = ("STEPSTYPE", "DESCRIPTION", "DIFFICULTY", "METER", "RADARVALUES", "NOTES")
TIMING_TAGS = {"BPMS", "STOPS", "FREEZES", "DELAYS", "WARPS", "FAKES", "SCROLLS", "SPEEDS"}
_TAG = re.compile(r"#(\w++)[ \t]*+:((?:[^;#]++|(?<=\\);|(?<!\n)#)*+)")
_KINDS = np.array([{ROLL: "roll", LIFT: "lift"}.get(code, "") for code in range(256)], dtype=object)
_ROWS_IN_A_MEASURE = (4, 8, 12, 16, 24, 32, 48, 64, 96, 192)


def read(file: ChartFile) -> list[Chart]:
    """Every chart of an .sm or .ssc file."""
    song: dict[str, Tag] = {}
    charts: list[dict[str, Tag]] = []
    is_ssc = False
    for name, tag in _tags(file):
        if name.startswith("NOTE"):
            file.limit(0, len(charts))
        if name == "NOTEDATA":
            is_ssc = True
            charts.append({})
        elif is_ssc:
            charts[-1]["NOTES" if name == "NOTES2" else name] = tag
        elif name in ("NOTES", "NOTES2"):
            charts += _sm_chart(file, tag)
        else:
            song[name] = tag
    if charts and "NOTES" not in charts[-1]:
        raise file.error("is cut short: its last chart has no #NOTES. Get a new copy.")
    charts = [own for own in charts if "NOTES" in own]
    is_ssc |= file.path.suffix.lower() == ".ssc"
    allows_own_timing = not 0 < version_of(file, song) < 0.7
    shared = None
    made = []
    for own, name in zip(charts, _names(charts), strict=True):
        with file.one_chart(name, own["NOTES"].line):
            tags = song | {key: tag for key, tag in own.items() if tag.value.strip()}
            timed = {key for key in TIMING_TAGS if own.get(key, NO_TAG).value.strip()}
            if timed and allows_own_timing:
                # With a tempo of its own, a chart keeps none of the song's timing.
                unused = TIMING_TAGS - timed if "BPMS" in timed else ()
                timing = Timing(file, tags | dict.fromkeys(unused, NO_TAG), is_ssc)
            else:
                timing = shared = shared or Timing(file, song, is_ssc)
            made.append(_chart(file, tags | {"NOTES": own["NOTES"]}, timing, name))
    return made


def _text(tags: Tags, name: str) -> str:
    return re.sub(r"\\(.)", r"\1", tags.get(name, NO_TAG).value.strip())


def _names(charts: list[dict[str, Tag]]) -> Iterator[str]:
    """Each chart's style and difficulty. An edit, or one of several alike, adds its description."""
    names = [f"{_text(own, 'STEPSTYPE')} {_text(own, 'DIFFICULTY')}".strip() for own in charts]
    counts = Counter(names)
    for own, name in zip(charts, names, strict=True):
        if counts[name] > 1 or name.lower().endswith("edit"):
            description = _text(own, "DESCRIPTION") or _text(own, "CHARTNAME")
            yield " ".join(f"{name} {description}".split())
        else:
            yield name


def _chart(file: ChartFile, tags: Tags, timing: Timing, name: str) -> Chart:
    style = _text(tags, "STEPSTYPE")
    lanes, cells = read_cells(file, tags["NOTES"], STEPS_TYPES.get(style.lower()))
    beat, lane, symbol, line = cells
    time, hittable = timing.times_at(beat), timing.is_hittable(beat)
    heads, tails = pair_holds(file, cells)
    end = np.full(len(beat), np.nan)
    end[heads] = np.maximum(time[tails], time[heads])

    kept = np.flatnonzero(hittable & ((symbol == TAP) | (symbol == LIFT) | ~np.isnan(end)))
    if "&" in tags["NOTES"].value:  # Two players who step on one panel together make one note.
        kept = kept[np.isnan(end[kept]).argsort(kind="stable")]
        kept = kept[np.unique(beat[kept] + 1j * lane[kept], return_index=True)[1]]
    mines = hittable & (symbol == MINE)
    meta: dict[str, str | float] = {"format": "ssc" if timing.is_ssc else "sm", "mode": style}
    level = _text(tags, "METER")
    if re.fullmatch(r"\d{1,9}", level):
        meta["level"] = int(level)
    return file.chart(
        time[kept],
        lane[kept],
        end[kept],
        line[kept],
        kind=_KINDS[symbol[kept]].tolist(),
        lanes=lanes,
        stage="lanes",
        music_data=timing.music_data,
        mines=tuple(sorted(zip(time[mines].tolist(), lane[mines].tolist(), strict=True))),
        scroll=timing.scroll,
        title=_text(tags, "TITLE"),
        artist=_text(tags, "ARTIST"),
        name=name,
        music=_music(file, tags.get("MUSIC", NO_TAG)),
        meta=meta,
    )


def _music(file: ChartFile, tag: Tag) -> AudioFile | None:
    """The music that #MUSIC names or, as in the game, the only sound in the song's folder."""
    name = re.sub(r"\\([:;#\\])", r"\1", tag.value)
    if music := file.audio(name):
        return music
    present = file.place.names(file.path.parent)
    sounds = [each for each in present if each.lower().endswith(AUDIO_SUFFIXES)]
    if len(sounds) == 1:
        songs = {each.rpartition(".")[0] for each in present if each.lower().endswith(SUFFIXES)}
        name = sounds[0] if len(songs) == 1 else name
    return file.music(name, tag.line)


def _sm_chart(file: ChartFile, tag: Tag) -> list[dict[str, Tag]]:
    """An .sm chart's one long tag, as the separate tags that an .ssc has. Too few is no chart."""
    values = tag.value.replace("\\:", " ").split(":", len(SM_FIELDS))[: len(SM_FIELDS)]
    if len(values) < len(SM_FIELDS):
        file.fault("#NOTES needs type:author:difficulty:meter:radar:notes.", tag.line)
        return []
    line = (tag.line or 1) + sum(value.count("\n") for value in values[:-1])
    return [{name: Tag(value, line) for name, value in zip(SM_FIELDS, values, strict=True)}]


def _tags(file: ChartFile) -> Iterator[tuple[str, Tag]]:
    """Each `#NAME:value;`. As in the game, a # that starts a line also ends a value."""
    text = re.sub(r"//.*", "", file.text)
    text = re.sub(r"\n[ \t]+#", "\n#", text)
    if re.fullmatch(r"#\w*|//-+[^\n]*", file.text.rpartition("\n")[2]):  # The next chart's start.
        raise file.cut_short()
    counted, line = 0, 1
    for tag in _TAG.finditer(text):
        line += text.count("\n", counted, tag.start())
        counted, name = tag.start(), tag[1].upper()
        if tag.end(2) == len(text) and name.startswith("NOTES"):
            last = line + tag[2].rstrip().count("\n")
            cure = "Get a new copy, or end its notes with ;"
            rows = re.split("[,:]", tag[2])[-1].split()
            if len(rows) not in _ROWS_IN_A_MEASURE or len(rows[-1]) != len(rows[0]):
                raise file.error(f"is cut short here. {cure}", last)
            file.loss(f"may be cut short here, after a whole measure. {cure}", last)
        yield name, Tag(tag[2], line)
