"""Finding charts: by a bundled name, or in a file, a folder or a zip."""

import gc
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from os import PathLike
from pathlib import Path

import numpy as np

from rhythmlab.chart.formats import READERS
from rhythmlab.chart.formats.own_settings import read_level
from rhythmlab.chart.model import Chart
from rhythmlab.chart.places import Archive, Disk, Place
from rhythmlab.chart.source import MAX_NOTES, ChartFile
from rhythmlab.errors import RhythmLabError
from rhythmlab.folders import bundled
from rhythmlab.reading import MAX_BYTES, as_path, check_size

ARCHIVES = (".zip", ".osz", ".qp", ".smzip")
OnError = Callable[[RhythmLabError], object]


class ChartWarning(UserWarning):
    """A bad file in a folder or zip was passed over."""


def bundled_songs() -> list[str]:
    """The names of the songs that come with rhythmlab, easiest first."""
    charts = bundled("charts").glob("*.csv")
    return [name for _, name in sorted((read_level(path), path.stem) for path in charts)]


def load_chart(source: str | PathLike[str] | Chart, which: int | str | None = None) -> Chart:
    """A bundled song by name, or a chart from a file, folder or zip. A Chart is handed back.

    Of several charts, `which` picks one by index or by name. Otherwise it is the first with notes.
    """
    if isinstance(source, Chart):
        return source
    return pick_chart(load_charts(source), which)


def pick_chart(charts: list[Chart], which: int | str | None) -> Chart:
    """The chart with that index, that name, or that word in its name."""
    if which is None:
        return next((chart for chart in charts if len(chart)), charts[0])
    if isinstance(which, str):
        wanted = which.strip().lower()
        exact = [chart for chart in charts if chart.name.lower() == wanted]
        if found := exact or [chart for chart in charts if wanted in chart.name.lower().split()]:
            return found[0]
    elif isinstance(which, int | np.integer) and -len(charts) <= which < len(charts):
        return charts[which]
    choices = ", ".join(f"{index} ({chart.name!r})" for index, chart in enumerate(charts[:50]))
    raise RhythmLabError(f"{charts[0].title!r} has no chart {which!r}. Choose from {choices}.")


def load_charts(path: str | PathLike[str], on_error: OnError | None = None) -> list[Chart]:
    """Every chart in a file, in file order; or in a folder or zip, by file name.

    A bad file among good ones gives a `ChartWarning`, or is handed to `on_error`.
    """
    start = locate(path)
    charts: list[Chart] = []
    errors: list[RhythmLabError] = []
    for file in chart_files(start, errors.append):
        try:
            charts += read_file(file)
        except RhythmLabError as error:
            errors.append(error)
        if isinstance(file.place, Archive) and sum(map(len, charts)) > 5 * MAX_NOTES:
            raise RhythmLabError(f"holds over {5 * MAX_NOTES:,} notes. Load fewer songs.", start)
    if not charts:
        if len(errors) == 1:
            raise errors[0]
        causes = "".join(f"\n{error}" for error in errors[:20])
        raise RhythmLabError(f"holds no chart that loads. {_formats()}{causes}", start)
    for passed_over in errors:
        if on_error is None:
            warnings.warn(f"Passed over {passed_over}", ChartWarning, stacklevel=2)
        else:
            on_error(passed_over)
    return charts


def locate(source: str | PathLike[str]) -> Path:
    """The existing file or folder that a path or a bundled name means."""
    if not isinstance(source, str | PathLike) or not str(source).strip():
        raise RhythmLabError(f"{source!r:.40} is not a chart. Give a song's name or a path.")
    path = as_path(source)
    if os.path.isfile(path):  # noqa: PTH113 (Path's own raises for a name that is too long)
        return path.with_suffix(".csv") if path.suffix.lower() == ".toml" else path
    songs = bundled_songs()
    name = str(source).strip().lower().replace(" ", "-").replace("_", "-")
    if isinstance(source, str) and name in songs:
        return bundled("charts") / f"{name}.csv"
    if os.path.isdir(path):  # noqa: PTH112
        return path
    near = get_close_matches(path.name[:200], [*songs, *Disk().names(path.parent)], n=1)
    hint = f"Did you mean {near[0]!r}? " if near else ""
    raise RhythmLabError(
        f"there is no such file or song. {hint}The bundled songs are {', '.join(songs)}.", source
    )


def chart_files(path: Path, on_error: OnError) -> Iterator[ChartFile]:
    """The chart file at `path`, or each one in that folder or zip, with its bytes."""
    disk = Disk()
    inside = sorted(filter(_is_loadable, path.rglob("*"))) if path.is_dir() else [path]
    for found in inside:
        try:
            place: Place = disk
            paths = [found]
            if found.suffix.lower() in ARCHIVES:
                place = Archive(found)
                paths = [inner for inner in sorted(place.members) if _is_chart(inner)]
                size = sum(place.members[inner].file_size for inner in paths)
                check_size(size, 4 * MAX_BYTES, found)
            elif found.suffix.lower() not in READERS:
                raise RhythmLabError(f"is not a chart, going by its name. {_formats()}", found)
        except RhythmLabError as error:
            on_error(error)
            continue
        for inner in paths:
            try:
                yield ChartFile(inner, place.read(inner), place)
            except RhythmLabError as error:
                on_error(error)


def read_file(file: ChartFile) -> list[Chart]:
    """The charts of one file, by the reader for its suffix. Every error names a file."""
    if not file.data or file.data.isspace():
        raise file.error("is empty. Save or download it again.")
    try:
        # Absurd numbers overflow on the way; the chart's own checks then refuse them.
        with np.errstate(all="ignore"), _collector_paused():
            charts = list(READERS[file.path.suffix.lower()](file))
    except RhythmLabError as error:
        if error.file is not None:
            raise
        raise file.error(error.message, error.line) from None
    if not charts:
        raise file.error("holds no chart. Check that it is whole, and that its suffix is right.")
    return charts


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Readers make many small objects and no cycles. Searching those slows large files most."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _is_chart(path: Path) -> bool:
    # macOS adds a hidden "._name" beside each file that it zips or copies.
    return path.suffix.lower() in READERS and not path.name.startswith(".")


def _is_loadable(path: Path) -> bool:
    wanted = _is_chart(path) or (path.suffix.lower() in ARCHIVES and path.name[0] != ".")
    return wanted and ".ipynb_checkpoints" not in path.parts and not path.is_dir()


def _formats() -> str:
    return f"A chart's name ends in one of {' '.join([*READERS, *ARCHIVES])}"
