"""A student answers an exercise, downloads their work, and uploads it to a blank course."""

from rhythmlab.course.hand_ins.archive import HandIn
from rhythmlab.course.hand_ins.grading import grade
from tests.course.work import BLEND


def test_work_is_downloaded_graded_and_brought_back(notebook, tmp_path):
    page = notebook.page
    # Other tests' notebooks share the server's folder, so this one moves to a folder of its own.
    notebook.value(after=f"import os; os.chdir({str(tmp_path)!r})")
    saved = tmp_path / "mine.ipynb"
    saved.symlink_to(notebook.server.root / notebook.name)
    notebook.run("from rhythmlab import course\ncourse.hand_in()", cell=0)
    notebook.run(f"{BLEND}\n\ncourse.check(blend)", cell=1)
    page.get_by_text("Exercise 2.3: passed").wait_for()

    page.get_by_label("Your name").fill("Zoë <b>")
    download = page.get_by_role("button", name="Download my work")
    download.click()
    page.get_by_text("blend is not saved yet").wait_for()
    notebook.command("docmanager:save")
    with page.expect_download() as arriving:
        download.click()
    file = tmp_path / arriving.value.suggested_filename
    arriving.value.save_as(file)
    marks = grade(file)
    assert file.name == "Zoë _b_.rhythmlab"
    assert (marks.student, marks.statuses["blend"]) == ("Zoë <b>", "passed")

    saved.unlink()
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_text("Files brought back: 1.").wait_for()
    assert saved.read_bytes() == HandIn.from_bytes(file.read_bytes()).files["work/mine.ipynb"]
    assert notebook.page_errors == []
