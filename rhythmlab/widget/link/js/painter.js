// Hands pictures to ipycanvas. This is the only JavaScript that touches its private models;
// engine/canvas.py is the other half.
import { Sprites } from "./sprites.js";

/** @typedef {import("./reactions.js").Command} Command */

const MAX_PIXELS_WIDE = 2400;

export class Painter {
  sprites = new Sprites();
  #model;
  #manager;
  #scale = 1;
  #queue = Promise.resolve();
  #waiting = 0;

  /** @param {any} widgetManager @param {string} canvasId */
  static async connect(widgetManager, canvasId) {
    const model = await Promise.resolve(widgetManager?.get_model?.(canvasId)).catch(() => null);
    if (!model?.ctx || !model.get("_canvas_manager")?.processCommand) {
      throw new Error(
        "This front end does not give the game its ipycanvas canvas. If ipycanvas was installed " +
          "just now, reload the page. Otherwise open the notebook in JupyterLab or Notebook 7.",
      );
    }
    return new Painter(model);
  }

  /** @param {any} model ipycanvas's CanvasModel. */
  constructor(model) {
    this.#model = model;
    this.#manager = model.get("_canvas_manager");
    const [drawImage, execute] = [model.drawImage.bind(model), model.executeCommand.bind(model)];
    // ipycanvas takes no source rectangle, so a texture is drawn here: [sheet, source, place].
    model.drawImage = (/** @type {any[]} */ args, /** @type {any} */ buffers) =>
      typeof args[0] === "number" ? this.sprites.draw(model.ctx, args) : drawImage(args, buffers);
    // Python draws in its own units, whatever the canvas's size in pixels.
    model.executeCommand = (/** @type {string} */ name, /** @type {any[]} */ args) => {
      if (name !== "setTransform" && name !== "resetTransform") return execute(name, args);
      model.ctx.setTransform(this.#scale, 0, 0, this.#scale, 0, 0);
      if (name === "setTransform") model.ctx.transform(...args);
    };
  }

  /** @returns {HTMLCanvasElement} */
  get canvas() {
    return this.#model.canvas;
  }

  /** The picture's size in Python's units. */
  get size() {
    return { width: this.#model.get("width"), height: this.#model.get("height") };
  }

  get isBusy() {
    return this.#waiting > 0;
  }

  /** Whether the kernel that made the canvas is still there. */
  get hasKernel() {
    return this.#model.comm_live !== false;
  }

  /** Give back the memory of the images and of the canvas. */
  release() {
    this.sprites.release();
    // A new element, since a canvas keeps every text that it has shaped.
    this.canvas.remove();
    this.#model.canvas = document.createElement("canvas");
    this.#model.ctx = this.#model.canvas.getContext("2d");
  }

  /** Draw layers over one another on a blank canvas.
   * @param {Command[][]} layers @param {Map<string, Command[]>} replaced @param {number} pixelsWide */
  paint(layers, replaced, pixelsWide) {
    this.#waiting += 1;
    const done = this.#queue.then(async () => {
      this.#blank(pixelsWide);
      const { ctx } = this.#model;
      for (const layer of layers) {
        const commands = withReplacements(layer, replaced);
        const arrays = commands.flatMap((command) => command[3]?.arrays ?? []).map(fromBase64);
        ctx.save();
        this.#manager.currentCanvas = this.#model;
        if (commands.length) await this.#manager.processCommand(commands, arrays);
        ctx.restore();
      }
    });
    this.#queue = done.catch(() => {}).then(() => void (this.#waiting -= 1));
    return done;
  }

  /** @param {number} pixelsWide */
  #blank(pixelsWide) {
    const { width, height } = this.size;
    const pixels = Math.min(Math.round(pixelsWide) || width, MAX_PIXELS_WIDE);
    this.#scale = pixels / width;
    if (this.canvas.width !== pixels) {
      Object.assign(this.canvas, { width: pixels, height: Math.round(height * this.#scale) });
      this.sprites.forgetSizes();
    }
    this.#model.ctx.reset();
    this.#model.ctx.scale(this.#scale, this.#scale);
  }
}

/** The commands, with each tagged drawing that `replaced` names swapped for its stand-in.
 * @param {Command[]} commands @param {Map<string, Command[]>} replaced */
export function withReplacements(commands, replaced) {
  if (!replaced.size) return commands;
  const kept = [];
  let skipping = 0; // How many tags deep inside a replaced drawing we are.
  for (const command of commands) {
    const { tag, end } = command[3] ?? {};
    const standIn = skipping ? undefined : replaced.get(tag);
    if (standIn) kept.push(...standIn);
    else if (!skipping) kept.push(command);
    if (standIn || (skipping && tag !== undefined)) skipping += 1;
    else if (skipping && end) skipping -= 1;
  }
  return kept;
}

/** @param {string} text */
function fromBase64(text) {
  return new DataView(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
}
