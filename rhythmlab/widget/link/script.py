"""Joins our JavaScript modules into the single file that anywidget can load."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "js"
_IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


@cache
def script(entry: str) -> str:
    """The module `entry`, with each module that it imports written out once before it."""
    modules: dict[str, str] = {}

    def include(name: str) -> None:
        source = (FOLDER / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in modules:
                include(imported)
        modules[name] = _IMPORT.sub("", source)

    include(entry)
    return "\n".join(modules.values())
