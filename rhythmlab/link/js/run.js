// One stretch of running clock: shows each frame when it is due, stamps inputs, and asks for more.
import { Controls } from "./controls.js";
import { cursorOn, Overlay } from "./overlay.js";

/** @import {CueMessage, FramesReply, RenderedFrame, StartReply, TickRequest} from "./protocol"
 * @import {Conductor} from "./conductor.js"
 * @import {Answer} from "./controls.js"
 * @import {Cause} from "./overlay.js"
 * @import {KeyEvent} from "./view.js"
 * @typedef {"over" | "starved" | "leave"} Ending */

const COUNT_STEP = 0.5; // Seconds between the numbers of the count-in after a pause.
const KEYS_IN_FLIGHT = 0.03; // A key event may reach the page this long after its stamp.
const EARLY_PRESS = 0.1; // A press this near the end of a count-in counts as made at its end.
const SLOWEST_START = 8000; // Milliseconds to wait for the first frames.
const ON_TIME = 0.001; // A sound that begins within this of its time is not late.
// It passes messages on with timers, which Chromium holds back after a key until it has painted.
const IS_JUPYTERLITE = Boolean(document.querySelector("[data-jupyter-lite-root]"));

export class Run {
  /** @type {RenderedFrame | undefined} The frame on screen. */
  shown;
  /** The count-in's number, or 0. */
  countdown = 0;
  /** Seconds by which the latest sound that was cued for a past moment was late. */
  pastCue = 0;
  /** @type {RenderedFrame[]} */
  #frames = [];
  /** @type {Map<number, Controls>} */
  #controls = new Map();
  /** @type {CueMessage[]} Those that wait for the clock to be set. */
  #cues = [];
  /** @type {"warming" | "filling" | "running" | "stopped"} */
  #phase = "warming";
  #born = performance.now();
  #isOver = false;
  #lastRefresh = -Infinity;
  #lastStamp = 0;
  #lastDevice = "keyboard";
  #animation = 0;
  /** When the pointer last moved, and until when it counts as moving on. */
  #lastMove = -Infinity;
  #movingUntil = 0;
  /** JupyterLab would swap and fetch the tab's icon at each tick, so we hide them from it. */
  #icons = [...document.querySelectorAll("link.favicon")];
  /** @type {Overlay} */
  #overlay;
  /** @type {Set<string>} The keys that the kernel believes are down. */
  #keysDown;
  /** @type {Map<string, KeyEvent>} Those that went down before the start, and are still down. */
  #earlyKeys = new Map();
  #conductor;
  #start;
  #watermark;
  #deadlinesPassed;
  #firstRequest;

  /** @param {StartReply} start @param {Conductor} conductor @param {Run | undefined} previous
   * @param {(ending?: Ending) => void} afterRefresh */
  constructor(start, conductor, previous, afterRefresh) {
    this.#conductor = conductor;
    this.#start = start;
    this.#watermark = this.#deadlinesPassed = start.time;
    this.#keysDown = new Set(start.keys_down);
    this.#firstRequest = conductor.link.requests + 1;
    this.#learn(start);
    const resumed = this.#isResumed ? previous : undefined;
    this.#overlay = resumed ? resumed.#overlay : new Overlay();
    for (const note of resumed?.controls?.held ?? []) this.controls?.held.add(note);
    for (const icon of this.#icons) icon.classList.remove("favicon");
    conductor.clock.forget();
    /** @param {number} moment */
    const refresh = (moment) => {
      this.#animation = requestAnimationFrame(refresh);
      afterRefresh(this.#refresh(moment));
    };
    this.#animation = requestAnimationFrame(refresh);
  }

  /** The time up to which the player has both seen the game and been heard. */
  get reached() {
    return Math.max(this.#watermark, this.shown?.time ?? 0, this.#lastStamp);
  }

  get controls() {
    return this.#controls.get(this.shown?.controls ?? this.#start.controls.number);
  }

  get #isResumed() {
    return this.#start.frames.length > 0;
  }

  /** @param {number} fade Seconds over which the sound fades out. */
  stop(fade) {
    this.#phase = "stopped";
    cancelAnimationFrame(this.#animation);
    this.#conductor.sounds.stop(fade);
    for (const icon of this.#icons) icon.classList.add("favicon");
  }

  /** Take frames. @param {FramesReply} reply @param {number} request @param {boolean} isLarge */
  receive(reply, request, isLarge) {
    if (request < this.#firstRequest || this.#phase === "stopped") return;
    this.#conductor.pacer.arrived(reply.frames.length, reply.cost, isLarge);
    this.#isOver = reply.over;
    this.#learn(reply);
  }

  /** @param {KeyEvent} event */
  key(event) {
    this.#earlyKeys.delete(event.key);
    if (event.down === this.#keysDown.has(event.key)) return;
    const offset = this.controls?.offsetOf(event.device) ?? 0;
    const time = this.#phase === "running" ? this.#stampOf(event.moment) - offset : -Infinity;
    if (time < this.#start.time - (event.down ? EARLY_PRESS : 0)) {
      if (event.down) this.#earlyKeys.set(event.key, event);
      return;
    }
    this.#lastDevice = event.device;
    this.#take(event, Math.max(time, this.#start.time)); // What lies before is judged already.
    if (!IS_JUPYTERLITE) this.#sendInputs();
  }

  /** @param {[number, number]} position @param {number} moment */
  move(position, moment) {
    const time = Math.max(this.#stampOf(moment), this.#start.time);
    if (this.#phase !== "running") return;
    this.#conductor.link.move(position, time);
    // A first move leaves at once. A pointer that keeps moving sends one message at each refresh.
    if (moment - this.#lastMove < 100) this.#movingUntil = moment + 500;
    else this.#sendInputs();
    this.#lastMove = moment;
  }

  /** @param {number} moment */
  #stampOf(moment) {
    return Math.round(this.#conductor.clock.at(moment) * 1e6) / 1e6;
  }

  /** Send a key on, and react to it. @param {KeyEvent} event @param {number} time */
  #take(event, time) {
    const [{ key, down }, controls] = [event, this.controls];
    const cause = { key, time, input: this.#conductor.link.key(event, time) };
    this.#lastStamp = Math.max(this.#lastStamp, time);
    this.#keysDown[down ? "add" : "delete"](key);
    this.#passDeadlines(time);
    if (controls?.layout.lanes[key] !== undefined) this.#overlay.stroke(cause.input);
    const aim = event.position ?? this.#conductor.path.at(-1)?.position;
    if (down) return this.#react(controls?.press(key, time, cause.input, aim), cause);
    this.#overlay.release(cause);
    this.#react(controls?.release(key, time, this.#keysDown), { time, input: cause.input });
  }

  /** @param {number} until */
  #passDeadlines(until) {
    for (const [time, answers] of this.controls?.deadlines(this.#deadlinesPassed, until) ?? []) {
      this.#react(answers, { time, input: Infinity, isDeadline: true });
    }
    this.#deadlinesPassed = Math.max(this.#deadlinesPassed, until);
  }

  /** @param {Answer[] | undefined} answers @param {Cause} cause */
  #react(answers, cause) {
    for (const answer of answers ?? []) {
      const { sound, volume, delay } = answer.reaction;
      if (sound && delay === null) this.#conductor.sounds.playNow(sound, volume);
      if (sound && delay !== null) {
        const due = cause.time + delay;
        this.#reportSound(due, this.#conductor.sounds.playAt(sound, volume, due));
      }
      this.#overlay.start(answer, cause);
    }
  }

  /** Do one refresh's work. @param {number} moment @returns {Ending | undefined} */
  #refresh(moment) {
    const { clock, pacer, presenter, path } = this.#conductor;
    clock.read();
    pacer.refresh(moment);
    if (this.#phase !== "running" && !this.#getReady(moment)) {
      return moment > this.#born + SLOWEST_START ? this.#starve() : undefined;
    }
    if (clock.isAudible && !clock.isRunning) return "leave"; // The system has taken the sound away.
    const [now, before] = [clock.at(moment), this.shown];
    this.#count(now);
    while (this.#frames.length && (!this.shown || this.#frames[0].time <= now + pacer.period / 2)) {
      this.shown = this.#frames.shift();
      const due = this.shown?.time ?? now;
      if (now > due + pacer.period / 2) this.#conductor.link.late("picture", due, now);
    }
    if (!this.shown || (!this.#frames.length && this.#isOver)) return "over";
    if (!this.#frames.length && now > this.shown.time + pacer.patience) return this.#starve();
    for (const number of this.#controls.keys()) {
      if (number < this.shown.controls) this.#controls.delete(number);
    }
    if (now >= this.#start.time) {
      pacer.count(this.shown !== before);
      this.#advance(now, this.shown);
    }
    this.#lastRefresh = now;
    this.#tick(now, moment);
    if (presenter.painter?.isBusy) return;
    const pictures = this.#overlay.apply(this.shown, Math.max(now, this.#start.time));
    const cursor = this.controls?.cursor;
    presenter.show(cursor ? [...pictures, ...cursorOn(path, cursor, moment)] : pictures);
  }

  /** @returns {Ending} */
  #starve() {
    this.#conductor.pacer.stalled();
    return "starved";
  }

  /** Move the watermark, and pass the deadlines. @param {number} now @param {RenderedFrame} shown */
  #advance(now, shown) {
    // A key that was down at the pause stays down only if it is held again by now.
    for (const key of this.#keysDown) {
      if (this.#conductor.keysDown.has(key)) continue;
      this.#take({ key, down: false, moment: 0, device: this.#lastDevice }, this.reached);
    }
    // A key that is held as time starts goes down now, unless that would be a stray press of a lane.
    for (const [key, event] of this.#earlyKeys) {
      if (this.controls?.layout.lanes[key] === undefined) this.#take(event, this.reached);
    }
    this.#earlyKeys.clear();
    this.#passDeadlines(now - (this.controls?.offsetOf(this.#lastDevice) ?? 0));
    // Any key pressed before the last refresh has been delivered by now, however busy the page.
    const slowest = Math.max(0, ...Object.values(this.controls?.layout.device_offsets ?? {}));
    const safe = Math.min(this.#lastRefresh - KEYS_IN_FLIGHT - slowest, shown.time);
    this.#watermark = Math.max(this.#watermark, Math.round(safe * 1e6) / 1e6);
  }

  /** @param {FramesReply | StartReply} reply */
  #learn({ frames, cues, controls: update, received }) {
    this.#frames.push(...frames);
    if (update) {
      const controls = this.#controls.get(update.number) ?? new Controls();
      controls.learn(update, received, this.#watermark);
      this.#controls.set(update.number, controls);
    }
    this.#cues.push(...cues);
    if (this.#phase === "running") this.#playCues();
  }

  #playCues() {
    for (const cue of this.#cues.splice(0)) {
      const began = this.#conductor.sounds.cue(cue, this.#start.time);
      if (!cue.sound || cue.at < this.#start.time) continue;
      const isLate = this.#reportSound(cue.at, began);
      if (isLate && began !== null && cue.is_backdated) this.pastCue = began - cue.at;
    }
  }

  /** Tell the kernel of a sound that is late or silent. @param {number} due @param {number | null} began */
  #reportSound(due, began) {
    const isLate = began === null || began > due + ON_TIME;
    if (isLate) this.#conductor.link.late("sound", due, began);
    return isLate;
  }

  /** Wait for a steady audio clock and the first frames, then set the clock. @param {number} moment */
  #getReady(moment) {
    const [{ clock, pacer }, from] = [this.#conductor, this.#start.time];
    if (this.#phase === "warming") {
      if (!clock.isSteady && moment < this.#born + (clock.isRunning ? 5000 : 2000)) return false;
      this.#phase = "filling";
      pacer.start(this.#frames.at(-1)?.time ?? from - pacer.period, !this.#isResumed);
      if (!this.#isResumed) this.#tick(from - pacer.period, moment);
    }
    if (!this.#frames.length && !this.#isOver) return false;
    // Whole refreshes, so that the frames which we already hold stay in step with the display.
    const wait = this.#isResumed ? Math.round((3 * COUNT_STEP) / pacer.period) * pacer.period : 0;
    clock.set((this.#frames[0]?.time ?? from) - wait, moment);
    this.#phase = "running";
    this.#playCues();
    const pointer = this.#conductor.path.at(-1); // It may have moved while the clock was stopped.
    if (pointer) this.#conductor.link.move(pointer.position, from);
    return true;
  }

  /** @param {number} now */
  #count(now) {
    const left = Math.ceil((this.#start.time - now) / COUNT_STEP);
    const number = this.#isResumed ? Math.min(Math.max(left, 0), 3) : 0;
    if (number && number !== this.countdown) this.#conductor.sounds.playNow(this.#start.beep, 0.4);
    this.countdown = number;
  }

  /** Ask for frames, if it is time to. @param {number} now @param {number} moment */
  #tick(now, moment) {
    const { pacer } = this.#conductor;
    pacer.isRelaxed = this.controls?.layout.is_complete ?? false;
    pacer.hasInputsAtRefreshes = IS_JUPYTERLITE || moment < this.#movingUntil;
    const wanted = this.#isOver ? null : pacer.due(now, moment);
    if (wanted) this.#send(wanted);
    else if (this.#conductor.link.hasMoves) this.#sendInputs();
  }

  /** Unless reactions show all that they do, inputs do not wait for the next frames to be asked. */
  #sendInputs() {
    if (!this.#conductor.pacer.isRelaxed) this.#send({ times: [0, 0, 0] });
  }

  /** @param {Pick<TickRequest, "times" | "pace">} wanted */
  #send(wanted) {
    const { pacer, link } = this.#conductor;
    const quality = link.requests % 8 ? undefined : pacer.quality;
    link.send({ kind: "tick", ...wanted, watermark: this.#watermark, link: quality });
  }
}
