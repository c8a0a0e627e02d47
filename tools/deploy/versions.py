"""Run the tests on the lowest or the newest versions that we allow, or on those of Pyodide.

    python -m tools.deploy.versions lowest [PYTEST OPTIONS]
    python -m tools.deploy.versions newest --python 3.13 [PYTEST OPTIONS]
    python -m tools.deploy.versions pyodide tests/course/test_notebooks.py

The lowest have the ipykernel of Binder's image. Beside JupyterLab 4.4 it runs a widget's callbacks
on a thread of their own, which the newest versions do not.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rhythmlab.publishing import downloads
from rhythmlab.publishing.packages import ON_DEMAND
from tools.deploy.environments import ROOT, copy_checkout, new_environment, uv

ENDS = {
    "lowest": ("3.11", ("--resolution=lowest-direct", "ipykernel==7.0.1")),
    "newest": ("3.14", ("--upgrade",)),
    "pyodide": (downloads.PYTHON_VERSION, ()),
}


def pyodide_versions() -> list[str]:
    """The compiled packages as the published lab gets them."""
    listed = json.loads(downloads.pyodide()["pyodide-lock.json"])["packages"]
    return [downloads.NUMPY, *(f"{name}=={listed[name]['version']}" for name in sorted(ON_DEMAND))]


def run_tests(scratch: Path, end: str, python_version: str | None, options: list[str]) -> int:
    usual_python, resolution = ENDS[end]
    checkout, pins = copy_checkout(scratch / "checkout"), scratch / "pins.txt"
    (scratch / "shared").symlink_to(ROOT.parent / "shared")  # The outside corpus, if it is there.
    forced = scratch / "forced.txt"  # These hold even where pyproject.toml asks for another.
    forced.write_text("\n".join(pyodide_versions() if end == "pyodide" else ()))
    override = ("--overrides", str(forced))
    wanted = ("--requirements", str(checkout / "pyproject.toml"), *resolution, *override)
    python = new_environment(scratch / "venv", *wanted, python=python_version or usual_python)
    pins.write_text(uv("pip", "freeze", "--python", python))
    print(*pins.read_text().split(), flush=True)
    # The test tools come second, so that they cannot move what is being tested.
    tools = ("-c", str(pins), *override, "--editable", f"{checkout}[test]")
    uv("pip", "install", "--python", python, *tools)
    path = {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}", "OMP_NUM_THREADS": "1"}
    command = (str(python), "-m", "pytest", "-q", "--ignore=tests/install", *options)
    return subprocess.call(command, cwd=checkout, env=os.environ | path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("end", choices=ENDS)
    parser.add_argument(
        "--python", help="a version or a path (default: 3.11 for the lowest, else 3.14)"
    )
    arguments, others = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(run_tests(Path(folder), arguments.end, arguments.python, others))
