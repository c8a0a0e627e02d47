// One stretch of running clock: shows each frame when it is due, stamps keys, asks for more.
import { Overlay, Table } from "./reactions.js";

/** @typedef {[time: number, seen: number, controls: number, picture: import("./reactions.js").Command[]]} Shot
 * @typedef {{clock: import("./clock.js").Clock, sounds: import("./sounds.js").Sounds,
 *   pacer: import("./pacer.js").Pacer, link: import("./link.js").Link, held: Set<string>}} Parts */

const COUNT_STEP = 0.5; // Seconds between the numbers of the count-in after a pause.
const PATIENCE = 0.4; // Seconds without a picture, after which the song pauses.
const KEYS_IN_FLIGHT = 0.03; // A key event may reach the page this long after its stamp.
const EARLY_PRESS = 0.1; // A press this near the end of a count-in counts as made at its end.
const SLOWEST_START = 8000; // Milliseconds to wait for the first frames.

export class Run {
  /** @type {Shot | null} The frame on screen. */
  shown = null;
  /** The count-in's number, or 0. */
  countdown = 0;
  /** @type {Shot[]} */
  #shots = [];
  /** @type {Map<number, Table>} */
  #tables = new Map();
  /** @type {import("./sounds.js").Cue[]} Those that wait for the clock to be set. */
  #cues = [];
  /** @type {"warming" | "filling" | "running"} */
  #phase = "warming";
  #born = performance.now();
  #isOver = false;
  #lastRefresh = -Infinity;
  #lastStamp = 0;
  #parts;
  #from;
  #watermark;
  #isResumed;
  #beep;
  #keysDown;
  #firstRequest;

  /** @param {any} start The kernel's message. @param {Parts} parts @param {Overlay} overlay */
  constructor(start, parts, overlay) {
    this.#parts = parts;
    this.#from = this.#watermark = start.time;
    this.#isResumed = start.shots.length > 0;
    this.#beep = start.beep;
    /** @type {Set<string>} The keys that the kernel believes are down. */
    this.#keysDown = new Set(start.keysDown);
    this.#firstRequest = parts.link.requests + 1;
    this.overlay = this.#isResumed ? overlay : new Overlay();
    this.#learn(start);
    parts.clock.forget();
  }

  /** The time up to which the player has both seen the game and been heard. */
  get reached() {
    return Math.max(this.#watermark, this.shown?.[0] ?? 0, this.#lastStamp);
  }

  get table() {
    return this.#tables.get(this.shown?.[2] ?? -1);
  }

  /** Take the answer to a tick. @param {any} reply @param {number} number */
  receive(reply, number) {
    if (number < this.#firstRequest) return; // It belongs to an earlier run.
    this.#isOver = reply.over;
    this.#learn(reply);
  }

  /** Do one refresh's work, and say how things stand. @param {number} moment */
  refresh(moment) {
    const { clock, pacer } = this.#parts;
    clock.read();
    pacer.refresh(moment);
    if (this.#phase !== "running" && !this.#getReady(moment)) {
      return { state: moment > this.#born + SLOWEST_START ? "starved" : "waiting", now: this.#from };
    }
    if (clock.isAudible && !clock.isRunning) return { state: "silenced", now: this.reached };
    const now = clock.at(moment);
    this.#count(now);
    const before = this.shown;
    while (this.#shots.length && (!this.shown || this.#shots[0][0] <= now + pacer.period / 2)) {
      this.shown = this.#shots.shift() ?? null;
    }
    for (const number of this.#tables.keys()) if (number < (this.shown?.[2] ?? 0)) this.#tables.delete(number);
    if (!this.#shots.length && this.#isOver) return { state: "over", now };
    if (!this.#shots.length && now > (this.shown?.[0] ?? this.#from) + PATIENCE) return { state: "starved", now };
    if (now >= this.#from) {
      pacer.count(this.shown !== before);
      this.#releaseKeysLetGo();
      // Any key pressed before the last refresh has been delivered by now, however busy the page.
      const safe = Math.min(this.#lastRefresh - KEYS_IN_FLIGHT, this.shown?.[0] ?? 0);
      this.#watermark = Math.max(this.#watermark, safe);
    }
    this.#lastRefresh = now;
    this.#tick(now, moment);
    return { state: "running", now: Math.max(now, this.#from) };
  }

  /** @param {string} key @param {boolean} down @param {number} moment @param {number[] | null} position */
  key(key, down, moment, position) {
    if (this.#phase !== "running" || down === this.#keysDown.has(key)) return;
    const time = Math.round(this.#parts.clock.at(moment) * 1e6) / 1e6;
    if (time < this.#from - (down ? EARLY_PRESS : 0)) return;
    this.#stamp(key, down, Math.max(time, this.#from), position); // What lies before is judged.
  }

  /** @param {string} key @param {boolean} down @param {number} time @param {number[] | null} position */
  #stamp(key, down, time, position) {
    const input = this.#parts.link.input(key, down, time, position);
    this.#lastStamp = Math.max(this.#lastStamp, time);
    this.#keysDown[down ? "add" : "delete"](key);
    if (!down) return this.overlay.release(key, time, input);
    for (const what of this.table?.press(key, time, input) ?? []) {
      if (what.reaction.sound) this.#parts.sounds.playNow(what.reaction.sound, what.reaction.volume);
      this.overlay.start(what, key, time, input);
    }
  }

  /** A key that was down at the pause stays down only if it is held again by now. */
  #releaseKeysLetGo() {
    for (const key of this.#keysDown) {
      if (!this.#parts.held.has(key)) this.#stamp(key, false, this.reached, null);
    }
  }

  /** @param {any} message */
  #learn({ shots, cues, controls, received }) {
    this.#shots.push(...shots);
    for (const news of controls) {
      const table = this.#tables.get(news.number) ?? new Table();
      table.learn(news, received, this.#watermark);
      this.#tables.set(news.number, table);
    }
    this.#cues.push(...cues);
    if (this.#phase === "running") this.#playCues();
  }

  #playCues() {
    for (const cue of this.#cues.splice(0)) this.#parts.sounds.cue(cue, this.#from);
  }

  /** Wait for a steady audio clock and the first frames, then set the clock. @param {number} moment */
  #getReady(moment) {
    const { clock, pacer } = this.#parts;
    if (this.#phase === "warming") {
      if (!clock.isSteady && moment < this.#born + (clock.isRunning ? 5000 : 2000)) return false;
      this.#phase = "filling";
      pacer.start(this.#shots.at(-1)?.[0] ?? this.#from - pacer.period, !this.#isResumed);
      if (!this.#isResumed) this.#tick(this.#from, moment);
    }
    if (!this.#shots.length && !this.#isOver) return false;
    // Whole refreshes, so that the frames which we already hold stay on the display's beat.
    const wait = this.#isResumed ? Math.round((3 * COUNT_STEP) / pacer.period) * pacer.period : 0;
    clock.set((this.#shots[0]?.[0] ?? this.#from) - wait, moment);
    this.#phase = "running";
    this.#playCues();
    return true;
  }

  /** @param {number} now */
  #count(now) {
    const number = this.#isResumed ? Math.min(Math.max(Math.ceil((this.#from - now) / COUNT_STEP), 0), 3) : 0;
    if (number && number !== this.countdown) this.#parts.sounds.playNow(this.#beep, 0.4);
    this.countdown = number;
  }

  /** @param {number} now @param {number} moment */
  #tick(now, moment) {
    const { pacer, link } = this.#parts;
    const times = this.#isOver ? null : pacer.due(now, moment);
    if (!times) return;
    const quality = link.requests % 8 ? {} : { link: pacer.quality };
    link.send({ kind: "tick", times, watermark: this.#watermark, ...quality });
  }
}
