// Runs Python beside the page. It takes the place of a Jupyter kernel; in_page.py is its other half.
import { fetchCompressed } from "./gzip.js";

/** @param {object} message @param {Transferable[]} transfer */
const tell = (message, transfer = []) => postMessage(message, { transfer });

/** @param {Record<string, string>} addresses Where each compressed file is. */
async function start(addresses) {
  /** @param {string} name */
  const get = (name) => fetchCompressed(new URL(addresses[name]), (bytes) => tell({ bytes }));
  /** @param {string} name @param {string} type */
  const asFile = async (name, type) => URL.createObjectURL(new Blob([await get(name)], { type }));
  const [wasm, packages, game] = [get("wasm"), get("packages"), get("game")];
  const [library, engine] = [asFile("stdlib", ""), asFile("engine", "text/javascript")];
  const { loadPyodide } = await import(new URL("pyodide.mjs", import.meta.url).href);
  const { default: createPyodideModule } = await import(await engine);
  // Pyodide has no option for where its WebAssembly comes from, so answer its request here.
  const usualFetch = fetch;
  globalThis.fetch = async (address, options) =>
    String(address).endsWith("pyodide.asm.wasm")
      ? new Response(await wasm, { headers: { "Content-Type": "application/wasm" } })
      : usualFetch(address, options);
  const pyodide = await loadPyodide({
    lockFileContents: await (await fetch(new URL("pyodide-lock.json", import.meta.url))).text(),
    stdLibURL: await library,
    indexURL: new URL(".", import.meta.url).href,
    createPyodideModule,
  });
  tell({ step: "Starting Python" });
  pyodide.unpackArchive(await packages, "zip", { extractDir: "/packages" });
  pyodide.unpackArchive(await game, "zip", { extractDir: "/game" });
  const home = await keepInBrowser(pyodide.FS, new URL(addresses.game).pathname);
  pyodide.runPython("import sys; sys.path.append('/packages')");
  tell({ step: "Starting the game" });
  const page = pyodide.pyimport("rhythmlab.publishing.in_page");
  tell({ show: page.start("/game", home, send) });
  return page;
}

/** A folder for settings and plays. It lasts between visits where the browser allows that.
 * @param {any} files Pyodide's file system. @param {string} address */
async function keepInBrowser(files, address) {
  const folder = `/home/${address.replace(/[^/]*$/, "").replaceAll("/", "_")}`;
  files.mkdirTree(folder);
  files.mount(files.filesystems.IDBFS, { autoPersist: true }, folder);
  const refused = await new Promise((resolve) => files.syncfs(true, resolve));
  if (refused) files.unmount(folder);
  return folder;
}

/** Pass a widget's message from Python to the page. @param {string} text @param {any} buffers */
function send(text, buffers) {
  const copies = buffers.toJs().map((/** @type {Uint8Array} */ bytes) => bytes.buffer);
  tell({ text, buffers: copies }, copies);
}

/** @type {Promise<any>} */
let started;
onmessage = async ({ data }) => {
  try {
    if (data.addresses) return void (await (started = start(data.addresses)));
    (await started).receive(data.text, data.buffers);
    tell({ done: data.number });
  } catch (error) {
    tell({ failure: String(/** @type {Error} */ (error).message ?? error) });
  }
};
