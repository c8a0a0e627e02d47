"""Writing a file so that a crash or a full disk never leaves half of it."""

import os
import uuid
from pathlib import Path

from rhythmlab.errors import RhythmLabError


def write_atomically(path: Path, data: bytes) -> None:
    """Put `data` at `path` whole, or leave what was there untouched. Makes missing folders."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RhythmLabError(
            f"cannot be saved: {error.strerror}. Make room, or save to another folder.", file=path
        ) from error
