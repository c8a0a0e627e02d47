"""`rhythmlab [FOLDER]`: copy the notebooks to a folder of the user's, and start JupyterLab."""

import argparse
import os
import sys
from pathlib import Path

from rhythmlab.errors import RhythmLabError
from rhythmlab.folders import bundled
from rhythmlab.saving import write_atomically

FIRST_NOTEBOOK = "01-play.ipynb"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("rhythmlab-notebooks"),
        help="where your copies of the notebooks live (default: %(default)s)",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.epilog = "Other options go to JupyterLab. Write them with '=', as in --port=8899."
    parser.set_defaults(passed_on=[])


def run(arguments: argparse.Namespace) -> int:
    folder = arguments.folder.expanduser().absolute()
    copied = copy_notebooks(folder)
    print(f"Your notebooks are in {folder} ({len(copied)} files are new).", flush=True)
    if arguments.copy_only:
        return 0
    os.chdir(folder)
    os.environ.setdefault("RHYTHMLAB_HOME", str(folder / "my-rhythmlab"))
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # This Python's kernel, not another's.
    from jupyterlab.labapp import main

    sys.argv = [
        "jupyter-lab",
        f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}",
        "--ServerApp.jpserver_extensions=rhythmlab.server=True",
        *arguments.passed_on,
    ]
    main()
    return 0


def copy_notebooks(folder: Path) -> list[Path]:
    """Copy the bundled notebooks that `folder` lacks. A file that is there is never touched."""
    if folder.is_file():
        raise RhythmLabError("is a file. Name a folder, or see `rhythmlab --help`.", file=folder)
    source, copied = bundled("notebooks"), []
    for path in sorted(source.rglob("*")):
        name = path.relative_to(source)
        is_clutter = any(part.startswith((".", "__", "my-rhythmlab")) for part in name.parts)
        if path.is_file() and not is_clutter and not os.path.lexists(folder / name):
            write_atomically(folder / name, path.read_bytes())
            copied.append(folder / name)
    return copied
