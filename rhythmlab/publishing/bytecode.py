"""Compiles the modules that a game imports, so that each visitor's browser does not have to.

Bytecode is for one version of Python, so Pyodide itself makes it, under Node.
"""

import json
import re
from pathlib import Path

from rhythmlab.files.zips import zipped
from rhythmlab.publishing import downloads
from rhythmlab.publishing.files import Files, joined, unzip

PAGES = Path(__file__).with_name("pages")
# By itself, Node would print all of Pyodide's source, which is one long line.
_BRIEF_ERRORS = b"""process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});
"""


def pyodide_with(library: Files) -> Files:
    """Pyodide's files as a game's page has them: these modules, and no packages to download."""
    files = downloads.pyodide()
    lock = json.loads(files["pyodide-lock.json"]) | {"packages": {}}
    files["pyodide-lock.json"] = json.dumps(lock).encode()
    return files | {"python_stdlib.zip": zipped(library, compress=False)}


def bytecode_for(library: Files, packages: Files, **environment: str) -> Files:
    """Bytecode, by the path of its source. `library` has Python's own modules."""
    return unzip(made_on_pyodide("compile.mjs", library, packages, environment))


def made_on_pyodide(script: str, library: Files, packages: Files, argument: object) -> bytes:
    """The file that one of our scripts writes. It is kept until an input changes."""
    inputs = pyodide_with(library) | {f"packages/{path}": data for path, data in packages.items()}
    inputs[script] = _BRIEF_ERRORS + (PAGES / script).read_bytes()
    text = json.dumps(argument)

    def make() -> bytes:
        command = [*downloads.node_tool("node"), script, text]
        with downloads.built(command, inputs, "Pyodide has stopped, under Node.js.") as folder:
            return (folder / "made").read_bytes()

    return downloads.cached(Path(script).stem, make, joined(inputs) + text.encode())


def in_place_of_source(files: Files, bytecode: Files) -> Files:
    """`files`, with bytecode where there is some.

    >>> in_place_of_source({"a.py": b"source", "b.py": b"source"}, {"a.py": b"code"})
    {'a.pyc': b'code', 'b.py': b'source'}
    """
    return {
        f"{path}c" if path in bytecode else path: bytecode.get(path, data)
        for path, data in files.items()
    }


def beside_source(files: Files, bytecode: Files) -> Files:
    """`files`, with bytecode where Python looks for it when it has the source too."""
    tag = f"cpython-{downloads.PYTHON_VERSION.replace('.', '')}"
    return files | {
        re.sub(r"([^/]+)\.py$", rf"__pycache__/\1.{tag}.pyc", path): bytecode[path]
        for path in sorted(files.keys() & bytecode.keys())
    }
