// One place on the page where the game shows: its elements, its focus and its keys.
import { setText } from "../../ui/make.js";
import { askForMidi, listenToControllers, midiPermission } from "./controllers.js";
import { addElement, HEIGHT, WIDTH } from "./element.js";
import { centreOf, Menu } from "./menu.js";
import { TouchPads } from "./pads.js";
import { Placement } from "./placement.js";
import { Pointers } from "./pointers.js";

/** @import {ButtonMessage, DisplayMessage} from "./protocol"
 * @import {Conductor} from "./conductor.js"
 * @import {ControllerEvent} from "./controllers.js"
 * @typedef {ControllerEvent & {position?: [number, number]}} KeyEvent */

const KEPT_FOR_THE_BROWSER = /^(Tab|F\d+|(Control|Alt|Meta|OS)(Left|Right)|)$/;
const MAX_PRINTED = 4000;
const MENU_DELAY_MS = 1000; // A player may still be drumming when the song ends.

export class View {
  /** Whether it was last used by touch. */
  isTouched = matchMedia("(pointer: coarse)").matches;
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #width = 0;
  #endOfPlay = -Infinity;
  /** @type {ButtonMessage[] | undefined} */
  #buttons;
  /** @type {AbortController | undefined} Stops listening to controllers. */
  #controllers;
  #conductor;

  /** @param {HTMLElement} parent @param {Conductor} conductor @param {AbortSignal} signal */
  constructor(parent, conductor, signal) {
    this.#conductor = conductor;
    const root = (this.root = addElement("div", "game", parent));
    this.area = addElement("div", "area", root);
    this.stage = addElement("div", "stage", this.area);
    this.mirror = addElement("canvas", "mirror", this.stage);
    this.words = addElement("div", "words", this.stage);
    this.menu = new Menu(this.stage, root);
    this.banner = addElement("div", "banner", this.stage);
    this.pads = new TouchPads(this.area);
    this.error = addElement("pre", "error", root);
    const bar = addElement("div", "bar", root);
    this.status = addElement("span", "status", bar);
    this.printed = addElement("pre", "printed", root);
    this.placement = this.#addButtons(bar, signal);
    root.tabIndex = 0;
    root.ariaLabel = "rhythmlab game. Enter starts, Escape pauses, and Tab goes to its buttons.";
    this.status.role = "status";
    this.error.role = "alert";
    this.words.ariaLive = this.banner.ariaLive = "polite";
    new Pointers(this, conductor, signal);
    root.addEventListener("keydown", (event) => this.#onKey(event), { signal });
    // Before Jupyter sees the key, or D D would delete the cell. It still gets Ctrl+S.
    /** @param {KeyboardEvent} event */
    const allowOnlySaving = ({ target, key, ctrlKey, metaKey }) => {
      if (!(target instanceof Element) || !root.contains(target)) return;
      const saves = key === "s" && (ctrlKey || metaKey);
      root.toggleAttribute("data-lm-suppress-shortcuts", !saves);
    };
    window.addEventListener("keydown", allowOnlySaving, { signal, capture: true });
    root.addEventListener("keyup", (event) => this.#onKey(event), { signal });
    this.#watchFocus(signal);
    this.#watchDisplay(signal);
  }

  get hasFocus() {
    return this.root.matches(":focus") || this.menu.element.matches(":focus-within");
  }

  get isPlaying() {
    return this.root.dataset.state === "playing";
  }

  /** The picture's width in the screen's own pixels. */
  get pixelsWide() {
    return this.#width * devicePixelRatio;
  }

  /** @returns {DisplayMessage} */
  get display() {
    const area = this.area.getBoundingClientRect();
    const room = innerHeight - area.top; // The tabs under it go once a song plays.
    const isUpright = this.isTouched && this.placement.isExpanded && room > area.width;
    const height = isUpright && area.width ? Math.floor((WIDTH * room) / area.width) : HEIGHT;
    // Just after a phone is turned, the picture still has its old shape. Give the width to come.
    const fitted = Math.min(area.width, (area.height * WIDTH) / height);
    const width = Math.round(this.placement.isExpanded ? fitted : this.#width) || WIDTH;
    return { width, height, touch: this.isTouched, reduced_motion: this.#reducedMotion.matches };
  }

  takeFocus() {
    this.root.focus({ preventScroll: true });
    this.#conductor.focus(this);
  }

  /** A tap on a game that has a menu makes it fill a phone. */
  fillPhone() {
    if (this.isTouched && this.menu.buttons.length) this.placement.fillPhone();
  }

  /** @param {boolean} isTouched */
  useTouch(isTouched) {
    if (isTouched === this.isTouched) return;
    this.isTouched = isTouched;
    this.#conductor.resize(this);
  }

  /** Press a key on a still, and let it go. @param {Omit<KeyEvent, "down" | "moment">} event */
  tap(event) {
    for (const down of [false, true, false]) {
      this.#conductor.key({ ...event, down, moment: performance.now() });
    }
  }

  /** @param {{state: string, error: string, banner: string, notice: string, words: string,
   *   buttons: ButtonMessage[]}} what */
  show({ state, error, banner, notice, words, buttons }) {
    const invitation = this.isTouched
      ? "Tap the game to play."
      : "Click the game to give it the keyboard.";
    const hint = this.hasFocus || error ? "" : invitation;
    setText(this.status, state === "loading" ? "Loading…" : `${hint} ${notice}`.trim());
    setText(this.banner, banner);
    setText(this.error, error);
    setText(this.words, words);
    this.root.classList.toggle("rhythmlab-touch", this.isTouched);
    const isNewState = state !== this.root.dataset.state;
    if (isNewState) this.#enter(state);
    if (!isNewState && buttons === this.#buttons) return;
    this.#buttons = buttons;
    this.menu.show(this.isPlaying || error ? [] : buttons);
    this.pads.show(this.isPlaying ? buttons : []);
  }

  /** @param {string} text */
  print(text) {
    this.printed.textContent = (this.printed.textContent + text).slice(-MAX_PRINTED);
    this.printed.scrollTop = this.printed.scrollHeight;
  }

  /** Show `canvas` itself if this view is in use, or else a copy.
   * @param {HTMLCanvasElement} canvas @param {boolean} isInUse */
  attach(canvas, isInUse) {
    const shown = isInUse ? canvas : this.mirror;
    const other = this.stage.querySelector("canvas");
    if (other !== shown) {
      other?.remove();
      this.stage.prepend(shown);
    }
    const { shape = "" } = canvas.dataset;
    if (this.root.style.getPropertyValue("--shape") !== shape) {
      this.root.style.setProperty("--shape", shape);
      this.root.classList.toggle("rhythmlab-upright", canvas.height > canvas.width);
    }
    if (isInUse) return;
    Object.assign(this.mirror, { width: canvas.width, height: canvas.height });
    this.mirror.getContext("2d")?.drawImage(canvas, 0, 0);
  }

  /** @param {string} state */
  #enter(state) {
    if (this.isPlaying && state !== "paused") this.#endOfPlay = performance.now();
    if (this.root.dataset.state === "loading" && state === "ready") this.placement.revealRest();
    this.root.dataset.state = state;
    // A screen reader passes every key to an application, and reads a group as a page.
    this.root.role = this.isPlaying ? "application" : "group";
    this.error.scrollTop = this.error.scrollHeight; // The last line names the fault.
    if (this.hasFocus && (this.isPlaying || state === "error")) this.placement.reveal();
  }

  /** @param {HTMLElement} bar @param {AbortSignal} signal */
  #addButtons(bar, signal) {
    /** @param {string} name @param {string} text @param {() => unknown} action */
    const add = (name, text, action) => {
      const button = addElement("button", `button rhythmlab-${name}`, bar);
      button.textContent = text;
      button.addEventListener("click", action, { signal });
      return button;
    };
    const pause = add("pause", "Pause", () => this.#conductor.leave(this));
    const midi = add("midi", "Use MIDI", async () => (midi.hidden = await askForMidi()));
    const expand = add("expand", "Full screen", () => {
      this.takeFocus();
      placement.toggle();
    });
    /** @param {boolean} isExpanded */
    const onChange = (isExpanded) => {
      expand.textContent = isExpanded ? "Back to page" : "Full screen";
      this.#conductor.resize(this); // At once, since the same tap may start a song.
      // The browser does not pass on the Escape that ends full screen.
      if (!isExpanded) this.#conductor.leave(this);
    };
    const placement = new Placement(this.root, onChange, signal);
    this.status.onclick = () => {
      this.takeFocus();
      this.fillPhone();
    };
    pause.tabIndex = -1;
    midi.hidden = true;
    midiPermission().then((permission) => (midi.hidden = permission?.state !== "prompt"));
    for (const part of [this.area, bar]) {
      part.addEventListener("mousedown", (event) => event.preventDefault(), { signal }); // Keep the focus.
    }
    return placement;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { code, target } = event;
    const down = event.type === "keydown";
    const isShortcut = down && (event.ctrlKey || event.metaKey || event.altKey);
    if (!this.hasFocus || isShortcut || KEPT_FOR_THE_BROWSER.test(code)) return;
    event.stopPropagation();
    if (target !== this.root && /Enter|Space/.test(code)) return; // It clicks a menu's button.
    event.preventDefault();
    // Shift+Enter is Jupyter's "run the cell", pressed by habit. It must not start a song.
    if (event.repeat || (down && event.shiftKey && /Enter/.test(code) && !this.isPlaying)) return;
    // `code` is the key's place on the keyboard, the same under any layout or input method.
    this.#conductor.key({ key: code, down, moment: event.timeStamp, device: "keyboard" });
  }

  /** @param {ControllerEvent} event */
  #onController(event) {
    if (this.isPlaying || !event.down || !this.menu.buttons.length)
      return this.#conductor.key(event);
    if (performance.now() < this.#endOfPlay + MENU_DELAY_MS) return;
    const button = this.menu.steer(event.key);
    if (button) this.tap({ key: button.key, position: centreOf(button.box), device: event.device });
  }

  /** @param {AbortSignal} signal */
  #watchFocus(signal) {
    const leave = () => this.#conductor.leave(this);
    const stopControllers = () => {
      this.#controllers?.abort();
      this.#controllers = undefined;
    };
    const onFocus = () => {
      if (!this.hasFocus) return;
      this.#conductor.focus(this);
      if (this.#controllers) return;
      this.#controllers = new AbortController();
      listenToControllers((event) => this.#onController(event), this.#controllers.signal, leave);
    };
    /** @param {FocusEvent} event */
    const onBlur = ({ relatedTarget }) => {
      if (relatedTarget === this.root || this.menu.buttonOf(relatedTarget)) return;
      stopControllers();
      leave();
    };
    this.root.addEventListener("focusin", onFocus, { signal });
    this.root.addEventListener("focusout", onBlur, { signal });
    signal.addEventListener("abort", stopControllers);
    document.addEventListener("visibilitychange", () => document.hidden && leave(), { signal });
    // A pause sends the last keys. Once the page is hidden, its socket may be gone.
    window.addEventListener("beforeunload", leave, { signal });
  }

  /** @param {AbortSignal} signal */
  #watchDisplay(signal) {
    const conductor = this.#conductor;
    const sight = new IntersectionObserver(
      (all) => all.at(-1)?.isIntersecting || conductor.leave(this),
    );
    const size = new ResizeObserver(() => {
      this.#width = this.stage.getBoundingClientRect().width || this.#width; // A hidden cell has no size.
      conductor.resize(this);
    });
    for (const observer of [sight, size]) {
      observer.observe(this.stage);
      signal.addEventListener("abort", () => observer.disconnect());
    }
    size.observe(this.area);
    this.#reducedMotion.addEventListener("change", () => conductor.resize(this), { signal });
  }
}
