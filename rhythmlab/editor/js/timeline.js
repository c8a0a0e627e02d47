// The editor's timeline. Python owns the chart: this shows it, and sends Python each command.

import { Kernel } from "../../ui/kernel.js";
import { make, makeButton, setText } from "../../ui/make.js";
import { clockText, drawTimeline } from "./drawing.js";
import { EFFECTS, Player } from "./player.js";
import { Pointer } from "./pointer.js";
import { GUTTER, PianoRoll, TEMPO, clamp } from "./roll.js";
import { GRID_CHOICES, RATE_CHOICES, TOOLS, toolFor } from "./tools.js";

const TAP_LEAD_IN = 2; // Seconds.
const SLOW_ANSWER = 3000; // Milliseconds.
const HELP =
  "Click a lane to place a note, or drag along it for a hold. Drag across lanes to select. " +
  "Click the sound to move the cursor, or the BPM row to change the tempo.";
const VIEWER_HELP = "Click to move the cursor, and drag to scroll. Space plays from the cursor.";

export class Timeline {
  /** @type {{downAt: Map<number, number>, isFirst: boolean} | null} */
  tapping = null;
  #id = String(Math.random());
  #sent = 0;
  #waitingSince = 0;
  #frame = 0;
  /** @type {Set<string>} The sounds that have been asked for, and are not here yet. */
  #arriving = new Set();
  #problem = "";
  /** @type {number | null} The beat whose tempo is being typed. */
  #tempoBeat = null;
  #model;
  #kernel;
  #signal;

  /** @param {any} model @param {HTMLElement} root @param {AbortSignal} signal */
  constructor(model, root, signal) {
    this.#model = model;
    this.#kernel = new Kernel(model);
    this.#signal = signal;
    this.isReadOnly = Boolean(model.get("is_read_only"));
    this.tools = TOOLS.filter((tool) => tool.onlyShows || !this.isReadOnly);
    this.root = root;
    this.player = new Player(model.get("song"));
    this.roll = new PianoRoll(model.get("chart"));
    root.classList.add("rhythmlab-timeline");
    root.toggleAttribute("data-lm-suppress-shortcuts", true); // Or R would make the cell raw text.
    this.buttons = this.tools.filter((tool) => tool.label).map((tool) => this.#makeButton(tool));
    this.grid = this.#makeList("Grid", GRID_CHOICES, (parts) => (this.roll.parts = parts));
    const speed = this.#makeList("Speed", RATE_CHOICES, (rate) => {
      this.stop();
      this.player.dropTrack();
      this.player.rate = rate;
    });
    this.canvas = make("canvas", { tabIndex: 0, role: "application", ariaLabel: "Timeline" });
    this.tempoBox = make("input", { inputMode: "decimal", ariaLabel: "Tempo from here" });
    this.tempoBox.hidden = true;
    this.help = make("p", { className: "rhythmlab-quiet" });
    root.append(
      make("div", { className: "rhythmlab-tools" }, ...this.buttons, this.grid, speed),
      make("div", { className: "rhythmlab-frame" }, this.canvas, this.tempoBox),
      this.help,
    );
    this.pointer = new Pointer(this);
    this.#listen();
    this.#takeChart();
    this.#rewind();
  }

  /** Show the start of the song, or its first note if that is far from it. */
  #rewind() {
    this.roll.left = -0.25;
    this.roll.cursor = Math.max(this.roll.timeAt(0), 0);
    const first = this.roll.notes[0]?.time ?? 0;
    if (first > this.roll.span / 2) this.roll.left = (this.roll.cursor = first) - 0.5;
  }

  /** @param {string} kind */
  send(kind, values = {}) {
    if (this.isReadOnly && kind !== "refresh") return;
    if (!this.#isWaiting) this.#waitingSince = performance.now();
    this.#kernel.tell("command", { kind, values, view: this.#id, number: ++this.#sent });
    setTimeout(() => this.redraw(), SLOW_ANSWER + 50);
  }

  /** @param {number} time */
  moveCursor(time) {
    this.roll.cursor = clamp(time, 0, this.roll.chart.length);
    this.roll.reveal(this.roll.cursor);
    if (this.player.isOn) this.player.start(this.roll.cursor);
  }

  /** @param {boolean} isTapping */
  togglePlaying(isTapping) {
    if (this.player.isOn && (!isTapping || this.tapping)) return this.stop();
    this.#askForSounds();
    this.send("refresh"); // The player may have changed their offset or keys since.
    this.tapping = isTapping ? { downAt: new Map(), isFirst: true } : null;
    this.player.start(this.roll.cursor - (isTapping ? TAP_LEAD_IN : 0));
  }

  stop() {
    this.player.stop();
    this.tapping = null;
  }

  tryIt() {
    this.stop();
    this.send("try", { time: this.roll.cursor });
  }

  /** @param {number} beat */
  askForTempo(beat) {
    const { roll, tempoBox } = this;
    roll.reveal(roll.timeAt(beat));
    const bpm = roll.chart.tempo.findLast((change) => change[0] <= beat)?.[1] ?? 120;
    tempoBox.value = tempoBox.defaultValue = String(Number(bpm.toFixed(3)));
    tempoBox.style.left = `${clamp(roll.x(roll.timeAt(beat)), GUTTER, roll.width - 80)}px`;
    tempoBox.style.top = `${TEMPO.top}px`;
    this.#tempoBeat = beat;
    tempoBox.hidden = false;
    tempoBox.focus();
    tempoBox.select();
  }

  get #isWaiting() {
    return (this.#model.get("answered")[this.#id] ?? 0) < this.#sent;
  }

  /** @param {import("./tools.js").Tool} tool */
  #makeButton({ label = "", name, keys, run }) {
    const button = makeButton(label);
    button.title = `${name ?? label} (${keys[0]})`;
    if (name) button.ariaLabel = name;
    button.onclick = () => this.run(run);
    return button;
  }

  /** @param {string} name @param {string[][]} choices @param {(value: number) => void} choose */
  #makeList(name, choices, choose) {
    const options = choices.map(([value, text]) => new Option(text, value));
    const list = make("select", { ariaLabel: name, title: name }, ...options);
    list.onchange = () => this.run(() => choose(Number(list.value)));
    return list;
  }

  /** @param {(timeline: Timeline) => void} action */
  run(action) {
    this.canvas.focus({ preventScroll: true });
    action(this);
    this.redraw();
  }

  #listen() {
    const { canvas, tempoBox } = this;
    const [model, signal] = [this.#model, this.#signal];
    for (const name of ["chart", "selected", "answered", "song"]) {
      model.on(`change:${name}`, () => this.#takeChart());
    }
    model.on("change:openings", () => {
      this.roll.show(model.get("chart"), []);
      this.#rewind();
    });
    this.#kernel.on("focus", () => requestAnimationFrame(() => canvas.focus()));
    const observer = new ResizeObserver(() => this.redraw());
    observer.observe(this.root);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      this.player.close();
    });
    canvas.onkeydown = canvas.onkeyup = (event) => this.#key(event);
    tempoBox.onblur = () => this.#closeTempoBox();
    tempoBox.onkeydown = (event) => {
      if (event.key === "Escape") tempoBox.value = tempoBox.defaultValue;
      if (event.key === "Escape" || event.key === "Enter") canvas.focus({ preventScroll: true });
      event.stopPropagation();
    };
    // After a click on any of the editor's buttons, the keys work the timeline again.
    const refocus = (/** @type {MouseEvent} */ { target, detail }) => {
      const panel = this.root.closest(".rhythmlab-editor");
      const isButton = target instanceof Element && target.closest("button, [type=checkbox]");
      if (detail && isButton && panel?.contains(target) && tempoBox.hidden)
        canvas.focus({ preventScroll: true });
    };
    document.addEventListener("click", refocus, { signal });
    document.addEventListener("visibilitychange", () => this.stop(), { signal });
  }

  /** While commands are on their way, Python's chart is older than the one that is shown. */
  #takeChart() {
    const song = this.#model.get("song");
    if (song.music !== this.player.song.music) {
      this.stop();
      this.player.dropTrack();
    }
    this.player.song = song;
    this.player.volume = this.#model.get("settings").volume;
    if (!this.#isWaiting) this.roll.show(this.#model.get("chart"), this.#model.get("selected"));
    this.redraw();
  }

  #askForSounds() {
    for (const name of [...EFFECTS, this.player.track]) {
      if (!name || this.#arriving.has(name) || this.player.sounds.buffers.has(name)) continue;
      this.#arriving.add(name);
      this.#problem = "";
      this.#kernel
        .sound("sound", { name })
        .then((buffer) => this.player.sounds.buffers.set(name, buffer))
        .catch((error) => {
          this.#problem = error.message;
          this.run(() => this.stop());
        })
        .finally(() => this.#arriving.delete(name));
    }
  }

  #closeTempoBox() {
    const [beat, { value, defaultValue }] = [this.#tempoBeat, this.tempoBox];
    [this.#tempoBeat, this.tempoBox.hidden] = [null, true];
    if (beat !== null && value !== defaultValue) this.send("set_tempo", { beat, text: value });
    this.redraw();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const isDown = event.type === "keydown";
    const lane = this.tapping
      ? this.roll.chart.keys.findIndex((keys) => keys.includes(event.code))
      : -1;
    const tool = toolFor(event, this.tools);
    if (lane < 0 && !tool) return;
    event.preventDefault();
    event.stopPropagation();
    if (lane >= 0) {
      if (!event.repeat) this.tap(lane, event, isDown);
    } else if (tool && isDown) {
      // While tapping, a key beside the right one must not edit the chart.
      if (this.tapping) {
        if (event.key === "Enter" || event.key === "Escape") this.run(() => this.stop());
      } else if (this.pointer.drag) {
        if (event.key === "Escape") this.pointer.release(false);
      } else if (!event.repeat || !["Play", "Tap in"].includes(tool.label ?? ""))
        this.run(tool.run);
    }
  }

  /** @param {number} lane @param {Event} event @param {boolean} isDown */
  tap(lane, { timeStamp }, isDown) {
    const [tapping, time] = [this.tapping, this.player.timeAt(timeStamp)];
    if (!tapping || time === null) return;
    if (isDown) tapping.downAt.set(lane, time);
    const { parts, cursor } = this.roll;
    const start = tapping.downAt.get(lane) ?? time;
    const run = { parts, cursor, rate: this.player.rate, is_first: tapping.isFirst };
    this.send("tap", { lane, start, end: time, ...run });
    tapping.isFirst = false;
  }

  redraw() {
    if (!this.#signal.aborted) this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const { roll, canvas, player } = this;
    const drag = this.pointer.drag;
    this.#frame = 0;
    roll.width = Math.max(canvas.clientWidth, 2 * GUTTER);
    if (player.isOn) player.update(roll);
    const { picture_lag: lag } = this.#model.get("settings");
    const playing = player.timeAt(performance.now() - 1000 * lag);
    if (playing !== null && playing > roll.chart.length) this.stop();
    else if (playing !== null && !drag) roll.reveal(Math.max(playing, 0));
    this.pointer.update();
    canvas.style.height = `${roll.height}px`;
    const size = [roll.width, roll.height].map((pixels) => Math.round(pixels * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    drawTimeline(pen, roll, player.song, this.pointer.preview, playing);
    this.#showState(playing);
    if (player.isOn || drag?.wasDragged || playing !== null) this.redraw();
  }

  /** @param {number | null} playing */
  #showState(playing) {
    const [play, tapIn] = this.buttons;
    setText(play, this.player.isOn ? "Stop" : "Play");
    setText(this.help, this.#helpText(playing));
    if (!this.isReadOnly) tapIn.ariaPressed = String(this.tapping !== null);
    this.grid.value = String(this.roll.parts);
    const mode = playing === null ? "editing" : this.tapping ? "tapping" : "playing";
    const { left, pixelsASecond, laneHeight } = this.roll;
    const selected = this.roll.selection.length;
    Object.assign(this.root.dataset, { mode, left, pixelsASecond, laneHeight, selected });
  }

  /** @param {number | null} playing */
  #helpText(playing) {
    const selected = this.roll.selection.length;
    if (this.#isWaiting && performance.now() - this.#waitingSince > SLOW_ANSWER) {
      return "Waiting for the kernel, which is busy or has stopped. Your last changes are not kept yet.";
    }
    if (this.#problem) return this.#problem;
    if (this.#tempoBeat !== null)
      return "Type the BPM from here on, and press Enter. An empty box removes the change.";
    if (this.tapping)
      return `Tap along, and keep a key down for a hold. Escape stops. ${this.#model.get("settings").keys}`;
    if (this.player.isOn)
      return playing === null
        ? "Loading the sound…"
        : `${clockText(playing)} · Each note sounds as a click.`;
    if (this.isReadOnly) return VIEWER_HELP;
    return selected
      ? `${selected} selected. Drag to move, or use the arrow keys. Escape clears the selection.`
      : HELP;
  }
}

export default () => ({
  initialize() {},
  /** @param {{model: any, el: HTMLElement, signal: AbortSignal}} props */
  render({ model, el, signal }) {
    new Timeline(model, el, signal);
  },
});
