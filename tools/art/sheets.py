"""Packing frames into a small PNG, with the file beside it that gives their size."""

import json
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.cluster.vq import vq


def save_sheet(frames: list[Image.Image], path: Path, sidecar: str = ".json") -> None:
    """Lay the frames out row by row, with no empty cell."""
    width, height = frames[0].size
    columns = max(n for n in range(1, 7) if len(frames) % n == 0)
    sheet = Image.new("RGBA", (columns * width, len(frames) // columns * height))
    for i, frame in enumerate(frames):
        sheet.paste(frame, (i % columns * width, i // columns * height))
    quantise(sheet, 255 if len(frames) == 1 else 96).save(path, optimize=True)
    size = json.dumps({"widthPerFrame": width, "heightPerFrame": height})
    path.with_suffix(sidecar).write_text(f"{size if sidecar == '.json' else f'{width},{height}'}\n")


def quantise(image: Image.Image, size: int) -> Image.Image:
    """The image in a palette of `size` RGBA colours. Pillow's own way bands the glows."""
    pixels = np.asarray(image.convert("RGBa")).view(np.uint32).ravel()
    packed, where, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    colours = packed.view(np.uint8).reshape(-1, 4).astype(float)

    # Take colours of the image itself, so that flat areas stay exact: always the one that is
    # served worst so far. The first is the lowest, which is "clear" wherever there is any.
    chosen, error = [0], np.full(len(colours), np.inf)
    while len(chosen) < min(size, len(colours)):
        error = np.minimum(error, ((colours - colours[chosen[-1]]) ** 2).sum(axis=1))
        chosen.append(int((error * counts**0.6).argmax()))

    nearest = vq(colours, colours[chosen])[0].astype(np.uint8)
    result = Image.frombytes("P", image.size, nearest[where].tobytes())
    palette = Image.frombytes("RGBa", (len(chosen), 1), packed[chosen].tobytes())
    result.putpalette(palette.convert("RGBA").tobytes(), "RGBA")
    return result
