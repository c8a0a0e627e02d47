"""The part of a game's page that is the same for every game: Python, and the widgets' code."""

import json
from importlib.metadata import distribution
from pathlib import Path

from rhythmlab.publishing import downloads
from rhythmlab.publishing.bytecode import compiled
from rhythmlab.publishing.files import Files, compressed, zipped
from rhythmlab.publishing.packages import python_packages

PAGES = Path(__file__).with_name("pages")
COMPRESSED = ("wasm", "engine", "stdlib", "packages", "widgets")
"""The large files. Each is gzip, named `.bin` so that no host unpacks it on the way."""
_ONLY_FOR_NOTEBOOKS = (
    *("jedi/", "parso/", "numpy/f2py/", "numpy/testing/"),
    *(
        f"rhythmlab/{folder}/"
        for folder in ("course", "cli", "bundled/notebooks", "bundled/charts")
    ),
)


def runtime() -> Files:
    """The files of the folder `runtime/`."""
    pyodide, everything = compiled(downloads.pyodide(), python_packages())
    packages = {
        path: data
        for files in everything.values()
        for path, data in files.items()
        if not path.startswith(_ONLY_FOR_NOTEBOOKS)
    }
    widgets = (
        downloads.npm_package("requirejs@2.3.8")["require.js"],
        downloads.npm_package("@jupyter-widgets/html-manager@1.0.15")["dist/libembed-amd.js"],
    )
    large = {
        "wasm": pyodide["pyodide.asm.wasm"],
        "engine": pyodide["pyodide.asm.mjs"],
        "stdlib": pyodide["python_stdlib.zip"],
        "packages": zipped(packages),
        "widgets": b";\n".join(widgets),
    }
    no_packages = json.loads(pyodide["pyodide-lock.json"]) | {"packages": {}}
    return {
        **{f"{name}.bin": compressed(data) for name, data in large.items()},
        **{name: (PAGES / name).read_bytes() for name in ("page.js", "worker.js", "gzip.js")},
        **{f"{name}.js": _widget_code(name) for name in ("anywidget", "ipycanvas")},
        "game.css": (PAGES / "game.css").read_bytes(),
        "pyodide.mjs": pyodide["pyodide.mjs"],
        "pyodide-lock.json": json.dumps(no_packages).encode(),
    }


def _widget_code(package: str) -> bytes:
    """The JavaScript that an installed widget library has for pages outside JupyterLab."""
    files = distribution(package).files or ()
    return next(f for f in files if f.match(f"nbextensions/{package}/index.js")).read_binary()
