"""StepMania's .sm and .ssc."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart.columns import Numbers
from rhythmlab.chart.formats.stepmania_timing import NO_TAG, Tag, Tags, Timing
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import ChartFile

Indices = NDArray[np.integer[Any]]

TAP, HOLD, TAIL, ROLL, MINE, LIFT = b"1234ML"
SM_FIELDS = ("STEPSTYPE", "DESCRIPTION", "DIFFICULTY", "METER", "RADARVALUES", "NOTES")
TIMING_TAGS = {"BPMS", "STOPS", "FREEZES", "DELAYS", "WARPS", "FAKES", "SCROLLS", "SPEEDS"}
_TAG = re.compile(r"#(\w++)[ \t]*+:((?:[^;#]++|(?<=\\);|(?<!\n)#)*+)")
_ATTACHMENT = re.compile(r"\[\d*\]|\{[^{}\n]*\}|<[^<>\n]*>")  # A note's key sound or attack.
_KINDS = np.array([{ROLL: "roll", LIFT: "lift"}.get(code, "") for code in range(256)], dtype=object)
_IS_KNOWN = np.isin(np.arange(256), list(b"1234MLKFA"))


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
    shared = None
    made = []
    for own in (chart for chart in charts if "NOTES" in chart):
        tags = song | {name: tag for name, tag in own.items() if tag.value.strip()}
        timed = {name for name in TIMING_TAGS if own.get(name, NO_TAG).value.strip()}
        if timed:  # With a tempo of its own, a chart keeps none of the song's timing.
            unused = TIMING_TAGS - timed if "BPMS" in timed else ()
            timing = Timing(file, tags | dict.fromkeys(unused, NO_TAG))
        else:
            timing = shared = shared or Timing(file, song)
        made.append(_chart(file, tags, own["NOTES"], timing, "ssc" if is_ssc else "sm"))
    return made


def _chart(file: ChartFile, tags: Tags, notes: Tag, timing: Timing, format_name: str) -> Chart:
    def text(name: str) -> str:
        value = tags.get(name, NO_TAG).value.strip()
        return re.sub(r"\\(.)", r"\1", value) if "\\" in value else value

    lanes, beat, lane, symbol, line = _cells(file, notes)
    time, hittable = timing.times_at(beat), timing.is_hittable(beat)
    is_head = (symbol == HOLD) | (symbol == ROLL)
    end = np.full(len(beat), np.nan)
    parts = np.flatnonzero(is_head | (symbol == TAIL))
    parts = parts[lane[parts].argsort(kind="stable")]
    heads, tails = parts[:-1], parts[1:]
    paired = is_head[heads] & ~is_head[tails] & (lane[heads] == lane[tails])
    end[heads[paired]] = time[tails[paired]]
    if 2 * paired.sum() < len(parts):
        for lone in np.setdiff1d(parts, [heads[paired], tails[paired]])[:100]:
            file.fault("half a hold is passed over. Pair each 2 or 4 with a 3.", line[lone])
    for odd in np.flatnonzero(~_IS_KNOWN[symbol])[:100]:
        file.fault(f"{chr(symbol[odd])!r} is no kind of note. Write 0 to 4, M, L or F.", line[odd])

    kept = hittable & ((symbol == TAP) | (symbol == LIFT) | ~np.isnan(end))
    mines = hittable & (symbol == MINE)
    meta: dict[str, str | float] = {"format": format_name, "mode": text("STEPSTYPE")}
    if re.fullmatch(r"\d{1,9}", text("METER")):
        meta["level"] = int(text("METER"))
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
        title=text("TITLE"),
        artist=text("ARTIST"),
        name=f"{text('STEPSTYPE')} {text('DIFFICULTY')}".strip(),
        music=file.music(*tags.get("MUSIC", NO_TAG)),
        meta=meta,
    )


def _cells(file: ChartFile, notes: Tag) -> tuple[int, Numbers, Indices, Indices, Indices]:
    """The number of lanes; then the beat, lane, symbol and line of each cell that is not 0.

    A measure is four beats, shared evenly by its rows. "," ends a measure, and "&" starts over
    for a second player. All rows are read at once, as an array of bytes.
    """
    text = re.sub(",,+", ",", notes.value)  # The game sees no measure between two commas.
    if "[" in text or "{" in text or "<" in text:
        text = _ATTACHMENT.sub("", text)
    data = np.frombuffer(f"&{text}\n".encode("ascii", "replace").translate(None, b" \t"), np.uint8)
    is_break = (data == ord("\n")) | (data == ord(",")) | (data == ord("&"))
    is_cell = ~is_break & (data != ord("0"))
    file.limit(np.count_nonzero(is_cell) // 2)
    file.limit(np.count_nonzero(is_break) // 4)
    breaks = np.flatnonzero(is_break)
    marks, widths = data[breaks[:-1]], np.diff(breaks) - 1
    lines = (notes.line or 1) + np.cumsum(marks == ord("\n"))
    measures = np.cumsum(marks != ord("\n"))
    player_starts = np.maximum.accumulate(np.where(marks == ord("&"), measures, 0))
    rows = np.flatnonzero(widths)
    starts, widths, lines, measures = breaks[rows] + 1, widths[rows], lines[rows], measures[rows]
    within = np.arange(len(rows)) - measures.searchsorted(measures)
    per_measure = np.bincount(measures)[measures]
    # One division, so that a beat equals the same beat in a timing tag to the last bit.
    beats = 4 * ((measures - player_starts[rows]) * per_measure + within) / per_measure

    lanes = int(np.bincount(widths.clip(max=1000)).argmax()) if len(rows) else 4
    for row in np.flatnonzero(widths != lanes)[:100]:
        file.fault(f"this row has {widths[row]} columns. Give it {lanes}.", lines[row])
    cells = np.flatnonzero(is_cell)
    row_of = starts.searchsorted(cells, "right") - 1
    inside = cells - starts[row_of] < lanes
    cells, row_of = cells[inside], row_of[inside]
    return lanes, beats[row_of], cells - starts[row_of], data[cells], lines[row_of]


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
            raise file.error("is cut short here. Get a new copy, or end its notes with ;", last)
        yield name, Tag(tag[2], line)
