"""A Jupyter server extension: it opens the lab in a layout that fits a phone."""

import re
from typing import Any

from jupyter_server.serverapp import ServerApp
from tornado.httputil import HTTPServerRequest
from tornado.routing import PathMatches, Rule
from tornado.web import RequestHandler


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
    phones = _PhoneOpensTheLab(re.escape(server.base_url) + "lab(?:/tree/.*)?")
    server.web_app.default_router.rules.insert(0, Rule(phones, _ToSimpleMode))
