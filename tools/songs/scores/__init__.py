"""The songs. Each file here is one score, and gives its name to the chart."""

from importlib import import_module
from pkgutil import iter_modules

from tools.songs.score import Song

SONGS: dict[str, Song] = {
    file.name.replace("_", "-"): import_module(f"{__name__}.{file.name}").SONG
    for file in iter_modules(__path__)
}
