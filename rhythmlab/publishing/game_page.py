"""One page that is only one game: that game's files, and a runtime that is the same for all."""

import re
from functools import cache
from importlib.metadata import distribution

from rhythmlab.files.templates import render
from rhythmlab.publishing import downloads
from rhythmlab.publishing.bytecode import PAGES, pyodide_with
from rhythmlab.publishing.files import Files, hash_of, joined
from rhythmlab.publishing.game_files import GameFiles
from rhythmlab.publishing.page_python import page_python
from rhythmlab.publishing.prepared_song import effects_made_beforehand

_OWN = ("page.js", "widgets.js", "worker.js", "game.css")


def game_page(game: GameFiles, runtime: Files) -> Files:
    """The page's folder. Names change with contents, so that no browser keeps an old part."""
    folder = f"runtime-{hash_of(joined(runtime))}"
    files = {f"{folder}/{name}": data for name, data in runtime.items()}
    own = f"game-{hash_of(joined(game.files))}"
    files[f"{own}.bin"] = joined(game.files)
    download = sum(len(data) for path, data in files.items() if path.endswith(".bin"))
    page = render(PAGES / "game.html", title=game.title, download=download, runtime=folder, own=own)
    return {"index.html": page.encode(errors="replace"), **files}


@cache
def runtime() -> Files:
    """The files that every game's page has, in a folder of their own."""
    snapshot, library, packages = page_python()
    ours = {path: data for path, data in packages.items() if path.startswith("rhythmlab")}
    bundles = {
        "python": pyodide_with(library),
        "snapshot": {"snapshot": snapshot},
        "packages": {path: data for path, data in packages.items() if path not in ours},
        "rhythmlab": ours | effects_made_beforehand(),
        "widgets": {"js": _widget_code(), "css": _widget_styles()},
    }
    vorbis = downloads.npm_package("@wasm-audio-decoders/ogg-vorbis@0.1.20")
    return {
        **{f"{name}.bin": _bundle(name, files) for name, files in bundles.items()},
        **{name: (PAGES / name).read_bytes() for name in _OWN},
        "zstd.js": downloads.npm_package("zstddec@0.3.4")["dist/zstddec.mjs"],
        "vorbis.js": vorbis["dist/ogg-vorbis-decoder.min.js"],
    }


def _bundle(name: str, files: Files) -> bytes:
    """The files as Zstandard, which no host takes for its own compression, as some do gzip."""
    import zstandard  # The lab's site imports this file too, and has no use for it.

    whole = joined(files)
    return downloads.cached(f"bundle-{name}", lambda: zstandard.compress(whole, level=19), whole)


def _widget_code() -> bytes:
    """Each widget library's JavaScript for pages outside JupyterLab, as modules of RequireJS."""
    manager = downloads.npm_package("@jupyter-widgets/html-manager@1.0.15")["dist/libembed-amd.js"]
    modules = re.split(rb'(?=define\("@jupyter-widgets/)', manager)
    wanted = re.compile(rb'define\("@jupyter-widgets/(base|controls)"')
    code = [downloads.npm_package("requirejs@2.3.8")["require.js"], *filter(wanted.match, modules)]
    for name in ("anywidget", "ipycanvas"):
        files = distribution(name).files or ()
        script = next(f for f in files if f.match(f"nbextensions/{name}/index.js")).read_binary()
        code.append(script.replace(b"define(", f'define("{name}",'.encode(), 1))
    return b"\n;".join(code)


def _widget_styles() -> bytes:
    controls = downloads.npm_package("@jupyter-widgets/controls@5.0.13")
    names = ("materialcolors", "labvariables", "lumino", "nouislider", "widgets-base")
    return re.sub(rb"(?m)^@import .*", b"", b"".join(controls[f"css/{name}.css"] for name in names))
