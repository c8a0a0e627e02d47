"""A Jupyter server extension: it explains a gone kernel's widgets, and fits the lab to a phone."""

import re
from datetime import datetime
from inspect import iscoroutinefunction
from typing import Any

import psutil
from jupyter_server.serverapp import ServerApp
from tornado.httputil import HTTPServerRequest
from tornado.routing import PathMatches, Rule
from tornado.web import RequestHandler

WIDGET = "application/vnd.jupyter.widget-view+json"
ADVICE = "Run this cell again to show it."
"""Jupyter would show "Error displaying widget: model not found" in its place."""


class _PhoneOpensTheLab(PathMatches):
    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        return super().match(request) if "Mobi" in request.headers.get("User-Agent", "") else None


class _ToSimpleMode(RequestHandler):
    """JupyterLab's usual mode would cover a phone's screen with its file browser."""

    def get(self) -> None:
        lab = f"{self.settings['base_url']}lab"
        rest = (self.request.uri or "").removeprefix(lab)
        self.redirect(f"{self.settings['base_url']}doc/workspaces/phone{rest}")


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    _explain_dead_widgets(server)
    phones = _PhoneOpensTheLab(re.escape(server.base_url) + "lab(?:/tree/.*)?")
    server.web_app.default_router.rules.insert(0, Rule(phones, _ToSimpleMode))


def _explain_dead_widgets(server: Any) -> None:
    """Change each notebook on its way to the browser. Its file stays as it is."""
    stock_get = server.contents_manager.get

    async def get(path: str, *arguments: Any, **options: Any) -> Any:
        model = await stock_get(path, *arguments, **options)
        is_notebook = model["type"] == "notebook" and model["content"]
        if is_notebook and not await _has_kernel_from_before(server, model):
            _replace_widgets(model["content"])
        return model

    if iscoroutinefunction(stock_get):
        server.contents_manager.get = get


def _replace_widgets(notebook: dict[str, Any]) -> None:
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
