"""Run the tests on the lowest, or the newest, versions that pyproject.toml allows.

    python -m tools.deploy.versions lowest [PYTEST OPTIONS]
    python -m tools.deploy.versions newest --python 3.13 [PYTEST OPTIONS]

The lowest have the ipykernel of Binder's image. Beside JupyterLab 4.4 it runs a widget's callbacks
on a thread of their own, which the newest versions do not.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.deploy.environments import ROOT, copy_checkout, new_environment, uv

ENDS = {
    "lowest": ("3.11", ("--resolution=lowest-direct", "ipykernel==7.0.1")),
    "newest": ("3.14", ("--upgrade",)),
}


def run_tests(scratch: Path, end: str, python_version: str | None, options: list[str]) -> int:
    usual_python, resolution = ENDS[end]
    checkout, pins = copy_checkout(scratch / "checkout"), scratch / "pins.txt"
    (scratch / "shared").symlink_to(ROOT.parent / "shared")  # The outside corpus, if it is there.
    wanted = ("--requirements", str(checkout / "pyproject.toml"), *resolution)
    python = new_environment(scratch / "venv", *wanted, python=python_version or usual_python)
    pins.write_text(uv("pip", "freeze", "--python", python))
    print(*pins.read_text().split(), flush=True)
    # The test tools come second, so that they cannot move what is being tested.
    uv("pip", "install", "--python", python, "-c", pins, "--editable", f"{checkout}[test]")
    path = {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}", "OMP_NUM_THREADS": "1"}
    command = (str(python), "-m", "pytest", "-q", "--ignore=tests/install", *options)
    return subprocess.call(command, cwd=checkout, env=os.environ | path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("end", choices=ENDS)
    parser.add_argument("--python", help="a version or a path (default: 3.11, or 3.14)")
    arguments, others = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(run_tests(Path(folder), arguments.end, arguments.python, others))
