"""The JSON that Aseprite exports beside a sheet, as a hash or an array, trimmed or not."""

from pathlib import Path
from typing import Any

from rhythmlab.engine.animation import TimedAnimation
from rhythmlab.engine.texture import Texture
from rhythmlab.errors import RhythmLabError

USUAL_MS = 100
"""Aseprite's own duration for a new frame. Other packers that write this format give none."""
MAX_TAGGED_FRAMES = 1_000_000
_CURE = "Export the sheet and its JSON again, together."


def read_aseprite(fields: dict[str, Any], texture: Texture, file: Path) -> TimedAnimation:
    """The frames of `texture`, with their durations and tags."""
    try:
        listed = fields["frames"]
        entries = list(listed.values() if isinstance(listed, dict) else listed)
        frames = [_frame(entry, texture, file) for entry in entries]
        listed_tags = fields.get("meta", {}).get("frameTags", [])
        tags = {str(tag["name"]): _order(tag, len(frames), file) for tag in listed_tags[:1000]}
        if len(listed_tags) > 1000 or sum(map(len, tags.values())) > MAX_TAGGED_FRAMES:
            raise RhythmLabError("has too many tags: the limit is 1,000. Split the sheet.", file)
        return TimedAnimation(texture, frames, tags)
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError) as error:
        raise RhythmLabError(f"is not an Aseprite sheet ({error!r:.60}). {_CURE}", file) from None


def _frame(entry: dict[str, Any], texture: Texture, file: Path) -> tuple[Texture, float]:
    left, top, width, height = (int(entry["frame"][name]) for name in "xywh")
    sheet_width, sheet_height = texture.region[2:]
    if not (0 <= left < left + width <= sheet_width and 0 <= top < top + height <= sheet_height):
        raise RhythmLabError(f"has a frame outside its image. {_CURE}", file)
    if entry.get("rotated"):
        raise RhythmLabError("has rotated frames. Export it without rotation.", file)
    trim = None
    if entry.get("trimmed"):
        margin, size = entry["spriteSourceSize"], entry["sourceSize"]
        trim = int(margin["x"]), int(margin["y"]), max(int(size["w"]), 1), max(int(size["h"]), 1)
    seconds = max(round(float(entry.get("duration", USUAL_MS))), 1) / 1000
    return texture.cut((left, top, width, height), trim), seconds


def _order(tag: dict[str, Any], count: int, file: Path) -> list[int]:
    """The frames of one lap. A ping-pong shows each of its two ends once."""
    first, last, direction = int(tag["from"]), int(tag["to"]), tag.get("direction", "forward")
    if not 0 <= first <= last < count:
        raise RhythmLabError(f"has a tag, {tag['name']!r:.40}, outside its frames. {_CURE}", file)
    order = list(range(first, last + 1))
    if direction.endswith("reverse"):
        order.reverse()
    return order + order[-2:0:-1] if direction.startswith("pingpong") else order
