"""A real JupyterHub with its usual proxy, on loopback. Each user's server is `rhythmlab --hub`."""

import json
import secrets
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil

from tests.browser.lab import free_port

PROXY = "configurable-http-proxy"


def proxy_program():
    """Where npm has put the proxy, which it fetches the first time."""
    command = ["npm", "exec", "--yes", f"--package={PROXY}@5.3.0", "--", "which", PROXY]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


class Hub:
    def __init__(self, folder, environment=None):
        """`environment` is added to that of each user's server. No rate limit is changed."""
        self.folder, self.url = Path(folder), f"http://127.0.0.1:{free_port()}"
        self.token, self.password = secrets.token_hex(16), secrets.token_hex(16)
        scopes = ["admin:users", "admin:servers", "access:servers"]
        config = {
            "JupyterHub": {
                "bind_url": self.url,
                "hub_bind_url": f"http://127.0.0.1:{free_port()}",
                "authenticator_class": "dummy",
                "spawner_class": "simple",
                "services": [{"name": "teacher", "api_token": self.token}],
                "load_roles": [{"name": "teacher", "services": ["teacher"], "scopes": scopes}],
            },
            "DummyAuthenticator": {"password": self.password, "allow_all": True},
            "ConfigurableHTTPProxy": {
                "command": [proxy_program()],
                "api_url": f"http://127.0.0.1:{free_port()}",
            },
            "SimpleLocalProcessSpawner": {"home_dir_template": f"{self.folder}/home/{{username}}"},
            "Spawner": {
                "cmd": [sys.executable, "-m", "rhythmlab", "--hub"],
                "args": ["--allow-root", "--LabApp.expose_app_in_browser=True"],
                "environment": environment or {},
                "start_timeout": 300,
                "http_timeout": 300,
            },
        }
        (self.folder / "hub.json").write_text(json.dumps(config))
        self.log = self.folder / "hub.log"
        with self.log.open("w") as log:
            command = [sys.executable, "-m", "jupyterhub", "--config=hub.json"]
            self.process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        self._wait(lambda: self.api("hub/api/users") == [])

    def api(self, path, method="GET", body=None):
        """Ask the hub or a user's server, through the proxy."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"token {self.token}"}
        request = urllib.request.Request(f"{self.url}/{path}", data, headers, method=method)
        with urllib.request.urlopen(request, timeout=120) as response:
            return json.loads(response.read() or "null")

    def admit(self, name):
        """Add a user, and wait for their server."""
        self.api(f"hub/api/users/{name}", "POST")
        self.api(f"hub/api/users/{name}/server", "POST")
        self._wait(lambda: self.api(f"hub/api/users/{name}")["server"])
        return UsersServer(self, name)

    def stop(self):
        family = psutil.Process(self.process.pid).children(recursive=True)
        for process in (self.process, *family):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    def _wait(self, is_ready):
        deadline = time.monotonic() + 240
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if is_ready():
                    return
            time.sleep(0.2)
        if self.process.poll() is None:
            self.stop()
        raise RuntimeError(f"The hub is not ready:\n{self.log.read_text()}")


class UsersServer:
    """One user's server, with what `lab.Notebook` asks of a `lab.Server`."""

    token = ""
    """A browser gets in by logging in."""

    def __init__(self, hub, name):
        self.hub, self.name, self.url = hub, name, f"{hub.url}/user/{name}"
        home = hub.folder / "home" / name
        self.root = home / "rhythmlab-notebooks"
        self.runtime = home / ".local/share/jupyter/runtime"

    def api(self, path, method="GET", body=None):
        return self.hub.api(f"user/{self.name}/api/{path}", method, body)

    @property
    def process(self):
        return psutil.Process(
            self.hub.api(f"hub/api/users/{self.name}")["servers"][""]["state"]["pid"]
        )
