"""Binder shows the notebooks' folder alone, and opens the first one."""

import os

c = get_config()  # noqa: F821
c.ServerApp.root_dir = f"{os.environ['REPO_DIR']}/notebooks"
c.ServerApp.default_url = c.LabApp.default_url = "/lab/tree/01-play.ipynb"
