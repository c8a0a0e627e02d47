// Run by trial/under_node.py, under Node: do one pickled job on Pyodide.
import { writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const pyodide = await loadPyodide();
pyodide.mountNodeFS(pyodide._api.sitepackages, "packages");
pyodide.runPython(`
import contextlib, gc, pathlib, pickle, site, sys, types
gc.set_threshold(100_000)
sys.dont_write_bytecode = True
# The trial imports these, but has no use for them where there is no notebook.
sys.modules["IPython.utils.capture"] = types.SimpleNamespace(capture_output=contextlib.nullcontext)
sys.modules["IPython.core.inputtransformer2"] = types.SimpleNamespace(TransformerManager=None)
function, arguments = pickle.loads(pathlib.Path(site.getsitepackages()[0], "job").read_bytes())
pathlib.Path("/made").write_bytes(pickle.dumps(function(*arguments)))
`);
writeFileSync("made", pyodide.FS.readFile("/made"));
