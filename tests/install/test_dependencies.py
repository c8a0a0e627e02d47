"""Every library that the package imports is declared, and every one that is declared is needed."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tools.deploy.environments import ROOT

RUN_AS_PROGRAMS = {"jupyterlab"}


def libraries_imported_in(*folders):
    """The distributions that hold the modules."""
    modules = set()
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, "rhythmlab", "tests", "tools", "benchmarks"}
    distributions = packages_distributions()
    return {canonicalize_name(distributions.get(module, [module])[0]) for module in modules}


def declared(extra=None):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = project["optional-dependencies"][extra] if extra else project["dependencies"]
    return {canonicalize_name(Requirement(line).name) for line in lines}


def test_the_imports_and_the_declared_dependencies_are_the_same():
    used = libraries_imported_in("rhythmlab")
    assert used - declared("publish") == declared() - RUN_AS_PROGRAMS


def test_what_the_tests_import_is_declared_too():
    used = libraries_imported_in("tests", "tools/course")
    assert used - declared() - declared("publish") - declared("test") == set()
