"""Tools that look inside a scene, a play, a sheet or a chart. Each widget has a static figure.

Names load on first use; `__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
