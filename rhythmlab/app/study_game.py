"""The widget that takes a participant through a study: consent, the trials, and the end."""

import os
import secrets
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from html import escape
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import ipywidgets
import traitlets

from rhythmlab.analysis.visit import Visit
from rhythmlab.app.game import Game
from rhythmlab.audio import Sound
from rhythmlab.chart import Chart
from rhythmlab.engine import Frame, Scene, Texture
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Choice, InGame, Settings
from rhythmlab.game.tapping import Card, Trial
from rhythmlab.study.study import Study
from rhythmlab.study.trials import Recording, has_ended
from rhythmlab.ui import Download, PageWidget, close_all, field, file_beside, row

ID_KEYS = ("id", "participant", "prolific_pid", "workerid")
MOST_ATTEMPTS = 3
"""An interrupted metronome trial is offered again, until it has been begun this often."""


class StudyGame(Game):
    """Saves after each trial, and takes up an unfinished visit again. `result` is the `Visit`."""

    result: Visit | None

    def __init__(self, study: Study) -> None:
        self.study, self.title = study, study.name
        for _ in study.scenes():  # The author sees a faulty trial now, and no participant does.
            pass
        self._recording: Recording | None = None
        self._sending: Visit | None = None
        self._is_starting = False
        self._browser: dict[str, Any] = {}
        super().__init__(Scene())
        self.screen.session.on_frame = self._on_frame
        self._words = ipywidgets.VBox(_dom_classes=["rhythmlab-study"])
        self._sender = _Sender(self, {"sent": self._on_sent, "browser": self._browser.update})
        self.fill(self.screen, self._words, self._sender)
        query = os.environ.get("RHYTHMLAB_QUERY")  # A published page sets it.
        self._link = {key.lower(): value for key, value in parse_qsl((query or "").lstrip("?"))}
        self._given_id = next((self._link[key] for key in ID_KEYS if key in self._link), "").strip()
        earlier = self._earlier(self._given_id)
        if earlier and (query is not None or earlier.done < earlier.planned):
            self._take_up(earlier)
        else:
            self._welcome()

    def stand_alone(self, charts: Sequence[Chart] = ()) -> None:
        self.add_class("rhythmlab-alone")

    def _earlier(self, participant: str) -> Visit | None:
        """The latest visit here to these same trials: by `participant`, or with "" by anyone."""
        files = sorted(self.study.folder.glob("*.json"), key=lambda file: -file.stat().st_mtime_ns)
        fingerprint = self.study.fingerprint
        for file in files:
            with suppress(RhythmLabError):
                visit = Visit.load(file)
                is_same = visit.fingerprint == fingerprint and not visit.simulated
                if is_same and participant in ("", visit.participant):
                    return visit
        return None

    def _welcome(self) -> None:
        study = self.study
        self._recording = None
        name = field(
            "Your ID", self._given_id or f"p-{secrets.token_hex(3)}", continuous_update=True
        )
        name.disabled = bool(self._given_id)
        sent = ""
        if study.datapipe:
            host = urlsplit(study.datapipe_url).hostname
            sent = f"When you finish, your data is sent to the author through DataPipe ({host})."
        label = "I agree, and start" if study.consent else "Start"
        buttons = [self.button(label, lambda: self._begin(name.value.strip()), is_main=True)]
        if study.consent:
            buttons.append(self.button("I do not agree", self._decline))
        kept = "The file keeps your ID, your presses and answers, and your browser's name."
        self._show(
            _text(study.name, study.consent, study.instructions, kept, sent), name, row(*buttons)
        )

    def _decline(self) -> None:
        back = self.button("Back", self._welcome)
        self._show(_text("Thank you", "Nothing was recorded. You may close this page."), row(back))

    def _begin(self, participant: str) -> None:
        if not participant:
            raise RhythmLabError("Type an ID first.")
        visit = self._earlier(participant)
        if visit is None:
            visit = self.study.new_visit(participant, self._number_for(participant))
            if self.study.consent:
                visit.consented_at = datetime.now().astimezone().isoformat(timespec="seconds")
        self._save(visit)
        self._take_up(visit)
        self.focus_game()

    def _number_for(self, participant: str) -> int:
        """From the link, or a numeric ID. People who share a computer get numbers in a row."""
        for text in (self._link.get("n", ""), participant):
            if text.isdecimal() and len(text) < 10:
                return int(text)
        before = self._earlier("")
        return before.number + 1 if before else zlib.crc32(participant.encode())

    def _take_up(self, visit: Visit) -> None:
        self.result = visit
        self.saved_as = None if self.has_unsaved_work else self.study.folder / visit.file_name
        self._next_trial(visit)

    def _next_trial(self, visit: Visit, note: str = "") -> None:
        if visit.done == visit.planned:
            self._end(visit)
            return
        recording = self.study.recording(visit.number, visit.done)

        def start() -> Scene:
            self._recording, self._is_starting = recording, True
            visit.attempts += 1
            self._save(visit)
            return recording.new_scene(Settings.load, self.screen.session.loop.canvas.display)

        heading = f"Trial {visit.done + 1} of {visit.planned}"
        heading += ": practice" if recording.trial["practice"] else ""
        words = [note, str(recording.trial.get("instructions", ""))]
        self.screen.show(_TrialCard(heading, words, recording.new_scene(Settings.load), start))
        self._show(self._buttons(visit), with_screen=True)

    def _on_result(self, result: Any) -> None:
        if self._recording:
            self._recording.add(result)

    def _on_frame(self, frame: Frame) -> None:
        recording, visit = self._recording, self.result
        if recording is None or visit is None:
            return
        if self._is_starting:  # This frame was the card's.
            self._is_starting = False
            self.screen.session.restart_clock()
        else:
            recording.watch(frame)
        if has_ended(self.scene):
            self._recording = None
            visit.trials.append(recording.finished(visit.done + 1, visit.attempts))
            is_repeated = recording.was_interrupted and visit.attempts < MOST_ATTEMPTS
            if not is_repeated:
                visit.done, visit.attempts = visit.done + 1, 0
            self._save(visit)
            self._next_trial(
                visit, "That was interrupted, so it comes again." if is_repeated else ""
            )

    def _buttons(self, visit: Visit, *more: ipywidgets.Widget) -> ipywidgets.HBox:
        download = Download("Download your data", lambda: (visit.file_name, visit.to_bytes()))
        others = [] if self._given_id else [self.button("Next participant", self._welcome)]
        return row(download, *more, *others)

    def _end(self, visit: Visit, problem: str = "") -> None:
        """The last page. `problem` is why DataPipe did not take the file."""
        study, more = self.study, []
        last_words = "Download your data, and give it to the author."
        if visit.was_sent:
            last_words = "Your data has been sent."
        elif problem:
            last_words = f"Your data was not sent ({problem}). {last_words}"
            more = [self.button("Send again", lambda: self._end(visit), is_main=True)]
        elif study.datapipe:
            last_words, self._sending = "Sending your data. Keep this page open.", visit
            body = {"experimentID": study.datapipe, "filename": visit.file_name}
            body["data"] = visit.to_bytes().decode()
            self._sender.request = {"url": study.datapipe_url, "body": body}
        code = f"Your completion code is {study.completion_code or visit.code}"
        self._show(_text("Thank you", code, last_words), self._buttons(visit, *more))

    def _on_sent(self, status: int, error: str | None) -> None:
        """201 is stored, and 202 is queued. A name that exists was sent before a reload."""
        visit, self._sending, self._sender.request = self._sending, None, {}
        if visit is not None and visit is self.result:
            visit.was_sent = status in (201, 202) or str(error).endswith("FILE_EXISTS")
            self._save(visit)
            self._end(visit, problem=str(error or status))

    def _save(self, visit: Visit) -> None:
        visit.browser = self._browser or visit.browser
        try:
            self.saved_as, self.has_unsaved_work = visit.save(self.study.folder), False
        except RhythmLabError as error:
            self.saved_as, self.has_unsaved_work = None, True
            self.say(f"Your data {error.message} Download it before you leave.", is_problem=True)

    def _show(self, *widgets: ipywidgets.Widget, with_screen: bool = False) -> None:
        old, self._words.children = self._words.children, widgets
        for widget in old:
            close_all(widget)
        self.screen.layout.display = None if with_screen else "none"
        if not with_screen:
            self._sender.tell("leave full screen")
        if not self.has_unsaved_work:
            self.say("")


class _Sender(PageWidget):
    """The page names its browser, and posts each `request`."""

    _esm = file_beside(__file__, "study_game.js")
    request = traitlets.Dict().tag(sync=True)


class _TrialCard(Card):
    """Says how to play a trial, and loads its sound. `scene` is never played."""

    status = "ready"

    def __init__(
        self, heading: str, words: list[str], scene: Scene, start: Callable[[], Scene]
    ) -> None:
        super().__init__(heading, [], Choice("start", "Enter", start))
        self._words, self._scene = words, scene

    def update(self, frame: Frame) -> None:
        scene, lines = self._scene, list(self._words)
        if isinstance(scene, InGame):
            how = scene.stage.touch_in_words if frame.display.touch else scene.stage.keys_in_words
            lines += [scene.instructions, how()]
        elif isinstance(scene, Trial):
            lines += scene.task.instructions
        self.lines = [line for line in lines if line]
        super().update(frame)

    def preload(self) -> Iterable[Texture | Sound]:
        return self._scene.preload()


def _text(heading: str, *texts: str) -> ipywidgets.HTML:
    """The author's words stay text. An empty line begins a new paragraph."""
    paragraphs = [part for text in texts for part in text.split("\n\n") if part.strip()]
    body = "".join(f"<p>{escape(part)}</p>" for part in paragraphs)
    classes = "tex2jax_ignore mathjax_ignore"
    return ipywidgets.HTML(f'<div class="{classes}"><h2>{escape(heading)}</h2>{body}</div>')
