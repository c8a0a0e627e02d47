// Run by bytecode.py, under Node: start a game on Pyodide, and keep each imported module's bytecode.
import { writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const pyodide = await loadPyodide({ env: JSON.parse(process.argv[2]) });
pyodide.mountNodeFS(pyodide._api.sitepackages, "packages");
pyodide.runPython(`
import gc, importlib.util, marshal, pathlib, site, sys, zipfile
gc.disable()
sys.dont_write_bytecode = True

import rhythmlab.publishing.in_page
rhythmlab.play()
paths = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
imported = {path for path in paths if path.endswith(".py")}
packages = site.getsitepackages()[0]
for folder in ("engine", "game", "link"):  # A song must not wait for the compiler.
    imported |= set(map(str, pathlib.Path(packages, "rhythmlab", folder).rglob("*.py")))

UNCHECKED = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # See PEP 552.
library = zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip")))
with zipfile.ZipFile("/made", "w") as bytecode:
    for path in sorted(imported):
        name = path.removeprefix(packages + "/").removeprefix(library.filename + "/")
        source = library.read(name) if name in library.NameToInfo else open(path, "rb").read()
        bytecode.writestr(name, UNCHECKED + marshal.dumps(compile(source, path, "exec")))
`);
writeFileSync("made", pyodide.FS.readFile("/made"));
