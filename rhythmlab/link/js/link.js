// Numbered requests to the kernel, and its replies, unpacked strictly in order.
import { Kernel } from "../../ui/kernel.js";
import { Unpacker } from "./packet.js";

/** @import {DisplayMessage, Envelope, FromPage, MenuRequest, Request, TickRequest} from "./protocol"
 * @import {Conductor} from "./conductor.js"
 * @import {KeyEvent} from "./view.js"
 * @typedef {"client" | "number" | "inputs"} AddedByLink */

const BETWEEN_MOVES = 0.007; // Seconds. Some mice report a thousand moves a second.

export class Link {
  /** The number of the latest request, and of the latest input. */
  requests = 0;
  inputs = 0;
  /** The moment at which the latest request left. */
  lastSent = 0;
  /** Whether the display has changed since the latest request. */
  hasNewDisplay = false;
  /** @type {DisplayMessage | undefined} */
  #display;
  #client = Math.random().toString(36).slice(2, 10);
  /** @type {FromPage["inputs"]} A move is sent once, and a key until the kernel has it. */
  #unconfirmed = [];
  #lastMove = -Infinity;
  #lastPacket = 0;
  /** @type {Unpacker | undefined} None after a lost packet, until a new stream begins. */
  #unpacker;
  /** @type {NonNullable<FromPage["late"]>} Sent with the next request. */
  #late = [];
  #queue = Promise.resolve();
  #conductor;

  /** @param {any} model @param {Conductor} conductor */
  constructor(model, conductor) {
    this.#conductor = conductor;
    this.kernel = new Kernel(model);
    this.kernel.on("gone", () => conductor.kernelGone());
    // Not in the queue, or a key pressed while a song is being decoded would go to the old scene.
    this.kernel.on("changed", () => conductor.handle("changed"));
    this.kernel.on("packet", (envelope, buffers) => {
      this.#queue = this.#queue
        .then(() => this.#open(envelope, buffers))
        .catch((error) => conductor.fail(error));
    });
  }

  /** Queue a key for the next request, and give its number.
   * @param {KeyEvent} event @param {number | null} time */
  key({ key, down, device, position, velocity }, time) {
    const details = { device, position: position ?? null, velocity: velocity ?? null };
    this.#unconfirmed.push({ kind: "key", number: ++this.inputs, key, down, time, ...details });
    return this.inputs;
  }

  /** @param {[number, number]} position @param {number} time */
  move(position, time) {
    const isSoon = Math.abs(time - this.#lastMove) < BETWEEN_MOVES;
    if (isSoon && this.#unconfirmed.at(-1)?.kind === "move") this.#unconfirmed.pop();
    else this.#lastMove = time;
    this.#unconfirmed.push({ kind: "move", number: ++this.inputs, time, position });
  }

  /** Whether any move waits to be sent. */
  get hasMoves() {
    return this.#unconfirmed.some((input) => input.kind === "move");
  }

  /** @param {"sound" | "picture"} what @param {number} due @param {number | null} began */
  late(what, due, began) {
    this.#late.push([what, due, began]);
  }

  /** True if the kernel has yet to hear of it. @param {DisplayMessage} display */
  setDisplay(display) {
    this.hasNewDisplay ||= JSON.stringify(display) !== JSON.stringify(this.#display);
    this.#display = display;
    return this.hasNewDisplay;
  }

  /** @param {Omit<TickRequest, AddedByLink> | Omit<MenuRequest, AddedByLink>} part */
  send(part) {
    this.requests += 1;
    this.lastSent = performance.now();
    /** @type {Request} */
    const request = {
      ...part,
      client: this.#client,
      number: this.requests,
      inputs: this.#unconfirmed,
    };
    if (this.hasNewDisplay || part.kind === "menu") request.display = this.#display;
    if (this.#late.length) request.late = this.#late.splice(0);
    this.hasNewDisplay = false;
    this.kernel.tell("answer", { text: JSON.stringify(request) });
    this.#unconfirmed = this.#unconfirmed.filter((input) => input.kind === "key");
  }

  /** @param {Envelope} envelope @param {ArrayBufferView[]} buffers */
  async #open(envelope, buffers) {
    const conductor = this.#conductor;
    const { client, request, number } = envelope;
    const isAfterGap = this.#lastPacket ? number !== this.#lastPacket + 1 : request > 1;
    this.#lastPacket = number;
    if (client !== this.#client) return void conductor.handle("takenOver");
    const [packed, ...files] = buffers.map(bytesOf);
    if (!envelope.continues) this.#unpacker = new Unpacker();
    else if (isAfterGap) this.#unpacker = undefined;
    if (!this.#unpacker) return void (isAfterGap && conductor.handle("lost"));
    const body = await this.#unpacker.read(packed);
    for (const name of body.forget) conductor.forget(name);
    const missing = Object.entries(body.files).filter(
      ([name, isCarried]) => isCarried || !conductor.has(name),
    );
    // The wait for a large file, or for one that must be fetched, is not the link's delay.
    const isLarge = missing.length > files.length || files.some((bytes) => bytes.length > 50_000);
    await Promise.all(
      missing.map(([name, isCarried]) =>
        conductor.file(name, isCarried ? files.shift()?.slice().buffer : undefined),
      ),
    );
    const received = body.reply && body.reply.kind !== "error" ? body.reply.received : 0;
    this.#unconfirmed = this.#unconfirmed.filter((input) => input.number > received);
    if (isAfterGap) conductor.handle("lost"); // Whatever it held comes again with the next start.
    conductor.receive(body, request, isLarge);
  }
}

/** Front ends differ in the kind of view that they deliver. @param {ArrayBufferView} view */
function bytesOf(view) {
  return new Uint8Array(/** @type {ArrayBuffer} */ (view.buffer), view.byteOffset, view.byteLength);
}
