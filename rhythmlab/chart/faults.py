"""Listing what is wrong with chart files, for `rhythmlab check`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike

import numpy as np

from rhythmlab.chart.loading import chart_files, locate, read_file
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import ChartFile
from rhythmlab.errors import RhythmLabError


@dataclass
class Findings:
    """The charts that load, and each fault, by file and line."""

    charts: list[Chart] = field(default_factory=list)
    faults: list[RhythmLabError] = field(default_factory=list)


def find_faults(source: str | PathLike[str]) -> Findings:
    """Read a chart file, folder or zip, and gather its faults instead of stopping at the first."""
    findings = Findings()
    try:
        path = locate(source)
    except RhythmLabError as error:
        return Findings(faults=[error])
    for file in chart_files(path, findings.faults.append):
        try:
            findings.charts += read_file(file)
            file.faults += _unplayable_notes(file)
        except RhythmLabError as error:
            file.faults.append(error)
        distinct = {str(fault): fault for fault in file.faults}.values()
        findings.faults += sorted(distinct, key=lambda fault: (str(fault.file), fault.line or 0))
    if not findings.charts and not findings.faults:
        findings.faults.append(RhythmLabError("holds no chart files. Name another.", path))
    return findings


def _unplayable_notes(file: ChartFile) -> Iterator[RhythmLabError]:
    """Notes that fall on another note of their lane, or inside its hold."""
    for chart, lines in file.made:
        for lane in np.unique(chart.lane):
            rows = np.flatnonzero(chart.lane == lane)
            time = chart.time[rows]
            held_until = np.maximum.accumulate(np.fmax(time, chart.end[rows]))
            is_doubled, is_covered = np.diff(time) < 1e-10, time[1:] < held_until[:-1] - 1e-9
            for i in np.flatnonzero(is_doubled | is_covered)[:1000]:
                where = "on another note" if is_doubled[i] else "inside a hold"
                yield file.error(
                    f"the note at {time[i + 1]:.3f} s falls {where} of its lane. Move it.",
                    None if lines is None else lines[rows[i + 1]],
                )
