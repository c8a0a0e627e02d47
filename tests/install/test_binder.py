"""Quick checks that binder/ keeps in step. `python -m tools.deploy.binder` builds and plays it."""

import runpy
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from traitlets.config import Config

from rhythmlab.cli.lab import FIRST_NOTEBOOK
from tools.deploy.environments import ROOT
from tools.deploy.lock import LOCK, PYTHON

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PINS = [Requirement(line) for line in LOCK.read_text().splitlines() if not line.startswith("#")]


def test_the_lock_holds_exact_versions_and_no_address_or_path():
    assert [pin for pin in PINS if [one.operator for one in pin.specifier] != ["=="]] == []
    assert "/" not in LOCK.read_text()


@pytest.mark.parametrize("wanted", PROJECT["dependencies"])
def test_the_lock_satisfies_pyproject(wanted):
    requirement = Requirement(wanted)
    versions = {pin.name: next(iter(pin.specifier)).version for pin in PINS}
    locked = versions.get(canonicalize_name(requirement.name))
    assert locked and locked in requirement.specifier, "Run `python -m tools.deploy.lock`."


def test_binders_python_is_one_that_we_support():
    assert PYTHON in SpecifierSet(PROJECT["requires-python"])


def test_binder_opens_a_notebook_that_exists(monkeypatch):
    monkeypatch.setenv("REPO_DIR", str(ROOT))
    config = Config()
    runpy.run_path(ROOT / "binder" / "jupyter_server_config.py", {"get_config": lambda: config})
    assert config.LabApp.default_url == f"/lab/tree/{FIRST_NOTEBOOK}"
    assert Path(config.ServerApp.root_dir, FIRST_NOTEBOOK).is_file()
