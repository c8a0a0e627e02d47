"""A real Jupyter server and a real Chromium, driven as a player would."""

import ast
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
import warnings
from pathlib import Path

import nbformat
import psutil
import zmq
from jupyter_client import BlockingKernelClient

PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 60_000))
STALL_BUDGET = int(os.environ.get("STALL_BUDGET", 3))
"""How many pauses that no test asked for a process may have. Raise it on a shared machine."""
STALLS = []
PROBE = Path(__file__).with_name("probe.js")
KEY_CODES = {"Space": 32, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
QUICK_SONGS = """
from unittest.mock import patch
import rhythmlab as rl
patch("rhythmlab.game.screens.count_in.COMFORTABLE_STEP", 0.25).start()
patch("rhythmlab.game.song.song.OUTRO_S", 0.5).start()
"""
"""For a kernel that plays many songs: less waiting before and after each."""


def chromium_path():
    """The system's Chromium, or the browser that $CHROMIUM names."""
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    names.append("chromium-headless-shell")  # With no toolbar to build, it opens a page sooner.
    return next(filter(None, map(shutil.which, names)), None)


def launch_chromium(playwright, *flags):
    return playwright.chromium.launch(executable_path=chromium_path(), args=list(flags))


def count_stall():
    STALLS.append(os.environ.get("PYTEST_CURRENT_TEST", "a play"))
    warnings.warn("The song stalled.", stacklevel=2)
    assert len(STALLS) <= STALL_BUDGET, f"More than STALL_BUDGET stalls: {STALLS}"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """A Jupyter server on loopback, with settings and a root folder of its own."""

    def __init__(self, folder, command=None, cwd=None):
        """`command` is anything that takes a Jupyter server's options. By default, `rhythmlab`."""
        self.root, self.runtime = Path(folder, "root"), Path(folder, "runtime")
        self.root.mkdir(parents=True, exist_ok=True)
        self.port, self.token = free_port(), secrets.token_hex(8)
        self.url = f"http://127.0.0.1:{self.port}"
        quiet = Path(
            folder, "settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
        )
        quiet.parent.mkdir(parents=True, exist_ok=True)
        quiet.write_text('{"fetchNews": "false", "checkForUpdates": false}')
        environment = os.environ | {
            "RHYTHMLAB_HOME": str(self.root / "my-rhythmlab"),
            "JUPYTER_RUNTIME_DIR": str(self.runtime),
            "JUPYTER_CONFIG_DIR": str(Path(folder, "config")),
            "JUPYTER_DATA_DIR": str(Path(folder, "data")),
            "IPYTHONDIR": str(Path(folder, "ipython")),
            "JUPYTERLAB_SETTINGS_DIR": str(Path(folder, "settings")),
            "JUPYTERLAB_WORKSPACES_DIR": str(Path(folder, "workspaces")),
        }
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={self.port}",
            f"--IdentityProvider.token={self.token}",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
        ]
        command = command or [sys.executable, "-m", "rhythmlab", str(self.root)]
        self.log = Path(folder, "server.log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, *options], cwd=cwd or self.root, env=environment, stdout=log, stderr=log
            )
        self._wait()

    def api(self, path, method="GET"):
        headers = {"Authorization": f"token {self.token}"}
        request = urllib.request.Request(f"{self.url}/api/{path}", method=method, headers=headers)
        with urllib.request.urlopen(request, timeout=30) as response:
            return json.loads(response.read() or "null")

    def stop(self):
        family = psutil.Process(self.process.pid).children(recursive=True)
        self.process.terminate()
        self.process.wait(30)
        for process in psutil.wait_procs(family, timeout=3)[1]:
            process.kill()

    def _wait(self):
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return self.api("status")
            except OSError:
                time.sleep(0.1)
        self.process.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")


def write_notebook(path, code):
    """A notebook of one cell."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(code)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)


class Player:
    """Somebody at a page with games on it, in any front end."""

    def __init__(self, browser, address, scripts=(), **page_options):
        page_options.setdefault("viewport", {"width": 1280, "height": 900})
        self.context = browser.new_context(**page_options)
        self.context.set_default_timeout(PATIENCE_MS)
        for script in (PROBE.read_text(), *scripts):
            self.context.add_init_script(script)
        self.page = self.context.new_page()
        self.page_errors = []
        self.page.on("pageerror", lambda error: self.page_errors.append(error.stack or str(error)))
        self.devtools = self.context.new_cdp_session(self.page)
        self.page.goto(address)

    def game(self, state="ready", index=0):
        """The element of a game on the page, once it is in `state`."""
        element = self.page.locator(".rhythmlab-game").nth(index)
        wanted = self.page.locator(f"[data-state={state}], [data-state=error]")
        if state == "finished":  # See `wait_for_song`.
            stalled = self.page.locator(":focus[data-state=paused]")
            element.and_(wanted.or_(stalled)).wait_for(state="attached")
            if element.and_(stalled).count():
                self.resume_after_stall()
                return self.game(state, index)
        element.and_(wanted).wait_for(state="attached")
        assert element.get_attribute("data-state") == state, element.inner_text()
        return element

    def start(self, index=0):
        """Click a game and press Enter."""
        self.game("ready", index).click()
        self.page.keyboard.press("Enter")
        return self.game("playing", index)

    def wait_for_song(self, song_time):
        """Wait until the music is at `song_time`, and give that moment on the wall clock.

        A machine too busy to keep up makes the game pause. That counts against the budget.
        """
        arrived = """(time) => {
          if (!probe.music()) return !!document.querySelector(":focus[data-state=paused]");
          const ago = performance.now() - probe.momentOf(time);
          return ago >= 0 && (performance.timeOrigin + performance.now() - ago) / 1000;
        }"""
        wait = self.page.wait_for_function
        while (moment := wait(arrived, arg=song_time, polling=4).json_value()) is True:
            self.resume_after_stall()
        return moment

    def resume_after_stall(self):
        """Resume a game that paused by itself, or fail if too many have."""
        self._wait_for_its_kernel()
        # A kernel that was only slow to save the play has finished it. There, Enter would retry.
        if self.page.locator(":focus[data-state=paused]").count():
            count_stall()
            self.resume()

    def resume(self, index=None):
        """Press Enter on the pause screen of the game that has the keys, once it has one."""
        if index is not None:
            self.game("paused", index).click()
        self._wait_for_its_kernel()
        self.page.keyboard.press("Enter")
        # A pause after the last note leads to the results.
        self.page.locator(":focus:is([data-state=playing], [data-state=finished])").wait_for()

    def _wait_for_its_kernel(self):
        no_banner = self.page.locator(".rhythmlab-game:focus .rhythmlab-banner:empty")
        no_banner.wait_for(state="attached")

    def key_at(self, song_time, key, down=True, /, **details):
        """A real key event, stamped with a moment of the music however busy this machine is."""
        self.key(key, down, timestamp=self.wait_for_song(song_time), **details)

    def key(self, code, /, down=True, **details):
        """A real key event. `details` are those of the DevTools' Input.dispatchKeyEvent."""
        event = {"type": "rawKeyDown" if down else "keyUp", "code": code, "key": code}
        event["windowsVirtualKeyCode"] = KEY_CODES.get(code, ord(code[-1].upper()))
        self.devtools.send("Input.dispatchKeyEvent", event | details)

    def play(self, presses):
        """Press keys: each is (song time, key), or (song time, key, time of release)."""
        events = []
        for pressed, key, *released in presses:
            events += [
                (pressed, key, True),
                (released[0] if released else pressed + 0.05, key, False),
            ]
        for event in sorted(events):
            self.key_at(*event)

    def close(self):
        self.context.close()


class Notebook(Player):
    """One notebook, open in JupyterLab, with a second line to its kernel for asking questions."""

    has_own_workspace = True

    def __init__(self, server, browser, name=None, url=None, scripts=(), **page_options):
        """With no `name`, a new empty notebook. `url` may be a relay's in place of the server's."""
        self.server, self.name = server, name or f"test-{secrets.token_hex(4)}.ipynb"
        if name is None:
            write_notebook(server.root / self.name, "")
        lab = f"lab/workspaces/{secrets.token_hex(4)}" if self.has_own_workspace else "lab"
        address = f"{url or server.url}/{lab}/tree/{self.name}?token={server.token}"
        super().__init__(browser, address, scripts, **page_options)
        self.wait_for_kernel()
        session = next(one for one in server.api("sessions") if one["path"] == self.name)
        self.session_id, self.kernel_id = session["id"], session["kernel"]["id"]
        # A context of its own would wait for unsent messages when it is collected, for ever.
        self._kernel = BlockingKernelClient(context=zmq.Context.instance())
        self._kernel.load_connection_file(server.runtime / f"kernel-{self.kernel_id}.json")
        self._kernel.start_channels(iopub=False, stdin=False, hb=False, control=False)

    def wait_for_kernel(self):
        self.page.wait_for_function(
            """() => {
              const panel = window.jupyterapp?.shell.currentWidget;
              const kernel = panel?.sessionContext?.session?.kernel;
              return kernel?.connectionStatus === "connected" && kernel.status === "idle"
                && panel.content.activeCell && !document.querySelector("#jupyterlab-splash");
            }""",
            polling=100,
        )

    def command(self, name, **arguments):
        """Run one of JupyterLab's own commands, and wait for it."""
        run = """([name, args, patience]) => new Promise((resolve, reject) => {
          jupyterapp.commands.execute(name, args).then(() => resolve(), reject);
          setTimeout(() => reject(new Error(`${name} did not finish`)), patience);
        })"""
        self.page.evaluate(run, [name, arguments, PATIENCE_MS])

    def run(self, code=None, cell=0):
        """Run a cell, after typing `code` into it. A cell past the end is added."""
        self.page.evaluate(
            """([code, index]) => {
              const notebook = jupyterapp.shell.currentWidget.content;
              const cells = notebook.model.sharedModel;
              while (cells.cells.length <= index) cells.addCell({ cell_type: "code" });
              if (code !== null) cells.getCell(index).setSource(code);
              notebook.activeCellIndex = index;
            }""",
            [code, cell],
        )
        self.command("notebook:run-cell")
        outputs = "(i) => jupyterapp.shell.currentWidget.model.cells.get(i).toJSON().outputs ?? []"
        for output in self.page.evaluate(outputs, cell):
            assert output["output_type"] != "error", "\n".join(output["traceback"])

    def value(self, expression="None", after=""):
        """An expression's value in the kernel, after running some code. It must be a literal."""
        reply = self._kernel.execute(
            after,
            silent=True,
            user_expressions={"it": f"repr(({expression}))"},
            reply=True,
            timeout=60,
        )["content"]
        answer = reply["user_expressions"]["it"] if reply["status"] == "ok" else reply
        assert answer["status"] == "ok", f"{answer['ename']}: {answer['evalue']}"
        return ast.literal_eval(ast.literal_eval(answer["data"]["text/plain"]))

    def close(self):
        self._kernel.stop_channels()
        super().close()
        self.server.api(f"sessions/{self.session_id}", "DELETE")
