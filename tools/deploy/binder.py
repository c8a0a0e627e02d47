"""Build what Binder would build, without a container, and play the first notebook in it.

    python -m tools.deploy.binder

repo2docker writes its Dockerfile. A virtual environment stands in for its conda environment: the
same Python, and PyPI's builds of the Jupyter versions that it locks. The Dockerfile's own steps for
this repository then run there. Python 3.12 must be on the PATH, or uv fetches it.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.deploy.environments import ROOT, copy_checkout, new_environment, run
from tools.deploy.lock import PYTHON

JUPYTER_PACKAGE = re.compile(r"/((?:jupyter|ipy|notebook)[\w-]*?)(?:-base)?-(\d[\d.]*)-")


def base_image_versions(repo2docker: Path) -> list[str]:
    """The Jupyter packages that repo2docker locks for our Python, as pip requirements."""
    (lock,) = repo2docker.rglob(f"conda/environment.py-{PYTHON}-linux-64.lock")
    pins = JUPYTER_PACKAGE.findall(lock.read_text())
    return [f"{name}=={version}" for name, version in pins if name != "jupyterhub-singleuser"]


def our_steps(dockerfile: str) -> list[str]:
    """The Dockerfile's commands that use a file in binder/."""
    return re.findall(r"^RUN (.*binder/.*)$", dockerfile.replace("\\\n", " "), re.MULTILINE)


def check(scratch: Path) -> None:
    repository, prefix = copy_checkout(scratch / "repository"), scratch / "notebook"
    new_environment(scratch / "repo2docker", "jupyter-repo2docker")
    repo2docker = scratch / "repo2docker" / "bin" / "repo2docker"
    options = ("--no-build", "--user-id=1000", "--user-name=jovyan")
    dockerfile = run(repo2docker, *options, repository, stderr=subprocess.STDOUT)
    assert f"python={PYTHON}" in dockerfile, f"repo2docker did not choose Python {PYTHON}"
    base = base_image_versions(scratch / "repo2docker")
    print("repo2docker accepts the repository. Its image starts with", *base, flush=True)

    python = new_environment(prefix, "pip", *base, python=PYTHON)
    environment = os.environ | {
        "PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}",
        "NB_PYTHON_PREFIX": str(prefix),
        "KERNEL_PYTHON_PREFIX": str(prefix),
        "REPO_DIR": str(repository),
        "MPLCONFIGDIR": str(scratch / "matplotlib"),
    }
    for step in (*our_steps(dockerfile), "pip check"):
        print("RUN", step, flush=True)
        run("bash", "-c", step, cwd=repository, env=environment)
    play = (sys.executable, "-m", "pytest", "-q", "tests/install/binder_lab.py")
    subprocess.run(play, cwd=ROOT, env=environment, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder))
