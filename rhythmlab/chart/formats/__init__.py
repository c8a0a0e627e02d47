"""One reader for each file format. A new format is a new file here, and a row in `READERS`."""

from collections.abc import Callable, Sequence

from rhythmlab.chart.formats import bms, bmson, midi, osu, own, quaver, stepmania, tja
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import ChartFile

Reader = Callable[[ChartFile], Sequence[Chart]]

READERS: dict[str, Reader] = {
    ".csv": own.read,
    ".tsv": own.read,
    ".osu": osu.read,
    ".sm": stepmania.read,
    ".ssc": stepmania.read,
    ".bms": bms.read,
    ".bme": bms.read,
    ".bml": bms.read,
    ".pms": bms.read,
    ".bmson": bmson.read,
    ".tja": tja.read,
    ".qua": quaver.read,
    ".mid": midi.read,
    ".midi": midi.read,
}


def register_reader(suffix: str, reader: Reader) -> None:
    """Have `reader` read every chart file whose name ends in `suffix`, such as ".beats"."""
    READERS["." + suffix.lower().removeprefix(".")] = reader
