"""The process that runs one student's notebooks: `python -m ...rerun LOG`, in their folder.

It adds a line of JSON to LOG for each thing that it learns, so that a crash loses only the rest.
"""

import json
import os
import re
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from rhythmlab.course.catalogue import bundled_exercises
from rhythmlab.course.hand_ins.notebooks import cells_of, is_untouched
from rhythmlab.course.time_limit import interrupted_after

CELL_PATIENCE_S = 30.0


def findings(notebook: Path, shell: Any) -> Iterator[dict[str, str]]:
    """Run a notebook from top to bottom, whatever fails, and check the answers that it leaves."""
    data = notebook.read_bytes()
    if (cells := cells_of(data)) is None:
        yield {"problem": f"{notebook.name} is damaged"}
        return
    code = [text for kind, text in cells if kind == "code"]
    mentioned = [name for name in bundled_exercises() if _defines(name, code)]
    if is_untouched(data) or not mentioned:
        return
    yield {"running": notebook.name}
    shell.reset()
    for text in code:
        with interrupted_after(CELL_PATIENCE_S):
            shell.run_cell(text, store_history=True)
    for name in mentioned:
        # The student's own call of the check may be gone, so we make it afresh.
        ran = name in shell.user_ns
        status = bundled_exercises()[name].run(shell.user_ns[name]).status if ran else "wrong"
        yield {"exercise": name, "status": status}


def _defines(name: str, code: list[str]) -> bool:
    return any(re.search(rf"(def|class) +{name}\b|check\({name}\)", text) for text in code)


def main(log: Path) -> None:
    """Go through the notebooks of the working folder."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    shell: Any = InteractiveShell.instance(ast_node_interactivity="none")
    shell.keepkernel_on_exit, shell.ask_exit = True, lambda: None
    work = Path.cwd()
    sys.path.append(str(work))  # The student's own modules, after ours.
    with log.open("a", encoding="utf-8") as out:
        for notebook in sorted(work.glob("*.ipynb")):
            os.chdir(work)
            for finding in findings(notebook, shell):
                print(json.dumps(finding), file=out, flush=True)
        print(json.dumps({"finished": "yes"}), file=out, flush=True)
    os._exit(0)  # A thread that the student started must not keep this process waiting.


if __name__ == "__main__":
    main(Path(sys.argv[1]))
