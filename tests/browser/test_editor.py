"""The chart editor in a real JupyterLab, from a sound file to a saved chart."""

from playwright.sync_api import expect

import rhythmlab as rl
from rhythmlab.folders import bundled

PATIENCE = {"timeout": 30_000}
BEATS = "w.chart.music_data.beats_at(w.chart.time).round(3).tolist(), w.chart.lane.tolist()"


def open_editor(notebook):
    notebook.run("from rhythmlab.course import editor\nw = editor.edit()\nw")
    notebook.game().click()
    return notebook.page.locator(".rhythmlab-editor")


def click(notebook, beat, lane):
    x, y = notebook.value(f"w.scene.page.x({beat}), w.scene.page.y({lane})")
    stage = notebook.page.locator(".rhythmlab-stage")
    scale = stage.bounding_box()["width"] / 800
    stage.click(position={"x": x * scale, "y": y * scale})


def test_click_tap_undo_and_save(notebook):
    panel, keyboard = open_editor(notebook), notebook.page.keyboard
    click(notebook, 8.1, 0)
    click(notebook, 10.4, 2)
    expect(panel).to_contain_text("2 notes, not saved yet", **PATIENCE)
    keyboard.press("KeyU")
    expect(panel).to_contain_text("1 note,", **PATIENCE)

    keyboard.press("KeyT")
    notebook.play([(0.46, "ArrowDown"), (0.79, "Space")])
    expect(panel).to_contain_text("3 notes", **PATIENCE)
    keyboard.press("Enter")
    notebook.game("ready")
    assert notebook.value(BEATS) == ([1, 1.5, 8], [1, 0, 0])

    path = notebook.server.root / "my-chart.csv"
    path.write_text("precious")
    panel.get_by_role("button", name="Save").click()
    expect(panel).to_contain_text("my-chart.csv is there already", **PATIENCE)
    assert path.read_text() == "precious"
    panel.get_by_role("button", name="Replace it").click()
    expect(panel).to_contain_text("Saved.", **PATIENCE)
    assert rl.load_chart(path).time.tolist() == [0.5, 0.75, 4]


def test_upload_draft_correct_and_download(notebook, tmp_path):
    panel = open_editor(notebook)
    panel.locator("input[type=file]").set_input_files(bundled("charts") / "first-steps.ogg")
    expect(panel.get_by_label("BPM")).to_have_value("100", **PATIENCE)
    panel.get_by_role("button", name="× 2").click()
    expect(panel.get_by_label("BPM")).to_have_value("200", **PATIENCE)
    with notebook.page.expect_download() as download:
        panel.get_by_role("button", name="Download").click()
    download.value.save_as(tmp_path / "song.zip")
    chart = rl.load_chart(tmp_path / "song.zip")
    assert (chart.music_data.bpm, chart.music.name) == (200, "first-steps.ogg")
    assert len(chart) == notebook.value("len(w.chart)") > 30
    assert notebook.page_errors == []
