"""WebKitGTK's MiniBrowser on a virtual screen, driven through the W3C WebDriver protocol."""

import json
import os
import shutil
import subprocess
import time
import urllib.request
from contextlib import ExitStack, contextmanager

from tests.browser.driver import ELEMENT, Driver, running, silent_speakers
from tests.browser.lab import free_port

IS_INSTALLED = all(map(shutil.which, ("WebKitWebDriver", "Xvfb", "pulseaudio")))


class WebKit(Driver):
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}/session"
        for _ in range(200):
            try:
                self.url += "/" + self._post("", {"capabilities": {}})["sessionId"]
                return
            except OSError as error:
                if not isinstance(getattr(error, "reason", None), ConnectionRefusedError):
                    raise
                time.sleep(0.1)
        raise RuntimeError("WebKitWebDriver did not start")

    def navigate(self, address):
        self._post("/url", {"url": address})

    def run(self, source):
        return self._post("/execute/sync", {"script": source, "args": []})

    def click(self, selector):
        element = self._post("/element", {"using": "css selector", "value": selector})
        self._post(f"/element/{element[ELEMENT]}/click", {})

    def press(self, key):
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self._post("/actions", {"actions": [{"type": "key", "id": "keys", "actions": actions}]})

    def quit(self):
        urllib.request.urlopen(urllib.request.Request(self.url, method="DELETE"), timeout=30)

    def _post(self, path, body):
        request = urllib.request.Request(self.url + path, json.dumps(body).encode())
        with urllib.request.urlopen(request, timeout=120) as response:
            return json.load(response)["value"]


@contextmanager
def launch_webkit(folder):
    with ExitStack() as stack:
        screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
        number = stack.enter_context(running(screen, stdout=subprocess.PIPE)).stdout.readline()
        environment = os.environ | stack.enter_context(silent_speakers(folder))
        environment |= {"DISPLAY": f":{int(number)}", "HOME": str(folder)}
        environment["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # There is no GPU.
        port = free_port()
        stack.enter_context(running(["WebKitWebDriver", f"--port={port}"], environment))
        webkit = WebKit(port)
        stack.callback(webkit.quit)
        yield webkit
