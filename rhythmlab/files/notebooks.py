"""Reading a Jupyter notebook: its cells, and whether anybody has typed in it."""

import ast
import json
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from os import PathLike
from typing import Any, NamedTuple, Self

from rhythmlab.errors import RhythmLabError
from rhythmlab.files.reading import parse_json, read_bytes

MAX_BYTES = 200 * 10**6
FIRST_NOTEBOOK = "01-play.ipynb"
ONLY_SHOWS = "only-shows"
"""The tag of a cell that shows something, and makes nothing that another cell needs."""


class Cell(NamedTuple):
    """One cell. Its `kind` is "code", "markdown" or "raw"."""

    kind: str
    text: str
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notebook:
    """A notebook's cells, and the whole JSON `document` for those who change or inspect it."""

    document: dict[str, Any]
    cells: list[Cell]

    @classmethod
    def from_bytes(cls, data: bytes, file: str | PathLike[str] | None = None) -> Self:
        """Read a notebook, or refuse it. `file` is for the message."""
        try:
            return cls.of(parse_json(data))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            cure = "Open it in Jupyter, and save it again."
            raise RhythmLabError(f"is not a whole notebook. {cure}", file) from None

    @classmethod
    def of(cls, document: dict[str, Any]) -> Self:
        """The notebook that a JSON document describes."""
        cells = []
        for cell in document["cells"]:
            tags = tuple(map(str, cell.get("metadata", {}).get("tags", ())))
            cells.append(Cell(str(cell["cell_type"]), "".join(cell["source"]), tags))
        document["metadata"] = dict(document.get("metadata", {}))
        return cls(document, cells)

    @classmethod
    def of_code(cls, texts: Iterable[str]) -> Self:
        """A new notebook with these code cells."""
        blank: dict[str, Any] = {
            "cell_type": "code",
            "metadata": {},
            "execution_count": None,
            "outputs": (),
        }
        cells = [{**blank, "source": text} for text in texts]
        return cls.of({"metadata": {}, "nbformat": 4, "nbformat_minor": 4, "cells": cells})

    def to_bytes(self) -> bytes:
        """The whole file."""
        return json.dumps(self.document, indent=1).encode() + b"\n"

    @property
    def code(self) -> list[str]:
        """The text of each code cell that is not empty, exactly as it was typed."""
        return [cell.text for cell in self.cells if cell.kind == "code" and cell.text.strip()]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of what is written in the cells, whatever their outputs."""
        texts = [(cell.kind, cell.text.strip()) for cell in self.cells if cell.text.strip()]
        return digest(json.dumps(texts).encode())

    @property
    def stamp(self) -> dict[str, Any]:
        """What rhythmlab wrote in the metadata when it made this notebook for students."""
        stamp = self.document["metadata"].get("rhythmlab")
        return stamp if isinstance(stamp, dict) else {}

    @property
    def is_untouched(self) -> bool:
        """Whether it is as it was handed out, with nothing typed in it. It may have run."""
        return self.stamp.get("untouched") == self.fingerprint


def read_notebook(path: str | PathLike[str]) -> Notebook:
    """The notebook in a file."""
    return Notebook.from_bytes(read_bytes(path, MAX_BYTES), path)


def notebook_in(data: bytes) -> Notebook | None:
    """The notebook in these bytes, or None if they hold something else."""
    try:
        return Notebook.from_bytes(data)
    except RhythmLabError:
        return None


def digest(data: bytes) -> str:
    """A hash of some bytes, as a notebook's stamp holds it."""
    return sha256(data).hexdigest()


def defines(text: str, name: str) -> bool:
    """Whether a line of `text` starts a function or a class of this name."""
    return re.search(rf"^[ \t]*(def|class) +{name}\b", text, re.MULTILINE) is not None


def parse_cell(text: str) -> ast.Module | None:
    """A cell as Python, or None if it has a syntax error. IPython's own syntax becomes calls.

    >>> ast.unparse(parse_cell("%run game.py"))
    "get_ipython().run_line_magic('run', 'game.py')"
    """
    from IPython.core.inputtransformer2 import TransformerManager

    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(TransformerManager().transform_cell(text))  # type: ignore[no-untyped-call]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
