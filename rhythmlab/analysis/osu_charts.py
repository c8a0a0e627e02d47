"""Finding the charts of many .osr files at once. Each replay names its chart by an MD5 hash."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rhythmlab.analysis.cache import Cache, by_status
from rhythmlab.analysis.progress_bar import with_progress
from rhythmlab.chart import Chart
from rhythmlab.chart.formats import osu
from rhythmlab.chart.loading import chart_files
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.folders import home
from rhythmlab.files.reading import read_bytes
from rhythmlab.judging import Replay, load_replay
from rhythmlab.judging.files.osr import chart_with_md5, may_hold_charts
from rhythmlab.judging.files.osr_layout import chart_md5, unpack
from rhythmlab.judging.files.osr_mods import refuse_unsupported

HEADER_BYTES = 64
JUDGED_MODES = (b"\x00", b"\x01", b"\x03")
"""The first byte of a standard, a taiko and a mania replay."""
LEVELS_UP = 3
"""osu! keeps replays in Replays/ and Data/r/, so Songs/ is at most this far above them."""

ChartPlace = tuple[str, str]
"""A chart's MD5, and the .osu or .osz that holds it."""


class ChartNotFound(RhythmLabError):
    """A replay is sound, but its chart is in none of the usual places."""


class ChartSearch(NamedTuple):
    """Where to look for the charts of .osr files."""

    given: Chart | Path | None = None
    """If None, we look beside the replays, in osu!'s Songs, under `roots`, and in your songs."""
    roots: tuple[Path, ...] = ()

    def find(self, files: Sequence[Path]) -> Mapping[Path, ChartPlace | Chart]:
        """The chart of each .osr among these files. One whose chart is not found is left out."""
        replays = [file for file in files if file.suffix.lower() == ".osr"]
        if isinstance(self.given, Chart):
            return dict.fromkeys(replays, self.given)
        wanted = {replay: _chart_md5(replay) for replay in replays}
        missing, places = set(wanted.values()) - {""}, dict[str, Path]()
        groups = [_charts_under(self.given)] if self.given else _likely_charts(replays, self.roots)
        for charts in groups:
            if not missing:
                break
            places |= _search(list(charts), missing)
        return {
            file: (md5, str(places[md5].absolute()))
            for file, md5 in wanted.items()
            if md5 in places
        }


def open_replay(file: Path, chart: ChartPlace | Chart | None) -> Replay:
    """Load a file with what `ChartSearch.find` gave for it."""
    if chart is None and file.suffix.lower() == ".osr":
        raise _why_no_chart(file)
    if chart is None or isinstance(chart, Chart):
        return load_replay(file, chart)
    return load_replay(file, _read_chart(*chart))


def _chart_md5(replay: Path) -> str:
    """Empty for a file that needs no chart to be refused."""
    with suppress(OSError), replay.open("rb") as file:
        header = file.read(HEADER_BYTES)
        return chart_md5(header) if header[:1] in JUDGED_MODES else ""
    return ""


@lru_cache(maxsize=1)  # The replays of one chart follow each other.
def _read_chart(md5: str, place: str) -> Chart:
    chart = chart_with_md5(md5, Path(place), on_error=lambda _: None)
    if chart is None:
        raise ChartNotFound("has been changed or moved since the play was read.", place)
    return chart


def _why_no_chart(replay: Path) -> RhythmLabError:
    try:
        osr = unpack(read_bytes(replay))
        refuse_unsupported(osr)
    except RhythmLabError as error:
        return RhythmLabError(error.message, replay)
    return ChartNotFound(
        "has no chart beside it, or in a Songs folder near it. Give the folder that holds the "
        f".osu whose MD5 is {osr.chart_md5!r:.34}, as chart= (in a command, --chart). "
        "For one play, open it with rl.load_replay, and give chart= there.",
        replay,
    )


def _likely_charts(replays: Sequence[Path], roots: Sequence[Path]) -> Iterator[Iterator[Path]]:
    folders = dict.fromkeys(replay.absolute().parent for replay in replays)
    yield (file for folder in folders for file in folder.glob("*") if may_hold_charts(file))
    above = (up for folder in folders for up in [folder, *folder.parents][:LEVELS_UP])
    for folder in dict.fromkeys([*(up / "Songs" for up in above), *roots, home() / "songs"]):
        yield _charts_under(folder)


def _charts_under(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    for parent, _, names in os.walk(place):
        yield from filter(may_hold_charts, (Path(parent, name) for name in names))


def _search(files: list[Path], missing: set[str]) -> dict[str, Path]:
    """The file for each hash that is among `files`. Those hashes are removed from `missing`."""
    cache, places, fresh = Cache("chart hashes", by_status), {}, {}
    known = cache.get(files)
    for file in with_progress(sorted(files, key=lambda file: file not in known), "charts"):
        if not missing:
            break
        if file not in known:
            inside = chart_files(file, on_error=lambda _: None)
            fresh[file] = " ".join(osu.hashes(chart.data) for chart in inside).encode()
        for md5 in missing & {*(known if file in known else fresh)[file].decode().split()}:
            places[md5] = file
            missing.remove(md5)
    cache.put(fresh)
    return places
