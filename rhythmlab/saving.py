"""Writing a file so that a crash or a full disk never leaves half of it."""

import errno
import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from rhythmlab.errors import RhythmLabError


def write_atomically(path: Path, data: bytes) -> None:
    """Put `data` at `path` whole, or leave what was there untouched. Makes missing folders."""
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            with suppress(OSError):
                shutil.copymode(path, draft)  # A private file stays private.
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise RhythmLabError(f"cannot be saved: {error.strerror}. {_cure(error)}", path) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _cure(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "Make room, or save to another folder."
    if isinstance(error, PermissionError):  # Windows says this of a file that is open elsewhere.
        return "Save to a folder of your own, or close any program that has the file open."
    return "Save under another name, or to another folder."
