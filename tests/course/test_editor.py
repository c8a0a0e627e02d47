"""The editor, with no browser, and its drafts of the bundled songs."""

import numpy as np
import pytest

import rhythmlab as rl
from rhythmlab.audio import Sound
from rhythmlab.course import editor
from rhythmlab.folders import bundled
from tests.widget.using import CLICKS


class Hand:
    """Works an editor's page on a headless loop."""

    def __init__(self, source="first-steps", blank=True):
        if blank:
            source = rl.load_chart(source).section(-2, -1)
        self.editor = editor.edit(source)
        self.loop = rl.Loop(self.editor.scene)

    def key(self, key, position=None):
        self.loop.step(inputs=[rl.Input(key, True, 0.0, position)])

    def click(self, beat, lane):
        page = self.editor.scene.page
        self.key("Pointer", (page.x(beat), page.y(lane)))

    def tap(self, *strokes):
        """Each is (song time, key, down)."""
        self.key("KeyT")
        self.loop.step()
        at = self.loop.scene.timeline.loop_time
        for time, key, down in strokes:
            self.loop.step(at(time) + 0.2, [rl.Input(key, down, at(time))])
        self.key("Enter")

    def control(self, label):
        rows = (getattr(row, "children", ()) for row in self.editor.children)
        return next(one for row in rows for one in row if getattr(one, "description", 0) == label)

    @property
    def message(self):
        return self.editor.children[-2].value

    @property
    def notes(self):
        chart = self.editor.chart
        first, last = chart.music_data.beats_at([chart.time, chart.end]).round(3).tolist()
        rows = zip(first, chart.lane.tolist(), last, strict=True)
        return [row[:2] if np.isnan(row[2]) else row for row in rows]


def test_a_click_places_a_note_on_the_grid_and_another_removes_it():
    hand = Hand()
    hand.click(4.1, 0)
    hand.click(6.4, 2)
    assert hand.notes == [(4, 0), (6.5, 2)]
    hand.click(3.9, 0)
    assert hand.notes == [(6.5, 2)]


def test_a_hold_takes_two_clicks_and_replaces_what_it_covers():
    hand = Hand()
    hand.click(5, 1)
    hand.key("KeyH")
    hand.click(6, 1)
    hand.click(4, 1)
    assert hand.notes == [(4, 1, 6)]
    hand.click(5.5, 1)
    assert hand.notes == []


def test_undo_and_redo():
    hand = Hand()
    hand.click(1, 0)
    hand.click(2, 0)
    for key, count in (("KeyU", 1), ("KeyU", 0), ("KeyU", 0), ("KeyR", 1)):
        hand.key(key)
        assert len(hand.notes) == count
    hand.click(3, 0)
    hand.key("KeyR")
    assert hand.notes == [(1, 0), (3, 0)]


def test_taps_lose_the_players_offset_snap_and_undo_as_one():
    rl.Settings.change(offset_ms=200)
    hand = Hand()
    late = rl.load_chart("first-steps").music_data.times_at([2, 3.5, 5]) + 0.2 + 0.03
    hand.tap(
        (-1.0, "Space", True),
        (-0.9, "Space", False),
        (late[0], "Space", True),
        (late[0] + 0.1, "Space", False),
        (late[1], "ArrowDown", True),
        (late[2], "ArrowDown", False),
    )
    assert hand.notes == [(2, 0), (3.5, 1, 5)]
    hand.key("KeyU")
    assert hand.notes == []


def test_it_plays_from_the_cursor_with_a_click_on_each_note():
    hand = Hand(blank=False)
    hand.click(10, -1)
    hand.key("Enter")
    music, click = hand.loop.step().speaker.cues
    assert music.offset + click.at - music.at == pytest.approx(0.25 + 10 * 0.6)


def test_trying_it_runs_the_real_game_and_comes_back():
    hand = Hand()
    hand.key("KeyP")
    assert "no note" in hand.editor.scene.help()
    hand.click(2, 0)
    hand.key("KeyP")
    assert isinstance(hand.loop.scene, rl.InGame)
    hand.loop.step()
    hand.loop.step(now=10)
    assert hand.loop.scene is hand.editor.scene
    assert "1 miss" in hand.editor.scene.help()


def test_a_saved_chart_loads_again_in_beats(tmp_path):
    hand = Hand()
    hand.key("KeyG")
    hand.click(4.3, 1)
    path = hand.editor.save(tmp_path / "mine")
    assert path.read_text(encoding="utf-8-sig").split() == ["beat,type", "4.3333,slide"]
    again = rl.load_chart(path)
    assert again.time == pytest.approx(hand.editor.chart.time)
    assert again.music.read() == hand.editor.chart.music.read()


@pytest.mark.parametrize("other", ["mine.csv", "mine.toml"])
def test_saving_never_replaces_another_file_unasked(tmp_path, other):
    desk, path = editor.edit("first-steps"), tmp_path / "mine.csv"
    (tmp_path / other).write_text("precious")
    with pytest.raises(rl.RhythmLabError, match="overwrite=True"):
        desk.save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]
    desk.save(path, overwrite=True)
    desk.save(path)
    (tmp_path / other).write_text("edited by hand")
    with pytest.raises(rl.RhythmLabError, match="overwrite=True"):
        desk.save(path)


def test_an_edit_keeps_what_the_editor_does_not_show():
    chart = rl.Chart.from_notes([1, 2], [0, 4], interval=3, kind=["roll", ""], mines=((3.0, 1),))
    hand = Hand(chart, blank=False)
    hand.click(1, 2)
    edited = hand.editor.chart
    assert (edited.kind, edited.interval[1], edited.mines) == (("", "roll", ""), 3, chart.mines)


def test_correcting_the_tempo():
    hand = Hand()
    hand.click(4, 0)
    hand.control("first beat (s)").value = 0.3
    assert (hand.notes, hand.editor.chart.time[0]) == ([(4, 0)], pytest.approx(2.7))
    hand.control("× 2").click()
    assert (hand.notes, hand.control("BPM").value) == ([(8, 0)], 200)
    hand.control("+ ½ beat").click()
    assert hand.notes == [(7.5, 0)]
    hand.control("BPM").value = 0
    assert hand.control("BPM").value == 200
    assert "impossible" in hand.message
    for _ in range(3):
        hand.editor.undo()
    assert (hand.control("BPM").value, hand.control("first beat (s)").value) == (100, 0.25)


def test_an_untouched_draft_is_made_again_on_a_corrected_grid():
    hand = Hand(CLICKS, blank=False)
    before = hand.editor.chart.time
    hand.control("BPM").value = 60
    assert hand.editor.chart.music_data.bpm == 60
    assert np.abs((hand.editor.chart.time - 0.3 + 0.25) % 0.5 - 0.25).max() < 0.005
    assert len(hand.editor.chart) == len(before)


def test_silence_opens_blank_and_a_bad_file_is_named(tmp_path):
    hand = Hand(Sound.from_samples("rest", np.zeros(8000), 8000), blank=False)
    assert (hand.notes, "No beat was found" in hand.message) == ([], True)
    (tmp_path / "song.MP3").write_text("not sound")
    with pytest.raises(rl.RhythmLabError, match=r"song\.MP3"):
        editor.edit(tmp_path / "song.MP3")


def test_a_given_tempo_gets_its_own_first_beat():
    assert editor.draft(CLICKS, bpm=120).music_data.first_beat == pytest.approx(0.3, abs=0.005)


@pytest.mark.parametrize("song", rl.bundled_songs())
def test_drafts_of_the_bundled_songs(song):
    truth, chart = rl.load_chart(song), editor.draft(bundled("charts") / f"{song}.ogg")
    tempo = truth.music_data
    assert chart.music_data.bpm == pytest.approx(tempo.bpm, abs=0.05)
    assert chart.music_data.first_beat == pytest.approx(tempo.first_beat, abs=0.003)
    beats = tempo.beats_at(chart.time)
    off = [np.abs(tempo.times_at(np.round(beats * n) / n) - chart.time) for n in (3, 4)]
    assert np.minimum(*off).max() < (0.021 if tempo.tempo else 0.001)
    assert 1.2 < len(chart) / chart.duration < 1.6
    assert rl.judge(rl.simulate(chart, rl.Bot(sd_ms=0))).accuracy == 1


def test_a_save_says_what_the_file_cannot_hold(tmp_path):
    drum = rl.AudioFile("drum.wav", lambda: rl.effect("don").data)
    hand = Hand(rl.Chart.from_notes([1.0], sounds=((1.0, drum),)), blank=False)
    hand.editor.save(tmp_path / "mine.csv")
    assert "Saved, without 1 key sounds" in hand.message
