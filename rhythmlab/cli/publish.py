"""`rhythmlab publish`: the lab or one game, as static files that any web host can serve."""

import argparse
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import ClassVar

from rhythmlab.chart import load_charts
from rhythmlab.classroom.grading.handout import LIST
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.reading import as_path
from rhythmlab.publishing.files import Files
from rhythmlab.publishing.game_files import game_to_publish
from rhythmlab.publishing.game_page import game_page, runtime
from rhythmlab.publishing.lab_files import course_files, teachers_files
from rhythmlab.publishing.lab_site import lab_site
from rhythmlab.publishing.site import check_place, listing, save_site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what",
        nargs="?",
        help="a chart, song, zip, .py file or notebook, for a page that is only that game; or a "
        "folder of your own notebooks, songs and exercises, to add to the lab (default: the lab)",
    )
    parser.add_argument("-o", "--output", default="site", help="a folder or a .zip (default: site)")
    parser.add_argument("--title", help="the title of a game's page")
    parser.add_argument("--force", action="store_true", help="write among other files")
    parser.add_argument("--serve", action="store_true", help="then show it on this computer")
    parser.add_argument("--port", type=int, default=8000, help="for --serve (default: 8000)")


def run(arguments: argparse.Namespace) -> int:
    place = as_path(arguments.output)
    if arguments.serve and place.suffix.lower() == ".zip":
        raise RhythmLabError("--serve shows a folder. Give -o a name that does not end in .zip.")
    check_place(place, arguments.force)
    folder = as_path(arguments.what) if arguments.what else None
    if folder is None or (folder.is_dir() and not _is_one_song(folder)):
        site = _lab(folder)
    else:
        game = game_to_publish(arguments.what, arguments.title)
        _say(f"Publishing the game {game.title!r}, with", listing(game.files))
        _say("Its code", game.code.splitlines())
        site = game_page(game, runtime())
    save_site(site, place, arguments.force)
    print(f"Wrote {place}: {sum(map(len, site.values())) / 1e6:.0f} MB. It starts at index.html.")
    if arguments.serve:
        serve(place, arguments.port)
    return 0


class SiteHandler(SimpleHTTPRequestHandler):
    """A plain file server. It names the types that Windows's own table can get wrong."""

    extensions_map: ClassVar = {  # type: ignore[misc]
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # An author publishes again and again.
        super().end_headers()

    def log_message(self, *_: object, **__: object) -> None:
        """Stay quiet."""


def serve(folder: Path, port: int) -> None:
    """Show a site to this computer only, until Ctrl+C."""
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(SiteHandler, directory=folder))
    except (OSError, OverflowError) as error:
        raise RhythmLabError(f"Cannot use port {port} ({error}). Give another --port.") from None
    print(f"Open http://127.0.0.1:{server.server_port}/ in a browser. Ctrl+C stops.", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


def _lab(folder: Path | None) -> Files:
    contents = course_files()
    _say("Publishing the course, with no solutions", listing(contents))
    if folder is not None:
        own, left_out = teachers_files(folder)
        if not own:
            problem = "holds no notebook, song or exercise to publish."
            raise RhythmLabError("\n  ".join([problem, *left_out]), folder)
        _say(f"From {folder}, with solutions and hidden cases taken out", listing(own))
        _say(f"Left out (to add a file, name it in {LIST})", left_out)
        contents |= own
    return lab_site(contents)


def _is_one_song(folder: Path) -> bool:
    if any(folder.rglob("*.ipynb")) or any(folder.glob("exercises*.py")):
        return False
    with suppress(RhythmLabError):
        return len({chart.title for chart in load_charts(folder, on_error=lambda _: None)}) == 1
    return False


def _say(heading: str, lines: list[str]) -> None:
    if lines:
        print(f"{heading}:", *(f"  {line}" for line in lines), sep="\n", flush=True)
