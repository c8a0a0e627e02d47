// Draws textures. Rescaling a backdrop at every refresh is most of a frame's cost where the
// browser has no GPU, so a large one is rescaled once and then copied pixel for pixel.

const LARGE = 20_000; // Square units of the picture.
const MAX_RESCALED = 24;

export class Sprites {
  /** @type {Map<string, ImageBitmap>} */
  sheets = new Map();
  /** @type {Map<string, OffscreenCanvas>} Each large texture, at the size at which it was first drawn. */
  #rescaled = new Map();

  /** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
  async load(name, bytes) {
    this.sheets.set(name, await createImageBitmap(new Blob([bytes])));
  }

  /** The canvas has changed its size. */
  forgetSizes() {
    this.#rescaled.clear();
  }

  release() {
    for (const sheet of this.sheets.values()) sheet.close();
    this.sheets.clear();
    this.forgetSizes();
  }

  /** @param {CanvasRenderingContext2D} ctx @param {number[]} args The sheet, the source, the place. */
  draw(ctx, [number, left, top, wide, high, x, y, width, height]) {
    const sheet = this.sheets.get(`image:${number}`);
    if (!sheet) return; // It was lost with a message, and comes again.
    const transform = width * height >= LARGE && ctx.imageSmoothingEnabled && ctx.getTransform();
    if (transform && !transform.b && !transform.c) {
      const { a, d, e, f } = transform;
      const [across, down] = [Math.ceil(width * a - 0.01), Math.ceil(height * d - 0.01)];
      const key = String([number, left, top, wide, high]);
      const fits = across > 0 && down > 0 && across * down <= 2 * ctx.canvas.width * ctx.canvas.height;
      if (fits && !this.#rescaled.has(key) && this.#rescaled.size < MAX_RESCALED) {
        const copy = new OffscreenCanvas(across, down);
        copy.getContext("2d")?.drawImage(sheet, left, top, wide, high, 0, 0, across, down);
        this.#rescaled.set(key, copy);
      }
      const copy = this.#rescaled.get(key);
      if (copy?.width === across && copy.height === down) {
        ctx.resetTransform();
        ctx.drawImage(copy, Math.round(x * a + e), Math.round(y * d + f));
        return ctx.setTransform(transform);
      }
    }
    ctx.drawImage(sheet, left, top, wide, high, x, y, width, height);
  }
}
