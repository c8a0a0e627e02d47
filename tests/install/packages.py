"""The project as users get it, built once for all the tests that need it."""

import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from tools.deploy.environments import ROOT, copy_checkout, uv

CLUTTER = (
    "notebooks/my-rhythmlab/plays/private.json",
    "notebooks/.ipynb_checkpoints/01-play-checkpoint.ipynb",
    "rhythmlab-notebooks/01-play.ipynb",
    "rhythmlab/__pycache__/errors.pyc",
    "charts/.DS_Store",
)
"""What a checkout holds once somebody has worked in it."""


class Packages(NamedTuple):
    checkout: Path
    source: Path
    wheel: Path
    scratch: tempfile.TemporaryDirectory


@cache
def packages():
    """A used checkout, its source package, and the wheel that is built from that."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    scratch = tempfile.TemporaryDirectory()
    checkout, built = copy_checkout(Path(scratch.name, "checkout")), Path(scratch.name, "dist")
    for name in CLUTTER:
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text("{}")
    uv("build", checkout, "--out-dir", built)
    return Packages(checkout, next(built.glob("*.tar.gz")), next(built.glob("*.whl")), scratch)
