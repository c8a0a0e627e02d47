"""`rhythmlab check`: list the faults of chart files, with their lines, and each song's sync."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from rhythmlab.audio import codec
from rhythmlab.chart import Chart
from rhythmlab.chart.loading import locate, read_all
from rhythmlab.chart.soundtrack import sound_of
from rhythmlab.chart.source import ChartFile
from rhythmlab.chart.sync import measure_sync
from rhythmlab.errors import RhythmLabError


def add_arguments(parser: ArgumentParser) -> None:
    """Declare what the command takes."""
    parser.add_argument("charts", nargs="+", metavar="FILE", help="a chart file, folder or zip")
    parser.add_argument("--encoding", help="the files' text encoding, such as cp949")


def run(arguments: Namespace) -> int:
    """Print each fault, each song's sync, and a count. The status is 1 if there was any fault."""
    status = 0
    for source in arguments.charts:
        charts, faults = find_faults(source, arguments.encoding)
        # The charts of one song share their music. The one with most notes tells its sync best.
        by_size = sorted(charts, key=len)
        remarks = []
        for chart in {(c.title, c.music_identity): c for c in by_size if c.music}.values():
            try:
                sound = sound_of(chart)
                codec.decoded_header(sound.name, sound.data)
                remarks.append(f"{source}: {chart.title!r}: {_sync_in_words(chart)}")
            except RhythmLabError as error:
                faults.append(RhythmLabError(f"{chart.title!r}: {error}", source))
        for line in (*faults, *remarks):
            print(line)
        notes = sum(map(len, charts))
        counts = {"chart": len(charts), "note": notes, "fault": len(faults)}
        words = [f"1 {what}" if n == 1 else f"{n} {what}s" for what, n in counts.items()]
        print(f"{source}: {', '.join(words)}")
        status |= bool(faults)
    return status


def find_faults(
    source: str | Path, encoding: str | None = None
) -> tuple[list[Chart], list[RhythmLabError]]:
    """Read a chart file, folder or zip, and gather its faults instead of stopping at the first."""
    try:
        path = locate(source)
        files = read_all(path, encoding)
    except RhythmLabError as error:
        return [], [error]
    charts, faults = [], []
    for file in files:
        _find_stacked_notes(file)
        charts += file.charts
        distinct = {str(fault): fault for fault in file.faults}.values()
        faults += sorted(distinct, key=lambda fault: (str(fault.file), fault.line or 0))
    if not charts and not faults:
        faults.append(RhythmLabError("holds no chart files. Name another.", path))
    return charts, faults


def _find_stacked_notes(file: ChartFile) -> None:
    """Notes on another note of their lane load, but each needs a press of its own."""
    for chart, lines in file.made:
        order = chart.lane.argsort(kind="stable")
        is_stacked = (np.diff(chart.lane[order]) == 0) & (np.diff(chart.time[order]) < 1e-10)
        for row in order[1:][is_stacked][:1000]:
            file.fault(
                f"the note at {chart.time[row]:.3f} s falls on another note of its lane. Move it.",
                lines[row],
            )


def _sync_in_words(chart: Chart) -> str:
    sync = measure_sync(chart)
    if sync.text:
        return sync.text
    if sync.source in ("audio", "chart"):
        return "The music is in sync with the notes."
    return "The sync cannot be measured from this music."
