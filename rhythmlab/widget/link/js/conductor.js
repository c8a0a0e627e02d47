// One game in one page, however many views it has: starts and stops the clock, and says why.
import { Clock } from "./clock.js";
import { holdFavicon } from "./favicon.js";
import { Link } from "./link.js";
import { Pacer } from "./pacer.js";
import { Painter } from "./painter.js";
import { Overlay, Table } from "./reactions.js";
import { Run } from "./run.js";
import { Sounds } from "./sounds.js";
import { View } from "./view.js";

const ASK_AGAIN = 2000; // Milliseconds before a request that may have been lost is repeated.
const TROUBLES = {
  waiting: "Waiting for the kernel: it may be busy with another cell, or the link may be down.",
  elsewhere: "This game is open in another tab. Click it to bring it here.",
};
const GONE = "The kernel has restarted or stopped. Run the cell again to play.";
const NO_SOUND = "No sound: this browser's audio did not start.";
const COARSE_CLOCK = "This browser blurs its clock (a privacy setting), so presses cannot be timed exactly.";

export class Conductor {
  clock = new Clock();
  sounds = new Sounds(this.clock);
  pacer = new Pacer();
  /** @type {Set<string>} The keys that are down now. */
  held = new Set();
  /** @type {View[]} The one in use comes first. */
  #views = [];
  /** @type {Painter | undefined} */
  #painter;
  /** @type {Run | null} Null while the clock is stopped. */
  #run = null;
  #overlay = new Overlay();
  #table = new Table();
  /** @type {{shot: import("./run.js").Shot | null, now: number, cover: any[]}} What is on screen. */
  #scene = { shot: null, now: 0, cover: [] };
  #state = "loading";
  /** Why the kernel has no answer for this page, if it has none. */
  #trouble = /** @type {keyof typeof TROUBLES | null} */ (null);
  #error = "";
  /** Where the clock stopped, and whether the kernel has yet to hear that it should pause. */
  #watermark = 0;
  #mustPause = true;
  #timer = 0;
  #animation = 0;
  #releaseFavicon = () => {};
  #model;

  /** @param {any} model */
  constructor(model) {
    this.#model = model;
    this.link = new Link(model, this);
    model.on("comm_live_update", () => this.#painter?.hasKernel === false && this.kernelGone());
    model.on("change:notice", () => this.#show());
  }

  /** @param {HTMLElement} parent @param {AbortSignal} signal */
  async addView(parent, signal) {
    const view = new View(parent, this, signal);
    this.#views.push(view);
    signal.addEventListener("abort", () => this.#removeView(view));
    this.#show();
    try {
      this.#painter ??= await Painter.connect(this.#model.widget_manager, this.#model.get("canvas_id"));
    } catch (error) {
      return this.fail(error);
    }
    if (!this.#painter.hasKernel) this.kernelGone();
    else if (this.#views[0] === view) this.#ask();
    else this.repaint();
  }

  /** @param {View} view */
  #removeView(view) {
    if (this.#views[0] === view) this.#pause();
    this.#views = this.#views.filter((other) => other !== view);
    if (this.#views.length) return this.repaint();
    this.#mustPause = true;
    this.#ask();
    this.clock.close();
    this.sounds.buffers.clear();
    this.#painter?.release();
    [this.#overlay, this.#table, this.#state] = [new Overlay(), new Table(), "loading"];
    this.#scene = { shot: null, now: 0, cover: [] };
  }

  // What views report.

  /** @param {View} view */
  focus(view) {
    this.#views = [view, ...this.#views.filter((other) => other !== view)];
    if (navigator.userActivation?.hasBeenActive !== false) this.clock.wake();
    if (this.#trouble === "elsewhere") this.#ask();
    if (!this.#run) this.repaint();
    this.#show();
  }

  /** The player has looked away from `view`, or asked for a pause. @param {View} view */
  leave(view) {
    if (this.#views[0] !== view) return;
    this.held.clear(); // Their key-up events will go elsewhere.
    this.#pause();
    if (!view.hasFocus) this.clock.rest();
    this.#show();
  }

  /** @param {string} key @param {boolean} down @param {number} moment @param {number[]} [position] */
  key(key, down, moment, position) {
    if (down === this.held.has(key) && key !== "Escape") return; // Some repeats are not marked.
    this.held[down ? "add" : "delete"](key);
    if (this.#run) {
      if (key !== "Escape") this.#run.key(key, down, moment, position ?? null);
      else if (down) this.#pause();
    } else if (down && this.#state !== "error" && this.#trouble !== "waiting") {
      this.clock.wake();
      if (key === "Escape" && this.#timer) this.#mustPause = true; // A start may be on its way.
      else this.link.input(key, true, null, position ?? null);
      this.#ask();
    }
  }

  /** The key that a touch counts as. @param {number} across From 0 to 1. @param {number} down */
  keyAt(across, down) {
    const { width, height } = this.#painter?.size ?? { width: 0, height: 0 };
    const [x, y] = [across * width, down * height];
    const button = (this.#run?.table ?? this.#table).buttons.find(
      ([, left, top, wide, high]) => left <= x && x < left + wide && top <= y && y < top + high,
    );
    return { key: button?.[0] ?? "Pointer", position: [Math.round(x), Math.round(y)] };
  }

  repaint() {
    const [painter, { shot, now, cover }] = [this.#painter, this.#scene];
    if (!painter || !this.#views.length) return;
    const { replaced, above } = shot ? this.#overlay.changes(now, shot[1]) : { replaced: new Map(), above: [] };
    painter
      .paint([shot?.[3] ?? [], ...above, cover], replaced, this.#views[0].pixelsWide)
      .then(() => this.#views.forEach((view, i) => view.display(painter.canvas, i === 0)))
      .catch((error) => this.#views.length && this.fail(error));
  }

  // What the link reports.

  /** False if it must be sent in another form. @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
  async file(name, bytes) {
    if (!this.#views.length) return true;
    if (name.startsWith("sound:")) return this.sounds.load(name, bytes);
    await this.#painter?.sprites.load(name, bytes);
    return true;
  }

  /** A message or a file did not arrive. Whatever it held comes again with the next start. */
  lost() {
    if (this.#run) this.#pause();
    else if (this.#views.length) this.#ask();
  }

  /** @param {any} body @param {number} number The request that it answers. @param {number} seconds */
  async reply(body, number, seconds) {
    if (body.printed) for (const view of this.#views) view.print(body.printed);
    if (body.kind === "files" || !this.#views.length) return;
    if (body.kind === "error") return this.fail(body.text);
    if (!Number.isNaN(seconds)) this.pacer.answered(seconds, body.cost);
    if (body.kind === "frames") return this.#run?.receive(body, number);
    if (number !== this.link.requests) return; // A newer answer is on its way.
    clearTimeout(this.#timer);
    [this.#timer, this.#mustPause, this.#trouble] = [0, false, null];
    if (body.kind === "start") this.#start(body);
    else this.#still(body);
    this.#show();
  }

  changed() {
    this.#error = "";
    if (this.#state === "error") this.#state = "loading";
    this.#stop(0.02);
    if (this.#views.length) this.#ask();
  }

  takenOver() {
    if (this.#timer || !this.#views.length || this.#state === "error") return;
    this.#stop(0.02);
    [this.#state, this.#trouble, this.#mustPause, this.#watermark] = ["paused", "elsewhere", true, 0];
    this.#show();
  }

  kernelGone() {
    this.fail(GONE);
  }

  /** @param {unknown} error */
  fail(error) {
    this.#stop(0.02);
    clearTimeout(this.#timer);
    [this.#state, this.#trouble, this.#timer] = ["error", null, 0];
    this.#error = error instanceof Error ? error.message : String(error);
    this.#show();
  }

  // The clock.

  /** @param {any} body */
  #start(body) {
    this.sounds.stop(0.05);
    this.#releaseFavicon = holdFavicon();
    const run = (this.#run = new Run(body, this, this.#overlay));
    [this.#overlay, this.#state] = [run.overlay, "playing"];
    /** @param {number} moment */
    const refresh = (moment) => {
      this.#animation = requestAnimationFrame(refresh);
      const { state, now } = run.refresh(moment);
      if (this.#run !== run) return;
      if (state === "starved") this.pacer.stalled();
      if (state === "starved" || state === "silenced") return this.#pause(state === "starved");
      if (state === "over") return this.#finish();
      if (state === "running" && !this.#painter?.isBusy) {
        this.#scene = { shot: run.shown, now, cover: [] };
        this.repaint();
      }
      this.#show();
    };
    this.#animation = requestAnimationFrame(refresh);
    if (!this.#views[0].hasFocus || document.hidden) this.#pause();
  }

  /** What this browser cannot do that the player should know of. */
  get #warning() {
    if (this.#run?.shown && !this.clock.isAudible) return NO_SOUND;
    return this.clock.step > 2.5 ? COARSE_CLOCK : "";
  }

  /** @param {any} body */
  #still({ status, picture, beneath, controls, cues, received }) {
    const wasPaused = this.#state === "paused" && this.#scene.shot;
    this.#state = status;
    this.#table = new Table();
    this.#table.learn(controls[0], received, 0);
    this.#scene = { shot: beneath && (wasPaused ? this.#scene.shot : beneath), now: this.#scene.now, cover: picture };
    for (const { sound, volume, rate, offset } of cues) {
      if (sound) this.sounds.playNow(sound, volume, rate, offset);
      else this.sounds.stop(0.02);
    }
    this.repaint();
  }

  /** @param {number} fade Seconds over which the sound dies away. */
  #stop(fade) {
    cancelAnimationFrame(this.#animation);
    this.sounds.stop(fade);
    if (!this.#run) return;
    this.#releaseFavicon();
    [this.#watermark, this.#run, this.#mustPause] = [this.#run.reached, null, true];
  }

  #pause(isStarved = false) {
    if (!this.#run) return;
    this.#stop(0.02);
    this.#state = "paused";
    if (isStarved) this.#trouble = "waiting";
    this.#ask();
  }

  #finish() {
    this.#stop(1.5);
    this.#ask();
  }

  /** Ask the kernel what to show now that the clock is stopped. */
  #ask(patience = ASK_AGAIN) {
    clearTimeout(this.#timer);
    const gone = !this.#views.length;
    this.#timer = gone ? 0 : window.setTimeout(() => {
      this.#trouble = "waiting";
      this.#ask(Math.min(2 * patience, 4 * ASK_AGAIN));
    }, patience);
    this.link.send({
      kind: "still",
      pause: this.#mustPause,
      watermark: this.#watermark,
      held: [...(this.#painter?.sprites.names ?? []), ...this.sounds.buffers.keys()],
      heard: this.link.heard,
      undecodable: [...this.sounds.undecodable],
      link: this.pacer.quality,
      gone,
    });
    this.#show();
  }

  /** The words over the picture. */
  get #banner() {
    if (this.#trouble) return TROUBLES[this.#trouble];
    if (this.#run) return String(this.#run.countdown || "");
    return this.#state === "paused" && this.#mustPause ? "Paused" : ""; // Until its screen comes.
  }

  #show() {
    const notice = [this.#warning, this.#model.get("notice")];
    for (const view of this.#views) {
      const hint = view.hasFocus || this.#state === "error" ? "" : "Click the game to give it the keyboard.";
      const status = this.#state === "loading" ? "Loading…" : [hint, ...notice].filter(Boolean).join(" ");
      view.show({ state: this.#state, status, banner: this.#banner, error: this.#error });
    }
  }
}
