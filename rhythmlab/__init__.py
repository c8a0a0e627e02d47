"""A rhythm-game laboratory inside Jupyter: `rl.play("first-steps")`.

Each name is imported on first use, so that `import rhythmlab` is instant and a script that only
judges replays never loads the widgets, pandas or matplotlib. `__init__.pyi` lists the names.
"""

import sys

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if sys.platform == "emscripten":  # In a browser.
    from rhythmlab import on_pyodide

    sys.meta_path.append(on_pyodide.OnDemand())
