"""A widget's files are joined into one scope, where names can clash that tsc sees apart."""

import subprocess
from pathlib import Path

import pytest

import rhythmlab as rl
from rhythmlab.ui import file_beside

PACKAGE = Path(rl.__file__).parent
WIDGET_SCRIPTS = [
    path.relative_to(PACKAGE).as_posix()
    for path in sorted(PACKAGE.rglob("*.js"))
    if "export default" in path.read_text(encoding="utf-8")
]


def syntax_errors(script):
    command = ["node", "--check", "--input-type=module"]
    done = subprocess.run(command, input=script, capture_output=True, encoding="utf-8", check=False)
    return done.stderr if done.returncode else ""


@pytest.mark.parametrize("name", WIDGET_SCRIPTS)
def test_a_widgets_joined_script_parses(name):
    assert syntax_errors(file_beside(rl.__file__, name)) == ""


def test_two_files_with_one_name_do_not_parse(tmp_path):
    (tmp_path / "part.js").write_text("function draw() {}\nexport const size = 1;\n")
    (tmp_path / "main.js").write_text('import { size } from "./part.js";\nfunction draw() {}\n')
    joined = file_beside(str(tmp_path / "widget.py"), "main.js")
    assert "'draw' has already been declared" in syntax_errors(joined)
