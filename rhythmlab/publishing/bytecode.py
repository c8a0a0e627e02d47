"""Compiles the modules that a game imports, so that each visitor's browser does not have to.

Bytecode is for one version of Python, so Pyodide itself makes it, under Node.
"""

from hashlib import sha256
from pathlib import Path

from rhythmlab.publishing import downloads
from rhythmlab.publishing.files import Files, lay_out, unzip, zipped

_SCRIPT = Path(__file__).with_name("pages") / "compile.mjs"
_STANDARD_LIBRARY = f"lib/python{downloads.PYTHON_VERSION.replace('.', '')}.zip/"


def compiled(pyodide: Files, packages: dict[str, Files]) -> tuple[Files, dict[str, Files]]:
    """Pyodide's files and the packages' files, each with bytecode added."""
    archive = zipped({path: data for files in packages.values() for path, data in files.items()})

    def make(folder: Path) -> Path:
        lay_out(pyodide | {"packages.zip": archive, _SCRIPT.name: _SCRIPT.read_bytes()}, folder)
        command = [*downloads.node_tool("node"), _SCRIPT.name]
        downloads.run_in(folder, command, "rhythmlab does not start on Pyodide, under Node.js.")
        for old in folder.parent.glob("bytecode-*"):
            old.unlink(missing_ok=True)
        return folder / "bytecode.zip"

    key = sha256(archive + pyodide["pyodide.mjs"]).hexdigest()[:16]
    bytecode = unzip(downloads.cached(f"bytecode-{key}", make))
    library = {}
    for path, source in unzip(pyodide["python_stdlib.zip"]).items():
        code = bytecode.get(_STANDARD_LIBRARY + path)
        library[f"{path}c" if code else path] = code or source
    return pyodide | {"python_stdlib.zip": zipped(library)}, {
        name: files | {cache_path(path): code for path in files if (code := bytecode.get(path))}
        for name, files in packages.items()
    }


def cache_path(source: str) -> str:
    """Where Python looks for the bytecode of a source file.

    >>> cache_path("numpy/version.py")
    'numpy/__pycache__/version.cpython-314.pyc'
    """
    path, version = Path(source), downloads.PYTHON_VERSION.replace(".", "")
    return (path.parent / "__pycache__" / f"{path.stem}.cpython-{version}.pyc").as_posix()
