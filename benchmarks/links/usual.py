"""The usual ipycanvas loop, written as well as we can: `hold_canvas`, `sleep`, `on_key_down`.

It sleeps to a 60 Hz deadline, keeps each sprite on an offscreen canvas, times a key the moment
that it arrives, and has its sounds decoded in the browser beforehand.
"""

import asyncio
import json
import time
from contextlib import contextmanager

import anywidget
import ipycanvas
import ipywidgets
import numpy as np

import rhythmlab as rl
from benchmarks.links.scenes import START
from rhythmlab.game.graphics.look import SPRITES


class Jukebox(anywidget.AnyWidget):
    _esm = """export default { render({ model }) {
      const [context, sounds] = [new AudioContext(), {}];
      model.on("msg:custom", async (name, [file] = []) => {
        if (file) return (sounds[name] = await context.decodeAudioData(new Uint8Array(
          file.buffer, file.byteOffset, file.byteLength).slice().buffer));
        context.resume();
        const source = new AudioBufferSourceNode(context, { buffer: sounds[name] });
        source.connect(context.destination);
        source.start(name === "music" ? context.currentTime + 0.02 : 0);
      });
      return () => context.close();
    } }"""


class SpriteCanvas(ipycanvas.Canvas):
    """What our scenes need beyond ipycanvas's API."""

    def __init__(self):
        super().__init__(width=800, height=450)
        self.offscreen, self.display = {}, rl.Display()

    def begin_picture(self):
        self.clear_rect(0, 0, 800, 450)

    @contextmanager
    def tagged(self, tag):
        self.save()
        yield
        self.restore()

    def counter(self, name, value, least=0):
        return self.tagged(name)

    def sprite(self, texture):
        if texture.sheet.kind == "layer" and texture not in self.offscreen:
            width, height, commands = json.loads(texture.sheet.data)
            layer = self.offscreen[texture] = ipycanvas.Canvas(width=width, height=height)
            for code, args, *_ in commands:
                layer._canvas_manager.send_draw_command(layer, code, args)
        if texture not in self.offscreen:
            pixels = np.asarray(texture.to_image())
            self.offscreen[texture] = ipycanvas.Canvas(width=len(pixels[0]), height=len(pixels))
            self.offscreen[texture].put_image_data(pixels)
        return self.offscreen[texture]

    def draw_image(self, texture, x=0, y=0, width=None, height=None):
        size = texture.size if width is None else (width, height)
        super().draw_image(self.sprite(texture), x, y, *size)


class UsualLoop(ipywidgets.VBox):
    def __init__(self, scene):
        self.loop, self.jukebox, self.inputs, self.task = rl.Loop(scene), Jukebox(), [], None
        canvas = self.loop.canvas = SpriteCanvas()
        canvas.on_key_down(self.on_key)
        super().__init__([canvas, self.jukebox])

    def load(self):
        self.jukebox.send("music", [self.loop.scene.music.data])
        self.jukebox.send("hit", [rl.effect("tap").data])
        if isinstance(self.loop.scene, rl.InGame):
            for sheet in map(SPRITES.__getitem__, SPRITES.names):
                for i in range(sheet.num_frames):
                    self.loop.canvas.sprite(sheet.frame(i))

    def on_key(self, key, *modifiers):
        if key == "Enter":
            self.began = time.perf_counter()
            self.task = asyncio.get_running_loop().create_task(self.run())
        elif key == "Escape":
            self.task.cancel()
        else:
            now, key = time.perf_counter() - self.began, key.replace(" ", "Space")
            self.jukebox.send("hit")
            self.inputs += [rl.Input(key, True, now), rl.Input(key, False, now)]

    async def run(self):
        now, has_music = 0.0, False
        while True:
            if not has_music and now >= -START:
                has_music = True
                self.jukebox.send("music")
            inputs, self.inputs = self.inputs, []
            with ipycanvas.hold_canvas():
                self.loop.step(now, inputs)
            await asyncio.sleep(1 / 60 - (time.perf_counter() - self.began) % (1 / 60))
            now = time.perf_counter() - self.began
