"""A folder in memory: reading one from disk, and packing it."""

import gzip
import zipfile
from io import BytesIO
from pathlib import Path

Files = dict[str, bytes]
"""The contents of files, by their paths inside a folder."""


def files_in(folder: Path, prefix: str = "") -> Files:
    """The files under `folder`, less the private ones."""
    return {
        prefix + name.as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not is_private(name := path.relative_to(folder))
    }


def is_private(path: Path) -> bool:
    """Whether it is hidden, a cache, or among the plays that are saved beside a notebook."""
    return any(part.startswith((".", "__pycache__", "my-rhythmlab")) for part in path.parts)


def lay_out(files: Files, scratch: Path) -> None:
    """Put files in a temporary folder, for a build tool to read."""
    for name, data in files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(data)


def zipped(files: Files, compression: int = zipfile.ZIP_STORED) -> bytes:
    """A zip archive. The same files always give the same bytes."""
    with zipfile.ZipFile(archive := BytesIO(), "w") as writer:
        for path, data in files.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = 0o644 << 16
            writer.writestr(member, data, compression)
    return archive.getvalue()


def unzip(source: Path | bytes) -> Files:
    """The files in a zip archive."""
    with zipfile.ZipFile(BytesIO(source) if isinstance(source, bytes) else source) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def compressed(data: bytes) -> bytes:
    """`data` as gzip, which every browser can unpack."""
    return gzip.compress(data, compresslevel=6, mtime=0)
