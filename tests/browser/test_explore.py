from playwright.sync_api import expect

PLAY = """
from dataclasses import replace
chart = replace(rl.load_chart("night-drive"), title="$a$ <b>夜</b>")
result = rl.judge(rl.simulate(chart, rl.Bot(bias_ms=70, sd_ms=30, miss_rate=0.05)))
"""


def test_a_card_keeps_its_title_as_text_and_a_report_shows_once(notebook):
    notebook.run(PLAY + "result")
    expect(notebook.page.locator(".rhythmlab-result b").first).to_have_text("$a$ <b>夜</b>")
    pictures = notebook.page.locator(".jp-OutputArea img")
    for before in ("", "import matplotlib.pyplot as plt; plt.close(plt.figure())\n"):
        notebook.run(before + "rl.plots.report(result)")
        expect(pictures).to_have_count(1)


def test_a_slider_judges_again_and_a_bar_is_one_click_from_practice(notebook):
    page = notebook.page
    notebook.run(PLAY + "board = rl.explore(result)\nboard")
    page.get_by_role("button", name="Try the suggested offset").click()
    mended = notebook.value("rl.suggest_offset(result).accuracy")
    expect(page.locator(".rhythmlab-accuracy")).to_have_text(f"{mended:.2%}", timeout=30_000)
    page.locator(".rhythmlab-explore .noUi-handle").nth(1).press("ArrowLeft")
    expect(page.locator(".rhythmlab-result")).to_contain_text("runner ×0.95", timeout=30_000)
    page.get_by_role("tab", name="Practise").click()
    page.get_by_role("button", name="Practise bar").first.click()
    notebook.start()
    assert notebook.value("board.stage.children[0].drawer.song.rate") == 0.8
    assert notebook.page_errors == []
