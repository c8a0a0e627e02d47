"""The whole lab: a front page, a first song to play, and the notebooks in JupyterLite."""

import json
import sys
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from rhythmlab.chart import bundled_songs, load_chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.folders import bundled
from rhythmlab.files.templates import render
from rhythmlab.files.zips import zipped
from rhythmlab.publishing import downloads
from rhythmlab.publishing.bytecode import PAGES, beside_source, bytecode_for, in_place_of_source
from rhythmlab.publishing.files import Files, files_in, hash_of, joined, unzip
from rhythmlab.publishing.game_files import game_of_charts
from rhythmlab.publishing.game_page import game_page, runtime
from rhythmlab.publishing.lab_files import notebook_titles
from rhythmlab.publishing.packages import python_packages, site_packages

EXTENSIONS = (
    "@jupyterlite/pyodide-kernel-extension",
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
    "ipycanvas",
    "jupyterlab_pygments",
)
KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{downloads.PYODIDE_VERSION}/full"
"""Our own version's, since the list of packages has the hashes of that version's files."""
# The kernel fetches each of these unless it is told that it has them.
_KERNEL_NEEDS = ("micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython")


def lab_site(contents: Files) -> Files:
    """The site's folder. `contents` are the files that JupyterLite's file browser shows."""
    if not find_spec("jupyterlite_pyodide_kernel"):
        raise RhythmLabError(f"The lab's site needs JupyterLite. {downloads.INSTALL_THE_EXTRA}")
    first_song = game_of_charts([load_chart(bundled_songs()[0])])
    play = game_page(first_song, runtime())
    return {
        "index.html": render(PAGES / "front.html", notebooks=notebook_titles(contents)).encode(),
        "logo.png": (bundled("assets") / "logo.png").read_bytes(),
        ".nojekyll": b"",
        **{f"play/{name}": data for name, data in play.items()},
        **{f"course/{name}": data for name, data in _jupyterlite(contents).items()},
    }


@cache
def lab_python() -> tuple[Files, dict[str, Files]]:
    """Pyodide's files, and each package's. What a game imports has bytecode too."""
    pyodide, packages = downloads.pyodide(), python_packages()
    library = downloads.standard_library()
    bytecode = bytecode_for(library, site_packages())
    pyodide["python_stdlib.zip"] = zipped(in_place_of_source(library, bytecode))
    return pyodide, {name: beside_source(files, bytecode) for name, files in packages.items()}


def _jupyterlite(contents: Files) -> Files:
    extensions = {name: _extension(name) for name in EXTENSIONS}
    settings = {
        "appName": "rhythmlab",
        "exposeAppInBrowser": True,
        "litePluginSettings": {
            KERNEL: {
                "pyodideUrl": "./static/pyodide/pyodide.mjs",
                "loadPyodideOptions": {"packages": ["rhythmlab", *_KERNEL_NEEDS]},
            }
        },
    }
    options = {
        "apps": ["lab"],
        "federated_extensions": [str(path) for path in extensions.values()],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    source = {f"files/{name}": data for name, data in contents.items()}
    source["jupyter-lite.json"] = json.dumps({"jupyter-config-data": settings}).encode()
    source["jupyter_lite_config.json"] = json.dumps({"LiteBuildConfig": options}).encode()

    def build() -> bytes:
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        with downloads.built(command, source, "JupyterLite could not build the site.") as folder:
            return zipped(files_in(folder / "_output"), compress=False)

    versions = [(path / "package.json").read_bytes() for path in extensions.values()]
    inputs = [zipped(source, compress=False), version("jupyterlite-core").encode(), *versions]
    site = unzip(downloads.cached("jupyterlite", build, b"".join(inputs)))
    script = b'<script type="module" src="../lab.js"></script></head>'
    site["lab/index.html"] = site["lab/index.html"].replace(b"</head>", script)
    site["lab.js"] = (PAGES / "lab.js").read_bytes()
    kernel_wheels = extensions[EXTENSIONS[0]] / "static" / "pypi"
    return site | {f"static/pyodide/{n}": data for n, data in _pyodide(kernel_wheels).items()}


def _extension(name: str) -> Path:
    """The folder of an installed JupyterLab extension."""
    from jupyter_core.paths import jupyter_path

    places = [f"{sys.prefix}/share/jupyter/labextensions", *jupyter_path("labextensions")]
    for place in places:
        if Path(place, name).is_dir():
            return Path(place, name)
    raise RhythmLabError(f"The extension {name} is missing. {downloads.INSTALL_THE_EXTRA}")


def _pyodide(kernel_wheels: Path) -> Files:
    """Pyodide, with a package list in which what the lab starts with comes from the site itself."""
    pyodide, packages = lab_python()
    files, ours = dict(pyodide), dict(packages)
    lock = json.loads(files["pyodide-lock.json"])
    for entry in lock["packages"].values():
        entry["file_name"] = f"{DISTRIBUTION}/{entry['file_name']}"
    ours["micropip"] = downloads.wheel("micropip==0.11.1")
    for wheel in sorted(kernel_wheels.glob("*.whl")):
        ours[wheel.name.partition("-")[0].replace("_", "-")] = unzip(wheel)
    for name, package in ours.items():
        described = next(path for path in package if path.endswith(".dist-info/METADATA"))
        stem = described.removesuffix(".dist-info/METADATA")
        # The build tag keeps a browser from taking an old wheel from its cache.
        wheel_name = f"{stem}-0{hash_of(joined(package))}-py3-none-any.whl"
        files[wheel_name] = zipped(package)
        lock["packages"][name] = {
            "name": name,
            "version": stem.rpartition("-")[2],
            "file_name": wheel_name,
            "sha256": sha256(files[wheel_name]).hexdigest(),
            "install_dir": "site",
            "package_type": "package",
            "imports": [],
            "depends": [other for other in ours if other != name] if name == "rhythmlab" else [],
        }
    return files | {"pyodide-lock.json": json.dumps(lock).encode()}
