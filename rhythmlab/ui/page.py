"""A widget whose script talks to Python. `kernel.js` is the page's half."""

import re
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget

from rhythmlab.errors import RhythmLabError

if TYPE_CHECKING:
    from rhythmlab.ui.panel import Panel

PIECE_BYTES = 2 * 2**20
"""A file goes in pieces, so that a game's frames can pass between them."""

Requests = Mapping[str, Callable[..., object]]
"""By name, what the page may call. Its values arrive as keyword arguments."""

_IMPORT = re.compile(r'^import [^;]* from "(\..+)";\n', re.MULTILINE)


@cache
def file_beside(module: str, name: str) -> str:
    """A style sheet or a script from the folder of a `__file__`.

    anywidget loads a single file, so a script comes after each module that it imports.
    """
    texts: dict[Path, str] = {}

    def include(path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        for imported in _IMPORT.findall(text):
            if (path.parent / imported).resolve() not in texts:
                include((path.parent / imported).resolve())
        texts[path] = _IMPORT.sub("", text)

    include(Path(module).parent / name)
    return "\n".join(texts.values())


LOADER = file_beside(__file__, "loader.js")
"""The `_esm` of a widget with much code, which it keeps in a trait called `source`."""


def describe(error: Exception) -> str:
    """Why something failed, for the user to read."""
    return str(error) if isinstance(error, RhythmLabError) else f"{type(error).__name__}: {error}"


class PageWidget(anywidget.AnyWidget):
    """Carries out the page's requests, under the lock of its `panel`.

    After `kernel.tell(name, values)`, the panel shows what the request says, or why it failed.
    After `kernel.ask(name, values)`, the page gets that: plain data, bytes or a `Sound`.
    """

    def __init__(
        self, panel: "Panel | None" = None, requests: Requests | None = None, **traits: Any
    ) -> None:
        super().__init__(**traits)
        self._panel, self._requests = panel, requests or {}
        self._unsent: dict[str, bytes] = {}
        self.on_msg(self._take_request)

    def tell(self, name: str, **values: object) -> None:
        """Call what each view gave to `kernel.on(name, ...)`."""
        self.send({"name": name, "values": values})

    def close(self) -> None:
        """Let go of any file that the page has not finished fetching."""
        self._unsent = {}
        super().close()

    def _take_request(self, _: object, request: dict[str, Any], buffers: list[memoryview]) -> None:
        if request.get("name") not in self._requests:
            return
        values = request["values"] | ({"data": bytes(buffers[0])} if buffers else {})
        action = partial(self._requests[request["name"]], **values)
        if "ticket" in request:
            self._reply(request, action)
        elif self._panel:
            self._panel.attempt(action)
        else:
            action()

    def _reply(self, request: dict[str, Any], action: Callable[[], Any]) -> None:
        """Bytes go a piece at a time. The page repeats its request for each, with a new `start`."""
        ticket, start = request["ticket"], request.get("start", 0)
        try:
            with self._panel.lock if self._panel else nullcontext():
                answer: Any = self._unsent.pop(ticket) if ticket in self._unsent else action()
            if hasattr(answer, "as_wav"):
                answer = answer.as_wav().data if request.get("as_wav") else answer.data
        except Exception as error:  # A callback belongs to no cell, so no cell would show it.
            self.send({"ticket": ticket, "error": describe(error)})
            return
        if not isinstance(answer, bytes):
            self.send({"ticket": ticket, "answer": answer})
            return
        end = min(start + PIECE_BYTES, len(answer))
        if end < len(answer):
            self._unsent[ticket] = answer
        self.send({"ticket": ticket, "end": end, "size": len(answer)}, [answer[start:end]])
