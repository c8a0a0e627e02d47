"""Buttons that carry files between the user's computer and the kernel, wherever that runs."""

from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from pathlib import PureWindowsPath

import traitlets

from rhythmlab.errors import RhythmLabError
from rhythmlab.files.saving import safe_name
from rhythmlab.files.zips import zipped
from rhythmlab.ui.page import PageWidget, Requests, file_beside

MAX_UPLOAD_MB = 200
"""For each file. It is held in memory while it arrives, and Binder promises only 450 MB."""


class Upload(PageWidget):
    """Sends the chosen files in pieces: one message over 10 MiB would cut the kernel off.

    `on_file(name, data)` gets each whole file, under a safe name, and then `on_done()` hears that
    there are no more. What either returns, or the message of what it raises, is shown as text.
    """

    _esm = file_beside(__file__, "transfer.js")
    label = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    limit_mb = traitlets.Int().tag(sync=True)

    def __init__(
        self,
        label: str,
        accept: Iterable[str],
        on_file: Callable[[str, bytes], str | None],
        on_done: Callable[[], str | None] = lambda: None,
        limit_mb: int = MAX_UPLOAD_MB,
    ) -> None:
        """`accept` lists the suffixes that the file dialog offers, such as [".ogg", ".mp3"]."""
        self._on_file, self._on_done = on_file, on_done
        self._arriving, self._data = "", BytesIO()
        self.is_busy = False
        """Whether an upload has begun, and has not yet ended."""
        requests: Requests = {"piece": self._take_piece, "done": self._finish}
        super().__init__(None, requests, label=label, accept=",".join(accept), limit_mb=limit_mb)

    def _finish(self) -> str | None:
        self.is_busy = False
        return self._on_done()

    def _take_piece(
        self, file: str, name: str, size: int, offset: int, data: bytes = b""
    ) -> str | None:
        """`file` tells this upload from any other of the same name."""
        self.is_busy = True
        name = safe_name(PureWindowsPath(name).name)
        if max(size, offset + len(data)) > self.limit_mb * 10**6:
            raise RhythmLabError(
                f"is {size / 10**6:,.1f} MB, and the limit is {self.limit_mb} MB. "
                "Leave out any video, or bring it in with Jupyter's own file browser.",
                name,
            )
        if offset == 0:
            self._arriving, self._data = file, BytesIO()
        if (file, offset) != (self._arriving, self._data.tell()):
            raise RhythmLabError("was interrupted by another upload. Choose it again.", name)
        self._data.write(data)
        if self._data.tell() < size:
            return None
        whole, self._data = self._data.getvalue(), BytesIO()  # getvalue makes no copy.
        return self._on_file(name, whole)


class Download(PageWidget):
    """One click saves the (name, bytes) that `make()` gives. The notebook keeps no copy."""

    _esm = file_beside(__file__, "transfer.js")
    label = traitlets.Unicode().tag(sync=True)

    def __init__(self, label: str, make: Callable[[], tuple[str, bytes]]) -> None:
        self._make = make
        self._made: dict[str, bytes] = {}
        super().__init__(None, {"prepare": self._prepare, "fetch": self._fetch}, label=label)

    def start(self) -> None:
        """Download now, in the page that has the focus."""
        self.tell("start")

    def _prepare(self, click: str) -> str:
        name, self._made[click] = self._make()
        return safe_name(name)

    def _fetch(self, click: str) -> bytes:
        return self._made.pop(click)


def one_file(files: Sequence[tuple[str, bytes]], zip_name: str) -> tuple[str, bytes]:
    """For a `Download`: the only file, or else a zip of them all, numbered in order."""
    if len(files) == 1:
        return files[0]
    numbered = {f"{number:02}_{name}": data for number, (name, data) in enumerate(files, 1)}
    return zip_name, zipped(numbered)
