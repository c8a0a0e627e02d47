"""`rhythmlab [FOLDER]`: copy the notebooks to a folder of the user's, and start JupyterLab."""

import argparse
import os
import sys
from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from rhythmlab.cli import COMMANDS
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.notebooks import FIRST_NOTEBOOK, Notebook, read_notebook
from rhythmlab.files.reading import as_path
from rhythmlab.files.saving import save_file
from rhythmlab.publishing.files import bundled_course

DEFAULT_FOLDER = "rhythmlab-notebooks"
JUPYTER_CONFIG = Path(__file__).with_name("jupyter")
"""Turns `rhythmlab.server` on, and JupyterLab's look-ups of news, updates and extensions off."""
COMMON_OPTIONS = ("port", "ip", "browser")
"""JupyterLab's options that we know to take a value, so `--port 8899` names no folder 8899."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        help=f"where your copies of the notebooks live (default: {DEFAULT_FOLDER})",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--hub", action="store_true", help="start as a JupyterHub user's server")
    for name in COMMON_OPTIONS:
        parser.add_argument(f"--{name}", help=f"JupyterLab's --{name}")
    parser.epilog = "Other options go to JupyterLab. Write them with '=', as in --log-level=WARN."
    parser.set_defaults(passed_on=[])


def run(arguments: argparse.Namespace) -> int:
    if arguments.hub and not (os.environ.get("JUPYTERHUB_SERVICE_URL") and find_spec("jupyterhub")):
        raise RhythmLabError(
            "--hub is for a JupyterHub's Spawner.cmd, and needs `pip install jupyterhub` in this "
            "environment. On your own computer, leave it out."
        )
    folder = choose_folder(arguments.folder)
    copied = copy_notebooks(folder)
    print(f"Your notebooks are in {folder} ({len(copied)} files are new).", flush=True)
    if arguments.copy_only:
        return 0
    os.chdir(folder)
    os.environ.setdefault("RHYTHMLAB_HOME", str(folder / "my-rhythmlab"))
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # This Python's kernel, not another's.
    config_folders = (os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_CONFIG))
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config_folders))
    sys.argv = ["jupyter-lab", *server_options(arguments, folder)]
    import_module("jupyterhub.singleuser" if arguments.hub else "jupyterlab.labapp").main()
    return 0


def choose_folder(name: str | None) -> Path:
    """The folder that the user means, as an absolute path."""
    if name is None:
        return Path.cwd() if Path.cwd().name == DEFAULT_FOLDER else Path.cwd() / DEFAULT_FOLDER
    folder = as_path(name).absolute()
    meant = get_close_matches(name, COMMANDS, cutoff=0.8)
    if meant and name.isalpha() and not folder.exists():
        raise RhythmLabError(
            f"{name!r} is not a command. Write `rhythmlab {meant[0]}`, "
            f"or `rhythmlab ./{name}` for a new folder of notebooks."
        )
    if folder.is_file():
        raise RhythmLabError("is a file. Name a folder, or see `rhythmlab --help`.", file=folder)
    return folder


def copy_notebooks(folder: Path) -> list[Path]:
    """Copy the bundled files that `folder` lacks, and renew lessons in which nothing is typed."""
    copied = []
    for name, data in bundled_course().items():
        if not os.path.lexists(folder / name) or _is_outdated(folder / name, data):
            copied.append(save_file(folder / name, data, overwrite=True))
    trust([path for path in copied if path.suffix == ".ipynb"])
    return copied


def _is_outdated(copy: Path, lesson: bytes) -> bool:
    """Whether it is an untouched lesson of another release. A teacher's own version stays."""
    if copy.suffix == ".ipynb" and not copy.is_symlink() and os.access(copy, os.W_OK):
        with suppress(RhythmLabError):
            old = read_notebook(copy)
            is_ours = old.is_untouched and "copy" not in old.stamp
            return is_ours and old.fingerprint != Notebook.from_bytes(lesson).fingerprint
    return False


def trust(notebooks: list[Path]) -> None:
    """Sign our own notebooks, as `jupyter trust` does. Jupyter hides an untrusted one's widgets."""
    if notebooks:
        nbformat = import_module("nbformat")
        notary = import_module("nbformat.sign").NotebookNotary()
        with suppress(OSError):  # With no folder for signatures, the notebooks still run.
            Path(notary.data_dir).mkdir(parents=True, exist_ok=True)
            for path in notebooks:
                with suppress(ValueError):  # A damaged notebook is Jupyter's to report.
                    notary.sign(nbformat.read(path, as_version=nbformat.NO_CONVERT))
            notary.store.close()


def server_options(arguments: argparse.Namespace, folder: Path) -> list[str]:
    """Ours, then the user's. Jupyter refuses an option that comes twice, so ours give way."""
    ours = {f"--{name}": getattr(arguments, name) for name in COMMON_OPTIONS}
    ours["--ServerApp.root_dir"] = folder  # A Jupyter config file may name another.
    app = "ServerApp" if arguments.hub else "LabApp"
    ours[f"--{app}.default_url"] = f"/lab/tree/{FIRST_NOTEBOOK}"
    for word in arguments.passed_on:
        ours.pop(word.partition("=")[0], None)
    given = [f"{name}={value}" for name, value in ours.items() if value is not None]
    return [*given, *arguments.passed_on]
