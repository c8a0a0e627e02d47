"""Runs the widget's own JavaScript with no browser."""

import json
import subprocess

from rhythmlab.widget.link.script import script


def run_js(module, function, data):
    """Call a JavaScript function, which sees all that `module` defines, on JSON data."""
    source = f"{script(module)}\nconsole.log(JSON.stringify(({function})({json.dumps(data)})));"
    command = ["node", "--input-type=module"]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)
