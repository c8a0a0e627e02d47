// Run by bytecode.py, under Node: start a game on Pyodide, and keep each imported module's bytecode.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

// By itself, Node would print all of Pyodide's source, which is one long line.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const pyodide = await loadPyodide();
pyodide.unpackArchive(new Uint8Array(readFileSync("packages.zip")), "zip", {
  extractDir: "/packages",
});
pyodide.runPython(`
import sys
sys.path.append("/packages")
import rhythmlab.publishing.in_page
rhythmlab.play()
paths = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}

import importlib.util, marshal, pathlib, zipfile
UNCHECKED = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # See PEP 552.
with zipfile.ZipFile("/bytecode.zip", "w") as bytecode:
    for path in sorted(path for path in paths if path.endswith(".py")):
        archive, is_zipped, inner = path.partition(".zip/")
        file = zipfile.Path(archive + ".zip", inner) if is_zipped else pathlib.Path(path)
        if file.is_file():
            code = compile(file.read_bytes(), path, "exec", dont_inherit=True)
            bytecode.writestr(path.removeprefix("/packages")[1:], UNCHECKED + marshal.dumps(code))
`);
writeFileSync("bytecode.zip", pyodide.FS.readFile("/bytecode.zip"));
