"""osu!'s replay files: from a header and frames of keys to a Replay."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart import Chart
from rhythmlab.chart.formats import osu
from rhythmlab.chart.loading import OnError, chart_files, read_file
from rhythmlab.chart.playfield import playfield_of
from rhythmlab.errors import RhythmLabError
from rhythmlab.estimate import Floats
from rhythmlab.judging.files.osr_layout import Osr, unpack
from rhythmlab.judging.files.osr_mods import as_played, rate_of, refuse_unsupported, rules_of
from rhythmlab.judging.judge import Judge
from rhythmlab.judging.replay import Replay
from rhythmlab.judging.replay_fields import cursor_rows

MAX_FRAMES = 2_000_000
"""Some eight hours of play. It is the limit on presses too."""
SEED_FRAME = -12345
MARKER = (256, -500)
"""The place in the first two frames of stable, which are no input."""
TAIKO_LANES = (0, 1, 0, 1)
"""The colour of each bit of the key mask: don, kat, don, kat."""
HEADER_GRADES = {
    "mania": {"perfect": 3, "great": 0, "good": 4, "ok": 1, "meh": 2, "miss": 5},
    "standard": {"great": 0, "ok": 1, "meh": 2, "miss": 5},
    "taiko": {"great": 0, "ok": 1, "miss": 5},
}
"""Where each grade is among the header's six counts: 300, 100, 50, geki, katu, miss."""


def read(data: bytes, chart: Chart | Path | None, folder: Path) -> Replay:
    """A replay from its file's bytes. With no `chart`, it is looked for in `folder` itself."""
    osr = unpack(data)
    refuse_unsupported(osr)
    played = _find_chart(osr.chart_md5, chart, folder)
    mode = played.meta.get("mode", osr.mode)
    if mode != osr.mode:
        raise RhythmLabError(
            f"is a {osr.mode} play of a chart converted from {mode}, which is not supported. "
            f"Use a play of a chart made for {osr.mode}."
        )
    played = as_played(osr, played)
    time, keys, place = _frames(osr)
    time += float(played.meta.get("offset_ms", 0)) / 1000  # osu! moves an old map's replays too.
    lanes = {"taiko": TAIKO_LANES, "standard": (0, 1)}.get(osr.mode, range(played.lanes))
    presses, frames = _presses(time, keys, lanes)
    is_autoplay = not osr.mods.keys().isdisjoint({"AT", "CN"})
    aim: dict[str, Any] = {}
    if osr.mode == "standard":
        x, y = place
        cursor = np.array([time, x, y]).compress((x != MARKER[0]) | (y != MARKER[1]), axis=1).T
        aim["cursor"] = _filled_in(cursor, played, rate_of(osr)) if is_autoplay else cursor
        aim["extra"] = {"x": x[frames], "y": y[frames]}
    counts = {name: osr.counts[place] for name, place in HEADER_GRADES[osr.mode].items()}
    # A failed play stops early, and the game never judged the notes after that.
    due = played.time[np.isnan(played.end)] if osr.mode == "taiko" else played.time
    releases = np.isfinite(played.end).sum() * (osr.lazer or "SV2" in osr.mods)
    expected = len(due) + (releases if osr.mode == "mania" else 0)
    failed = expected > sum(counts.values()) and due[0] <= time[-1] < max(due[-1], played.duration)
    replay = Replay.from_stored(
        played,
        presses,
        rules=rules_of(osr, played),
        rate=rate_of(osr),
        player=osr.player or None,
        played_at=osr.played_at,
        simulated=is_autoplay,
        recorded_counts=counts,
        recorded_combo=osr.max_combo,
        source="osu! lazer" if osr.lazer else "osu!",
        ended_at=time[-1] if failed else None,
        failed=failed,
        **aim,
    )
    return _until_judged(replay, expected=sum(counts.values())) if failed and aim else replay


def _until_judged(replay: Replay, expected: int) -> Replay:
    """End a failed play where the game stopped judging. lazer goes on recording as it fades."""
    live, strokes = Judge.for_replay(replay), replay.strokes()[::-1]
    times = replay.cursor[:, 0] + 1e-4
    for time in times[times > replay.chart.time[max(expected - 1, 0)] - 0.5].tolist():
        while strokes and strokes[-1].time <= time:
            live.take(strokes.pop())
        live.advance(time)
        if len(live.judgments) >= expected:
            return replace(replay, ended_at=time)
    return replay


def _frames(osr: Osr) -> tuple[Floats, NDArray[np.int64], Floats]:
    """Each frame's time in seconds, the mask of its keys that are down, and its x and y."""
    _check_count(osr.frames.count(b",") + osr.frames.count(b"\n"), "frames")
    try:
        with warnings.catch_warnings(action="error"):  # numpy only warns of a table with no rows.
            wanted = {"mania": (0, 1), "taiko": (0, 3), "standard": (0, 3, 1, 2)}[osr.mode]
            lines = osr.frames.decode("latin-1").replace("\n", ",").split(",")
            columns = np.loadtxt(lines, delimiter="|", usecols=wanted, ndmin=2, unpack=True)
            columns = columns.compress(columns[0] != SEED_FRAME, axis=1)
            delta, keys, place = columns[0], columns[1], columns[2:]
            if not (len(keys) and (np.abs(keys) < 2**62).all()):
                raise ValueError("no masks of keys")
            keys = keys.astype(np.int64)
            # Every other delta counts, even a negative one or a marker's: leaving any out shifts
            # the whole play.
            time = np.cumsum(delta) / 1000
    except (ValueError, Warning) as error:
        raise RhythmLabError("has no readable key presses. Export it from osu! again.") from error
    for row, frame in enumerate(osr.frames[:200].split(b",")[: min(2, len(keys))]):
        if b"|256|-500|" in frame:  # A marker, whose 256 is no key.
            keys[row] = 0
    return time, keys, place


def _filled_in(cursor: Floats, chart: Chart, rate: float) -> Floats:
    """Autoplay records only the corners of its path, and moves straight between them."""
    time, x, y = cursor_rows(cursor).T
    times = playfield_of(chart).sample_times(chart.time[0] - 1, chart.duration + 1, rate)
    return np.column_stack([times, np.interp(times, time, x), np.interp(times, time, y)])


def _presses(
    time: Floats, keys: NDArray[np.int64], lanes: Iterable[int]
) -> tuple[Floats, NDArray[np.intp]]:
    """Rows of (time, lane, release), from where each bit goes on and off, and each row's frame."""
    toggled = keys ^ np.concatenate([[0], keys[:-1]])
    changes = np.flatnonzero(toggled)
    time, toggled = time[changes], toggled[changes]
    _check_count(int(np.bitwise_count(toggled).sum()) // 2, "presses")
    rows, frames = [], []
    # A frame does not say which of two keys came first. Kat before don fits the real play we have.
    for bit, lane in sorted(enumerate(lanes), key=lambda key: -key[1]):
        flipping = np.flatnonzero(toggled >> bit & 1)
        flips = time[flipping]
        frames.append(changes[flipping[::2]])
        down, up = np.append(flips, [np.nan] * (len(flips) % 2)).reshape(-1, 2).T
        rows.append(np.column_stack([down, np.full(len(down), lane), np.maximum(up, down)]))
    # Several frames may have the same time. Their presses keep the order of the frames.
    order = np.argsort(np.concatenate(frames), kind="stable")
    return np.concatenate(rows)[order], np.concatenate(frames)[order]


def _check_count(count: int, what: str) -> None:
    if count > MAX_FRAMES:
        raise RhythmLabError(
            f"holds over {MAX_FRAMES:,} {what}, which no play does. Get a new copy."
        )


def may_hold_charts(file: Path) -> bool:
    """Whether a file is named as osu! names a chart, or a set of them."""
    return file.suffix.lower() in (".osu", ".osz", ".olz") and not file.name.startswith(".")


def chart_with_md5(md5: str, place: Path, on_error: OnError) -> Chart | None:
    """The chart with this hash in a file, zip or folder, if there is one."""
    for file in chart_files(place, on_error):
        if file.path.suffix.lower() == ".osu" and md5 in osu.hashes(file.data).split():
            return read_file(file)[0]
    return None


def _find_chart(md5: str, chart: Chart | Path | None, folder: Path) -> Chart:
    """The chart with this hash. With no `chart` to check or to search, it is in `folder`."""
    if isinstance(chart, Chart):
        if md5 in str(chart.meta.get("md5", "")).split():
            return chart
        cause = f"was not played on this chart, {chart.title!r} [{chart.name}]"
    else:
        unreadable: list[RhythmLabError] = []
        for place in [chart] if chart else filter(may_hold_charts, folder.glob("*")):
            found = chart_with_md5(md5, place, unreadable.append)
            if found is not None:
                return found
        if chart and chart.is_file():
            if unreadable:
                raise unreadable[0]
            cause = f"was not played on {chart}"
        else:
            cause = f"has no chart in {(chart or folder).absolute()}"
    raise RhythmLabError(
        f"{cause}. Give chart= the .osu whose MD5 is {md5!r:.34}, or a folder or .osz with it."
    )
