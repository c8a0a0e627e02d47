"""Listing what is wrong with chart files, for `rhythmlab check`."""

from dataclasses import dataclass, field
from os import PathLike

import numpy as np

from rhythmlab.chart.loading import locate, read_all
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import ChartFile
from rhythmlab.errors import RhythmLabError


@dataclass
class Findings:
    """The charts that load, and each fault, by file and line."""

    charts: list[Chart] = field(default_factory=list)
    faults: list[RhythmLabError] = field(default_factory=list)


def find_faults(source: str | PathLike[str], encoding: str | None = None) -> Findings:
    """Read a chart file, folder or zip, and gather its faults instead of stopping at the first."""
    findings = Findings()
    try:
        path = locate(source)
        readings = read_all(path, encoding, _find_stacked_notes)
    except RhythmLabError as error:
        return Findings(faults=[error])
    for reading in readings:
        findings.charts += reading.charts
        distinct = {str(fault): fault for fault in reading.faults}.values()
        findings.faults += sorted(distinct, key=lambda fault: (str(fault.file), fault.line or 0))
    if not findings.charts and not findings.faults:
        findings.faults.append(RhythmLabError("holds no chart files. Name another.", path))
    return findings


def _find_stacked_notes(file: ChartFile) -> None:
    """Notes on another note of their lane load, but each needs a press of its own."""
    for chart, lines in file.made:
        order = chart.lane.argsort(kind="stable")
        is_stacked = (np.diff(chart.lane[order]) == 0) & (np.diff(chart.time[order]) < 1e-10)
        for row in order[1:][is_stacked][:1000]:
            file.fault(
                f"the note at {chart.time[row]:.3f} s falls on another note of its lane. Move it.",
                None if lines is None else lines[row],
            )
