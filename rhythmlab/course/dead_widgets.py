"""For the Jupyter server: a saved widget whose kernel has gone says what to do.

Jupyter would show "Error displaying widget: model not found" in its place.
"""

from datetime import datetime
from inspect import iscoroutinefunction
from typing import Any

import psutil

WIDGET = "application/vnd.jupyter.widget-view+json"
ADVICE = "Run this cell again to show it."


def explain_dead_widgets(server: Any) -> None:
    """Change each notebook on its way to the browser. Its file stays as it is."""
    stock_get = server.contents_manager.get

    async def get(path: str, *arguments: Any, **options: Any) -> Any:
        model = await stock_get(path, *arguments, **options)
        is_notebook = model["type"] == "notebook" and model["content"]
        if is_notebook and not await _has_kernel_from_before(server, model):
            replace_widgets(model["content"])
        return model

    if iscoroutinefunction(stock_get):
        server.contents_manager.get = get


def replace_widgets(notebook: dict[str, Any]) -> None:
    """Put the advice in each widget's place, unless the notebook has the widgets' state too."""
    if "widgets" not in notebook["metadata"]:
        for output in (one for cell in notebook["cells"] for one in cell.get("outputs", ())):
            if output.get("data", {}).pop(WIDGET, None):
                output["data"]["text/plain"] = ADVICE


async def _has_kernel_from_before(server: Any, notebook: dict[str, Any]) -> bool:
    """Whether the notebook's kernel may be the one that was running when it was saved."""
    for session in await server.session_manager.list_sessions():
        if session["path"] == notebook["path"] and session["kernel"]:
            saved: datetime = notebook["last_modified"]
            try:
                pid = server.kernel_manager.get_kernel(session["kernel"]["id"]).provisioner.pid
                return bool(psutil.Process(pid).create_time() < saved.timestamp())
            except (AttributeError, psutil.Error):  # It runs on another computer.
                return True
    return False
