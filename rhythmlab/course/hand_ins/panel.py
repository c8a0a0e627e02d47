"""`course.hand_in()`: the two buttons at the end of each notebook."""

from pathlib import Path

import ipywidgets

from rhythmlab.course.feedback import Attempt, attempts
from rhythmlab.course.hand_ins.archive import MAX_BYTES, SUFFIX, HandIn
from rhythmlab.course.hand_ins.notebooks import cells_of
from rhythmlab.course.hand_ins.packing import pack, restore
from rhythmlab.errors import RhythmLabError
from rhythmlab.folders import home
from rhythmlab.game import Settings
from rhythmlab.widget.app.output import CellOutput
from rhythmlab.widget.app.transfer import Download, Upload


class HandInPanel(CellOutput):
    """Downloads every notebook and play as one file, and takes such a file back."""

    def __init__(self, student: str | None = None) -> None:
        self._work = Path.cwd()
        self.student = ipywidgets.Text(
            student or Settings.load().player or "", description="Your name"
        )
        limit_mb = MAX_BYTES // 10**6 + 10  # The archive's own tables take some room.
        upload = Upload("Upload my work", [SUFFIX], self.upload, limit_mb=limit_mb)
        super().__init__([self.student, Download("Download my work", self.download), upload])

    def download(self) -> tuple[str, bytes]:
        """The name and the bytes of the student's hand-in."""
        self._require_saved()
        hand_in = pack(self.student.value, self._work, home())
        return hand_in.student.replace("/", " ").replace("\\", " ") + SUFFIX, hand_in.to_bytes()

    def upload(self, name: str, data: bytes) -> str:
        """Unpack a hand-in, and say what came of it."""
        hand_in = HandIn.from_bytes(data, name)
        written, set_aside = restore(hand_in, self._work, home())
        self.student.value = self.student.value or hand_in.student
        if not written and not set_aside:
            return "All of that is here already."
        said = [f"Files brought back: {len(written) + len(set_aside)}."]
        if notebooks := ", ".join(path.name for path in written if path.suffix == ".ipynb"):
            said.append(
                f"In any of these that is open, choose File > Reload Notebook from Disk: "
                f"{notebooks}."
            )
        if names := ", ".join(path.name for path in set_aside):
            said.append(f"Your work here differs, and is kept. The uploaded copies are: {names}.")
        return " ".join(said)

    def __repr__(self) -> str:
        return "<rhythmlab hand-in buttons: run this cell in Jupyter to use them>"

    def _require_saved(self) -> None:
        """A kernel sees only the saved notebook, which may lack the answer that it just checked."""
        files = [path for path in self._work.glob("*.ipynb") if path.is_file()]
        for name, attempt in attempts.items():
            if files and not any(_is_saved(name, attempt, path) for path in files):
                raise RhythmLabError(
                    f"Your latest {name} is not saved yet. "
                    "Press Ctrl+S (on a Mac, Cmd+S), then click again."
                )


def _is_saved(name: str, attempt: Attempt, notebook: Path) -> bool:
    """Whether `notebook` has the cell, or has its exercise and was saved after the cell ran."""
    texts = [text for _, text in cells_of(notebook.read_bytes()) or ()]
    has_exercise = any(name in text for text in texts)
    is_later = notebook.stat().st_mtime >= attempt.time
    return attempt.cell.strip() in texts or (has_exercise and is_later)


def hand_in(student: str | None = None) -> HandInPanel:
    """Buttons to download your notebooks and plays as one file, and to upload it again."""
    return HandInPanel(student)
