"""The Python of a game's page: only what a game can use, in the form that starts soonest."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import Any

import anywidget._version

from rhythmlab.files.zips import zipped
from rhythmlab.publishing import downloads
from rhythmlab.publishing.bytecode import bytecode_for, in_place_of_source, made_on_pyodide
from rhythmlab.publishing.files import Files, joined, unzip
from rhythmlab.publishing.packages import site_packages
from rhythmlab.publishing.page_modules import is_left_off_a_page, is_on_a_page

_AFTER_THE_SNAPSHOT = ("numpy", "ipycanvas", "rhythmlab")
"""These need numpy's compiled code, which a snapshot cannot hold."""
_ON_FIRST_USE = b"""import lazy_loader
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
"""
_DOES_NOTHING = b"""def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return lambda *_, **__: None
"""
_NEVER_SIGNALS = b"""class Signal:
    __init__ = connect = lambda *_: None
"""


@cache
def compiled_python() -> tuple[Files, Files, Files]:
    """Python's own modules, the packages, and bytecode for those that every game imports."""
    library, every = downloads.standard_library(), site_packages()
    library = _slim({p: data for p, data in library.items() if not is_left_off_a_page(_module(p))})
    packages = {path: data for path, data in every.items() if _goes(path)}
    packages = _slim(packages) | _quicker_to_import(packages)
    songs = {path: data for path, data in every.items() if "/bundled/charts/" in path}
    # A traceback then has no columns, which only an author's own code needs.
    return library, packages, bytecode_for(library, packages | songs, PYTHONNODEBUGRANGES="1")


def page_python() -> tuple[bytes, Files, Files]:
    """What a page adds to Pyodide: a snapshot, the rest of Python's own modules, and the packages.

    The snapshot is the memory of a Python that has started under Node, and imported all it can.
    """
    library, packages, bytecode = compiled_python()
    early = {p: code for p, code in bytecode.items() if not p.startswith(_AFTER_THE_SNAPSHOT)}
    others = {p: data for p, data in packages.items() if not p.startswith(_AFTER_THE_SNAPSHOT)}
    modules = [_module(path).removesuffix(".__init__") for path in early]
    snapshot = made_on_pyodide(
        "snapshot.mjs",
        in_place_of_source(library, early),
        in_place_of_source(others, early),
        modules,
    )

    def not_yet_imported(files: Files) -> Files:
        return in_place_of_source({p: files[p] for p in files if p not in early}, bytecode)

    return snapshot, not_yet_imported(library), not_yet_imported(packages)


def _slim(files: Files) -> Files:
    sources = {path: data for path, data in files.items() if path.endswith(".py")}

    def make() -> bytes:
        return zipped({path: _only_code(code) for path, code in sources.items()}, compress=False)

    made_from = joined(sources) + Path(__file__).read_bytes()
    return files | unzip(downloads.cached("slim", make, made_from))


def _only_code(source: bytes) -> bytes:
    r"""A module as `python -OO` sees it, and with no annotations of functions.

    A decorator may need them: `dataclass` a class's docstring, and `singledispatch` annotations.

    >>> _only_code(b'def half(x: int) -> float:\n  "Half of it."\n  return x / 2  # Not //.')
    b'def half(x):\n    return x / 2'
    """
    try:
        tree = ast.parse(source)
    except SyntaxError:  # Pyodide's Python may be newer than this one.
        return source
    statements: list[Any] = [tree]
    for node in statements:
        body, decorators = getattr(node, "body", []), getattr(node, "decorator_list", [])
        if body and not any("dataclass" in ast.unparse(one) for one in decorators):
            node.body = [one for one in body if _does_work(one)] or [ast.Pass()]
        if isinstance(node, ast.FunctionDef) and not decorators:
            node.returns = None
            for argument in ast.walk(node.args):
                vars(argument).pop("annotation", None)
        statements += [*body, *getattr(node, "orelse", [])]
    return ast.unparse(tree).encode()


def _does_work(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not is_text and not isinstance(statement, ast.Assert)


def _quicker_to_import(files: Files) -> Files:
    """Files to take the place of those that would spend a visitor's time for nothing."""
    versions = {
        name: value
        for name, value in vars(anywidget._version).items()
        if "version" in name.lower() and isinstance(value, str)
    }
    parts = ("__init__", "display", "core/__init__", "core/getipython", "core/interactiveshell")
    return {
        # A page has no notebook, and no file that is edited while it runs.
        **{f"IPython/{part}.py": _DOES_NOTHING for part in parts},
        "psygnal.py": _NEVER_SIGNALS,
        # These only give numpy its docstrings.
        "numpy/_core/_add_newdocs.py": b"",
        "numpy/_core/_add_newdocs_scalars.py": b"",
        # Each kind of control is imported when a panel first makes one.
        "ipywidgets/widgets/__init__.pyi": files["ipywidgets/widgets/__init__.py"],
        "ipywidgets/widgets/__init__.py": _ON_FIRST_USE,
        "ipywidgets/__init__.py": files["ipywidgets/__init__.py"].replace(
            b".widgets import *", b".widgets import Widget, __all__, __getattr__"
        ),
        # Looking up a version would import some twenty modules.
        "anywidget/_version.py": f"vars().update({versions})".encode(),
    }


def _goes(path: str) -> bool:
    """Whether a package's file is needed on a page. With it go its version and its licence."""
    top, _, inner = path.partition("/")
    if top.lower().startswith(("ipython", "psygnal")):  # They have stand-ins.
        return False
    if top.endswith(".dist-info"):
        is_wanted = re.search("METADATA|LICEN|COPYING", inner, re.IGNORECASE)
        return bool(is_wanted) and is_on_a_page(
            top.partition("-")[0].lower().replace("pyyaml", "yaml")
        )
    return is_on_a_page(_module(path)) and not path.endswith(".map")


def _module(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")
