"""Fresh copies of the checkout, and fresh Python environments."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]


def run(*command: str | Path, **options: Any) -> str:
    """Run a command that must succeed, and give what it printed."""
    return str(subprocess.check_output(command, text=True, **options))


def uv(*words: str | Path) -> str:
    """Run uv at the top of the checkout."""
    return run(sys.executable, "-m", "uv", "--quiet", *words, cwd=ROOT)


def new_environment(folder: Path, *wanted: str | Path, python: str = sys.executable) -> Path:
    """Make a virtual environment, install into it, and give its Python."""
    uv("venv", "--no-project", "--python", python, folder)
    uv("pip", "install", "--python", folder, *wanted)
    return folder / "bin" / "python"


def copy_checkout(folder: Path) -> Path:
    """A new repository whose one commit is the working tree as it stands."""
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=rhythmlab", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for words in (("init", "-q"), ("add", "."), ("commit", "-qm", "Copy the working tree")):
        run("git", *author, *words, cwd=folder)
    return folder
