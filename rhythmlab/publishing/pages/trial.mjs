// Run by trial/under_node.py, under Node: do one pickled job on Pyodide.
import { writeFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { loadPyodide } from "./pyodide.mjs";

const pyodide = await loadPyodide();
pyodide.mountNodeFS(pyodide._api.sitepackages, "packages");
const job = `
import contextlib, gc, pathlib, pickle, site, sys, types
gc.set_threshold(100_000)
sys.dont_write_bytecode = True
# The trial imports these, but has no use for them where there is no notebook.
sys.modules["IPython.utils.capture"] = types.SimpleNamespace(capture_output=contextlib.nullcontext)
sys.modules["IPython.core.inputtransformer2"] = types.SimpleNamespace(TransformerManager=None)
function, arguments = pickle.loads(pathlib.Path(site.getsitepackages()[0], "job").read_bytes())
pathlib.Path("/made").write_bytes(pickle.dumps(function(*arguments)))
`;
// Node itself stops it, so no `except:` in the game can keep it going.
const seconds = Number(process.argv[2]);
try {
  runInNewContext("pyodide.runPython(job)", { pyodide, job }, { timeout: 1000 * seconds });
} catch (error) {
  if (error.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
  throw new Error(`The game was still running after ${seconds} s. Look for a loop that never ends
where numpy's usual integer has 32 bits, and write dtype=np.int64 where its numbers are made.`);
}
writeFileSync("made", pyodide.FS.readFile("/made"));
