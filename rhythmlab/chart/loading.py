"""Finding charts: by a bundled name, or in a file, a folder or a zip."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path

import numpy as np

from rhythmlab.chart.formats import READERS
from rhythmlab.chart.formats.own_settings import read_level
from rhythmlab.chart.model import Chart
from rhythmlab.chart.places import Archive, Disk
from rhythmlab.chart.source import MAX_NOTES, ChartFile
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.folders import bundled
from rhythmlab.files.reading import MAX_BYTES, as_path, check_encoding, check_size
from rhythmlab.files.saving import PENDING, finish_saving

ARCHIVES = (".zip", ".osz", ".olz", ".qp", ".smzip")
OnError = Callable[[RhythmLabError], object]


class ChartWarning(UserWarning):
    """A bad file, chart or note was passed over, and the rest was loaded."""


def bundled_songs() -> list[str]:
    """The names of the songs that come with rhythmlab, easiest first."""
    charts = bundled("charts").glob("*.csv")
    return [name for _, name in sorted((read_level(path), path.stem) for path in charts)]


def load_chart(
    source: str | PathLike[str] | Chart,
    which: int | str | None = None,
    *,
    encoding: str | None = None,
) -> Chart:
    """A bundled song by name, or a chart from a file, folder or zip. A Chart is handed back.

    Of several charts, `which` picks one by index or by name. Otherwise it is the first with notes.
    `encoding`, such as "cp949", is for a file whose title comes out wrong.
    """
    if isinstance(source, Chart):
        return source
    return pick_chart(load_charts(source, encoding=encoding), which)


def pick_chart(charts: list[Chart], which: int | str | None) -> Chart:
    """The chart with that index, that name, or those words in its name."""
    if which is None:
        return next((chart for chart in charts if len(chart)), charts[0])
    if isinstance(which, str):
        wanted = which.strip().lower()
        exact = [chart for chart in charts if chart.name.lower() == wanted]
        if found := exact or [c for c in charts if f" {wanted} " in f" {c.name.lower()} "]:
            return found[0]
    elif isinstance(which, int | np.integer) and -len(charts) <= which < len(charts):
        return charts[which]
    choices = ", ".join(f"{index} ({chart.name!r})" for index, chart in enumerate(charts[:50]))
    raise RhythmLabError(f"{charts[0].title!r} has no chart {which!r}. Choose from {choices}.")


def load_charts(
    path: str | PathLike[str], on_error: OnError | None = None, *, encoding: str | None = None
) -> list[Chart]:
    """Every chart in a file, in file order; or in a folder or zip, by file name.

    A bad file or chart among good ones gives a `ChartWarning`, or is handed to `on_error`.
    """
    if not (on_error is None or callable(on_error)):
        raise RhythmLabError(f"To choose one chart, write load_chart(path, {on_error!r:.40}).")
    start = locate(path)
    files = read_all(start, encoding)
    charts = charts_of(files, start)
    for file in files:
        if on_error is not None:
            for loss in file.losses:
                on_error(loss)
        elif file.losses:
            more = len(file.losses) - 1
            rest = f" `rhythmlab check` lists {more} more." if more else ""
            start_of_text = "" if file.charts else "Passed over "
            warnings.warn(f"{start_of_text}{file.losses[0]}{rest}", ChartWarning, stacklevel=2)
    return charts


def charts_of(files: list[ChartFile], start: Path) -> list[Chart]:
    """All the charts that were read from `start`. With none, an error gives the causes."""
    charts = [chart for file in files for chart in file.charts]
    if charts:
        return charts
    errors = [loss for file in files for loss in file.losses]
    if len(errors) == 1:
        raise errors[0]
    causes = "".join(f"\n{error}" for error in errors[:20])
    raise RhythmLabError(f"holds no chart that loads. {_formats()}{causes}", start)


def read_all(start: Path, encoding: str | None = None) -> list[ChartFile]:
    """The chart file at `start`, or each one in that folder or zip, with its charts and faults."""
    check_encoding(encoding)
    files: list[ChartFile] = []
    notes = 0

    def refuse(error: RhythmLabError, *faults: RhythmLabError) -> None:
        path = Path(error.file or start)
        files.append(ChartFile(path, b"", faults=[*faults, error], losses=[error]))

    for file in chart_files(start, refuse, encoding):
        try:
            charts = read_file(file)
        except RhythmLabError as error:
            refuse(error, *file.faults)
            continue
        files.append(replace(file, charts=charts, data=b""))  # A library's bytes are not kept.
        notes += sum(map(len, charts)) if isinstance(file.place, Archive) else 0
        if notes > 5 * MAX_NOTES:
            raise RhythmLabError(f"holds over {5 * MAX_NOTES:,} notes. Load fewer songs.", start)
    return _without_older_copies(files)


def _without_older_copies(files: list[ChartFile]) -> list[ChartFile]:
    """StepMania saves a song as both .ssc and .sm, and then reads only the .ssc."""

    def songs(file: ChartFile) -> set[object]:
        by_music = {(c.title, c.music.name) for c in file.charts if c.music}
        return {(file.path.parent, song) for song in (file.path.stem.lower(), *by_music)}

    newer = [f for f in files if f.path.suffix.lower() == ".ssc" and f.charts]
    known = {song for file in newer for song in songs(file)}
    return [f for f in files if f.path.suffix.lower() != ".sm" or known.isdisjoint(songs(f))]


def locate(source: str | PathLike[str]) -> Path:
    """The existing file or folder that a path or a bundled name means."""
    if not isinstance(source, str | PathLike) or not str(source).strip():
        raise RhythmLabError(f"{source!r:.40} is not a chart. Give a song's name or a path.")
    path = as_path(source)
    finish_saving(path.parent)
    if os.path.isfile(path):  # noqa: PTH113 (Path's own raises for a name that is too long)
        return path.with_suffix(".csv") if path.suffix.lower() == ".toml" else path
    songs = bundled_songs()
    name = str(source).strip().lower().replace(" ", "-").replace("_", "-")
    if isinstance(source, str) and name in songs:
        return bundled("charts") / f"{name}.csv"
    if name in (file.name for file in bundled("charts").glob("*.osu")):
        return bundled("charts") / name
    if os.path.isdir(path):  # noqa: PTH112
        return path
    near = get_close_matches(path.name[:200], [*songs, *Disk().names(path.parent)], n=1)
    hint = f"Did you mean {near[0]!r}? " if near else ""
    raise RhythmLabError(
        f"there is no such file or song. {hint}The bundled songs are {', '.join(songs)}.", source
    )


def chart_files(path: Path, on_error: OnError, encoding: str | None = None) -> Iterator[ChartFile]:
    """The chart file at `path`, or each one in that folder or zip, with its bytes."""
    disk = Disk()
    for found in _loadable_in(path) if path.is_dir() else [path]:
        try:
            place = disk
            paths = [found]
            if found.suffix.lower() in ARCHIVES:
                place = Archive(found, encoding)
                paths = [inner for inner in sorted(place.sizes) if _is_chart(inner)]
                size = sum(place.sizes[inner] for inner in paths)
                check_size(size, 4 * MAX_BYTES, found)
                if any(inner.suffix.lower() in ARCHIVES for inner in place.sizes):
                    cure = "Unzip it, and use those."
                    on_error(RhythmLabError(f"holds other zips, which are not read. {cure}", found))
            elif found.suffix.lower() not in READERS:
                raise RhythmLabError(f"is not a chart, going by its name. {_formats()}", found)
        except RhythmLabError as error:
            on_error(error)
            continue
        for inner in paths:
            try:
                yield ChartFile(inner, place.read(inner), place, encoding)
            except RhythmLabError as error:
                on_error(error)


def read_file(file: ChartFile) -> list[Chart]:
    """The charts of one file, by the reader for its suffix. Every error names a file."""
    if not file.data or file.data.isspace():
        raise file.error("is empty. Save or download it again.")
    try:
        # Absurd numbers overflow on the way; the chart's own checks then refuse them.
        with np.errstate(all="ignore"):
            charts = list(READERS[file.path.suffix.lower()](file))
    except RhythmLabError as error:
        if error.file is not None:
            raise
        raise file.error(error.message, error.line) from None
    if not charts and file.losses:
        raise file.losses[0]
    if not charts:
        raise file.error("holds no chart. Check that it is whole, and that its suffix is right.")
    return list(_with_distinct_names(charts))


def _with_distinct_names(charts: list[Chart]) -> Iterator[Chart]:
    seen: Counter[str] = Counter()
    for chart in charts:
        seen[chart.name] += 1
        count = seen[chart.name]
        yield chart if count == 1 else replace(chart, name=f"{chart.name} ({count})".strip())


def _loadable_in(folder: Path) -> list[Path]:
    for interrupted in list(folder.rglob(PENDING)):
        finish_saving(interrupted.parent)
    # Hidden folders hold Jupyter's checkpoints and files that are still being written.
    depth, songs = len(folder.parts), filter(is_song, folder.rglob("*"))
    visible = (path for path in songs if not any(name[0] == "." for name in path.parts[depth:]))
    return sorted(path for path in visible if not path.is_dir())


def is_song(path: Path) -> bool:
    """Whether its name is that of a chart or a zip."""
    return path.suffix.lower() in (*READERS, *ARCHIVES)


def _is_chart(path: Path) -> bool:
    # macOS adds a hidden "._name" beside each file that it zips or copies.
    return path.suffix.lower() in READERS and not path.name.startswith(".")


def _formats() -> str:
    return f"A chart's name ends in one of {' '.join([*READERS, *ARCHIVES])}"
