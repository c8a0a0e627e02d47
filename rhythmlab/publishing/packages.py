"""The Python packages that a site holds: this installation's own, less their compiled parts.

Taking them from here keeps each widget's Python and JavaScript at one version.
"""

import re
from functools import cache
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import rhythmlab
from rhythmlab.files.folders import bundled
from rhythmlab.publishing import downloads
from rhythmlab.publishing.files import Files, files_in

ON_DEMAND = {"matplotlib", "pandas", "pillow", "scipy", "soundfile"}
"""Only Pyodide's distribution has builds of these. The lab loads each when it is first used."""
_NEED_A_SERVER = {"jupyter-server", "jupyterlab", "jupyterlab-widgets", "widgetsnbextension"}
_LEFT_OUT = ON_DEMAND | _NEED_A_SERVER | {"av", "nbformat", "tornado", "numpy", "psutil", "loky"}
_IN_A_BROWSER = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "python_version": downloads.PYTHON_VERSION,
    "python_full_version": f"{downloads.PYTHON_VERSION}.0",
    "extra": "",
}
_NOT_NEEDED_TO_RUN = re.compile(
    r"^\.\./|(^|/)(tests|__pycache__)/|\.(so|pyd|pyc|pth|h|a|c|pxd)$"
    r"|/(typeshed/|django-)stubs/"  # For completing the names of packages that a site lacks.
)


@cache
def python_packages() -> dict[str, Files]:
    """The files of rhythmlab, of numpy, and of each pure Python package that rhythmlab needs."""
    numpy = downloads.wheel(downloads.NUMPY)
    packages = {
        "rhythmlab": _our_files(),
        "numpy": {
            path: data
            for path, data in numpy.items()
            if not re.search(r"_tests\.|\.pyi$", path)
            and (path.endswith(".so") or not _NOT_NEEDED_TO_RUN.search(path))
        },
    }
    wanted = _requirements(distribution("rhythmlab"))
    while wanted:
        name = wanted.pop()
        if name not in packages and name not in _LEFT_OUT:
            try:
                installed = distribution(name)
            except PackageNotFoundError:  # Such as one that only another platform installs.
                continue
            packages[name] = installed_files(installed)
            wanted += _requirements(installed)
    # ipycanvas imports Pillow at once, but uses it only for arrays of pixels. Let it wait.
    ipycanvas = packages["ipycanvas"]
    code = ipycanvas["ipycanvas/utils.py"].replace(b"from PIL import Image as PILImage", b"")
    ipycanvas["ipycanvas/utils.py"] = code.replace(b"PILImage.", b'__import__("PIL.Image").Image.')
    return packages


def site_packages() -> Files:
    """The files of all those packages, as they lie in one folder."""
    return {path: data for files in python_packages().values() for path, data in files.items()}


def installed_files(package: Distribution) -> Files:
    """The files of an installed package that run in a browser, with its licence."""
    paths = [path for path in package.files or () if not _NOT_NEEDED_TO_RUN.search(path.as_posix())]
    private = ("direct_url.json", "INSTALLER", "RECORD")  # These can name this machine's folders.
    return {path.as_posix(): path.read_binary() for path in paths if path.name not in private}


def _our_files() -> Files:
    files = files_in(Path(rhythmlab.__file__).parent, "rhythmlab/")
    # In a checkout these lie beside the package.
    for name in ("assets", "charts", "examples", "notebooks"):
        files |= files_in(bundled(name), f"rhythmlab/bundled/{name}/")
    described = installed_files(distribution("rhythmlab"))
    return files | {path: data for path, data in described.items() if ".dist-info/" in path}


def _requirements(package: Distribution) -> list[str]:
    wanted = map(Requirement, package.requires or ())
    return [
        canonicalize_name(one.name)
        for one in wanted
        if one.marker is None or one.marker.evaluate(_IN_A_BROWSER)
    ]
