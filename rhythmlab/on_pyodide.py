"""In a browser, loads a large package such as matplotlib only when it is first imported.

JupyterLite does this for the imports in a cell, but not for those inside a function of ours. This
hook downloads without `await`, which a browser allows in the worker that runs Python.
"""

import json
import sysconfig
import zipfile
from collections.abc import Sequence
from hashlib import sha256
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from typing import Any

from rhythmlab.errors import RhythmLabError

ON_DEMAND_IMPORTS = ("matplotlib", "pandas", "PIL", "scipy", "soundfile")


def download(address: str) -> bytes:
    """The file at a web address."""
    request = import_module("js").XMLHttpRequest.new()
    request.open("GET", address, False)
    request.responseType = "arraybuffer"
    try:
        request.send()
    except import_module("pyodide.ffi").JsException as error:
        raise OSError(f"{address} cannot be reached") from error
    if request.status != 200:
        raise OSError(f"{address} answers with the status {request.status}")
    return bytes(request.response.to_bytes())


class NotAvailable(RhythmLabError, ModuleNotFoundError):
    """A package that this page cannot get."""


class OnDemand:
    """The last of Python's finders: it is asked only for what is not installed."""

    def find_spec(self, name: str, path: Sequence[str] | None, _: Any = None) -> ModuleSpec | None:
        if name not in ON_DEMAND_IMPORTS:
            return None
        pyodide = import_module("pyodide_js")
        listed = json.loads(import_module("js").JSON.stringify(pyodide.lockfile))["packages"]
        package = next((key for key in listed if name in listed[key]["imports"]), None)
        if package is None:
            raise NotAvailable(f"A game's page has numpy and pure Python only, and not {name}.")
        try:
            _load(package, listed, pyodide)
        except OSError as error:
            raise NotAvailable(
                f"This needs {package}, which is downloaded when it is first used, but {error}. "
                "Check your network, and run the cell again."
            ) from None
        invalidate_caches()
        return PathFinder.find_spec(name)


def _load(package: str, listed: dict[str, Any], pyodide: Any) -> None:
    entry = listed[package]
    if hasattr(pyodide.loadedPackages, entry["name"]):
        return
    for needed in entry["depends"]:
        _load(needed.lower().replace("_", "-"), listed, pyodide)
    address = import_module("js").URL.new(entry["file_name"], pyodide.lockfileBaseUrl).href
    wheel = download(address)
    if sha256(wheel).hexdigest() != entry["sha256"]:
        raise OSError(f"{address} is not the file that was expected")
    zipfile.ZipFile(BytesIO(wheel)).extractall(sysconfig.get_path("purelib"))
    setattr(pyodide.loadedPackages, entry["name"], address)
