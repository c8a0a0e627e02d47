"""Running notebooks in a real kernel, in an empty folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager
from nbformat.v4 import output_from_msg

PATIENCE_S = 120
_OUTPUTS = ("stream", "display_data", "execute_result", "error")


class Kernel:
    """One Python process, which may run several notebooks, each with nothing left from before."""

    def __init__(self, client: BlockingKernelClient) -> None:
        self._client = client

    def run(self, notebook: Any) -> Any:
        """Run every cell, and give the notebook back with its outputs. An error raises."""
        self.execute("import ipywidgets; ipywidgets.Widget.close_all()\n%reset -f\n%reset -f in")
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = self.execute(cell.source)
        return notebook

    def execute(self, code: str) -> list[Any]:
        """The outputs of one cell."""
        outputs: list[Any] = []

        def keep(message: dict[str, Any]) -> None:
            if message["msg_type"] in _OUTPUTS:
                outputs.append(output_from_msg(message))  # type: ignore[no-untyped-call]

        self._client.execute_interactive(code, output_hook=keep, timeout=PATIENCE_S)
        for output in outputs:
            if output.output_type == "error":
                raise RuntimeError("\n".join(["This cell failed:", code, *output.traceback]))
        return outputs


@contextmanager
def kernel() -> Iterator[Kernel]:
    """A new kernel, whose plays and settings are thrown away with it."""
    with TemporaryDirectory() as folder:
        own = {"RHYTHMLAB_HOME": f"{folder}/my-rhythmlab", "IPYTHONDIR": f"{folder}/.ipython"}
        environment = os.environ | own | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
        manager = KernelManager(transport="ipc", ip=f"{folder}/.kernel")
        manager.start_kernel(cwd=folder, env=environment)
        client = manager.client()
        try:
            client.start_channels()
            client.wait_for_ready(PATIENCE_S)
            yield Kernel(client)
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
