// Draws textures. Rescaling a backdrop at every refresh is most of a frame's cost where the
// browser has no GPU, so a large one is rescaled once and then copied pixel for pixel.

/** @typedef {{width: number, height: number, commands: any[][]}} Layer
 * @typedef {{image?: ImageBitmap | OffscreenCanvas, density: number, layer?: Layer}} Sheet
 * A layer has no image until the painter has drawn it at the canvas's present size. */

const LARGE = 20_000; // Square units of the picture.
const MAX_RESCALED = 24;

export class Sprites {
  /** @type {Map<number, Sheet>} */
  sheets = new Map();
  /** @type {Map<string, OffscreenCanvas>} Large textures, at the size at which each was first drawn. */
  #rescaled = new Map();

  /** The names that the kernel knows them by. */
  get names() {
    return [...this.sheets].map(([number, { layer }]) => `${layer ? "layer" : "image"}:${number}`);
  }

  /** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
  async load(name, bytes) {
    const [kind, number] = name.split(":");
    if (kind === "layer") {
      const [width, height, commands] = JSON.parse(new TextDecoder().decode(bytes));
      this.sheets.set(Number(number), { density: 1, layer: { width, height, commands } });
    } else {
      const image = await createImageBitmap(new Blob([bytes]));
      this.sheets.set(Number(number), { density: 1, image });
    }
  }

  /** @param {string} name */
  forget(name) {
    const number = Number(name.split(":")[1]);
    const image = this.sheets.get(number)?.image;
    if (image instanceof ImageBitmap) image.close();
    this.sheets.delete(number);
    for (const key of this.#rescaled.keys()) {
      if (key.startsWith(`${number},`)) this.#rescaled.delete(key);
    }
  }

  /** The canvas has changed its size. */
  forgetSizes() {
    this.#rescaled.clear();
    for (const sheet of this.sheets.values()) if (sheet.layer) sheet.image = undefined;
  }

  /** @param {CanvasRenderingContext2D} ctx @param {Sheet} sheet
   * @param {number[]} args The sheet's number, the source rectangle, and the place. */
  draw(ctx, { image, density: d }, args) {
    if (!image) return;
    const [, left, top, wide, high, x, y, width, height] = args;
    const transform = width * height >= LARGE && ctx.imageSmoothingEnabled && ctx.getTransform();
    if (transform && !transform.b && !transform.c) {
      const across = Math.ceil(width * transform.a - 0.01);
      const down = Math.ceil(height * transform.d - 0.01);
      const key = String(args.slice(0, 5));
      const room = 2 * ctx.canvas.width * ctx.canvas.height;
      const fits = across > 0 && down > 0 && across * down <= room;
      if (fits && !this.#rescaled.has(key) && this.#rescaled.size < MAX_RESCALED) {
        const copy = new OffscreenCanvas(across, down);
        const pen = copy.getContext("2d");
        pen?.drawImage(image, left * d, top * d, wide * d, high * d, 0, 0, across, down);
        this.#rescaled.set(key, copy);
      }
      const copy = this.#rescaled.get(key);
      if (copy?.width === across && copy.height === down) {
        const corner = transform.transformPoint({ x, y });
        ctx.resetTransform();
        ctx.drawImage(copy, Math.round(corner.x), Math.round(corner.y));
        return ctx.setTransform(transform);
      }
    }
    ctx.drawImage(image, left * d, top * d, wide * d, high * d, x, y, width, height);
  }
}
