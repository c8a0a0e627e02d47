"""The editor's widget: the page, with the tempo, the draft and the files around it."""

import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from io import BytesIO
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets

from rhythmlab.audio import Sound, find_onsets
from rhythmlab.chart import Chart, MusicData, load_chart
from rhythmlab.chart.source import AUDIO_SUFFIXES
from rhythmlab.course.editor.document import Document, NameTaken, regridded, scaled
from rhythmlab.course.editor.scenes import Editing
from rhythmlab.course.inspectors.panel import Panel, button, row
from rhythmlab.course.inspectors.roll import Soundtrack
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Song
from rhythmlab.music.drafting import (
    NOTES_PER_SECOND,
    blank_chart,
    draft,
    read_sound,
    redraft,
)
from rhythmlab.widget.app.transfer import Download, Upload
from rhythmlab.widget.link.screen import Screen

BPMS = (20, 1000)


class Editor(Panel):
    """Edits one chart. `chart` is always what the page shows."""

    def __init__(self, source: Chart | Sound, file: str = "") -> None:
        """`file` is the name that Save offers. Without one, it is made from the title."""
        self._drafted: Chart | None = None
        self._saved: Chart | None = None
        self._message = ipywidgets.HTML()
        self._tempo = {
            "bpm": _field(ipywidgets.FloatText, "BPM", step=1),
            "first_beat": _field(ipywidgets.FloatText, "first beat (s)", step=0.005),
            "beats_per_measure": _field(ipywidgets.IntText, "beats a measure"),
        }
        self._follow = ipywidgets.Checkbox(
            True, description="notes move with the grid", indent=False, layout={"width": "auto"}
        )
        self._density = _field(ipywidgets.FloatText, "notes a second", NOTES_PER_SECOND, step=0.25)
        self._draft = self._button("Draft from the sound", self._draft_again)
        self._title = _field(ipywidgets.Text, "title", width=170)
        self._file = _field(ipywidgets.Text, "file", width=170)
        self._replace = self._button("Replace it", partial(self._save, overwrite=True))
        self._replace.button_style = "danger"
        self._open(source)
        self._file.value = file or self._file.value
        self.screen = Screen(self.scene)
        super().__init__("editor", [self.screen, *self._rows()])
        for name, field in self._tempo.items():
            field.observe(
                lambda change, name=name: self._do(self._retime, name, change.new), "value"
            )
        self._title.observe(lambda change: self._do(self._rename, change.new), "value")
        self._file.observe(lambda _: self._say(""), "value")

    @property
    def chart(self) -> Chart:
        """The chart as it stands. Give it to `rl.play`."""
        return self.scene.document.chart

    @property
    def has_unsaved_work(self) -> bool:
        return len(self.chart) > 0 and self.chart not in (self._saved, self._drafted)

    def undo(self) -> None:
        """Take back the last change."""
        self._do(self.scene.document.undo)

    def redo(self) -> None:
        """Take back the last undo."""
        self._do(self.scene.document.redo)

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> Path:
        """Write the .csv, its .toml and the music. Another's files need `overwrite=True`."""
        chart, saved = self.chart, self.scene.document.save(path, overwrite)
        self._saved = chart
        shown = saved.relative_to(Path.cwd()) if saved.is_relative_to(Path.cwd()) else saved
        lost = _left_out(self.scene.document.left_out)
        self._say(f"Saved{lost}. Play it with rl.play({str(shown)!r}).")
        return saved

    def _rows(self) -> list[Any]:
        bpm, first_beat, measure = self._tempo.values()
        halve = self._button("÷ 2", partial(self._recount, 0.5), "Count half as many beats")
        double = self._button("× 2", partial(self._recount, 2), "Count twice as many beats")
        shift = self._button("+ ½ beat", self._shift, "For a grid that has landed on the off-beat")
        save = self._button("Save", self._save)
        save.button_style = "primary"
        upload = Upload("Open your own audio", AUDIO_SUFFIXES, self._upload)
        return [
            row(bpm, halve, double, first_beat, shift, measure),
            row(self._density, self._draft, self._follow),
            row(self._title, self._file, save, self._replace, Download("Download", self._zip)),
            self._message,
            upload,
        ]

    def _open(self, source: Chart | Sound) -> None:
        """Begin on a chart, or on a draft of a sound."""
        if isinstance(source, Chart):
            has_sound = source.music or source.sounds or source.tones
            chart, sound, news = source, Song(source).music if has_sound else None, ""
            self._saved = chart
        else:
            (chart, news), sound = _first_draft(source), source
            self._drafted = chart
        self.scene = Editing(Document(chart, self._changed), Soundtrack(sound) if sound else None)
        self._draft.disabled = self._density.disabled = sound is None
        self._file.value = f"{_file_stem(chart.title)}.csv"
        self._changed()
        self._say(news)

    def _changed(self) -> None:
        self.scene.refresh()
        self._title.value = self.chart.title
        for name, field in self._tempo.items():
            field.value = getattr(self.chart.music_data, name)
        self._say("")

    def _say(self, text: str, is_trouble: bool = False) -> None:
        state = "" if self.chart is self._saved else ", not saved yet"
        notes = "1 note" if len(self.chart) == 1 else f"{len(self.chart):,} notes"
        count = f'<span class="rhythmlab-quiet">{notes}{state}.</span>'
        look = ' class="rhythmlab-trouble"' if is_trouble else ""
        self._message.value = f'<p role="status"{look}>{count} {escape(text)}</p>'
        self._replace.layout.display = "none"

    def _button(self, label: str, action: Callable[[], object], tooltip: str = "") -> Any:
        return button(label, partial(self._do, action), tooltip)

    def _do(self, action: Callable[..., object], *arguments: object) -> None:
        """A callback belongs to no cell, so what goes wrong is said under the page."""
        before = self.chart
        try:
            with self.screen.lock:  # Under some JupyterLabs, the page has a thread of its own.
                action(*arguments)
        except NameTaken as error:
            name = Path(error.file or "").name
            self._say(
                f"{name} is there already. Choose another name, or replace it.",
                True,
            )
            self._replace.layout.display = None
        except (RhythmLabError, OSError, ValueError) as error:
            self._changed()
            self._say(str(error), is_trouble=True)
        if self.chart is not before:
            self.screen.show(self.scene)

    def _retime(self, name: str, value: Any) -> None:
        if value != getattr(self.chart.music_data, name):
            self._regrid(replace(self.chart.music_data, **{name: value}), self._follow.value)

    def _recount(self, factor: float) -> None:
        self._regrid(scaled(self.chart.music_data, factor), notes_follow=False)

    def _shift(self) -> None:
        tempo = self.chart.music_data
        self._regrid(replace(tempo, first_beat=round(tempo.time_at(0.5), 4)), notes_follow=False)

    def _regrid(self, tempo: MusicData, notes_follow: bool) -> None:
        if tempo.bpm != self.chart.music_data.bpm and not BPMS[0] <= tempo.bpm <= BPMS[1]:
            raise RhythmLabError(f"Give a BPM from {BPMS[0]} to {BPMS[1]}, not {tempo.bpm:g}.")
        if not -60 <= tempo.first_beat <= self.scene.length:
            raise RhythmLabError(
                f"The first beat cannot be at {tempo.first_beat:g} s. Give seconds."
            )
        if self.chart is self._drafted:  # Nobody has touched it, so it may as well be made anew.
            self._draft_again(replace(self.chart, music_data=tempo))
        else:
            self.scene.document.change(regridded(self.chart, tempo, notes_follow))

    def _draft_again(self, chart: Chart | None = None) -> None:
        sound = self.scene.soundtrack.sound
        self._drafted = redraft(self.chart if chart is None else chart, sound, self._density.value)
        self.scene.document.change(self._drafted)
        self._say("Drafted from the sound. Undo brings back the notes that were there.")

    def _rename(self, title: str) -> None:
        if title != self.chart.title:
            self.scene.document.change(replace(self.chart, title=title))

    def _save(self, overwrite: bool = False) -> None:
        self.save(self._file.value.strip(), overwrite)

    def _zip(self) -> tuple[str, bytes]:
        stem, archive, chart = _file_stem(Path(self._file.value).stem), BytesIO(), self.chart
        with TemporaryDirectory() as folder, zipfile.ZipFile(archive, "w") as files:
            lost = _left_out(chart.save(Path(folder, f"{stem}.csv")))
            for path in sorted(Path(folder).iterdir()):
                files.write(path, path.name)
        self._saved = chart
        self._say(f"Downloaded{lost}. rl.play opens the zip as it is.")
        return f"{stem}.zip", archive.getvalue()

    def _upload(self, name: str, data: bytes) -> None:
        if self.has_unsaved_work:
            raise RhythmLabError("This chart is not saved yet. Save or download it first.")
        self._open(Sound.from_bytes(name, data))
        self.screen.show(self.scene)


def edit(source: Chart | Sound | str | PathLike[str] | None = None) -> Editor:
    """An editor for a chart, a bundled song, or a sound file. With none, a blank chart."""
    if source is None:
        return Editor(Chart.from_notes([], title="My chart"))
    if isinstance(source, Chart | Sound):
        return Editor(source)
    if not isinstance(source, str | PathLike):
        raise RhythmLabError(f"Give a chart, a song's name or a file to edit, not {source!r:.40}.")
    suffix = Path(source).suffix.lower()
    if suffix in AUDIO_SUFFIXES:
        return Editor(read_sound(source))
    return Editor(load_chart(source), str(source) if suffix == ".csv" else "")


def _first_draft(sound: Sound) -> tuple[Chart, str]:
    find_onsets(sound)  # A sound that cannot be decoded is an error. One with no beat is not.
    try:
        chart = draft(sound)
    except RhythmLabError:
        return blank_chart(
            sound, MusicData()
        ), "No beat was found. Type the BPM and the first beat."
    return chart, "The tempo is an estimate and the notes are a draft. Play it, and listen."


def _field(kind: Any, label: str, *value: Any, width: int = 76, **traits: Any) -> Any:
    look = {
        "layout": {"width": f"{width + 12 + 7 * len(label)}px"},
        "style": {"description_width": "initial"},
    }
    return kind(*value, description=label, continuous_update=False, **look, **traits)


def _left_out(parts: list[str]) -> str:
    return f", without {' and '.join(parts)}" if parts else ""


def _file_stem(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:50] or "my-chart"
