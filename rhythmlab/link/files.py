"""The kernel's record of the images and sounds that the browser holds."""

from collections.abc import Callable, Iterable
from hashlib import blake2b
from typing import cast
from weakref import WeakKeyDictionary

from rhythmlab.audio import Sound
from rhythmlab.engine.picture import Sheet
from rhythmlab.engine.speaker import Cue
from rhythmlab.link.protocol import CueMessage
from rhythmlab.ui.page import PIECE_BYTES

MAX_FILES, MAX_BYTES = 1000, 300 * 2**20
"""Past either, the browser frees what was used least recently. It is sent again if needed."""


class Files:
    """A packet names each image and sound that it uses, and carries it the first time.

    A page that lacks one, after a reload or a lost packet, will `fetch` it.
    """

    def __init__(self) -> None:
        self.named: dict[str, bytes] = {}
        """For the next packet. A file that is large, or has gone before, is empty here."""
        self.evicted: list[str] = []
        self._sent: dict[str, Sheet | Sound] = {}
        """The least recently used comes first."""
        self._sound_names: WeakKeyDictionary[Sound, str] = WeakKeyDictionary()

    def send(self, item: Sheet | Sound) -> str:
        """Make sure that the browser has `item`, and give the name that it has there."""
        name = self._name(item)
        for needed in item.needs if isinstance(item, Sheet) else ():
            self.send(needed)
        is_carried = name not in self._sent and len(item.data) <= PIECE_BYTES
        self.named.setdefault(name, item.data if is_carried else b"")
        self._sent[name] = self._sent.pop(name, item)
        return name

    def fetch(self, name: str) -> bytes | Sound | None:
        """A file that the page has been told of, or None if it has been evicted since."""
        item = self._sent.get(name)
        return item.data if isinstance(item, Sheet) else item

    def cue(self, cue: Cue) -> CueMessage:
        """A cue as the browser reads it, with names in place of sounds."""
        sound = self.send(cue.sound) if cue.sound else None
        stops = self._name(cue.stops) if cue.stops else None
        return cast(CueMessage, cue._asdict() | {"sound": sound, "stops": stops})

    def evict(self, in_use: Callable[[], Iterable[Sheet | Sound]]) -> None:
        """If the browser holds too much, let it free the oldest files that are not `in_use()`."""
        total = sum(map(_decoded_bytes, self._sent.values()))
        if total <= MAX_BYTES and len(self._sent) <= MAX_FILES:
            return
        kept = {*self._names(in_use()), *self.named}
        for name in [name for name in self._sent if name not in kept]:
            if total > MAX_BYTES or len(self._sent) > MAX_FILES:
                total -= _decoded_bytes(self._sent.pop(name))
                self.evicted.append(name)

    def _names(self, items: Iterable[Sheet | Sound]) -> Iterable[str]:
        for item in items:
            yield self._name(item)
            yield from self._names(item.needs if isinstance(item, Sheet) else ())

    def _name(self, item: Sheet | Sound) -> str:
        if isinstance(item, Sheet):
            return f"{item.kind}:{item.number}"
        if item not in self._sound_names:
            self._sound_names[item] = "sound:" + blake2b(item.data, digest_size=6).hexdigest()
        return self._sound_names[item]


def _decoded_bytes(item: Sheet | Sound) -> float:
    if not isinstance(item, Sheet):
        return item.duration * 48_000 * 2 * 4
    density = 3 if item.kind == "layer" else 1  # A layer is as sharp as the sharpest screen.
    return item.size[0] * item.size[1] * density**2 * 4
