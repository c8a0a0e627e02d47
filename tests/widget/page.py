"""Stands in for the browser's half of the conversation, with no clock."""

import zlib

import orjson

from rhythmlab.widget.link.packet import WINDOW
from rhythmlab.widget.link.screen import Screen


class Unpacker:
    """Reads the bodies of a screen's messages, in order."""

    def __init__(self):
        self.before = b""

    def __call__(self, packed):
        self.before = zlib.decompressobj(-zlib.MAX_WBITS, self.before[-WINDOW:]).decompress(packed)
        return orjson.loads(self.before)


class Page:
    def __init__(self, screen_or_scene, client="one"):
        is_screen = isinstance(screen_or_scene, Screen)
        self.screen = screen_or_scene if is_screen else Screen(screen_or_scene)
        self.client, self.number, self.inputs, self.files = client, 0, [], []
        self.next_frame, self.unpack = 0.0, Unpacker()

    def key(self, key, time=None, down=True):
        self.inputs.append([len(self.inputs) + 1, key, down, time, None])

    def still(self, *keys, pause=False, **details):
        for key in keys:
            self.key(key)
        request = {"held": self.files, "undecodable": [], "pause": pause}
        request |= {"heard": self.screen.session.files.packed} | details
        return self._ask(kind="still", **request)

    def tick(self, frames, watermark, step=1 / 60):
        times = [self.next_frame, step, frames]
        self.next_frame += frames * step
        return self._ask(kind="tick", times=times, watermark=watermark)

    def _ask(self, **request):
        self.number += 1
        replies = []
        self.screen.send = lambda _, buffers=None: buffers and replies.append(buffers)
        request |= {"client": self.client, "number": self.number, "inputs": self.inputs}
        self.screen._handle_custom_msg(orjson.loads(orjson.dumps(request)), [])
        bodies = [self.unpack(buffers[0]) for buffers in replies]
        self.contents = [data for buffers in replies for data in buffers[1:]]
        self.files = self.files + [name for body in bodies for name in body["files"]]
        return bodies[0] if bodies else None
