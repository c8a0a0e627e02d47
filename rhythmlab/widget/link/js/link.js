// Numbered requests to the kernel, and its replies, unpacked strictly in order.

/** @typedef {[number: number, key: string, down: boolean, time: number | null, position: number[] | null]} Input
 * @typedef {{reply(body: any, number: number, seconds: number): Promise<void>,
 *   file(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<boolean>, changed(): void, lost(): void,
 *   takenOver(): void, kernelGone(): void, fail(error: unknown): void}} Listener */

const WINDOW = 8192; // How much of the message before a message may refer to, as in parcel.py.

export class Link {
  /** The number of the latest request, and of the latest input. */
  requests = 0;
  inputs = 0;
  /** The number of the last message that has been dealt with. */
  heard = 0;
  #client = Math.random().toString(36).slice(2, 10);
  /** @type {Input[]} Sent with every request until the kernel says that it has them. */
  #unconfirmed = [];
  /** @type {Map<number, number>} When each unanswered request left. */
  #sent = new Map();
  /** @type {Uint8Array<ArrayBuffer> | null} The text of the message before. */
  #before = null;
  #queue = Promise.resolve();
  #model;
  #listener;

  /** @param {any} model @param {Listener} listener */
  constructor(model, listener) {
    this.#model = model;
    this.#listener = listener;
    model.on("msg:custom", (/** @type {any} */ envelope, /** @type {ArrayBufferView[]} */ buffers) => {
      const arrived = performance.now();
      this.#queue = this.#queue
        .then(() => this.#open(envelope, buffers, arrived))
        .catch((error) => listener.fail(error));
    });
  }

  /** Queue an input for the next request, and give its number.
   * @param {string} key @param {boolean} down @param {number | null} time @param {number[] | null} position */
  input(key, down, time, position) {
    this.#unconfirmed.push([++this.inputs, key, down, time, position]);
    return this.inputs;
  }

  /** @param {object} request */
  send(request) {
    this.#sent.set(++this.requests, performance.now());
    const [client, number, inputs] = [this.#client, this.requests, [...this.#unconfirmed]];
    try {
      this.#model.send({ ...request, client, number, inputs });
    } catch {
      this.#listener.kernelGone();
    }
  }

  /** @param {any} envelope @param {ArrayBufferView[]} views @param {number} arrived */
  async #open(envelope, views, arrived) {
    if (envelope.changed) return this.#listener.changed();
    const isAfterGap = this.heard ? envelope.n !== this.heard + 1 : envelope.to > 1;
    if (envelope.client !== this.#client) {
      this.heard = envelope.n;
      return this.#listener.takenOver();
    }
    const [packed, ...files] = views.map(bytesOf);
    if (envelope.follows && (isAfterGap || !this.#before)) {
      [this.heard, this.#before] = [envelope.n, null];
      if (isAfterGap) this.#listener.lost();
      return;
    }
    this.#before = await inflate(packed, envelope.follows ? this.#before : null);
    const body = JSON.parse(new TextDecoder().decode(this.#before));
    const loaded = await Promise.all(files.map((bytes, i) => this.#listener.file(body.files[i], bytes)));
    this.heard = envelope.n;
    this.#unconfirmed = this.#unconfirmed.filter(([number]) => !(number <= body.received));
    const left = this.#sent.get(envelope.to) ?? arrived;
    for (const number of this.#sent.keys()) if (number <= envelope.to) this.#sent.delete(number);
    // Time spent on files says nothing of the link's delay.
    const seconds = files.length ? NaN : (performance.now() - left) / 1000;
    if (isAfterGap || loaded.includes(false)) this.#listener.lost();
    await this.#listener.reply(body, envelope.to, seconds);
  }
}

/** Undo deflate. Browsers take no dictionary, but an uncompressed block in front serves as one.
 * @param {Uint8Array<ArrayBuffer>} packed @param {Uint8Array<ArrayBuffer> | null} before */
export async function inflate(packed, before) {
  const dictionary = before?.subarray(-WINDOW) ?? new Uint8Array();
  const { length } = dictionary;
  const whole = new Uint8Array(5 + length + packed.length);
  whole.set([0, length, length >> 8, ~length, ~length >> 8]);
  whole.set(dictionary, 5);
  whole.set(packed, 5 + length);
  const stream = new Response(whole).body?.pipeThrough(new DecompressionStream("deflate-raw"));
  return new Uint8Array(await new Response(stream).arrayBuffer(), length);
}

/** Front ends differ in the kind of view that they deliver. @param {ArrayBufferView} view */
function bytesOf(view) {
  return new Uint8Array(/** @type {ArrayBuffer} */ (view.buffer), view.byteOffset, view.byteLength);
}
