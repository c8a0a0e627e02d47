"""The editor's widget: the timeline, with the tempo, the draft and the files around it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets

from rhythmlab.audio import Sound
from rhythmlab.chart import AudioFile, Chart, MusicData
from rhythmlab.chart.model import LAYOUTS
from rhythmlab.chart.source import AUDIO_SUFFIXES
from rhythmlab.course.editor import files
from rhythmlab.course.editor.backup import Backup
from rhythmlab.course.editor.document import Document
from rhythmlab.course.editor.layout import LANES_OF_STAGE, regridded, scaled, with_lanes, with_tempo
from rhythmlab.course.editor.opening import Opened, Source, first_draft, open_source
from rhythmlab.course.editor.timeline import Timeline
from rhythmlab.course.editor.trying import Finished, Trying
from rhythmlab.engine import Scene
from rhythmlab.errors import RhythmLabError
from rhythmlab.music import LEVELS, doubt, other_reading, redraft
from rhythmlab.saving import safe_name
from rhythmlab.widget.app.kit import Download, Panel, Upload, field, row
from rhythmlab.widget.link.screen import Screen

DOWNLOADS = {"Download": ".csv", "For StepMania (.ssc)": ".ssc", "For osu! (.osz)": ".osz"}


class Editor(Panel):
    """Edits one chart. `chart` is always what the timeline shows."""

    def __init__(self, opened: Opened) -> None:
        super().__init__("editor")
        self._original = self._saved = opened.chart
        self._drafted = opened.chart if opened.is_draft else None
        """A draft that nobody has touched is made again when its grid changes."""
        self._known_files = files.KnownFiles()
        if opened.file and opened.saves_whole:
            self._known_files.add(opened.file)
        self._backup = Backup(opened.key, opened.chart)
        self.document = Document(opened.chart, self._changed)
        commands: dict[str, Callable[..., object]] = {
            "set_tempo": self._set_tempo,
            "move_tempo": self._move_tempo,
            "try": self._try,
            "save": self._save_or_ask,
        }
        self.timeline = Timeline(self.document, self, commands)
        self.screen: Screen | None = None
        self._game = ipywidgets.VBox()
        self._make_controls(str(opened.file or files.usual_name(opened.chart)))
        self._show_controls()
        self.say(opened.remark)
        self.attempt(self._restore)

    @property
    def chart(self) -> Chart:
        """The chart as it stands. Give it to `rl.play`."""
        return self.document.chart

    @property
    def has_unsaved_work(self) -> bool:
        return len(self.chart) > 0 and self.chart not in (self._saved, self._drafted)

    def undo(self) -> None:
        """Take back the last change."""
        self.attempt(self.document.undo)

    def redo(self) -> None:
        """Take back the last undo."""
        self.attempt(self.document.redo)

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> Path:
        """Write a .csv, .ssc, .osz or .osu, with the music.

        It replaces the file that it opened, or a chart that rhythmlab wrote. Any other file
        needs `overwrite=True`.
        """
        with self.lock:
            chart, target = self.chart, files.target_for(path)
            left_out = files.write(
                chart, target, overwrite or self._known_files.may_replace(target)
            )
            self._known_files.add(target)
            if target.suffix.lower() == ".csv":  # Other formats may lose some of the work.
                self._saved = chart
                self._backup.remove()
            self._show_controls()
            shown = target.relative_to(Path.cwd()) if target.is_relative_to(Path.cwd()) else target
            self.say(f"Saved. Play it with rl.play({str(shown)!r}).{_listed(left_out)}")
        return target

    def _make_controls(self, file: str) -> None:
        self._fields = {
            "bpm": field("BPM", 120.0, step=1),
            "first_beat": field("First beat (s)", 0.0, step=0.005),
            "beats_per_measure": field("Beats a measure", 4),
            "title": field("Title", ""),
            "lanes": field("Lanes", 3),
            "stage": _choice("Stage", list(dict.fromkeys([*LAYOUTS, self._original.stage]))),
        }
        for name, control in self._fields.items():
            self.on_change(control, partial(self._set, name))
        self._follow = ipywidgets.Checkbox(
            True, description="Notes move with the grid", indent=False
        )
        self._level = _choice("Level", list(LEVELS), "normal")
        self._draft = self.button("Draft from the sound", self._draft_again)
        self._doubt = ipywidgets.HTML()
        self._other = self.button("", self._use_other_reading)
        self._doubt_row = row(self._doubt, self._other)
        self._file = field("File", file, continuous_update=True)
        self._replace = self.button("Replace it", lambda: self.save(self._file.value.strip(), True))
        self._replace.button_style = "danger"
        self._file.observe(lambda _: _show(self._replace, False), "value")
        self._start_again = self.button("Start again", self._revert, "Go back to what was opened")
        self._status = ipywidgets.HTML()
        bpm, first_beat, measure, title, lanes, stage = self._fields.values()
        halve = self.button("÷ 2", partial(self._recount, 0.5), "Count half as many beats")
        double = self.button("× 2", partial(self._recount, 2), "Count twice as many beats")
        shift = self.button("+ ½ beat", self._shift, "For a grid that is on the off-beat")
        save = self.button("Save", self._save_or_ask, "Ctrl+S", is_main=True)
        downloads = (Download(label, partial(self._pack, end)) for label, end in DOWNLOADS.items())
        self.fill(
            self._game,
            self.timeline,
            self.message,
            self._doubt_row,
            row(title, self._file, save, self._replace, self._status, self._start_again),
            row(bpm, halve, double, first_beat, shift, measure),
            row(stage, lanes, self._level, self._draft, self._follow),
            row(Upload("Open your own audio", AUDIO_SUFFIXES, self._upload), *downloads),
        )

    def _show_controls(self) -> None:
        chart = self.chart
        self._is_showing = True
        try:
            for name, control in self._fields.items():
                control.value = getattr(chart if hasattr(chart, name) else chart.music_data, name)
        finally:
            self._is_showing = False
        self._draft.disabled = self._level.disabled = chart.music is None
        unsure = doubt(chart)
        if unsure is not None:
            self._doubt.value, self._other.description = (
                f"<p>{escape(unsure.text)}</p>",
                unsure.button,
            )
        _show(self._doubt_row, unsure is not None)
        _show(self._replace, False)
        _show(self._start_again, chart not in (self._original, self._saved))
        notes = "1 note" if len(chart) == 1 else f"{len(chart):,} notes"
        is_saved = chart is self._saved and chart is not self._drafted
        self._status.value = (
            f'<p class="rhythmlab-quiet">{notes}{"" if is_saved else ", not saved yet"}.</p>'
        )

    def _changed(self) -> None:
        self.timeline.refresh()
        self._show_controls()
        try:
            if self.chart in (self._original, self._saved):
                self._backup.remove()
            else:
                self._backup.write(self.chart)
            self.say("")
        except RhythmLabError as error:
            self.say(f"Your work will not outlast the kernel unless you save it. {error}", True)

    def _restore(self) -> str | None:
        if (chart := self._backup.read()) is None:
            return None
        self.document.change(chart)
        return "Your unsaved work is back. Start again leaves it."

    def _revert(self) -> str:
        self.document.change(self._original)
        return "Undo brings your work back, until the kernel stops."

    def _set(self, name: str, value: Any) -> None:
        if self._is_showing:
            return
        chart, music = self.chart, self.chart.music_data
        try:
            if name == "title":
                if self._file.value == files.usual_name(chart):
                    self._file.value = files.usual_name(replace(chart, title=value))
                self.document.change(replace(chart, title=value))
            elif name == "lanes":
                self._relayout(with_lanes(chart, value))
            elif name == "stage":
                lanes = LANES_OF_STAGE.get(value, max(chart.lanes, 4 if value == "lanes" else 1))
                self._relayout(with_lanes(chart, lanes, value))
            elif name == "first_beat" and not -60 <= value <= self.timeline.chart["length"]:
                raise RhythmLabError(f"The first beat cannot be at {value:g} s. Give seconds.")
            else:
                self._regrid(
                    with_tempo(music, 0, value)
                    if name == "bpm"
                    else replace(music, **{name: value})
                )
        finally:
            self._show_controls()  # A refused value gives way to the chart's.

    def _set_tempo(self, beat: float, text: str) -> None:
        try:
            bpm = float(text.replace(",", ".")) if text.strip() else None
        except ValueError:
            raise RhythmLabError(f"{text!r:.40} is not a number. Give a BPM such as 120.") from None
        self._regrid(with_tempo(self.chart.music_data, beat, bpm))

    def _move_tempo(self, beat: float, to: float) -> None:
        music = self.chart.music_data
        bpm = min(music.tempo, key=lambda change: abs(change[0] - beat))[1]
        self._regrid(with_tempo(with_tempo(music, beat, None), to, bpm))

    def _recount(self, factor: float) -> None:
        self._regrid(scaled(self.chart.music_data, factor), keep_times=True)

    def _shift(self) -> None:
        music = self.chart.music_data
        self._regrid(replace(music, first_beat=round(music.time_at(0.5), 4)), keep_times=True)

    def _regrid(self, music: MusicData, keep_times: bool = False) -> None:
        meta = {key: value for key, value in self.chart.meta.items() if key != "other_reading"}
        notes_follow = self._follow.value and not keep_times
        self._relayout(regridded(replace(self.chart, meta=meta), music, notes_follow))

    def _relayout(self, chart: Chart) -> None:
        if self.chart is self._drafted:
            self._draft_again(chart)
        else:
            self.document.change(chart)

    def _draft_again(self, chart: Chart | None = None) -> str:
        chart = self.chart if chart is None else chart
        return self._use_draft(redraft(chart, level=self._level.value, sound=self.timeline.sound))

    def _use_other_reading(self) -> str:
        other = other_reading(self.chart)
        if self.chart is self._drafted:
            return self._use_draft(other)
        self.document.change(replace(self.chart, music_data=other.music_data, meta=other.meta))
        return "The grid has changed, and your notes have kept their times."

    def _use_draft(self, chart: Chart) -> str:
        self._drafted = chart
        self.document.change(chart)
        return "Drafted from the sound. Undo brings back the notes that were there."

    def _upload(self, name: str, data: bytes) -> None:
        sound = Sound.from_bytes(name, data)
        with self.lock:
            if self.has_unsaved_work:
                music = AudioFile(name, lambda: sound.data)
                self.document.change(replace(self.chart, music=music, sounds=(), tones=()))
                self.say(
                    "Your notes are kept, over the new sound. Draft from the sound replaces them."
                )
                return
            chart, remark = first_draft(sound, self._level.value, self.chart)
            self._use_draft(chart)
            self._file.value = files.usual_name(chart)
            self.say(remark)

    def _save_or_ask(self) -> None:
        target = files.target_for(self._file.value.strip())
        if not self._known_files.may_replace(target):
            _show(self._replace, True)
            raise RhythmLabError(
                f"{target.name} is there already. Choose another name, or replace it."
            )
        self.save(target)

    def _pack(self, suffix: str) -> tuple[str, bytes]:
        name = safe_name(Path(self._file.value).stem + suffix, "my-chart")
        name, data, left_out = files.packed(self.chart, name)
        self.say(f"Downloaded {name}, with the music.{_listed(left_out)}")
        return name, data

    def _try(self, time: float) -> str:
        scene = Trying(self.chart, time, self.timeline.sound)
        if self.screen is None:
            self.screen = Screen(scene, on_scene=self._scene_changed)
            self._game.children = [self.screen, self.button("Back to the editor", self._leave_game)]
        else:
            self.screen.show(scene)
        _show(self._game, True)
        _show(self.timeline, False)
        self.focus_game()
        return "Enter starts, and Escape comes back."

    def _scene_changed(self, scene: Scene) -> None:
        if isinstance(scene, Finished):
            self._leave_game(scene.summary)

    def _leave_game(self, summary: str = "") -> None:
        _show(self._game, False)
        _show(self.timeline, True)
        self.say(summary)
        self.timeline.focus()


def edit(source: Source = None, which: int | str | None = None) -> Editor:
    """An editor for a chart, a bundled song, a chart file, a sound file, or else a blank chart.

    `which` picks one of a file's charts. Unsaved work on the same source comes back.
    """
    return Editor(open_source(source, which))


def _choice(label: str, options: list[str], value: str | None = None) -> Any:
    layout = {"flex": "none"}
    return ipywidgets.Dropdown(
        description=label, options=options, value=value or options[0], layout=layout
    )


def _show(widget: Any, is_shown: bool) -> None:
    widget.layout.display = None if is_shown else "none"


def _listed(left_out: list[str]) -> str:
    return f" Left out: {'; '.join(left_out)}." if left_out else ""
