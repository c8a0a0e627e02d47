"""One message to the browser: compressed JSON, and the files that it mentions first."""

import json
import zlib
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from rhythmlab.engine.picture import Sheet
from rhythmlab.engine.speaker import Audible, Cue

WINDOW = 8192
"""How much of the message before a message may refer to, in bytes. `js/link.js` agrees."""
_sound_ids: WeakKeyDictionary[Audible, str] = WeakKeyDictionary()


class Parcel(NamedTuple):
    """A message that is ready to go."""

    number: int
    follows: bool
    """Whether it was compressed with the end of the message before as its dictionary."""
    buffers: list[bytes]


class Files:
    """Sends each image and sound once, ahead of whatever uses it."""

    def __init__(self) -> None:
        self.packed = 0
        """How many messages have been made. The browser knows a lost one by the gap."""
        self._sent: dict[str, int] = {}
        """The number of the message that carried each file."""
        self._before = b""
        self._undecodable: set[str] = set()
        self._waiting: list[tuple[str, bytes]] = []

    def reset(self, held: Iterable[str], undecodable: Iterable[str], heard: int) -> None:
        """Take the browser's word for what it holds, and for the sounds that it needs as WAV.

        Messages after number `heard` may still be on their way, so their files are not sent again:
        on a slow link each impatient key would otherwise queue the whole song once more.
        """
        on_the_way = {name: n for name, n in self._sent.items() if heard < n <= self.packed}
        self._sent, self._undecodable = dict.fromkeys(held, 0) | on_the_way, set(undecodable)
        self._waiting.clear()

    def image(self, sheet: Sheet) -> None:
        """Make sure that the browser has `sheet`."""
        name = f"{sheet.kind}:{sheet.number}"
        if name not in self._sent:
            for needed in sheet.needs:
                self.image(needed)
            self._send(name, sheet.data)

    def sound(self, sound: Audible) -> str:
        """Make sure that the browser has `sound`, and give the name that it has there."""
        if sound not in _sound_ids:
            _sound_ids[sound] = "sound:" + blake2b(sound.data, digest_size=6).hexdigest()
        name = _sound_ids[sound]
        if name not in self._sent:
            self._send(name, (sound.as_wav() if name in self._undecodable else sound).data)
        return name

    def cue(self, cue: Cue) -> dict[str, Any]:
        """A cue as the browser reads it."""
        sound, stops = (one and self.sound(one) for one in (cue.sound, cue.stops))
        return {**cue._asdict(), "sound": sound, "stops": stops}

    @property
    def are_waiting(self) -> bool:
        """Whether the next message will carry files."""
        return bool(self._waiting)

    def pack(self, body: dict[str, Any]) -> Parcel:
        """One message: `body`, then the files that are waiting to go."""
        waiting, self._waiting = self._waiting, []
        text = json.dumps(
            {**body, "files": [name for name, _ in waiting]}, default=lambda x: x.item()
        ).encode()
        # Frames are much like the ones just sent. Any other message can be read on its own.
        follows = body["kind"] == "frames"
        packer = zlib.compressobj(wbits=-zlib.MAX_WBITS, zdict=self._before if follows else b"")
        self.packed, self._before = self.packed + 1, text[-WINDOW:]
        buffers = [packer.compress(text) + packer.flush(), *(data for _, data in waiting)]
        return Parcel(self.packed, follows, buffers)

    def _send(self, name: str, data: bytes) -> None:
        self._sent[name] = self.packed + 1
        self._waiting.append((name, data))
