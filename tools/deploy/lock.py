"""Lock Binder's versions at the newest that pyproject.toml allows.

python -m tools.deploy.lock
"""

from tools.deploy.environments import ROOT, uv

PYTHON = (ROOT / "binder" / "runtime.txt").read_text().strip().removeprefix("python-")
LOCK = ROOT / "binder" / "requirements.txt"

if __name__ == "__main__":
    uv(
        *("pip", "compile", "pyproject.toml", "binder/requirements.in", "--no-header"),
        *("--no-annotate", "--python-version", PYTHON, "--python-platform", "linux"),
        *("--output-file", LOCK, "--upgrade"),
    )
    LOCK.write_text(f"# Made by `python -m tools.deploy.lock`.\n{LOCK.read_text()}")
