"""`rl.publish`: one button that gives a game as a zip, ready to put on the web."""

import json
import sys
from importlib import import_module
from os import PathLike

import ipywidgets
from markupsafe import Markup

from rhythmlab.app.game import Game
from rhythmlab.chart import Chart
from rhythmlab.files.saving import safe_name
from rhythmlab.on_pyodide import download
from rhythmlab.publishing.files import Files
from rhythmlab.publishing.game_files import GameFiles, game_to_publish
from rhythmlab.publishing.game_page import game_page, runtime
from rhythmlab.publishing.site import LIST, as_zip, listing
from rhythmlab.study.study import Study
from rhythmlab.ui import Download, Panel, paragraph

_CONTENTS = Markup(
    "<ul>{}</ul><details open><summary>The code that goes with it</summary><pre>{}</pre></details>"
)


class PublishPanel(Panel):
    """Lists what a game's page will hold, over the button that makes it."""

    def __init__(self, game: GameFiles) -> None:
        super().__init__("publish")
        self.game = game
        items = Markup().join(Markup("<li>{}</li>").format(line) for line in listing(game.files))
        self.fill(
            paragraph(f"Anyone with the link can play “{game.title}”, and can read these files:"),
            ipywidgets.HTML(_CONTENTS.format(items, game.code)),
            Download("Download my game as a zip", self.as_file),
            paragraph(
                "On itch.io, make a new project of the kind HTML, upload the zip, and tick "
                "“This file will be played in the browser”. Or unpack it on any web host."
            ),
        )

    def as_file(self) -> tuple[str, bytes]:
        """The zip's name and contents."""
        files = _runtime_of_this_site() if sys.platform == "emscripten" else runtime()
        return safe_name(f"{self.game.title}.zip"), as_zip(game_page(self.game, files))


def publish(
    what: Game | Study | Chart | str | PathLike[str], title: str | None = None
) -> PublishPanel:
    """A button that downloads a game as a web page, in a zip. It is tried first.

    Give the variable that holds your `rl.play(...)` or a Study; a chart; or a song or `.py` file.
    """
    return PublishPanel(game_to_publish(what, title))


def _runtime_of_this_site() -> Files:
    """A browser cannot build the runtime, but the lab's site has one for its first song."""
    site = import_module("pyodide_js").lockfileBaseUrl.removesuffix("course/static/pyodide/")
    names = [name for name in json.loads(download(site + LIST)) if name.startswith("play/runtime")]
    return {name.rpartition("/")[2]: download(site + name) for name in names}
