"""What the notebooks use: `from rhythmlab import course`.

`checks` has the exercises, `hand_ins`, `grading` and `class_board` what a class needs,
`inspectors` the tools that look inside a running scene, and `exhibits` the deliberately wrong
versions. Names load on first use; `__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
