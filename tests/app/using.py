"""What a player does to a game, with no browser."""

import io

import numpy as np
import soundfile

from rhythmlab.audio import click_track
from rhythmlab.game import Results
from tests.link.page import Page

CLICKS = click_track(np.arange(0.3, 12, 0.5), duration=12)


def tell(widget, request, /, **values):
    """What the page's `kernel.tell` does."""
    widget._handle_custom_msg({"name": request, "values": values}, [])


def ask(widget, request, /, data=b"", **values):
    """What the page's `kernel.ask` gives. A refusal comes back as its words."""
    replies, pieces = [], []
    widget.send = lambda reply, buffers=(): (replies.append(reply), pieces.extend(buffers))
    message = {"name": request, "values": values, "ticket": "t"}
    widget._handle_custom_msg(message, [memoryview(data)] if data else [])
    while replies[-1].get("end") != replies[-1].get("size"):
        widget._handle_custom_msg(message | {"start": replies[-1]["end"]}, [])
    return b"".join(pieces) if pieces else replies[-1].get("error", replies[-1].get("answer"))


def upload(button, files):
    """Send files by name, and give what the page would then show."""
    replies = [
        ask(button, "piece", data, file=name, name=name, size=len(data), offset=0)
        for name, data in files.items()
    ]
    return "\n".join(filter(None, [*replies, ask(button, "done")]))


def download(button):
    return ask(button, "prepare", click="c"), ask(button, "fetch", click="c")


def open_panel(game, name):
    tell(game.tabs, "open", name=name)
    return game.panel


def control(widget, label):
    """The button or control with that label, anywhere inside `widget`."""
    if label in (getattr(widget, "description", None), getattr(widget, "label", None)):
        return widget
    found = (control(child, label) for child in getattr(widget, "children", ()))
    return next(filter(None, found), None)


def message(panel):
    return panel.message.text


def titles(choices):
    return [row.title for row in choices.rows]


def choose(choices, title):
    """Choose the row of a list that has this title, and give it as it then reads."""
    ask(choices, "choose", index=titles(choices).index(title))
    return choices.rows[choices.value]


def shown(game):
    """The scene that a page gets when it asks."""
    Page(game.screen).still(pause=True)
    return game.scene


def start(game):
    """A page that has started the game. Its clock carries on from the game's."""
    page = Page(game.screen, client=f"after frame {game.screen.session.loop.frame.number}")
    page.still(pause=True)
    page.next_frame = page.still("KeyR" if isinstance(game.scene, Results) else "Enter")["time"]
    return page


def run(page, presses=(), seconds=60):
    """Tick until the scene stops or `seconds` pass. Presses are (seconds from now, key)."""
    began, waiting = page.next_frame, sorted(presses)
    while page.next_frame < began + seconds:
        while waiting and began + waiting[0][0] <= page.next_frame:
            time, key = waiting.pop(0)
            page.key(key, began + time)
            page.key(key, began + time, down=False)
        if page.tick(2, page.next_frame, step=0.25)["over"]:
            return page.still(pause=True)
    return None


def words(still):
    """The text on a still picture."""
    drawn = (args for _, args, *_ in still["picture"])
    return " ".join(args[0] for args in drawn if args[2:] and isinstance(args[0], str))


def wav(seconds=0.2, rate=8000):
    hiss = np.random.default_rng(0).uniform(-0.1, 0.1, round(seconds * rate))
    soundfile.write(file := io.BytesIO(), hiss, rate, format="WAV")
    return file.getvalue()
