"""The widget that shows a scene: it carries a session's messages over Jupyter's wire."""

import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

import rhythmlab
from rhythmlab.engine import Scene
from rhythmlab.widget.link.packet import Parcel
from rhythmlab.widget.link.printing import printed
from rhythmlab.widget.link.script import FOLDER, script
from rhythmlab.widget.link.session import Message, Session

MAX_PRINTED = 2000
"""Characters of a scene's printing that go with one reply. The newest are kept."""


class Screen(anywidget.AnyWidget):
    """Runs any scene in the browser. `rl.play` makes one for you."""

    _esm = script("loader.js")
    _css = (FOLDER / "screen.css").read_text(encoding="utf-8")
    source = traitlets.Unicode(script("screen.js")).tag(sync=True)
    canvas_id = traitlets.Unicode().tag(sync=True)
    notice = traitlets.Unicode().tag(sync=True)
    """A line of plain text under the picture."""

    def __init__(
        self,
        scene: Scene,
        on_scene: Callable[[Scene], None] = lambda _: None,
        on_result: Callable[[Any], None] = lambda _: None,
    ) -> None:
        self.session = Session(scene, on_scene, on_result)
        self.error: str | None = None
        """The traceback of the exception that stopped the game."""
        self.lock = threading.RLock()  # Under some JupyterLabs, messages come on their own thread.
        super().__init__(canvas_id=self.session.loop.canvas.connect())
        self.on_msg(self._answer)

    def show(self, scene: Scene) -> None:
        """Leave the present scene, and wait at the start of `scene`."""
        with self.lock:
            self.session.show(scene)
            self.error = None
        self.send({"changed": True})

    def close(self) -> None:
        """Remove every view, and close the widgets that this one made."""
        if self.comm is not None:
            self.session.loop.canvas.close()
            self.layout.close()
        super().close()

    def _answer(self, _: object, request: Message, __: object) -> None:
        if "client" not in request:
            return
        with self.lock:
            with printed() as output:
                parcel = self._reply(request, output.getvalue)
            if parcel is None:
                return
            self._send_back(request, parcel)
            if request["kind"] == "still" and self.error is None:
                self._preload(request)

    def _reply(self, request: Message, output: Callable[[], str]) -> Parcel | None:
        files = self.session.files
        if self.error is None:
            try:
                reply = self.session.answer(request)
                return files.pack(reply | {"printed": output()[-MAX_PRINTED:]}) if reply else None
            except (Exception, SystemExit, KeyboardInterrupt) as error:
                self.error = describe(error)
        return files.pack({"kind": "error", "text": self.error, "printed": output()[-MAX_PRINTED:]})

    def _preload(self, request: Message) -> None:
        """Send the big files after the picture, so that they load while the title is read."""
        try:
            self.session.preload()
        except Exception as error:
            self.error = describe(error)
            self.send({"changed": True})
            return
        if self.session.files.are_waiting:
            self._send_back(request, self.session.files.pack({"kind": "files"}))

    def _send_back(self, request: Message, parcel: Parcel) -> None:
        number, follows, buffers = parcel
        envelope = {"client": request["client"], "to": request["number"], "n": number}
        self.send(envelope | {"follows": follows}, buffers)


def describe(error: BaseException) -> str:
    """The traceback, from the first line that is not the package's own."""
    report = traceback.TracebackException.from_exception(error)
    package = str(Path(rhythmlab.__file__).parent)
    ours = [entry.filename.startswith(package) for entry in report.stack]
    del report.stack[: ours.index(False) if False in ours else 0]
    return "".join(report.format())
